# Among the suites that run again in another mode, a few stand for the rest.
string(JOIN "|" long_tests real_data "(connectivity|keep_on_device|large_on_gpu).Staged"
  "(merge_.*|random|repair|shapes|shortcuts|sizes|weighted_tables).Staged"
  "(connectivity|merge_.*|repair|shortcuts).WideIds" "laws_of_routes.StagedOnCpu.1")

file(GLOB suites CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/test_*.py")
foreach(suite IN LISTS suites)
  cmake_path(GET suite STEM name)
  string(REPLACE "test_" "Filters." name "${name}")
  winnow_add_python_test(NAME ${name} LABEL filters ARGS -m pytest -q "${suite}")
endforeach()

# With no GPU, these still cover staging, streaming, the cache and the 64-bit id paths.
foreach(name arrays bad_input connectivity cuts cuts_of_bands device_arrays keep_on_device
    large_on_gpu merge_arrays merge_blocks merge_hidden random repair shapes sizes shortcuts voxels
    weighted_tables)
  winnow_add_python_test(NAME Filters.${name}.StagedOnCpu LABEL filters
    ENVIRONMENT WINNOW_STAGE_ON_CPU=1
    ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endforeach()
foreach(name connectivity merge_arrays merge_blocks merge_hidden random repair shortcuts)
  winnow_add_python_test(NAME Filters.${name}.WideIds LABEL filters
    ENVIRONMENT WINNOW_STAGE_ON_CPU=1 WINNOW_WIDE_IDS=1
    ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endforeach()
foreach(wide 0 1)
  winnow_add_python_test(NAME Filters.laws_of_routes.StagedOnCpu.${wide} LABEL filters
    ENVIRONMENT WINNOW_STAGE_ON_CPU=1 WINNOW_WIDE_IDS=${wide}
    ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_laws_of_routes.py"
      -k "streaming or shared or cache")
endforeach()

find_package(GTest 1.11 QUIET)
if(GTest_FOUND)
  add_executable(WinnowFilterTests TestFaults.cxx TestMemorySpaces.cxx)
  target_link_libraries(WinnowFilterTests PRIVATE
    Winnow::Filters Winnow::Core GTest::gtest_main Threads::Threads)
  target_compile_options(WinnowFilterTests PRIVATE ${WINNOW_WARNINGS}
    $<$<COMPILE_LANGUAGE:CXX>:-O0>)
  include(GoogleTest)
  gtest_discover_tests(WinnowFilterTests TEST_PREFIX Filters. DISCOVERY_MODE PRE_TEST
    DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS filters)
  add_test(NAME Filters.Faults.StagedOnCpu COMMAND WinnowFilterTests --gtest_filter=*CPU*)
  set_tests_properties(Filters.Faults.StagedOnCpu PROPERTIES
    LABELS filters ENVIRONMENT WINNOW_STAGE_ON_CPU=1)
endif()
