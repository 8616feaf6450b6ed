# The CMake package, and CPack's archives.

include(CMakePackageConfigHelpers)
set(destination "${CMAKE_INSTALL_LIBDIR}/cmake/Winnow")
set(staging "${PROJECT_BINARY_DIR}/CMakeFiles/package")
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/WinnowConfig.cmake.in"
  "${staging}/WinnowConfig.cmake" INSTALL_DESTINATION "${destination}")
write_basic_package_version_file("${staging}/WinnowConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES
    "${staging}/WinnowConfig.cmake"
    "${staging}/WinnowConfigVersion.cmake"
    "${CMAKE_CURRENT_LIST_DIR}/WinnowCompileTwice.cmake"
    "${CMAKE_CURRENT_LIST_DIR}/WinnowThrust.cmake"
  DESTINATION "${destination}" COMPONENT development)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC COMPONENT runtime)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR TGZ)
# A .deb is for the distribution's own ParaView, and depends on it.
if(WINNOW_BUILT_FOR STREQUAL "ParaView" AND ParaView_DIR MATCHES "^/usr/lib/" AND EXISTS /etc/debian_version)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_NAME winnow)
if(NOT WINNOW_BUILT_FOR STREQUAL "None")
  # Such as paraview5.11: a build serves just that.
  string(TOLOWER "${WINNOW_BUILT_FOR}" CPACK_DEBIAN_PACKAGE_RELEASE)
  string(APPEND CPACK_DEBIAN_PACKAGE_RELEASE
    "${${WINNOW_BUILT_FOR}_VERSION_MAJOR}.${${WINNOW_BUILT_FOR}_VERSION_MINOR}")
  set(CPACK_SYSTEM_NAME "${CPACK_DEBIAN_PACKAGE_RELEASE}-${CMAKE_SYSTEM_NAME}")
endif()
set(CPACK_PACKAGE_VENDOR "The Winnow contributors")
set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "paraview (>= ${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}), python3-paraview, libtbb12")
math(EXPR next_minor "0${ParaView_VERSION_MINOR} + 1")
string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", paraview (<< ${ParaView_VERSION_MAJOR}.${next_minor}~)")
set(CPACK_WINNOW_PLUGIN_DIR "${CMAKE_INSTALL_LIBDIR}/paraview/Winnow")
set(CPACK_WINNOW_PYTHON_DIR "${WINNOW_PYTHON_DESTINATION}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/WinnowCPackOptions.cmake")
include(CPack)
