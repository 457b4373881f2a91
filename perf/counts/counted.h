#pragma once

// Kernels for a profiler to count. Nothing here is timed.

#include <aether/aether.h>

#include <functional>

namespace counts {

/// Runs `work` twice, and the second time inside the profiler's range, after printing `name`.
void count(const std::string& name, const std::function<void()>& work);

void count_expressions();
void count_volume_terms();
void count_algorithms();
void count_grids();

}  // namespace counts
