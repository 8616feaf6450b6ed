foreach(name pictures lifetime pyvista)
  winnow_add_python_test(NAME Rendering.${name} LABEL rendering
    ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endforeach()
# With no GPU, this still covers the way to a surface's device copies.
winnow_add_python_test(NAME Rendering.StagedOnCpu LABEL rendering ENVIRONMENT WINNOW_STAGE_ON_CPU=1
  ARGS -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}" -k device)
