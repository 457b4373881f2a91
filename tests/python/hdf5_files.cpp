// hdf5_files MODE PATH ...: writes and loads files for test_hdf5.py, on any number of ranks.

#include <aether/aether.h>
#include <aether/hdf5/hdf5.h>
#include <aether/mpi/mpi.h>

#include <cstdio>

namespace hdf5_files {

using namespace aether;
using hdf5::field;

/// Sample k of all ranks holds `start + k` times (1, 10, 100). The second rank has none.
Array<double, 3> numbered(const mpi::Partition& partition, double start) {
  Array<double, 3> x;
  for (index_t k = partition.localRange().begin; k < partition.localRange().end; ++k)
    x.push_back((start + k) * Item<double, 3>{1, 10, 100});
  return x;
}

mpi::Partition shares(index_t count) {
  const mpi::Partition even(count, MPI_COMM_WORLD);
  const index_t of_second = even.ranks() > 1 ? even.rangeOf(1).end - even.rangeOf(1).begin : 0;
  return mpi::Partition::fromLocal(
      even.rank() == 1 ? 0 : even.localSamples() + (even.rank() == 0 ? of_second : 0),
      MPI_COMM_WORLD);
}

struct FlatIndex {
  template <class Index, class Out>
  AETHER_INLINE void operator()(const Index& index, const Out& out) const {
    out = cast<float>(index);
  }
};

template <std::size_t Axes>
Grid<float, Axes> counted(const std::array<index_t, Axes>& cells) {
  Grid<float, Axes> u("u", mpi::decompose<Axes>(cells, {}, MPI_COMM_WORLD));
  for_each_cell("count", sample_index, writes(u), FlatIndex{});
  return u;
}

void kinds(const char* path) {
  const mpi::Partition partition = shares(5);
  const auto x = numbered(partition, 0);
  hdf5::File file(path, hdf5::create, MPI_COMM_WORLD);
  file.save("atoms/x", x, partition);
  file.save("atoms/rows", x, partition, samples_first | hdf5::compressed);
  file.save("bool", x > 15, partition);
  file.save("half", cast<Half>(x), partition);
  file.save("bytes", cast<std::uint8_t>(x), partition);
  file.save("complex", x * Kokkos::complex<double>(1, -2), partition);
  file.save("none", numbered(shares(0), 0), shares(0));
  file.save("grid", counted<3>({2, 3, 4}) * Item<float, 2>{1, -1});
  file.save("matrix", Item<int, 2, 2>{{1, 2}, {3, 4}});
  file.setAttribute("time", 1.5);
  file.setAttribute("atoms/x", "box", Item<int, 2, 2>{{1, 2}, {3, 4}});
  file.setAttribute("atoms", "Länge", "<m/s> & 100%");
  file.setAttribute("done", true);
  file.close();
}

template <std::size_t Axes>
void grids(const char* path, const std::array<index_t, Axes>& cells,
           const hdf5::Geometry& geometry) {
  const auto u = counted(cells);
  hdf5::Series series(path, MPI_COMM_WORLD);
  for (int step = 0; step < 20; ++step) {
    series.addGrid(0.5 * step, geometry, field("u", u + step),
                   field("ρ 100%b", u * Item<float, 3>{1, 2, 3}),
                   field("tensor", u * Item<float, 2, 2>{{1, 2}, {3, 4}}));
  }
}

/// Step k has `scale * (k % 5)` points. It prints the number of each that is finished.
void points(const char* path, int first, int end, double start, index_t scale) {
  hdf5::Series series(path, MPI_COMM_WORLD);
  for (int step = first; step < end; ++step) {
    const auto x = numbered(shares(scale * (step % 5)), start + step);
    series.addPoints(step, x, field("v", -x), field("id", cast<index_t>(component<0>(x))),
                     field("far", norm(x) > 500),
                     field("half", cast<Half>(component<0>(0 * x) + 1)));
    std::printf("%d\n", step);
    std::fflush(stdout);
  }
}

template <class T>
void load(const char* path, const char* name, const char* to) {
  const hdf5::File file(path, hdf5::open, MPI_COMM_WORLD);
  const std::vector<index_t> shape = file.shape(name);
  const mpi::Partition partition(shape.empty() ? 0 : shape.back(), MPI_COMM_WORLD);
  Array<T, dyn> x;
  file.load(name, x, partition);
  mpi::save_npy(to, x, partition);
}

void run(const std::string& mode, char** words) {
  if (mode == "kinds") kinds(words[0]);
  if (mode == "line") grids<1>(words[0], {7}, {});
  if (mode == "plane") grids<2>(words[0], {3, 4}, {.spacing = {0.5, 0.25}, .origin = {-1, 2}});
  if (mode == "box") grids<3>(words[0], {2, 3, 4}, {.spacing = 0.5});
  if (mode == "wall") grids<3>(words[0], {2, 3, 1}, {});
  if (mode == "slab") grids<3>(words[0], {3, 1, 4}, {});
  if (mode == "flat") hdf5::Series(words[0]).addPoints(0, Array<float, 2>{{1, 2}, {3, 4}});
  if (mode == "points")
    points(words[0], std::stoi(words[1]), std::stoi(words[2]), std::stod(words[3]),
           std::stoi(words[4]));
  if (mode == "real") load<double>(words[0], words[1], words[2]);
  if (mode == "complex") load<Kokkos::complex<double>>(words[0], words[1], words[2]);
}

}  // namespace hdf5_files

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  try {
    hdf5_files::run(argv[1], argv + 2);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  MPI_Finalize();
  return status;
}
