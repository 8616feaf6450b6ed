# winnow_find_thrust([REQUIRED] [HINT <folder>])
#
# Finds the Thrust that the host compiler uses for the CPU backend, as WINNOW_THRUST_INCLUDE_DIR.
function(winnow_find_thrust)
  cmake_parse_arguments(PARSE_ARGV 0 arg REQUIRED HINT "")
  find_path(WINNOW_THRUST_INCLUDE_DIR thrust/version.h
    HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} ${arg_HINT}
      "$ENV{CONDA_PREFIX}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include"
    PATHS "$ENV{CUDA_PATH}/include" /usr/local/cuda/include
    PATH_SUFFIXES cccl)
  if(NOT WINNOW_THRUST_INCLUDE_DIR)
    if(arg_REQUIRED)
      message(FATAL_ERROR "Thrust was not found. Install the CUDA toolkit, Debian's libthrust-dev "
        "or conda-forge's cuda-cccl, or set WINNOW_THRUST_INCLUDE_DIR.")
    endif()
    return()
  endif()
  file(STRINGS "${WINNOW_THRUST_INCLUDE_DIR}/thrust/version.h" line REGEX "^#define THRUST_VERSION ")
  string(REGEX MATCH "[0-9]+" version "${line}")
  if(version LESS 101700 OR version GREATER_EQUAL 400000)
    message(FATAL_ERROR "Winnow supports Thrust 1.17 to 3.x, not the THRUST_VERSION ${version} "
      "in ${WINNOW_THRUST_INCLUDE_DIR}.")
  endif()
endfunction()
