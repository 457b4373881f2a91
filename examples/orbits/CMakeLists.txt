aether_add_program(orbits main.cpp)
