find_package(GTest 1.11)
if(NOT GTest_FOUND)
  message(STATUS "Winnow: GoogleTest was not found, so Core's tests will be skipped")
  add_test(NAME Core.NeedsGoogleTest COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: no GoogleTest")
  set_tests_properties(Core.NeedsGoogleTest PROPERTIES LABELS core SKIP_REGULAR_EXPRESSION Skipped)
  return()
endif()

# One program holds both backends, and runs without CTest.
file(GLOB host_tests CONFIGURE_DEPENDS Test*.cxx)
add_executable(WinnowCoreTests ArrayHarness.cxx BruteForce.cxx Harness.cxx ${host_tests})
file(GLOB backend_tests CONFIGURE_DEPENDS Test*.cu)
list(FILTER backend_tests EXCLUDE REGEX "Test(CallersDevice|Huge).cu$")
winnow_add_backend_sources(WinnowCoreTests ${backend_tests})
target_link_libraries(WinnowCoreTests PRIVATE Winnow::Core GTest::gtest_main Threads::Threads
  ${CMAKE_DL_LIBS})
target_compile_options(WinnowCoreTests PRIVATE ${WINNOW_WARNINGS}
  # The tests take far longer to optimise than to run.
  $<$<COMPILE_LANGUAGE:CXX>:-O0> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-O0>)
set_target_properties(WinnowCoreTests PROPERTIES BUILD_RPATH_USE_ORIGIN ON)

if(WINNOW_HAS_CUDA)
  target_sources(WinnowCoreTests PRIVATE TestCallersDevice.cu TestHuge.cu)

  add_library(WinnowOldDriver MODULE OldDriver.c)
  set_target_properties(WinnowOldDriver PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/old-driver")
  add_dependencies(WinnowCoreTests WinnowOldDriver)
  set_property(SOURCE TestEnvironment.cxx TestRuntime.cxx
    PROPERTY COMPILE_DEFINITIONS WINNOW_HAS_CUDA)

  add_library(WinnowPortalLoads OBJECT PortalLoads.cu)
  target_link_libraries(WinnowPortalLoads PRIVATE Winnow::Core)
  # PTX alone could not be disassembled.
  set_target_properties(WinnowPortalLoads PROPERTIES CUDA_ARCHITECTURES "75-real;90-real")
  cmake_path(GET CMAKE_CUDA_COMPILER PARENT_PATH cuda_tools)
  find_program(WINNOW_CUOBJDUMP cuobjdump HINTS "${cuda_tools}")
  add_test(NAME Core.Portal.ReadsAreWideAndReadOnly
    COMMAND "${CMAKE_COMMAND}" "-DCUOBJDUMP=${WINNOW_CUOBJDUMP}"
      "-DOBJECT=$<TARGET_OBJECTS:WinnowPortalLoads>"
      -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckPortalLoads.cmake")
  set_tests_properties(Core.Portal.ReadsAreWideAndReadOnly PROPERTIES
    LABELS core SKIP_REGULAR_EXPRESSION "Skipped: ")
endif()

set(left_out "*Huge*")
if(NOT WINNOW_LONG_TESTS)
  string(APPEND left_out ":*OnAThousandRanks:*GoesInRounds:*Sort.Repeats*")
endif()
include(GoogleTest)
gtest_discover_tests(WinnowCoreTests TEST_PREFIX Core. TEST_FILTER "-${left_out}"
  DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS core)
if(WINNOW_HAS_CUDA)
  # Each of these takes 18 GB of the GPU.
  gtest_discover_tests(WinnowCoreTests TEST_PREFIX Core. TEST_FILTER "*Huge*"
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS core RUN_SERIAL ON)
endif()

# The suites that store ids, and those that move data. The others are the same in either mode.
set(with_ids "*_Threshold.*:*_Surface.*:*_Regions.*:*_Merge.*:*_GreedyMerge.*:*_CellSet.*:*_Gather.*:*_Chain.*:*_Cache.*")
string(JOIN ":" with_transfers "${with_ids}" *_Histogram.* *_GroupStatistics.* *_ArrayPortal.*
  *_Compact*.* *_ForEachMapped.* *_Location.* *_Context.* *_DeviceMemory.* *_Contention.*)
add_test(NAME Core.StagedOnCpu COMMAND WinnowCoreTests "--gtest_filter=${with_transfers}:-CUDA_*")
set_tests_properties(Core.StagedOnCpu PROPERTIES LABELS core ENVIRONMENT WINNOW_STAGE_ON_CPU=1)
add_test(NAME Core.WideIds COMMAND WinnowCoreTests "--gtest_filter=${with_ids}")
set_tests_properties(Core.WideIds PROPERTIES LABELS core ENVIRONMENT WINNOW_WIDE_IDS=1)

if(NOT WINNOW_LONG_TESTS)
  return()
endif()
add_test(NAME Core.Portal.WritingToAReadOnlyOneDoesNotCompile
  COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_CXX_COMPILER}" "-DCORE=${PROJECT_SOURCE_DIR}/Core"
    "-DTHRUST=${WINNOW_THRUST_INCLUDE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/CheckPortalWrite.cmake")
set_tests_properties(Core.Portal.WritingToAReadOnlyOneDoesNotCompile PROPERTIES LABELS core)

# ThreadSanitizer cannot be combined with the other sanitizers.
if(NOT WINNOW_SANITIZE)
  add_subdirectory(ThreadSanitizer)
endif()
