set(package "${WINNOW_PYTHON_DESTINATION}/vtkwinnow")
set(version "${SKBUILD_PROJECT_VERSION_FULL}")
if(NOT version)
  set(version ${PROJECT_VERSION})
endif()
string(COMPARE NOTEQUAL "${WINNOW_VTK_LIBRARIES}" "" from_pypi)

foreach(name __init__.py _columns.py _idle.py _meshes.py _options.py _pyvista.py _run.py _sides.py
    _tables.py _thresholds.py _version.py accessor.py py.typed)
  configure_file(${name} "${PROJECT_BINARY_DIR}/${package}/${name}" @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${package}/${name}" DESTINATION "${package}"
    COMPONENT python)
endforeach()
