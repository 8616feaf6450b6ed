# Builds release 1.0's own tests and examples, which the test puts beside this file as they were.
cmake_minimum_required(VERSION 3.24)
project(Release1 LANGUAGES C CXX)

find_package(Winnow REQUIRED COMPONENTS Core)
find_package(GTest REQUIRED)

add_executable(CoreTests)
foreach(name Harness TestMerge TestRuntime TestTables TestThreshold)
  target_sources(CoreTests PRIVATE Testing/Core/${name}.cxx)
endforeach()
winnow_add_backend_sources(CoreTests Testing/Core/TestCompaction.cu)
target_link_libraries(CoreTests PRIVATE Winnow::Core GTest::gtest_main)

add_subdirectory(Examples/CoreFilter)
add_subdirectory(Examples/Pipeline)
