// A gigabyte to and from an HDF5 file, beside one plain H5Dwrite or H5Dread of as many bytes. Both
// use the page cache of the current folder, and memory from the same allocator.

#include <aether/aether.h>
#include <aether/hdf5/hdf5.h>

#include <hdf5.h>

#include "../support/contest.h"

namespace hdf5_benchmarks {

namespace hdf5 = aether::hdf5;
constexpr hsize_t bytes = 960 << 20;
const char* const ours = "aether_perf.h5";
const char* const theirs = "aether_perf_plain.h5";

void plain(bool writes, char* data) {
  const hid_t file = writes ? H5Fcreate(theirs, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)
                            : H5Fopen(theirs, H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t space = H5Screate_simple(1, &bytes, nullptr);
  const hid_t set =
      writes ? H5Dcreate2(file, "x", H5T_NATIVE_CHAR, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
             : H5Dopen2(file, "x", H5P_DEFAULT);
  const herr_t moved = writes ? H5Dwrite(set, H5T_NATIVE_CHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, data)
                              : H5Dread(set, H5T_NATIVE_CHAR, H5S_ALL, H5S_ALL, H5P_DEFAULT, data);
  if (moved < 0 || H5Dclose(set) < 0 || H5Sclose(space) < 0 || H5Fclose(file) < 0)
    throw std::runtime_error("the plain file failed");
}

template <class Make>
void add(const std::string& name, aether::NpyOptions options, const Make& make) {
  for (const bool writes : {true, false}) {
    const auto body = [=](benchmark::State& state) {
      auto x = make();
      aether::Array<char> flat(bytes);
      char* const data = flat.hostView().data();
      const auto with_aether = [&](bool saves) {
        hdf5::File file(ours, saves ? hdf5::create : hdf5::open);
        saves ? file.save("x", x, options) : file.load("x", x, options);
        file.close();
      };
      with_aether(true);
      plain(true, data);
      double seconds = 0;
      const auto timed = [&](const char* path, const auto& work) {
        if (writes) std::filesystem::remove(path);
        const Kokkos::Timer timer;
        work();
        seconds = timer.seconds();
      };
      perf::run(state, {.aether = [&] { timed(ours, [&] { with_aether(writes); }); },
                        .baselines = {{writes ? "H5Dwrite" : "H5Dread",
                                       [&] { timed(theirs, [&] { plain(writes, data); }); }}},
                        .target = 0.8,
                        .ownClock = [&] { return seconds; }});
      std::filesystem::remove(ours);
      std::filesystem::remove(theirs);
    };
    perf::add((writes ? "hdf5/save " : "hdf5/load ") + name, body, 7);
  }
}

const perf::Suite suite([] {
  using Elements =
      aether::BasicArray<float, aether::extents<5, 4, 4, 4, aether::dyn>, aether::layout_left>;
  const auto vectors = [] { return aether::Array<double, 3>(bytes / 24); };
  add("3-vectors", {}, vectors);
  add("3-vectors, samples first", aether::samples_first, vectors);
  add("a Grid", {},
      [] { return aether::Grid<double, 3>("u", aether::Domain<3>({480, 512, 512})); });
  add("(5, 4, 4, 4, n), layout_left", {}, [] { return Elements(bytes / 1280); });
});

}  // namespace hdf5_benchmarks
