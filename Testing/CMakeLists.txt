if(WINNOW_SANITIZE)
  # Python is not instrumented, so the runtimes must be loaded before it starts.
  foreach(library libasan.so libstdc++.so.6)
    execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=${library}
      OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    string(APPEND preload "${path}:")
  endforeach()
  # Python leaks at exit, and VTK's Exodus reader frees with delete[] what it got from malloc.
  set(sanitizer_environment
    "LD_PRELOAD=${preload}" "ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0")
endif()
set(WINNOW_TEST_ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/${WINNOW_PYTHON_DESTINATION}"
  "PYTHONDONTWRITEBYTECODE=1"
  "WINNOW_TEST_DATA=${WINNOW_TEST_DATA}"
  "WINNOW_LONG_TESTS=$<BOOL:${WINNOW_LONG_TESTS}>")

# Returns from the caller if the test is one of its `long_tests`, and those are not wanted.
macro(winnow_return_if_long test)
  if(NOT WINNOW_LONG_TESTS AND "${test}" MATCHES "${long_tests}")
    return()
  endif()
endmacro()
set(long_tests "^$")

# winnow_add_python_test(NAME <name> LABEL <label> [ENVIRONMENT <name=value>...] ARGS <argument>...)
function(winnow_add_python_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;LABEL" "ARGS;ENVIRONMENT")
  winnow_return_if_long(${arg_NAME})
  add_test(NAME ${arg_NAME}
    COMMAND "${CMAKE_COMMAND}" -E env ${sanitizer_environment}
      "${WINNOW_PYTHON_EXECUTABLE}" ${arg_ARGS})
  set_tests_properties(${arg_NAME} PROPERTIES
    LABELS ${arg_LABEL}
    ENVIRONMENT "${WINNOW_TEST_ENVIRONMENT};${arg_ENVIRONMENT}"
    # pytest's last line, when it skipped every test.
    SKIP_REGULAR_EXPRESSION "\n[= ]*[0-9]+ skipped(, [0-9]+ deselected)? in ")
endfunction()

if(NOT WINNOW_CORE_LIBRARY)
  add_subdirectory(Core)
endif()
if(WINNOW_BUILT_FOR STREQUAL "None" OR NOT WINNOW_PYTHON)
  return()
endif()
winnow_add_python_test(NAME Layout LABEL layout
  ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_layout.py")
add_subdirectory(Filters)
add_subdirectory(Benchmarks)
if(WINNOW_HAS_RENDERING)
  add_subdirectory(Rendering)
endif()
if(WINNOW_BUILT_FOR STREQUAL "ParaView")
  add_subdirectory(ParaView)
endif()
# A program that is not instrumented cannot link to libraries that are.
if(WINNOW_LONG_TESTS AND NOT WINNOW_SANITIZE AND NOT WINNOW_CORE_LIBRARY)
  add_subdirectory(Package)
endif()
