# Downloads fixed releases of DLPack and GoogleTest. FETCHCONTENT_SOURCE_DIR_DLPACK and
# FETCHCONTENT_SOURCE_DIR_GOOGLETEST name local copies instead.

include(FetchContent)

# Sets `tree` to its source, of which only the header is used.
function(aether_fetch_dlpack tree)
  FetchContent_Declare(dlpack SOURCE_SUBDIR include
                       URL https://github.com/dmlc/dlpack/archive/refs/tags/v1.1.tar.gz
                       URL_HASH SHA256=2e3b94b55825c240cc58e6721e15b449978cbae21a2a4caa23058b0157ee2fb3)
  FetchContent_MakeAvailable(dlpack)
  set(${tree} ${dlpack_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(aether_fetch_googletest)
  set(INSTALL_GTEST OFF)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_UNITY_BUILD OFF)
  FetchContent_Declare(googletest SYSTEM
                       URL https://github.com/google/googletest/archive/refs/tags/v1.15.2.tar.gz
                       URL_HASH SHA256=7b42b4d6ed48810c5362c265a17faebe90dc2373c885e5216439d37927f02926)
  FetchContent_MakeAvailable(googletest)
endfunction()
