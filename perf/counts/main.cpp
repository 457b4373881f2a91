#include <cstdio>

#include "counted.h"

#ifdef KOKKOS_ENABLE_CUDA
#include <cuda_profiler_api.h>
#endif

void counts::count(const std::string& name, const std::function<void()>& work) {
  work();
  Kokkos::fence("counts");
  std::puts(name.c_str());
#ifdef KOKKOS_ENABLE_CUDA
  cudaProfilerStart();
#endif
  work();
  Kokkos::fence("counts");
#ifdef KOKKOS_ENABLE_CUDA
  cudaProfilerStop();
#endif
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  counts::count_expressions();
  counts::count_volume_terms();
  counts::count_algorithms();
  counts::count_grids();
  return 0;
}
