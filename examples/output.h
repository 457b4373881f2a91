#pragma once

// The options --output and --output-every, which give a series for ParaView.

#include "command_line.h"
#include "ranks.h"

#ifdef AETHER_HAS_HDF5
#include <aether/hdf5/hdf5.h>
#endif

namespace examples {

#ifdef AETHER_HAS_HDF5

namespace hdf5 = aether::hdf5;

#else

namespace hdf5 {

struct Geometry {
  double spacing;
  double origin;
};

struct Series {
  explicit Series(const auto&...) {
    throw std::invalid_argument("--output needs a build with HDF5");
  }
  void addGrid(double, Geometry, const auto&...) const {}
  void addPoints(const auto&...) const {}
};

int field(const char*, const auto&) { return 0; }

}  // namespace hdf5

#endif

class Output {
 public:
  Output(const CommandLine& line, long long every) : path_(line.text("--output")), every_(every) {
    line.needs("--output-every", "--output");
    line.read("--output-every", every_, 1LL, 1'000'000'000'000LL, "a whole number from 1 to 10^12");
    if (path_.empty() || path_.ends_with(".vtkhdf")) return;
    throw std::invalid_argument(
        "--output must end in .vtkhdf, by which ParaView knows the format, not \"" + path_ + "\"");
  }

  /// On this rank, or on those of a communicator. Throws if the file cannot be written.
  void open([[maybe_unused]] auto... communicator) {
#ifdef AETHER_HAS_MPI
    if (!path_.empty()) series.emplace(path_, communicator...);
#else
    if (!path_.empty()) series.emplace(path_);
#endif
  }

  /// Whether to show the state after so many steps. The first and the last of a run always are.
  bool due(long long step, bool last) {
    return !path_.empty() && (std::exchange(first_, false) || last || step % every_ == 0);
  }

  std::optional<hdf5::Series> series;

 private:
  std::string path_;
  long long every_;
  bool first_ = true;
};

}  // namespace examples
