# For a build that pip has started: all that is installed goes into the package's own folder.

execute_process(COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_LIST_DIR}/prepare.py"
  "${PROJECT_BINARY_DIR}/prepared" COMMAND_ERROR_IS_FATAL ANY)
include("${PROJECT_BINARY_DIR}/prepared/Found.cmake")
set(WINNOW_PYTHON_DESTINATION .)
set(WINNOW_PYTHON_EXECUTABLE "${Python3_EXECUTABLE}")

# Ninja would start more compilers than there are cores, and each takes a gigabyte.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set_property(GLOBAL APPEND PROPERTY JOB_POOLS compilers=${cores})
set(CMAKE_JOB_POOL_COMPILE compilers)

if(WINNOW_CUDA STREQUAL "AUTO" AND NOT WINNOW_NVCC)
  message(STATUS "Winnow: the CUDA backend is left out, since ${WINNOW_NVCC_LACK}")
  set(WINNOW_CUDA OFF)
elseif(WINNOW_CUDA AND WINNOW_NVCC)
  set(CMAKE_CUDA_COMPILER "${WINNOW_NVCC}" CACHE FILEPATH "")
  if(NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi -L RESULT_VARIABLE failure OUTPUT_QUIET ERROR_QUIET)
    if(failure EQUAL 0)
      set(CMAKE_CUDA_ARCHITECTURES native CACHE STRING "")
    endif()
    # With no GPU at hand, as on a login node, PTX serves whichever comes.
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual CACHE STRING "")
  endif()
endif()

if(WINNOW_FETCHED)
  set(WINNOW_HOST VTK)
  set(VTK_DIR "${CMAKE_CURRENT_LIST_DIR}")
  set(WINNOW_VTK_LIBRARIES "${WINNOW_VTK_MODULES}")
  set(WINNOW_FETCHED_THRUST "${WINNOW_FETCHED}/targets/x86_64-linux/include")
  set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../vtkmodules")

  set(TBB_DIR "${WINNOW_FETCHED}/lib/cmake/TBB")
  find_package(TBB REQUIRED CONFIG COMPONENTS tbb)
  cmake_path(GET WINNOW_TBB_COPY FILENAME name)
  set_target_properties(TBB::tbb PROPERTIES
    IMPORTED_LOCATION_RELEASE "${WINNOW_TBB_COPY}" IMPORTED_SONAME_RELEASE "${name}")
  install(FILES "${WINNOW_TBB_COPY}" DESTINATION "${CMAKE_INSTALL_LIBDIR}" COMPONENT runtime)
  install(DIRECTORY "${WINNOW_TBB_LICENCES}/" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/oneTBB"
    COMPONENT runtime)
  return()
endif()

set(CMAKE_INSTALL_RPATH "$ORIGIN")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
list(PREPEND CMAKE_PREFIX_PATH "${WINNOW_PYTHON_PREFIX}")
# A conda environment must not get the system's ParaView, nor Debian's plain VTK its ParaView.
if(NOT EXISTS "${WINNOW_VTK_MODULES}/../paraview")
  set(WINNOW_HOST VTK)
endif()
