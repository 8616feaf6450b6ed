# Asks VTK's headers what they have, since a version number cannot say: ParaView ships snapshots from
# between two releases. Sets WINNOW_VTK_FEATURES, a list of WINNOW_VTK_<feature>=<0 or 1>.

foreach(module CommonCore CommonDataModel CommonExecutionModel)
  get_target_property(more VTK::${module} INTERFACE_INCLUDE_DIRECTORIES)
  list(APPEND folders ${more})
endforeach()
list(TRANSFORM folders REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1")

function(winnow_vtk_feature feature header pattern)
  find_file(path ${header} PATHS ${folders} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  file(STRINGS "${path}" lines REGEX "${pattern}")
  string(COMPARE NOTEQUAL "${lines}" "" present)
  set(WINNOW_VTK_FEATURES ${WINNOW_VTK_FEATURES} WINNOW_VTK_${feature}=${present} PARENT_SCOPE)
endfunction()

winnow_vtk_feature(CHECK_ABORT vtkAlgorithm.h "bool CheckAbort")
winnow_vtk_feature(MEMORY_SPACES vtkDataArray.h "MemorySpace GetMemorySpace")
winnow_vtk_feature(RESERVES vtkAbstractArray.h "vtkTypeBool ReserveTuples")
winnow_vtk_feature(FACE_ARRAYS vtkUnstructuredGrid.h "void SetPolyhedralCells")
winnow_vtk_feature(ANY_TYPE_ARRAY vtkUnstructuredGrid.h "vtkDataArray. GetCellTypes")
winnow_vtk_feature(FIXED_SIZE_CELLS vtkCellArray.h "bool IsStorageFixedSize")
winnow_vtk_feature(INTERLEAVED_SOA vtkSOADataArrayTemplate.h "StorageTypeEnum StorageType")
winnow_vtk_feature(CLIPS_EARS vtkPolygon.h "void EarClipPolygon3D")
winnow_vtk_feature(AMR_APART vtkUniformGridAMR.h "public vtkCompositeDataSet")
