#pragma once

#include <span>
#include <string>

#include "cases.h"

namespace euler3d {

extern const char* const usage;

struct Options {
  Case setup = cases[0];
  std::string output;
  bool gpuAwareMpi = false;
  bool help = false;
};

/// Throws std::invalid_argument for a bad option. Leaves those of Kokkos alone.
Options parse_options(std::span<char* const> arguments);

}  // namespace euler3d
