#include "vtk.h"

#include <bit>
#include <cstring>

namespace euler3d {
namespace {

template <class... T>
void put_big_endian(std::ostream& file, T... values) {
  for (auto bytes : {std::bit_cast<std::array<char, sizeof(T)>>(values)...}) {
    if (std::endian::native == std::endian::little) std::ranges::reverse(bytes);
    file.write(bytes.data(), bytes.size());
  }
}

}  // namespace

VtkFile::VtkFile(const std::filesystem::path& path)
    : path_(path), partial_(path.string() + ".partial") {
  if (is_directory(path))
    throw std::runtime_error("cannot write " + path.string() + ": it is a folder");
  file_.open(partial_, std::ios::binary);
  check();
}

VtkFile::~VtkFile() {
  std::error_code ignored;
  remove(partial_, ignored);
}

void VtkFile::check() const {
  if (!file_)
    throw std::runtime_error("cannot write " + path_.string() + ": " + std::strerror(errno));
}

void VtkFile::write(const Case& setup, const Field& state) {
  const Mesh mesh(setup, {0, setup.elements()});
  const auto centre = mesh.centre.hostView(aether::read);
  const auto u = state.hostView(aether::read);
  const int n = mesh.basis.nodes;
  const index_t points = mesh.elements * n * n * n;
  const index_t cells = mesh.elements * (n - 1) * (n - 1) * (n - 1);
  if (9 * cells > std::numeric_limits<int>::max()) {
    throw std::runtime_error("cannot write " + path_.string() + ": too many cells for its format");
  }
  const auto each_point = [&](const auto& put) {
    for (index_t p = 0; p < points; ++p) put(p % n, p / n % n, p / (n * n) % n, p / (n * n * n));
  };
  const auto each_gas = [&](const auto& put) {
    each_point([&](auto... at) {
      put(Gas<double>({u(0, at...), u(1, at...), u(2, at...), u(3, at...), u(4, at...)}));
    });
  };

  file_ << "# vtk DataFile Version 3.0\neuler3d " << setup.name
        << "\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS " << points << " double\n";
  const auto x = mesh.jacobian * mesh.basis.node;
  each_point([&](index_t i, index_t j, index_t k, index_t e) {
    put_big_endian(file_, centre(0, e) + x[i], centre(1, e) + x[j], centre(2, e) + x[k]);
  });
  file_ << "\nCELLS " << cells << ' ' << 9 * cells << '\n';
  each_point([&](index_t i, index_t j, index_t k, index_t e) {
    const auto p = static_cast<int>(i + n * (j + n * (k + n * e)));
    const int q = p + n * n;
    if (std::max({i, j, k}) < n - 1)
      put_big_endian(file_, 8, p, p + 1, p + n + 1, p + n, q, q + 1, q + n + 1, q + n);
  });
  file_ << "\nCELL_TYPES " << cells << '\n';
  constexpr int hexahedron = 12;
  for (index_t cell = 0; cell < cells; ++cell) put_big_endian(file_, hexahedron);

  file_ << "\nPOINT_DATA " << points << "\nFIELD state 3\ndensity 1 " << points << " double\n";
  each_gas([&](const Gas<double>& gas) { put_big_endian(file_, gas.rho); });
  file_ << "\nvelocity 3 " << points << " double\n";
  each_gas([&](const Gas<double>& gas) { put_big_endian(file_, gas.v1, gas.v2, gas.v3); });
  file_ << "\npressure 1 " << points << " double\n";
  each_gas([&](const Gas<double>& gas) { put_big_endian(file_, gas.p); });
  file_ << '\n';
  file_.close();
  check();
  rename(partial_, path_);
}

}  // namespace euler3d
