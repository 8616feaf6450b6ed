# Compiler settings and the layout of the build tree, which mirrors the installed one.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_INSTALL_LIBDIR lib CACHE PATH "Where the libraries go, below the prefix")
include(GNUInstallDirs)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_BINDIR}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}")
set(WINNOW_PYTHON_DESTINATION "${CMAKE_INSTALL_LIBDIR}/python")

set(BUILD_SHARED_LIBS ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Counting bits is the inner loop of a compaction, and plain x86-64 has no instruction for it.
  # Core/Runtime/Processor.h tells an older processor so.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
  set(WINNOW_FOR_ANY_PROCESSOR -march=x86-64)
  # GCC 12 can move values through MMX registers and leave them in use, which turns the thread's
  # next long double into NaN.
  add_compile_options(
    $<$<COMPILE_LANGUAGE:CXX>:-mno-mmx> $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-mno-mmx>)
endif()
# Arithmetic that decides must round alike on both backends, so nothing is fused.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-fno-trapping-math;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;-Xcompiler=-ffp-contract=off>")
set(WINNOW_WARNINGS "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow>"
  # Clang reports each loop that it does not vectorise, and the members that only CUDA uses.
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed;-Wno-unused-private-field>")

if(WINNOW_SANITIZE)
  # Thrust binds references to null pointers by design.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=null -fno-sanitize-recover=all)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers}>")
  add_link_options(${sanitizers})
endif()

# An installed tree can be moved: the Python module and the plugin sit two folders below lib/.
set(CMAKE_INSTALL_RPATH "$ORIGIN;$ORIGIN/../..")
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
