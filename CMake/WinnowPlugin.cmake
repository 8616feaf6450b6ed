# Builds the ParaView plugins in Plugin/.

set(WINNOW_PARAVIEW_VERSION "${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}")

# The filters' help pages are made from their XML, with Qt's tools.
set(WINNOW_WITH_HELP OFF)
if(ParaView_VERSION VERSION_LESS 6.0 AND PARAVIEW_QT_MAJOR_VERSION EQUAL 6)
  message(STATUS "Winnow: no help pages, since ParaView builds none with Qt 6 before version 6.0")
elseif(PARAVIEW_USE_QT)
  if(NOT PARAVIEW_QT_MAJOR_VERSION)
    set(PARAVIEW_QT_MAJOR_VERSION 5)
  endif()
  find_package(Qt${PARAVIEW_QT_MAJOR_VERSION} QUIET COMPONENTS Help)
  if(ParaView_VERSION VERSION_LESS 5.12)
    find_program(WINNOW_XSLT_PROGRAM NAMES xmlpatterns-qt5 xmlpatterns)
  else()
    find_program(WINNOW_XSLT_PROGRAM xsltproc)
  endif()
  if(TARGET Qt${PARAVIEW_QT_MAJOR_VERSION}::Help AND WINNOW_XSLT_PROGRAM)
    set(WINNOW_WITH_HELP ON)
  else()
    message(STATUS "Winnow: no help pages, for want of Qt Help, or of xsltproc or xmlpatterns")
  endif()
endif()

# winnow_finish_plugin(<plugin> <library of ParaView>...)
# Links it, and moves it to <plugin>.so.<version>, behind a <plugin>.so that checks that version.
function(winnow_finish_plugin plugin)
  # The files alone: their targets would ask for the development packages of unused libraries.
  foreach(library ParaView::RemotingServerManager VTK::FiltersCore ${ARGN})
    target_link_libraries(${plugin} PRIVATE "$<TARGET_LINKER_FILE:${library}>")
  endforeach()
  target_link_libraries(${plugin} PRIVATE Winnow::Core)
  if(WINNOW_HAS_RENDERING)
    target_link_libraries(${plugin} PRIVATE Winnow::Rendering)
  else()
    target_compile_definitions(${plugin} PRIVATE WINNOW_WITHOUT_MAPPERS)
  endif()
  set_property(TARGET ${plugin} PROPERTY SUFFIX ".so.${WINNOW_PARAVIEW_VERSION}")

  get_target_property(folder ${plugin} LIBRARY_OUTPUT_DIRECTORY)
  add_library(${plugin}Front MODULE "${PROJECT_SOURCE_DIR}/Plugin/Front.cxx")
  set_target_properties(${plugin}Front PROPERTIES
    PREFIX "" OUTPUT_NAME ${plugin} LIBRARY_OUTPUT_DIRECTORY "${folder}")
  target_compile_definitions(${plugin}Front PRIVATE "WINNOW_PARAVIEW_VERSION=\"${WINNOW_PARAVIEW_VERSION}\"")
  target_compile_options(${plugin}Front PRIVATE ${WINNOW_FOR_ANY_PROCESSOR})
  target_link_libraries(${plugin}Front PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(${plugin}Front ${plugin})
  install(TARGETS ${plugin}Front
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/${WINNOW_PLUGIN_SUBDIRECTORY}/${plugin}" COMPONENT plugins)
endfunction()

function(winnow_build_plugin source WINNOW_PLUGIN_SUBDIRECTORY)
  paraview_plugin_scan(
    PLUGIN_FILES "${PROJECT_SOURCE_DIR}/${source}/paraview.plugin"
    PROVIDES_PLUGINS plugins
    ENABLE_BY_DEFAULT ON
    HIDE_PLUGINS_FROM_CACHE ON)
  paraview_plugin_build(
    PLUGINS ${plugins}
    RUNTIME_DESTINATION "${CMAKE_INSTALL_BINDIR}"
    LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}"
    LIBRARY_SUBDIRECTORY "${WINNOW_PLUGIN_SUBDIRECTORY}"
    INSTALL_HEADERS OFF)
endfunction()

winnow_build_plugin(Plugin paraview)
# In a folder of its own, so that a search for Winnow does not load it unasked.
winnow_build_plugin(Plugin/Overrides paraview-overrides)
