# For a build that pip has started: all that is installed goes into the package's own folder.

set(WINNOW_PYTHON_DESTINATION .)
if(WINNOW_VTK_LIBRARIES)
  set(WINNOW_HOST VTK)
  set(VTK_DIR "${CMAKE_CURRENT_LIST_DIR}")
  set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../vtkmodules")
  # The wheel holds a copy of oneTBB.
  install(FILES /usr/share/doc/libtbb12/copyright /usr/share/common-licenses/Apache-2.0
    DESTINATION "${SKBUILD_METADATA_DIR}/licenses/oneTBB" COMPONENT python)
  return()
endif()

string(CONCAT WINNOW_PIP_ADVICE
  "For PyPI's VTK, run `./run wheel` in a clone of Winnow, and install the wheel that it writes to "
  "build/packages. Or install conda-forge's vtk, or Debian's python3-paraview and paraview-dev, and "
  "use that Python. See docs/install.md.")
set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# With -E it sees its own packages, which pip hides during a build.
execute_process(COMMAND "${Python3_EXECUTABLE}" -E -c [[
import sys, vtkmodules
print(vtkmodules.__path__[0], sys.base_prefix, sep=";", end="")]]
  OUTPUT_VARIABLE found ERROR_QUIET)
list(POP_FRONT found modules prefix)
file(GLOB from_pypi "${modules}/libvtkCommonCore*")
if(from_pypi OR NOT modules)
  message(FATAL_ERROR "Winnow compiles against VTK's headers, and ${Python3_EXECUTABLE} has "
    "no VTK, or PyPI's, which comes without them.\n${WINNOW_PIP_ADVICE}")
endif()
list(PREPEND CMAKE_PREFIX_PATH "${prefix}")
# A conda environment must not get the system's ParaView, nor Debian's plain VTK its ParaView.
if(NOT EXISTS "${modules}/../paraview")
  set(WINNOW_HOST VTK)
endif()
