foreach(proxy CleanPolyData CleanUnstructuredGrid DataSetSurfaceFilter ExtractHistogram MergeBlocks
    PVConnectivityFilter Threshold)
  string(APPEND Extensions "<Extension name=\"${proxy}\">
    <SubProxy command=\"SetExecutive\">
      <Proxy name=\"Winnow\" proxygroup=\"winnow_internal\" proxyname=\"OverrideExecutive\"/>
      <ExposedProperties><Property name=\"ExecutionSummary\"/></ExposedProperties>
    </SubProxy>
  </Extension>")
endforeach()
configure_file(Overrides.xml.in Overrides.xml @ONLY)

paraview_add_plugin(WinnowOverrides
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_SERVER
  SERVER_MANAGER_XML "${CMAKE_CURRENT_BINARY_DIR}/Overrides.xml" ../Proxies/OrdinarySurface.xml
  SOURCES ../ReportRefresher.cxx ../SurfaceExecutive.cxx ../SurfaceForView.cxx
    ../ViewMappers.cxx CopyOptions.cxx OverrideExecutive.cxx StandIns.cxx
  XML_DOCUMENTATION OFF)
target_link_libraries(WinnowOverrides PRIVATE Winnow::Filters WinnowFiltersCS)
include(WinnowVTKFeatures)
target_compile_definitions(WinnowOverrides PRIVATE ${WINNOW_VTK_FEATURES})
winnow_finish_plugin(WinnowOverrides ParaView::RemotingViews ParaView::VTKExtensionsCore
  ParaView::VTKExtensionsFiltersRendering VTK::ViewsCore)
