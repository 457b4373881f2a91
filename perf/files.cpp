// A gigabyte to and from a .npy file, beside one plain write or read of as many bytes. Both use the
// page cache of the current folder, and memory from the same allocator.

#include <aether/aether.h>
#include <fcntl.h>
#include <unistd.h>

#include "support/contest.h"

namespace file_benchmarks {

constexpr std::size_t bytes = 960 << 20;
const char* const ours = "aether_perf.npy";
const char* const theirs = "aether_perf.bin";

void plain(bool writes, char* data) {
  const int file = open(theirs, writes ? O_WRONLY | O_CREAT : O_RDONLY, 0600);
  const auto moved = writes ? ::write(file, data, bytes) : ::read(file, data, bytes);
  if (close(file) != 0 || moved != bytes) throw std::runtime_error("the plain file failed");
}

/// A Saved other than Samples only gives a file to load.
template <class Samples, class Saved = Samples>
void add(const std::string& name, aether::NpyOptions options) {
  for (const bool writes : {true, false}) {
    if (writes && !std::is_same_v<Samples, Saved>) continue;
    const auto body = [=](benchmark::State& state) {
      Samples x(bytes / sizeof(typename Samples::value_type) / Samples(1).size());
      aether::Array<char> flat(bytes);
      char* const data = flat.hostView(aether::read_write).data();
      aether::save_npy(ours, Saved(x.samples()), options);
      plain(true, data);
      double seconds = 0;
      const auto timed = [&](const char* path, const auto& work) {
        if (writes) std::filesystem::remove(path);
        const Kokkos::Timer timer;
        work();
        seconds = timer.seconds();
      };
      const auto npy = [&] {
        writes ? aether::save_npy(ours, x, options) : aether::load_npy(ours, x, options);
      };
      perf::run(state, {.aether = [&] { timed(ours, npy); },
                        .baselines = {{writes ? "write" : "read",
                                       [&] { timed(theirs, [&] { plain(writes, data); }); }}},
                        .target = 0.8,
                        .ownClock = [&] { return seconds; }});
      std::filesystem::remove(ours);
      std::filesystem::remove(theirs);
    };
    perf::add((writes ? "files/save " : "files/load ") + name, body, 7);
  }
}

const perf::Suite suite([] {
  using Elements =
      aether::BasicArray<float, aether::extents<5, 4, 4, 4, aether::dyn>, aether::layout_left>;
  add<aether::Array<double, 3>>("3-vectors", {});
  add<aether::Array<double, 3>>("3-vectors, samples first", aether::samples_first);
  add<Elements>("(5, 4, 4, 4, n), layout_left", {});
  add<Elements, aether::Array<float, 5, 4, 4, 4>>("the same from C order", {});
});

}  // namespace file_benchmarks
