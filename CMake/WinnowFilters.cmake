# Builds the VTK modules in Filters/ and Rendering/, and wraps them as the Python package vtkwinnow.

set(wanted Winnow::Filters)
if(WINNOW_HAS_RENDERING)
  list(APPEND wanted Winnow::Rendering)
endif()
list(TRANSFORM wanted REPLACE "Winnow::(.*)" "${PROJECT_SOURCE_DIR}/\\1/vtk.module"
  OUTPUT_VARIABLE files)
vtk_module_scan(
  MODULE_FILES ${files}
  REQUEST_MODULES ${wanted}
  PROVIDES_MODULES modules
  ENABLE_TESTS OFF)
vtk_module_build(
  MODULES ${modules}
  PACKAGE Winnow
  INSTALL_EXPORT WinnowFilters
  HEADERS_DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}"
  CMAKE_DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Winnow"
  HIERARCHY_DESTINATION "${CMAKE_INSTALL_LIBDIR}/vtk/hierarchy/Winnow"
  SOVERSION ${PROJECT_VERSION_MAJOR})

if(WINNOW_PYTHON AND NOT TARGET VTK::WrappingPythonCore)
  message(FATAL_ERROR "This VTK has no Python wrapping. Configure with -DWINNOW_PYTHON=OFF.")
endif()
if(WINNOW_PYTHON)
  vtk_module_wrap_python(
    MODULES ${modules}
    PYTHON_PACKAGE vtkwinnow
    MODULE_DESTINATION "${WINNOW_PYTHON_DESTINATION}"
    LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    BUILD_STATIC OFF
    INSTALL_HEADERS OFF)
  add_subdirectory("${PROJECT_SOURCE_DIR}/Filters/Python")

  # The interpreter that goes with the library which VTK was built for, whatever the PATH has.
  get_target_property(python_include Python3::Module INTERFACE_INCLUDE_DIRECTORIES)
  list(GET python_include 0 python_include)
  cmake_path(GET python_include FILENAME python_name)
  find_program(WINNOW_PYTHON_EXECUTABLE ${python_name} HINTS "${python_include}/../../bin" REQUIRED)
endif()
