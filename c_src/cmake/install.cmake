# Installs both libraries, the headers, a pkg-config file and a CMake package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set_target_properties(n4m_metrics PROPERTIES VERSION 2.20.0 SOVERSION 2)
if(MSVC)
  # The import library has the plain name. MinGW's ends in .dll.a, so it needs no other.
  set_target_properties(n4m_metrics_static PROPERTIES OUTPUT_NAME n4m_metrics_static)
endif()

# A folder of our own, because libn4m installs headers with the same names.
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/n4m_metrics)
install(DIRECTORY ${root}/include/n4m DESTINATION ${header_dir})
install(TARGETS n4m_metrics n4m_metrics_static EXPORT targets INCLUDES DESTINATION ${header_dir})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/n4m_metrics)
install(EXPORT targets NAMESPACE n4m_metrics:: FILE n4m_metricsConfig.cmake
  DESTINATION ${package_dir})
write_basic_package_version_file(n4m_metricsConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/n4m_metricsConfigVersion.cmake DESTINATION ${package_dir})

# Paths are relative to the file itself, so they hold under `cmake --install --prefix` and a move.
set(pc_dir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_headers ${pc_dir} ${CMAKE_INSTALL_FULL_INCLUDEDIR}/n4m_metrics)
list(TRANSFORM system_libraries REPLACE "^([^-])" "-l\\1" OUTPUT_VARIABLE pc_private_libraries)
list(JOIN pc_private_libraries " " pc_private_libraries)
configure_file(${CMAKE_CURRENT_LIST_DIR}/n4m_metrics.pc.in n4m_metrics.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/n4m_metrics.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
