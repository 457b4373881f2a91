#pragma once

#include <span>
#include <string>

#include "../command_line.h"
#include "cases.h"

namespace euler3d {

extern const char* const usage;

struct Options {
  Case setup = cases[0];
  bool gpuAwareMpi = false;
  long long checkpointEvery = 100;
};

/// These throw std::invalid_argument for a bad option, and leave those of Kokkos alone.
examples::CommandLine split_options(std::span<char* const> arguments);
Options read_options(const examples::CommandLine& line);

}  // namespace euler3d
