include(Primitives.cmake)

add_executable(WinnowMemoryRate MemoryRate.cxx)
target_link_libraries(WinnowMemoryRate PRIVATE Winnow::Core)

if (WINNOW_HAS_CUDA)
  find_package(CUDAToolkit REQUIRED)
  add_executable(WinnowLinkRate LinkRate.cxx)
  target_link_libraries(WinnowLinkRate PRIVATE CUDA::cudart_static)
  target_compile_features(WinnowLinkRate PRIVATE cxx_std_17)
  set_target_properties(WinnowLinkRate PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
endif ()

if(NOT WINNOW_LONG_TESTS)
  return()
endif()
# Tiny inputs: this checks the results and the benchmark itself, and no time.
winnow_add_python_test(NAME Benchmarks.Tiny LABEL benchmarks
  ARGS "${CMAKE_CURRENT_SOURCE_DIR}/benchmark.py"
    --suite standard surfaces merges regions cuts capped shapes kinds extras scaling growth auto
    --divisor 10 --repeat 1 --out "${CMAKE_CURRENT_BINARY_DIR}/tiny")
winnow_add_python_test(NAME Benchmarks.Calls LABEL benchmarks
  ARGS "${CMAKE_CURRENT_SOURCE_DIR}/calls.py"
    --sizes 1e3 --limit 0 --out "${CMAKE_CURRENT_BINARY_DIR}/calls")
