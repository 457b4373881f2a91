aether_add_program(volume volume/main.cpp)
aether_add_test(example.volume volume 77)
# For a standard library other than the one that Kokkos was built with.
add_library(volume_unlinked OBJECT EXCLUDE_FROM_ALL volume/main.cpp)
aether_set_program_options(volume_unlinked)

if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(demo USES_TERMINAL COMMAND ${AETHER_PINNED_THREADS} $<TARGET_FILE:volume>)
endif()

add_subdirectory(laplacian)

aether_add_program(kokkos_application kokkos_application/main.cpp)
aether_add_test(example.kokkos_application kokkos_application)

if(TARGET aether::kernels)
  aether_add_program(multivector multivector.cpp)
  target_link_libraries(multivector PRIVATE aether::kernels)
  aether_add_test(example.multivector multivector)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/Pages.cmake)
aether_extract_pages(pages)
foreach(source IN LISTS pages)
  cmake_path(GET source STEM page)
  aether_add_program(${page} ${source})
  aether_add_test(manual.${page} ${page})
endforeach()

if(TARGET tutorial_ranks)
  target_link_libraries(tutorial_ranks PRIVATE aether::mpi)
  aether_add_test(manual.tutorial_ranks.3 ${AETHER_MPIEXEC} 3 $<TARGET_FILE:tutorial_ranks>)
endif()

if(AETHER_BUILD_TESTS AND TARGET aether::mpi AND TARGET aether::hdf5)
  aether_extract_guides(source)
  aether_add_program(guides ${source})
  target_link_libraries(guides PRIVATE aether::hdf5)
  target_compile_options(guides PRIVATE -w) # They show results, and use none.
  aether_add_test_in(separate manual.guides guides)
endif()

if(AETHER_BUILD_TESTS)
  file(STRINGS ${PROJECT_SOURCE_DIR}/docs/tutorials/2-mirrors.md quoted REGEX "^aether::assign: ")
  add_test(NAME manual.tutorial_mirrors.bug COMMAND tutorial_mirrors bug)
  set_tests_properties(manual.tutorial_mirrors.bug PROPERTIES
                       ENVIRONMENT AETHER_MIRROR=check PASS_REGULAR_EXPRESSION "${quoted}")
endif()
