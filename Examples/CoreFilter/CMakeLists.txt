cmake_minimum_required(VERSION 3.24)
project(CoreFilter LANGUAGES CXX)

find_package(Winnow REQUIRED COMPONENTS Core)
if(WINNOW_HAS_CUDA)
  enable_language(CUDA)
endif()

add_executable(CoreFilter Main.cxx)
winnow_add_backend_sources(CoreFilter FindPeaks.cu)
target_link_libraries(CoreFilter PRIVATE Winnow::Core)
target_compile_definitions(CoreFilter PRIVATE HAS_CUDA=$<BOOL:${WINNOW_HAS_CUDA}>)

enable_testing()
add_test(NAME CoreFilter COMMAND CoreFilter)
