# A project that takes Winnow from a git repository, and builds the pipeline example with it.
cmake_minimum_required(VERSION 3.24)
project(Fetch LANGUAGES C CXX)

set(WINNOW_HOST VTK CACHE STRING "")
set(WINNOW_PYTHON OFF CACHE BOOL "")
include(FetchContent)
FetchContent_Declare(Winnow GIT_REPOSITORY "${WINNOW_URL}" GIT_TAG main)
FetchContent_MakeAvailable(Winnow)

find_package(VTK REQUIRED COMPONENTS ImagingCore)
add_executable(Pipeline "${winnow_SOURCE_DIR}/Examples/Pipeline/Pipeline.cxx")
target_link_libraries(Pipeline PRIVATE Winnow::Filters VTK::ImagingCore)
