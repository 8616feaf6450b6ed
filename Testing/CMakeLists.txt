if(WINNOW_SANITIZE)
  # Python is not instrumented, so the runtimes must be loaded before it starts.
  foreach(library libasan.so libstdc++.so.6)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${library}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(APPEND preload "${path}:")
  endforeach()
  set(sanitizer_environment "LD_PRELOAD=${preload}" "ASAN_OPTIONS=detect_leaks=0")
endif()
set(WINNOW_TEST_ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/${WINNOW_PYTHON_DESTINATION}"
  "PYTHONDONTWRITEBYTECODE=1"
  "WINNOW_TEST_DATA=${WINNOW_TEST_DATA}")

# winnow_add_python_test(NAME <name> LABEL <label> [ENVIRONMENT <name=value>...] ARGS <argument>...)
function(winnow_add_python_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;LABEL" "ARGS;ENVIRONMENT")
  add_test(NAME ${arg_NAME}
    COMMAND "${CMAKE_COMMAND}" -E env ${sanitizer_environment} "${WINNOW_PYTHON_EXECUTABLE}" ${arg_ARGS})
  set_tests_properties(${arg_NAME} PROPERTIES
    LABELS ${arg_LABEL}
    ENVIRONMENT "${WINNOW_TEST_ENVIRONMENT};${arg_ENVIRONMENT}"
    # pytest's summary when every test in the file was skipped.
    SKIP_REGULAR_EXPRESSION "\n[= ]*[0-9]+ skipped in ")
endfunction()

foreach(suite Core Filters Benchmarks ParaView Package)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${suite}/CMakeLists.txt" AND (suite STREQUAL "Core" OR NOT WINNOW_BUILT_FOR STREQUAL "None"))
    add_subdirectory(${suite})
  endif()
endforeach()
