# The wrappers are compiled apart from the rest, which must not see their names.
add_library(WinnowRelease1 OBJECT Convert.cxx Selection.cxx Wrappers.cxx)
set_target_properties(WinnowRelease1 PROPERTIES
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(WinnowRelease1 PRIVATE . ..)
target_compile_options(WinnowRelease1 PRIVATE ${WINNOW_WARNINGS} -UWINNOW_WITHOUT_RELEASE1)

target_sources(WinnowCore PRIVATE $<TARGET_OBJECTS:WinnowRelease1>)
target_include_directories(WinnowCore INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
install(DIRECTORY winnow TYPE INCLUDE COMPONENT development)
