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
    "${ParaView_NOT_FOUND_MESSAGE}${VTK_NOT_FOUND_MESSAGE}\n${WINNOW_PIP_ADVICE}")
endif()
if(NOT WINNOW_BUILT_FOR STREQUAL "None" AND VTK_VERSION VERSION_LESS 9.2)
  message(FATAL_ERROR "Winnow needs VTK 9.2 (ParaView 5.11) or newer, not ${VTK_VERSION}.")
endif()
message(STATUS "Winnow: filters for ${WINNOW_BUILT_FOR} ${ParaView_VERSION} (VTK ${VTK_VERSION})")
