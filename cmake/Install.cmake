include(CMakePackageConfigHelpers)

set(_aether_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/aether)

install(TARGETS aether EXPORT aetherTargets FILE_SET HEADERS
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT aetherTargets NAMESPACE aether:: DESTINATION ${_aether_package_dir})

configure_package_config_file(cmake/aetherConfig.cmake.in aetherConfig.cmake
                              INSTALL_DESTINATION ${_aether_package_dir})
write_basic_package_version_file(aetherConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/aetherConfig.cmake
              ${PROJECT_BINARY_DIR}/aetherConfigVersion.cmake cmake/aetherDLPack.cmake
              cmake/aetherKernels.cmake
        DESTINATION ${_aether_package_dir})
