# The benchmarks use the melt too.
add_library(lennard_jones_melt STATIC melt.cpp neighbours.cpp)
target_include_directories(lennard_jones_melt INTERFACE ..)
aether_set_program_options(lennard_jones_melt)

aether_add_program(lennard_jones main.cpp)
target_link_libraries(lennard_jones PRIVATE lennard_jones_melt)
