#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

#ifdef AETHER_HAS_MPI
#include <mpi.h>
#endif

// Lets the tests of std::bad_alloc run under AddressSanitizer.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" const char* __asan_default_options() { return "allocator_may_return_null=1"; }

int main(int argc, char** argv) {
#ifdef AETHER_HAS_MPI
  MPI_Init(&argc, &argv);
#endif
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
#ifdef AETHER_HAS_MPI
  MPI_Finalize();
#endif
  return status;
}
