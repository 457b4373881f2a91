cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(AETHER_SOURCE_DIR)
  add_subdirectory(${AETHER_SOURCE_DIR} aether)
else()
  find_package(aether 0.1 REQUIRED)
endif()

add_executable(volume ../../examples/volume/main.cpp)
target_link_libraries(volume PRIVATE aether::aether)
