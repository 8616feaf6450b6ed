set(package "${WINNOW_PYTHON_DESTINATION}/vtkwinnow")
set(version "${SKBUILD_PROJECT_VERSION_FULL}")
if(NOT version)
  set(version ${PROJECT_VERSION})
endif()
string(COMPARE NOTEQUAL "${WINNOW_VTK_LIBRARIES}" "" from_pypi)

file(GLOB modules RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS *.py)
foreach(name ${modules} py.typed)
  configure_file(${name} "${PROJECT_BINARY_DIR}/${package}/${name}" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${package}/${name}" DESTINATION "${package}"
    COMPONENT python)
endforeach()
