include(WinnowCompileTwice)

add_library(WinnowCore SHARED
  Algorithms/Backends.cxx
  Host/Average.cxx
  Host/Binning.cxx
  Host/Gather.cxx
  Host/GreedyMerge.cxx
  Host/IdLoops.cxx
  Host/Selection.cxx
  Host/StreamWriter.cxx
  Host/ValueSet.cxx
  Runtime/AutoBackend.cxx
  Runtime/Context.cxx
  Runtime/CpuQueue.cxx
  Runtime/DeviceLedger.cxx
  Runtime/Environment.cxx
  Runtime/HostParallel.cxx
  Runtime/HostPool.cxx
  Runtime/Runtime.cxx
  Runtime/Transfer.cxx)
add_library(Winnow::Core ALIAS WinnowCore)

winnow_add_backend_sources(WinnowCore
  Algorithms/CellStaging.cu
  Algorithms/Classify.cu
  Algorithms/Collapse.cu
  Algorithms/FindRange.cu
  Algorithms/GroupStatistics.cu
  Algorithms/Histogram.cu
  Algorithms/Lattice.cu
  Algorithms/MatchEqual.cu
  Algorithms/MatchNear.cu
  Algorithms/Merge.cu
  Algorithms/SortPairs.cu
  Algorithms/Staging.cu
  Algorithms/Threshold.cu
  Algorithms/Verdicts.cu)

if(WINNOW_HAS_CUDA)
  target_sources(WinnowCore PRIVATE
    Runtime/Cuda/CudaQueue.cxx
    Runtime/Cuda/Device.cxx
    Runtime/Cuda/Probe.cu
    Runtime/Cuda/StagedCopy.cxx)
  target_include_directories(WinnowCore SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_options(WinnowCore PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
else()
  target_sources(WinnowCore PRIVATE Runtime/NoCuda.cxx)
endif()

set_target_properties(WinnowCore PROPERTIES
  EXPORT_NAME Core
  SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(WinnowCore PUBLIC cxx_std_17)
set_property(SOURCE Algorithms/Backends.cxx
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
