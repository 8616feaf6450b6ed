# Also a project of its own, since a VTK that brings a Viskores without CUDA hides any other.
cmake_minimum_required(VERSION 3.24)
project(WinnowViskoresPeer LANGUAGES CXX)

find_package(Viskores 1.1 REQUIRED)

add_executable(WinnowViskoresPeer ViskoresPeer.cxx)
target_link_libraries(WinnowViskoresPeer PRIVATE
  viskores::filter_clean_grid
  viskores::filter_density_estimate
  viskores::filter_entity_extraction)
set_target_properties(WinnowViskoresPeer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
