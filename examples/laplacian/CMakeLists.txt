aether_add_program(laplacian main.cpp)
aether_add_test(example.laplacian ${PROJECT_SOURCE_DIR}/tests/laplacian/convergence $<TARGET_FILE:laplacian>)
