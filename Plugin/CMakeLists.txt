# A proxy names the shared parts that it wants as @Part@. They are pasted in, not inherited, because
# inherited properties always come first in the panel.
function(winnow_read_part file variable)
  file(READ "Parts/${file}" text)
  string(CONFIGURE "${text}" text @ONLY)
  set(${variable} "${${variable}}${text}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "Parts/${file}")
endfunction()

set(decorator [[<PropertyWidgetDecorator type="GenericDecorator" mode="visibility" inverse="1"]])
set(any [[<PropertyWidgetDecorator type="CompositeDecorator"><Expression type="or">]])
set(IfAnyCriterion "${decorator} property=\"Criteria\" value=\"null\"/>")
foreach(number 1 2 3 4)
  set(before "${IfChosen}")
  set(IfChosen "${decorator} property=\"Criterion${number}Array\" index=\"4\" value=\"(none)\"/>")
  if(before)
    set(IfOffered "${any}${before}${IfChosen}</Expression></PropertyWidgetDecorator>")
  endif()
  winnow_read_part(Criterion.xml.in EachCriterion)
  string(APPEND IfAnyCriterion "${IfChosen}")
  foreach(field Array Component Lower Upper)
    string(APPEND CriterionNames "<Property name=\"Criterion${number}${field}\"/>")
  endforeach()
endforeach()
winnow_read_part(ThresholdCriteria.xml.in ThresholdCriteria)
foreach(part Execution IfToleranceApplies PointsPrecision RepresentationTypes ThresholdOptions
    ThresholdTest)
  winnow_read_part(${part}.xml ${part})
endforeach()

set(extended Geometry UnstructuredGrid StructuredGrid UniformGrid AMR)
if(ParaView_VERSION VERSION_GREATER_EQUAL 6.0)
  list(APPEND extended RectilinearGrid)
endif()
foreach(kind IN LISTS extended)
  string(APPEND Extensions
    "<Extension name=\"${kind}Representation\">${RepresentationTypes}</Extension>")
endforeach()
foreach(proxy Clip Connectivity Contour GroupStatistics Histogram Representation Slice Surface
    Threshold ThresholdPoints)
  configure_file("Proxies/${proxy}.xml.in" "${proxy}.xml" @ONLY)
  list(APPEND proxies "${CMAKE_CURRENT_BINARY_DIR}/${proxy}.xml")
endforeach()

# The quick launcher goes by labels, and so do Python's names. So the merge has two more entries,
# outside the Winnow menu, which are found by the names of the stock filters.
function(winnow_configure_merge Label Category MergesBlocks)
  string(REGEX REPLACE "[ ()]" "" Name "${Label}")
  configure_file(Proxies/MergePoints.xml.in "${Name}.xml" @ONLY)
  set(proxies ${proxies} "${CMAKE_CURRENT_BINARY_DIR}/${Name}.xml" PARENT_SCOPE)
endfunction()
winnow_configure_merge("Winnow Merge Points" [[category="Winnow"]] 0)
winnow_configure_merge("Winnow Merge Points (Clean)" "" 0)
winnow_configure_merge("Winnow Merge Points (Merge Blocks)" "" 1)

paraview_add_plugin(Winnow
  VERSION "${PROJECT_VERSION}"
  REQUIRED_ON_SERVER
  MODULES Winnow::Filters
  SERVER_MANAGER_XML Proxies/OrdinarySurface.xml ${proxies}
  SOURCES CriterionBounds.cxx HistogramChart.cxx MaskDisplay.cxx OtsuButton.cxx RegionSheet.cxx
    ReportRefresher.cxx SurfaceExecutive.cxx SurfaceForView.cxx ViewMappers.cxx
  XML_DOCUMENTATION ${WINNOW_WITH_HELP})
winnow_finish_plugin(Winnow ParaView::RemotingViews ParaView::VTKExtensionsFiltersRendering
  VTK::ViewsCore)
if(WINNOW_WITH_HELP)
  # ParaView's own rules would keep the old pages after the XML has changed.
  foreach(step Winnow_doc.xslt Winnow.qch)
    add_custom_command(OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/paraview_help/${step}" APPEND
      DEPENDS ${proxies})
  endforeach()
endif()
