find_package(Doxygen 1.9.4 REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

add_custom_target(aether_docs ALL VERBATIM
                  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/build_site.py
                  ${PROJECT_BINARY_DIR} --doxygen ${DOXYGEN_EXECUTABLE} --version ${PROJECT_VERSION})
add_test(NAME site.faults COMMAND ${PROJECT_SOURCE_DIR}/tests/site/faults ${Python_EXECUTABLE}
         ${DOXYGEN_EXECUTABLE})
