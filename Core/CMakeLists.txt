include(WinnowCompileTwice)

add_library(WinnowCore SHARED
  Backends.cxx
  Distributed/Candidates.cxx
  Distributed/Overlaps.cxx
  Distributed/Ranks.cxx
  Distributed/RegionLinks.cxx
  Distributed/Route.cxx
  Distributed/SeamEdges.cxx
  Distributed/Seams.cxx
  Distributed/SharedPoints.cxx
  Distributed/SlotTable.cxx
  Distributed/Totals.cxx
  Histogram/Binning.cxx
  Histogram/HistogramFromHost.cxx
  Histogram/Otsu.cxx
  Merge/Average.cxx
  Merge/Bounds.cxx
  Merge/Density.cxx
  Merge/GreedyMerge.cxx
  Merge/MergeFromHost.cxx
  Merge/MergeTogether.cxx
  Mesh/CellSet.cxx
  Mesh/LatticePoints.cxx
  Mesh/MeasureFromHost.cxx
  Mesh/OrientFaces.cxx
  Regions/ComponentsFromHost.cxx
  Regions/Numbering.cxx
  Runtime/Array.cxx
  Runtime/AutoBackend.cxx
  Runtime/Cache.cxx
  Runtime/Context.cxx
  Runtime/CpuQueue.cxx
  Runtime/DeviceMemory.cxx
  Runtime/Environment.cxx
  Runtime/HostParallel.cxx
  Runtime/HostPool.cxx
  Runtime/Link.cxx
  Runtime/Machine.cxx
  Runtime/Runtime.cxx
  Statistics/GroupRows.cxx
  Statistics/GroupTable.cxx
  Surface/SurfaceFromHost.cxx
  Threshold/CellChunks.cxx
  Threshold/Mask.cxx
  Threshold/Threshold.cxx
  Threshold/ThresholdTogether.cxx
  Threshold/ValueSet.cxx
  Transfer/Chunks.cxx
  Transfer/Download.cxx
  Transfer/HostGather.cxx
  Transfer/IdLoops.cxx
  Transfer/JoinedArray.cxx
  Transfer/JoinedCells.cxx
  Transfer/StreamWriter.cxx
  Transfer/Together.cxx
  Transfer/Upload.cxx
  Transfer/ValueRanges.cxx)
add_library(Winnow::Core ALIAS WinnowCore)

winnow_add_backend_sources(WinnowCore
  Histogram/FindRange.cu
  Histogram/Histogram.cu
  Merge/Collapse.cu
  Merge/Edges.cu
  Merge/Match.cu
  Merge/MatchEqual.cu
  Merge/MatchNear.cu
  Merge/Merge.cu
  Merge/Precedence.cu
  Merge/Repair.cu
  Mesh/GatherCells.cu
  Mesh/Lattice.cu
  Mesh/Measure.cu
  Regions/Components.cu
  Regions/Features.cu
  Runtime/SortPairs.cu
  Statistics/GroupStatistics.cu
  Statistics/GroupSums.cu
  Surface/Neighbours.cu
  Surface/Surface.cu
  Threshold/Classify.cu
  Threshold/Select.cu
  Transfer/Gather.cu)

add_subdirectory(Release1)

if(WINNOW_HAS_CUDA)
  target_sources(WinnowCore PRIVATE
    Runtime/Cuda/CudaQueue.cxx
    Runtime/Cuda/Device.cxx
    Runtime/Cuda/DeviceScope.cxx
    Runtime/Cuda/Probe.cu
    Runtime/Cuda/PinnedCopy.cxx)
  target_include_directories(WinnowCore SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_options(WinnowCore PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
else()
  target_sources(WinnowCore PRIVATE Runtime/NoCuda.cxx)
endif()

set_target_properties(WinnowCore PROPERTIES EXPORT_NAME Core SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(WinnowCore PUBLIC cxx_std_17)
set_property(SOURCE Backends.cxx
  PROPERTY COMPILE_DEFINITIONS WINNOW_HAS_CUDA=$<BOOL:${WINNOW_HAS_CUDA}>)
target_compile_options(WinnowCore
  PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>
  PRIVATE ${WINNOW_WARNINGS} $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
target_include_directories(WinnowCore PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(WinnowCore SYSTEM PUBLIC
  "$<BUILD_INTERFACE:${WINNOW_THRUST_INCLUDE_DIR}>")
target_link_libraries(WinnowCore PUBLIC TBB::tbb PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# The static CUDA runtime stays private, so it cannot clash with another in the process. The
# library is never unloaded, since arrays that outlive the plugin are freed through it.
target_link_options(WinnowCore PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)

install(TARGETS WinnowCore EXPORT WinnowCore
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(EXPORT WinnowCore NAMESPACE Winnow:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Winnow"
  COMPONENT development)
export(EXPORT WinnowCore NAMESPACE Winnow::
  FILE "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/cmake/Winnow/WinnowCore.cmake")
install(DIRECTORY winnow TYPE INCLUDE COMPONENT development)
