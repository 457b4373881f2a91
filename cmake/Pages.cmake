# The C++ blocks of a page of the manual, joined, are a program. Sets `sources` to one generated file
# for each page, named like it: readme.cpp, tutorial_kernels.cpp and so on.
function(aether_extract_pages sources)
  file(GLOB tutorials CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/tutorials/*.md)
  if(NOT TARGET aether::mpi)
    list(FILTER tutorials EXCLUDE REGEX "-ranks[.]md$")
  endif()
  set(result "")
  foreach(page ${PROJECT_SOURCE_DIR}/README.md ${tutorials})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
    file(READ ${page} text)
    set(program "")
    while(text MATCHES "```cpp\n([^`]*)```(.*)")
      string(APPEND program "${CMAKE_MATCH_1}")
      set(text "${CMAKE_MATCH_2}")
    endwhile()
    cmake_path(GET page STEM name)
    string(REGEX REPLACE "^[0-9]+-" tutorial_ name ${name})
    string(TOLOWER ${name} name)
    set(source ${PROJECT_BINARY_DIR}/examples/${name}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "@program@" @ONLY)
    list(APPEND result ${source})
  endforeach()
  set(${sources} ${result} PARENT_SCOPE)
endfunction()

# Sets `source` to one generated program that runs every guide. A guide's C++ blocks are nested
# scopes of one function, but a block that begins with a template stands before that.
function(aether_extract_guides source)
  file(GLOB guides CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/guides/*.md)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${guides})
  foreach(page IN LISTS guides)
    file(READ ${page} text)
    set(body "")
    set(ends "")
    while(text MATCHES "```cpp\n([^`]*)```(.*)")
      set(block "${CMAKE_MATCH_1}")
      set(text "${CMAKE_MATCH_2}")
      if(block MATCHES "^template")
        string(APPEND functions "${block}")
      else()
        string(APPEND body "{\n${block}")
        string(APPEND ends "}")
      endif()
    endwhile()
    cmake_path(GET page STEM name)
    string(APPEND functions "void guide_${name}() {\n${body}${ends}}\n")
    string(APPEND calls "  guide_${name}();\n")
  endforeach()
  set(${source} ${PROJECT_BINARY_DIR}/examples/guides.cpp PARENT_SCOPE)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/examples/guides.cpp @ONLY CONTENT [[
#include <aether/aether.h>
#include <aether/hdf5/hdf5.h>
#include <aether/linalg/linalg.h>
#include <aether/mpi/mpi.h>
#include <iostream>
@functions@
int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
@calls@  MPI_Finalize();
}
]])
endfunction()
