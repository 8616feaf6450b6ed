# winnow_add_backend_sources(<target> <source.cu>...)
#
# Adds each source to the target once for each backend: as it is for nvcc, if Winnow has its CUDA
# backend and the project has enabled CUDA, and as C++ for the CPU.
function(winnow_add_backend_sources target)
  set(sources "")
  set(includes "")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM name)
    # A source file has one language, so the CPU compilation goes through a file that includes it.
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpu/${name}.cxx")
    set(include "#include \"${source}\" // NOLINT(bugprone-suspicious-include)\n")
    file(CONFIGURE OUTPUT "${wrapper}" CONTENT "@include@" @ONLY)
    target_sources(${target} PRIVATE "${wrapper}")
    list(APPEND sources "${source}")
    string(APPEND includes "${include}")
  endforeach()
  if(NOT WINNOW_HAS_CUDA OR NOT CMAKE_CUDA_COMPILER_LOADED)
    return()
  endif()

  # Most of nvcc's time goes on CCCL's headers, and CMake joins CUDA sources only from 3.31 on.
  get_target_property(unity ${target} UNITY_BUILD)
  if(unity AND CMAKE_VERSION VERSION_LESS 3.31)
    set(sources "${CMAKE_CURRENT_BINARY_DIR}/${target}.cuda/${name}AndOthers.cu")
    file(CONFIGURE OUTPUT "${sources}" CONTENT "@includes@" @ONLY)
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()
