find_package(Doxygen 1.9.4 REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
find_program(AETHER_SPHINX sphinx-build REQUIRED)

add_custom_target(aether_docs ALL VERBATIM
  COMMAND ${Python_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/build_site.py ${PROJECT_BINARY_DIR}
          --doxygen ${DOXYGEN_EXECUTABLE}
  COMMAND ${CMAKE_COMMAND} -E rm -rf html doctrees
  COMMAND ${CMAKE_COMMAND} -E env PYTHONDONTWRITEBYTECODE=1 ${AETHER_SPHINX} -q -W --keep-going
          -c ${CMAKE_CURRENT_SOURCE_DIR} -d doctrees -D "html_title=Aether ${PROJECT_VERSION}" pages html
  COMMAND ${CMAKE_COMMAND} -E echo "The site is at ${PROJECT_BINARY_DIR}/html/index.html"
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR})
add_test(NAME site.faults COMMAND ${PROJECT_SOURCE_DIR}/tests/site/faults ${Python_EXECUTABLE}
         ${DOXYGEN_EXECUTABLE})
