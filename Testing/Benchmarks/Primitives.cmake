if(WINNOW_HAS_CUDA)
  # It is slow to compile and needs a GPU, so it is built only when asked for.
  add_executable(WinnowPrimitivesBenchmark EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/Primitives.cu")
  target_link_libraries(WinnowPrimitivesBenchmark PRIVATE Winnow::Core)
  set_target_properties(WinnowPrimitivesBenchmark PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
endif()
