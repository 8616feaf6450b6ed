vtk_module_add_module(Winnow::Filters
  CLASSES
    vtkWinnowCleanPolyData
    vtkWinnowCleanUnstructuredGrid
    vtkWinnowConnectivity
    vtkWinnowFilter
    vtkWinnowGroupStatistics
    vtkWinnowHistogram
    vtkWinnowMergePoints
    vtkWinnowRuntime
    vtkWinnowStaticCleanPolyData
    vtkWinnowStaticCleanUnstructuredGrid
    vtkWinnowSurface
    vtkWinnowThreshold
    vtkWinnowThresholdBase
    vtkWinnowThresholdPoints
  SOURCES
    Bridge/Arrays.cxx
    Bridge/Block.cxx
    Bridge/CellArrays.cxx
    Bridge/Composites.cxx
    Bridge/DataSetCache.cxx
    Bridge/DataSets.cxx
    Bridge/Faces.cxx
    Bridge/JoinedFields.cxx
    Bridge/MissingArray.cxx
    Bridge/RangeCaches.cxx
    Bridge/Roles.cxx
    Pipeline/Batches.cxx
    Pipeline/Executor.cxx
    Pipeline/ExtractSurface.cxx
    Pipeline/FilterMonitor.cxx
    Pipeline/MapBlocks.cxx
    Pipeline/Merging.cxx
    Pipeline/Regions.cxx
    Pipeline/Run.cxx
    Pipeline/SampledInput.cxx
    Pipeline/Summariser.cxx
    Python/Update.cxx
    Read/ArrayChoice.cxx
    Read/Criteria.cxx
    Read/Faces.cxx
    Read/Geometry.cxx
    Read/GroupLabels.cxx
    Read/JoinedGeometry.cxx
    Read/Leaves.cxx
    Read/OptionText.cxx
    Read/PolyCells.cxx
    Read/SampledLeaves.cxx
    Read/Samples.cxx
    Read/Seeds.cxx
    Read/Voxels.cxx
    Write/Attributes.cxx
    Write/CurvedFaces.cxx
    Write/HistogramTable.cxx
    Write/JoinedAttributes.cxx
    Write/Masks.cxx
    Write/Mesh.cxx
    Write/Outputs.cxx
    Write/Seams.cxx
    Write/StatisticsTable.cxx)
vtk_module_link(Winnow::Filters PRIVATE Winnow::Core)
include(WinnowVTKFeatures)
vtk_module_definitions(Winnow::Filters PRIVATE ${WINNOW_VTK_FEATURES})
vtk_module_compile_options(Winnow::Filters PRIVATE ${WINNOW_WARNINGS})
# Arrays that outlive the plugin still call back into this library.
vtk_module_link_options(Winnow::Filters PRIVATE LINKER:-z,nodelete)

# What an outside filter needs, as <vtkwinnow/...>.
foreach(header Bridge/Arrays.h Bridge/Block.h Pipeline/Executor.h Pipeline/MapBlocks.h
    Pipeline/SharedLaunch.h Read/ArrayChoice.h Read/Geometry.h Read/Leaves.h
    Write/BlockWriter.h Write/Outputs.h)
  cmake_path(GET header PARENT_PATH folder)
  configure_file(${header} vtkwinnow/${header} COPYONLY)
  install(FILES ${header} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/vtkwinnow/${folder}"
    COMPONENT development)
endforeach()
