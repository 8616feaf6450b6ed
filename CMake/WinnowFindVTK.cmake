# Finds the ParaView or VTK to build the filters for, and names it in WINNOW_BUILT_FOR.

set(WINNOW_BUILT_FOR None)
if(WINNOW_HOST MATCHES "^(AUTO|ParaView)$")
  find_package(ParaView QUIET GLOBAL COMPONENTS RemotingCore)
  if(ParaView_FOUND)
    set(WINNOW_BUILT_FOR ParaView)
  endif()
endif()
if(WINNOW_BUILT_FOR STREQUAL "None" AND WINNOW_HOST MATCHES "^(AUTO|VTK)$")
  find_package(VTK QUIET GLOBAL
    COMPONENTS CommonCore CommonDataModel CommonExecutionModel CommonSystem FiltersGeometry
      ParallelCore
    OPTIONAL_COMPONENTS Python WrappingPythonCore)
  if(VTK_FOUND)
    set(WINNOW_BUILT_FOR VTK)
  endif()
endif()

if(WINNOW_BUILT_FOR STREQUAL "None" AND NOT WINNOW_HOST STREQUAL "None")
  message(FATAL_ERROR "WINNOW_HOST is ${WINNOW_HOST}, but no such ParaView or VTK was found. Set "
    "ParaView_DIR or VTK_DIR, or build Core alone with -DWINNOW_HOST=None. "
    "${ParaView_NOT_FOUND_MESSAGE}${VTK_NOT_FOUND_MESSAGE}")
endif()
if(NOT WINNOW_BUILT_FOR STREQUAL "None" AND VTK_VERSION VERSION_LESS 9.2)
  message(FATAL_ERROR "Winnow needs VTK 9.2 (ParaView 5.11) or newer, not ${VTK_VERSION}.")
endif()
message(STATUS "Winnow: filters for ${WINNOW_BUILT_FOR} ${ParaView_VERSION} (VTK ${VTK_VERSION})")

# In a function, so that a failure leaves what was found above as it is.
function(winnow_find_rendering)
  if(NOT WINNOW_VTK_LIBRARIES)
    find_package(VTK QUIET GLOBAL COMPONENTS RenderingOpenGL2)
  endif()
  # ParaView 5.11 passes for found without its GLEW.
  if(VTK_FOUND AND (GLEW_FOUND OR NOT DEFINED GLEW_FOUND))
    set(WINNOW_HAS_RENDERING ON PARENT_SCOPE)
    return()
  endif()
  string(CONCAT cause "VTK's RenderingOpenGL2, or a package that it needs (on Debian, libglew-dev), "
    "was not found. ${VTK_NOT_FOUND_MESSAGE}")
  if(NOT WINNOW_RENDERING STREQUAL "AUTO")
    message(FATAL_ERROR "WINNOW_RENDERING is on, but ${cause}")
  endif()
  message(STATUS "Winnow: no mappers, since ${cause}")
endfunction()

set(WINNOW_HAS_RENDERING OFF)
if(WINNOW_RENDERING AND NOT WINNOW_BUILT_FOR STREQUAL "None")
  winnow_find_rendering()
endif()
