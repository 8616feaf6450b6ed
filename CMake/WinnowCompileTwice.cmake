# winnow_add_backend_sources(<target> <source.cu>...)
#
# Adds each source to the target once for each backend: as it is for nvcc, if Winnow has its CUDA
# backend and the project has enabled CUDA, and as C++ for the CPU.
function(winnow_add_backend_sources target)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM name)
    # A source file has one language, so the CPU compilation goes through a file that includes it.
    set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpu/${name}.cxx")
    file(CONFIGURE OUTPUT "${wrapper}"
      CONTENT "#include \"@source@\" // NOLINT(bugprone-suspicious-include)\n" @ONLY)
    target_sources(${target} PRIVATE "${wrapper}")
    if(WINNOW_HAS_CUDA AND CMAKE_CUDA_COMPILER_LOADED)
      target_sources(${target} PRIVATE "${source}")
    endif()
  endforeach()
endfunction()
