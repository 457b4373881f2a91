# DLPack is one header, and its CMake package reports 0.6 even for 1.3. So look for the header.

function(aether_is_dlpack_1 result directory)
  file(STRINGS "${directory}/dlpack/dlpack.h" major REGEX "define DLPACK_MAJOR_VERSION 1")
  if(NOT major)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# Defines aether::dlpack if the header is found. The arguments are further folders to try.
function(aether_find_dlpack)
  find_path(AETHER_DLPACK_INCLUDE_DIR dlpack/dlpack.h PATHS ${ARGN} VALIDATOR aether_is_dlpack_1)
  if(AETHER_DLPACK_INCLUDE_DIR AND NOT TARGET aether::dlpack)
    add_library(aether::dlpack INTERFACE IMPORTED GLOBAL)
    target_include_directories(aether::dlpack INTERFACE ${AETHER_DLPACK_INCLUDE_DIR})
  endif()
endfunction()
