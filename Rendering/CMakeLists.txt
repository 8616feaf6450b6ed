vtk_module_add_module(Winnow::Rendering
  CLASSES vtkWinnowCompositeMapper vtkWinnowMapper
  SOURCES Batch.cxx Buffers.cxx Coarsen.cxx Colouring.cxx DrawnBlocks.cxx Mesh.cxx Override.cxx)
vtk_module_link(Winnow::Rendering PRIVATE Winnow::Core)
include(WinnowVTKFeatures)
vtk_module_definitions(Winnow::Rendering PRIVATE ${WINNOW_VTK_FEATURES})
vtk_module_compile_options(Winnow::Rendering PRIVATE ${WINNOW_WARNINGS})
# Its mappers and its factory may outlive the plugin.
vtk_module_link_options(Winnow::Rendering PRIVATE LINKER:-z,nodelete)
