# Finds TBB, Thrust and, if wanted, CUDA. Sets WINNOW_HAS_CUDA and WINNOW_THRUST_INCLUDE_DIR.

find_package(TBB 2021 REQUIRED CONFIG COMPONENTS tbb)
find_package(Threads REQUIRED)

set(WINNOW_HAS_CUDA OFF CACHE INTERNAL "")
if(WINNOW_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(WINNOW_CUDA AND (CMAKE_CUDA_COMPILER OR NOT WINNOW_CUDA STREQUAL "AUTO"))
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # Machine code for every generation from Turing on, and PTX for later ones.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;86-real;90-real;100-real;120" CACHE STRING
      "GPU architectures to build for")
  endif()
  enable_language(CUDA)
  if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.8
      OR CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
    message(FATAL_ERROR "Winnow supports CUDA 12.8 to 13.x, not ${CMAKE_CUDA_COMPILER_VERSION}. "
      "Choose another nvcc with CUDACXX, or build without it: -DWINNOW_CUDA=OFF")
  endif()
  set(WINNOW_HAS_CUDA ON CACHE INTERNAL "")
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  message(STATUS "Winnow: building the CUDA ${CMAKE_CUDA_COMPILER_VERSION} and CPU backends")
elseif(WINNOW_CUDA)
  message(STATUS "Winnow: no CUDA toolkit was found, so building the CPU backend alone")
else()
  message(STATUS "Winnow: building the CPU backend alone")
endif()

include(WinnowThrust)
winnow_find_thrust(REQUIRED HINT "${WINNOW_FETCHED_THRUST}")
