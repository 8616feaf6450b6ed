vtk_module_add_module(MeshPeaksFilters CLASSES vtkMeshPeaks)
vtk_module_link(MeshPeaksFilters PRIVATE Winnow::Core)
vtk_module_definitions(MeshPeaksFilters PRIVATE HAS_CUDA=$<BOOL:${WINNOW_HAS_CUDA}>)
winnow_add_backend_sources(MeshPeaksFilters SelectPeaks.cu)
