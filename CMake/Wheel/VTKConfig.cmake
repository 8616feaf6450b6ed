# PyPI's VTK as a CMake package. The wheel has libraries alone, in WINNOW_VTK_LIBRARIES, so headers,
# CMake files and wrapping tools come from conda-forge's package, unpacked in WINNOW_FETCHED.
# That package's own config file would ask for third-party libraries which the wheel has built in.

file(GLOB folder "${WINNOW_FETCHED}/lib/cmake/vtk-*")
string(REGEX MATCH "[0-9.]+$" VTK_VERSION "${folder}")
set(VTK_PYTHON_VERSION 3)
find_package(Python3 REQUIRED COMPONENTS Interpreter Development.Module)
foreach(part vtkCMakeBackports VTK-targets VTK-vtk-module-properties vtkModule VTKPython-targets
    vtkmodules-vtk-python-module-properties vtkModuleWrapPython)
  include("${folder}/${part}.cmake")
endforeach()

get_directory_property(targets IMPORTED_TARGETS)
list(FILTER targets INCLUDE REGEX "^VTK::")
foreach(target IN LISTS targets)
  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  list(FILTER links INCLUDE REGEX "^(VTK|Python3)::")
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}"
    IMPORTED_LINK_DEPENDENT_LIBRARIES_RELEASE "")
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    string(REGEX REPLACE "^VTK::(vtk)?" "libvtk" name ${target})
    file(GLOB library "${WINNOW_VTK_LIBRARIES}/${name}.so" "${WINNOW_VTK_LIBRARIES}/${name}3.*.so")
    if(NOT library)
      # The wheel lacks this module, and CMake 4 wants a location even if nothing links to it.
      set(library "${WINNOW_VTK_LIBRARIES}/${name}.so")
    endif()
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION_RELEASE "${library}")
  endif()
endforeach()

set_property(TARGET VTK::CommonCore APPEND
  PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${WINNOW_FETCHED}/include")
# The wheels have the strings of GCC 4, and Core passes strings too.
add_compile_definitions(_GLIBCXX_USE_CXX11_ABI=0)
