cmake_minimum_required(VERSION 3.24)
project(TimeLoop LANGUAGES C CXX)

find_package(Winnow REQUIRED COMPONENTS Filters Rendering)
find_package(VTK REQUIRED COMPONENTS RenderingOpenGL2)

option(ON_GPU "Simulate with CUDA, rather than on the host's threads" ${WINNOW_HAS_CUDA})
if(ON_GPU)
  enable_language(CUDA)
else()
  set_source_files_properties(Wave.cu PROPERTIES LANGUAGE CXX)
endif()

add_executable(TimeLoop TimeLoop.cxx Wave.cu)
target_link_libraries(TimeLoop PRIVATE Winnow::Core Winnow::Filters Winnow::Rendering)
vtk_module_autoinit(TARGETS TimeLoop MODULES VTK::RenderingOpenGL2)
