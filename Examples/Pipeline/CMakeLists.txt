cmake_minimum_required(VERSION 3.24)
project(Pipeline LANGUAGES C CXX)

find_package(Winnow REQUIRED COMPONENTS Filters)
find_package(VTK REQUIRED COMPONENTS ImagingCore)

add_executable(Pipeline Pipeline.cxx)
target_link_libraries(Pipeline PRIVATE Winnow::Filters VTK::ImagingCore)
