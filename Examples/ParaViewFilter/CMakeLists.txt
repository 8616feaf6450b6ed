cmake_minimum_required(VERSION 3.24)
project(MeshPeaks LANGUAGES C CXX)

find_package(ParaView REQUIRED COMPONENTS RemotingCore)
find_package(Winnow REQUIRED COMPONENTS Core Filters)
if(WINNOW_HAS_CUDA)
  enable_language(CUDA)
endif()

include(GNUInstallDirs)
set(BUILD_SHARED_LIBS ON)
paraview_plugin_scan(
  PLUGIN_FILES "${PROJECT_SOURCE_DIR}/Plugin/paraview.plugin"
  PROVIDES_PLUGINS plugins
  ENABLE_BY_DEFAULT ON)
paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION lib)
