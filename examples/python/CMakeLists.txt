if(AETHER_PROVISION)
  include(${PROJECT_SOURCE_DIR}/cmake/provision/Python.cmake)
  aether_provision_python()
  aether_plugin_launcher(launcher)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

set(CMAKE_UNITY_BUILD OFF)
nanobind_add_module(particles NOMINSIZE NB_SUPPRESS_WARNINGS particles.cpp)
target_link_libraries(particles PRIVATE aether::aether)
aether_set_compile_options(particles)

# Starts a Python that can import the module.
set(python ${CMAKE_CURRENT_BINARY_DIR}/python)
set(command ${launcher} ${Python_EXECUTABLE})
list(JOIN command "' '" command)
file(CONFIGURE OUTPUT ${python} @ONLY CONTENT [[
#!/bin/sh
export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}@CMAKE_CURRENT_BINARY_DIR@"
exec '@command@' "$@"
]])
file(CHMOD ${python} PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set(pytest ${python} -B -m pytest -q -p no:cacheprovider)

set(tests ${PROJECT_SOURCE_DIR}/tests/python)
aether_add_program(npy_round_trip ${tests}/npy_round_trip.cpp)
aether_add_program(ensembles ${tests}/ensembles.cpp)
aether_add_program(hdf5_files ${tests}/hdf5_files.cpp)
target_link_libraries(hdf5_files PRIVATE aether::hdf5)
list(JOIN AETHER_MPIEXEC " " mpiexec)
set(programs "MPIEXEC=${mpiexec}")
foreach(program npy_round_trip ensembles hdf5_files cavity lennard_jones euler3d)
  string(TOUPPER ${program} variable)
  list(APPEND programs ${variable}=$<TARGET_FILE:${program}>)
endforeach()
foreach(mode auto separate)
  add_test(NAME python.${mode} COMMAND ${pytest} ${tests})
  set_tests_properties(python.${mode} PROPERTIES TIMEOUT 600 ENVIRONMENT
    "AETHER_MIRROR=${mode};${AETHER_TEST_ENVIRONMENT};${programs}")
endforeach()

set(scripts ${PROJECT_SOURCE_DIR}/.ci ${PROJECT_SOURCE_DIR}/perf ${PROJECT_SOURCE_DIR}/spack
    ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/docs/site ${tests})
add_test(NAME ruff.check COMMAND ${Python_EXECUTABLE} -m ruff check --no-cache ${scripts})
add_test(NAME ruff.format COMMAND ${Python_EXECUTABLE} -m ruff format --check --no-cache ${scripts})
add_test(NAME mypy COMMAND ${Python_EXECUTABLE} -m mypy --strict ${PROJECT_SOURCE_DIR}/.ci
         ${PROJECT_SOURCE_DIR}/perf ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/docs/site)
