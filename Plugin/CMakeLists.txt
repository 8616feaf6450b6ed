# A proxy names the shared parts that it wants as @Part@. They are pasted in, not inherited, because
# inherited properties always come first in the panel.
foreach(part Execution RepresentationTypes ThresholdCriteria ThresholdOptions ThresholdTest)
  file(READ "Parts/${part}.xml" ${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "Parts/${part}.xml")
endforeach()
set(extended Geometry UnstructuredGrid StructuredGrid UniformGrid AMR)
if(ParaView_VERSION VERSION_GREATER_EQUAL 6.0)
  list(APPEND extended RectilinearGrid)
endif()
foreach(kind IN LISTS extended)
  string(APPEND Extensions
    "<Extension name=\"${kind}Representation\">${RepresentationTypes}</Extension>")
endforeach()
foreach(proxy Connectivity GroupStatistics Histogram MergePoints Representation Surface Threshold
    ThresholdPoints)
  configure_file("Proxies/${proxy}.xml.in" "${proxy}.xml" @ONLY)
  list(APPEND proxies "${CMAKE_CURRENT_BINARY_DIR}/${proxy}.xml")
endforeach()

paraview_add_plugin(Winnow
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_SERVER
  MODULES Winnow::Filters
  SERVER_MANAGER_XML ${proxies}
  SOURCES ReportRefresher.cxx SurfaceForView.cxx SurfaceRepresentation.cxx
  XML_DOCUMENTATION ${WINNOW_WITH_HELP})
winnow_finish_plugin(Winnow ParaView::RemotingViews ParaView::VTKExtensionsFiltersRendering
  VTK::ViewsCore)
