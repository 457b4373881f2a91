#pragma once

#include <aether/core/config.h>

namespace aether::detail {

/// While it lives, Kokkos Tools sees the region "aether::<function>". What a public call does
/// through other calls belongs to its own region, so only the outermost on a thread is shown.
/// Without a tool it costs one test.
class Region {
 public:
  explicit Region(const char* function)
      : open_(Kokkos::Tools::profileLibraryLoaded() && open(function)) {}
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() {
    if (open_) close();
  }

 private:
  static bool open(const char* function);
  static void close();

  bool open_;
};

}  // namespace aether::detail
