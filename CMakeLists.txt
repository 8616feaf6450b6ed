cmake_minimum_required(VERSION 3.24)
project(Winnow VERSION 1.2.0 LANGUAGES C CXX
  DESCRIPTION "GPU threshold, point merging and histogram filters for ParaView and VTK")

set(WINNOW_CUDA AUTO CACHE STRING "Build the CUDA backend: ON, OFF, or AUTO if nvcc is found")
set_property(CACHE WINNOW_CUDA PROPERTY STRINGS AUTO ON OFF)
set(WINNOW_HOST AUTO CACHE STRING
  "Build the filters for: ParaView, VTK, None (Core alone), or AUTO for the first that is found")
set_property(CACHE WINNOW_HOST PROPERTY STRINGS AUTO ParaView VTK None)
set(WINNOW_RENDERING AUTO CACHE STRING "Build the mappers: ON, OFF, or AUTO if VTK has OpenGL")
set_property(CACHE WINNOW_RENDERING PROPERTY STRINGS AUTO ON OFF)
option(WINNOW_PYTHON "Build the Python package vtkwinnow" ON)
option(WINNOW_TESTING "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(WINNOW_LONG_TESTS "Add the slow tests, and more random cases" ON)
option(WINNOW_SANITIZE "Build host code with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(WINNOW_CORE_LIBRARY "" CACHE FILEPATH
  "To test one more ParaView or VTK: the libWinnowCore.so of another build of these sources")
set(WINNOW_TEST_DATA "$ENV{WINNOW_TEST_DATA}" CACHE PATH "Folder of real data sets for the tests")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/CMake")
include(WinnowSettings)
if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  include(Wheel/Settings)
endif()
include(WinnowBackends)
include(WinnowFindVTK)

if(WINNOW_CORE_LIBRARY)
  # Core knows nothing of VTK, so one build of it serves them all.
  add_library(Winnow::Core SHARED IMPORTED GLOBAL)
  set_target_properties(Winnow::Core PROPERTIES
    IMPORTED_LOCATION "${WINNOW_CORE_LIBRARY}"
    INTERFACE_INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/Core"
    INTERFACE_LINK_LIBRARIES TBB::tbb)
  set(CMAKE_SKIP_INSTALL_RULES ON)
else()
  add_subdirectory(Core)
endif()
if(NOT WINNOW_BUILT_FOR STREQUAL "None")
  include(WinnowFilters)
endif()
if(WINNOW_BUILT_FOR STREQUAL "ParaView" AND NOT SKBUILD)
  include(WinnowPlugin)
endif()
if(NOT WINNOW_CORE_LIBRARY AND NOT SKBUILD)
  include(WinnowPackage)
endif()

# All that is installed, without the tests. The name of the Python module depends on the VTK.
add_custom_target(WinnowProduct)
foreach(target WinnowCore Winnow::Filters WinnowFiltersPython PyWinnowFiltersPython
    Winnow::Rendering WinnowRenderingPython PyWinnowRenderingPython WinnowFront WinnowOverridesFront)
  if(TARGET ${target})
    add_dependencies(WinnowProduct ${target})
  endif()
endforeach()

if(WINNOW_TESTING)
  enable_testing()
  add_subdirectory(Testing)
endif()
