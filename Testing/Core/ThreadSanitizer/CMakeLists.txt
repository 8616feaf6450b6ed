# The cache and the pools under ThreadSanitizer. The program has its own copy of the few sources
# that they need, and starts no TBB worker, since the system's TBB is not instrumented.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_cxx_source_compiles("int main() {}" WINNOW_HAS_THREAD_SANITIZER)
if(NOT WINNOW_HAS_THREAD_SANITIZER)
  add_test(NAME Core.ThreadSanitizer
    COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: the compiler has no ThreadSanitizer")
  set_tests_properties(Core.ThreadSanitizer PROPERTIES LABELS core SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

set(core_sources
  Columns/Array.cxx
  Columns/Cache.cxx
  Columns/IdLoops.cxx
  Columns/Upload.cxx
  Runtime/Context.cxx
  Runtime/CpuQueue.cxx
  Runtime/DeviceMemory.cxx
  Runtime/Environment.cxx
  Runtime/Fork.cxx
  Runtime/HostParallel.cxx
  Runtime/HostPool.cxx
  Runtime/Link.cxx
  Runtime/Machine.cxx
  Runtime/Mapping.cxx
  Runtime/NoCuda.cxx
  Runtime/Runtime.cxx)
list(TRANSFORM core_sources PREPEND "${PROJECT_SOURCE_DIR}/Core/")
add_executable(WinnowRaceTests ${core_sources} ../Harness.cxx ../TestContention.cxx)
target_include_directories(WinnowRaceTests PRIVATE "${PROJECT_SOURCE_DIR}/Core")
target_include_directories(WinnowRaceTests SYSTEM PRIVATE "${WINNOW_THRUST_INCLUDE_DIR}")
target_compile_options(WinnowRaceTests PRIVATE ${WINNOW_WARNINGS}
  -fopenmp-simd -fsanitize=thread -O0 -g1)
target_link_options(WinnowRaceTests PRIVATE -fsanitize=thread)
# Core is there for the checksums, which these tests never reach.
target_link_libraries(WinnowRaceTests PRIVATE Winnow::Core GTest::gtest_main TBB::tbb Threads::Threads)
set_target_properties(WinnowRaceTests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

# GCC 12's runtime cannot start where addresses have more than 28 random bits. Some containers
# forbid turning that off.
execute_process(COMMAND setarch -R true RESULT_VARIABLE refused OUTPUT_QUIET ERROR_QUIET)
set(launcher "")
if(refused EQUAL 0)
  set(launcher setarch -R)
endif()
add_test(NAME Core.ThreadSanitizer
  COMMAND ${launcher} $<TARGET_FILE:WinnowRaceTests> --gtest_filter=CPU_*)
set_tests_properties(Core.ThreadSanitizer PROPERTIES
  LABELS core ENVIRONMENT "WINNOW_STAGE_ON_CPU=1;TSAN_OPTIONS=halt_on_error=1")
