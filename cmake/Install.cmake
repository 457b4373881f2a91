include(CMakePackageConfigHelpers)

set(_aether_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/aether)

install(TARGETS aether aether_pch EXPORT aetherTargets FILE_SET HEADERS
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT aetherTargets NAMESPACE aether:: DESTINATION ${_aether_package_dir})
foreach(_aether_name Mpi Hdf5)
  string(TOLOWER aether_${_aether_name} _aether_target)
  if(TARGET ${_aether_target})
    # OPTIONAL, so that building the target aether alone is enough to install the rest.
    install(TARGETS ${_aether_target} EXPORT aether${_aether_name}Targets OPTIONAL)
    install(EXPORT aether${_aether_name}Targets NAMESPACE aether:: DESTINATION ${_aether_package_dir})
    install(FILES ${PROJECT_BINARY_DIR}/aether${_aether_name}Built DESTINATION ${_aether_package_dir} OPTIONAL)
  endif()
endforeach()

# A DLPack that was downloaded may not last, so the package gets its header.
set(_aether_dlpack ${AETHER_DLPACK_INCLUDE_DIR})
if(_aether_dlpack STREQUAL AETHER_DLPACK_PROVISIONED)
  install(FILES ${_aether_dlpack}/dlpack/dlpack.h DESTINATION ${_aether_package_dir}/include/dlpack)
  set(_aether_dlpack [[${CMAKE_CURRENT_LIST_DIR}/include]])
endif()
if(AETHER_TRIAL_NOTICE)
  install(CODE "message(STATUS [[${AETHER_TRIAL_NOTICE}]])")
endif()

configure_package_config_file(cmake/aetherConfig.cmake.in aetherConfig.cmake
                              INSTALL_DESTINATION ${_aether_package_dir})
write_basic_package_version_file(aetherConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/aetherConfig.cmake
              ${PROJECT_BINARY_DIR}/aetherConfigVersion.cmake cmake/aetherDLPack.cmake
              cmake/aetherKernels.cmake
        DESTINATION ${_aether_package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_VENDOR Aether)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "^${PROJECT_SOURCE_DIR}/(build|[.]git)/" "^${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
