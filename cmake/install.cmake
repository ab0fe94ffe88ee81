# Installs the library, its headers, and the files with which find_package(botrys) finds them.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/botrys)

install(TARGETS botrys EXPORT botrys-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/cpp/include/ TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/botrys)
install(EXPORT botrys-targets NAMESPACE botrys:: DESTINATION ${package_folder})

configure_file(${CMAKE_CURRENT_LIST_DIR}/botrys-config.cmake.in botrys-config.cmake @ONLY)
write_basic_package_version_file(botrys-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${CMAKE_CURRENT_BINARY_DIR}/botrys-config.cmake
  ${CMAKE_CURRENT_BINARY_DIR}/botrys-config-version.cmake
  DESTINATION ${package_folder})
