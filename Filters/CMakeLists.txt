set(internals
  ArrayChoice
  Arrays
  Attributes
  BlockReader
  Blocks
  Columns
  Compatibility
  Criteria
  DeviceCopies
  Geometry
  GridCells
  GroupTotals
  Mask
  OptionText
  Points
  PolyCells
  Ranks
  Run
  SampledBlocks
  SharedPoints)
list(TRANSFORM internals PREPEND Internal/)
list(TRANSFORM internals APPEND .cxx)

vtk_module_add_module(Winnow::Filters
  CLASSES
    vtkWinnowFilter
    vtkWinnowGroupStatistics
    vtkWinnowHistogram
    vtkWinnowMergePoints
    vtkWinnowRuntime
    vtkWinnowThreshold
    vtkWinnowThresholdBase
    vtkWinnowThresholdPoints
  SOURCES ${internals})
vtk_module_link(Winnow::Filters PRIVATE Winnow::Core)
vtk_module_compile_options(Winnow::Filters PRIVATE ${WINNOW_WARNINGS})
# Arrays that outlive the plugin still call back into this library.
vtk_module_link_options(Winnow::Filters PRIVATE LINKER:-z,nodelete)
