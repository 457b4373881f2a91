// Values that do not fit the destination, and the spellings of types.

#include "files.h"

namespace npy_value_tests {

using aether::Array;
using test::array_of;

template <class From, class To>
void check_edges(const std::filesystem::path& file) {
  using Limits = std::numeric_limits<To>;
  const auto lowest = static_cast<long double>(Limits::lowest());
  const auto most = static_cast<long double>(Limits::max());
  for (const long double near :
       {lowest * 2, lowest - 1, lowest, -1.0L, 0.0L, 0.75L, 1.0L, 2.0L, most, most + 1, most * 2}) {
    if (near < std::numeric_limits<From>::lowest() ||
        near > static_cast<long double>(std::numeric_limits<From>::max()))
      continue;
    const auto stored = static_cast<From>(near);
    const auto value = static_cast<long double>(stored);
    aether::save_npy(file, array_of(std::vector<From>{0, stored}));
    Array<To> x(1);
    if (value >= lowest && value <= most && (!Limits::is_integer || value == std::trunc(value))) {
      aether::load_npy(file, x);
      EXPECT_EQ(x.hostView()(1), static_cast<To>(stored)) << value;
    } else {
      EXPECT_REFUSED(aether::load_npy(file, x), "at (1), which does not fit") << value;
      EXPECT_EQ(x.samples(), 1U);
    }
  }
}

template <class To>
void check_edges_into(const std::filesystem::path& file) {
  SCOPED_TRACE(aether::detail::type_name<To>());
  check_edges<std::int64_t, To>(file);
  check_edges<std::uint64_t, To>(file);
  check_edges<float, To>(file);
  check_edges<double, To>(file);
}

TEST_F(Npy, LoadsExactlyTheValuesThatFit) {
  check_edges_into<bool>(file);
  check_edges_into<int>(file);
  check_edges_into<std::int64_t>(file);
  check_edges_into<std::uint64_t>(file);
  check_edges_into<float>(file);
}

TEST_F(Npy, NamesAValueThatDoesNotFitAndItsPlace) {
  Array<int, 2> x(3);
  x.fill(9);
  std::vector<double> values(6);
  values[3] = NAN;
  EXPECT_REFUSED(aether::load_npy(holding(bytesOf(headerOf("<f8", "(2, 3)"), raw(values))), x),
                 "holds nan at (1, 0), which does not fit int32");
  values[3] = 0.75;
  EXPECT_REFUSED(
      aether::load_npy(holding(bytesOf(headerOf("<f8", "(2, 3)", true), raw(values))), x),
      "holds 0.75 at (1, 1)");
  EXPECT_EQ(min(x), 9);

  Array<aether::Half> halves;
  EXPECT_REFUSED(aether::load_npy(holding(bytesOf(headerOf(">u2", "(1,)"), "\xff\xf0")), halves),
                 "holds 65520 at (0)");
  Array<Kokkos::complex<float>> complex;
  const auto parts = [&](double imaginary) {
    return holding(
        bytesOf(headerOf("<c16", "(2,)"), raw(std::vector<double>{0.1, INFINITY, 0, imaginary})));
  };
  EXPECT_REFUSED(aether::load_npy(parts(1e300), complex), "holds 1e+300 at (1)");
  aether::load_npy(parts(1e-300), complex);
  EXPECT_EQ(complex.hostView()(0).real(), 0.1F);
}

TEST_F(Npy, TakesNumPysOtherSpellingsOfTypes) {
  for (const auto& [spelling, name] : {std::pair{"<d", "float64"},
                                       {"|?", "bool"},
                                       {"b", "int8"},
                                       {"<H", "uint16"},
                                       {"=i", "int32"},
                                       {"<q", "int64"},
                                       {">e", "float16"},
                                       {"<F", "complex64"},
                                       {"float32", "float32"},
                                       {"double", "float64"}}) {
    const auto tensor = aether::load_npy(holding(bytesOf(headerOf(spelling, "(0,)"))));
    EXPECT_EQ(aether::detail::dtype_name(tensor.dtype()), name) << spelling;
  }
  EXPECT_REFUSED(aether::load_npy(holding(bytesOf(headerOf("<g", "(0,)")))), "which Aether lacks");
}

}  // namespace npy_value_tests
