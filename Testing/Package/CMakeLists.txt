# These install, pack and build against Winnow in temporary folders outside the checkout.
set(environment
  "WINNOW_SOURCE_DIR=${PROJECT_SOURCE_DIR}"
  "WINNOW_BUILD_DIR=${PROJECT_BINARY_DIR}"
  "WINNOW_BUILT_FOR=${WINNOW_BUILT_FOR}"
  "WINNOW_CMAKE=${CMAKE_COMMAND}"
  "WINNOW_VTK_DIR=${VTK_DIR}"
  "CMAKE_INCLUDE_PATH=${WINNOW_THRUST_INCLUDE_DIR}"
  "CXX=${CMAKE_CXX_COMPILER}"
  "PYTHONPATH=")
foreach(name archive deb fetch_content outside_filter)
  winnow_add_python_test(NAME Package.${name} LABEL package ENVIRONMENT ${environment}
    ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_package.py" -k ${name})
endforeach()
winnow_add_python_test(NAME Package.run LABEL package ENVIRONMENT ${environment}
  ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_run.py")
set_tests_properties(Package.fetch_content Package.outside_filter PROPERTIES COST 1000)
set_tests_properties(Package.archive Package.deb Package.outside_filter
  PROPERTIES RESOURCE_LOCK xvfb)
