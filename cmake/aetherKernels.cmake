# Defines aether::kernels, which is headers alone, once Kokkos Kernels has been found.

if(NOT TARGET aether::kernels)
  add_library(aether::kernels INTERFACE IMPORTED GLOBAL)
  # The target's name depends on whether Kokkos Kernels was built alone or within Trilinos.
  if(TARGET Kokkos::kokkoskernels)
    target_link_libraries(aether::kernels INTERFACE aether::aether Kokkos::kokkoskernels)
  else()
    target_link_libraries(aether::kernels INTERFACE aether::aether KokkosKernels::all_libs)
  endif()
  target_compile_definitions(aether::kernels INTERFACE AETHER_HAS_KOKKOS_KERNELS)
endif()
