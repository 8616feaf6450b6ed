include(WinnowCompileTwice)

file(GLOB host_sources CONFIGURE_DEPENDS *.cxx */*.cxx Operations/*/*.cxx)
list(FILTER host_sources EXCLUDE REGEX "NoCuda.cxx$")
add_library(WinnowCore SHARED ${host_sources})
add_library(Winnow::Core ALIAS WinnowCore)

file(GLOB backend_sources CONFIGURE_DEPENDS */*.cu Operations/*/*.cu)
winnow_add_backend_sources(WinnowCore ${backend_sources})

if(WINNOW_HAS_CUDA)
  file(GLOB cuda_sources CONFIGURE_DEPENDS Runtime/Cuda/*.cxx Runtime/Cuda/*.cu)
  target_sources(WinnowCore PRIVATE ${cuda_sources})
  target_include_directories(WinnowCore SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_options(WinnowCore PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
else()
  target_sources(WinnowCore PRIVATE Runtime/NoCuda.cxx)
endif()

set_target_properties(WinnowCore PROPERTIES EXPORT_NAME Core SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  CUDA_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
target_compile_features(WinnowCore PUBLIC cxx_std_17)
set_property(SOURCE Backends.cxx
  PROPERTY COMPILE_DEFINITIONS WINNOW_HAS_CUDA=$<BOOL:${WINNOW_HAS_CUDA}>)
target_compile_options(WinnowCore
  PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda>
  PRIVATE ${WINNOW_WARNINGS} $<$<COMPILE_LANGUAGE:CXX>:-fopenmp-simd>)
target_include_directories(WinnowCore PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_include_directories(WinnowCore SYSTEM PUBLIC
  "$<BUILD_INTERFACE:${WINNOW_THRUST_INCLUDE_DIR}>")
target_link_libraries(WinnowCore PUBLIC TBB::tbb PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# The static CUDA runtime stays private, so it cannot clash with another in the process. The
# library is never unloaded, since arrays that outlive the plugin are freed through it.
target_link_options(WinnowCore PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)

install(TARGETS WinnowCore EXPORT WinnowCore
  LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)
install(EXPORT WinnowCore NAMESPACE Winnow:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/Winnow"
  COMPONENT development)
export(EXPORT WinnowCore NAMESPACE Winnow::
  FILE "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR}/cmake/Winnow/WinnowCore.cmake")
# The manual names none of these, and no header that it names includes one.
install(DIRECTORY winnow TYPE INCLUDE COMPONENT development
  REGEX "/(Gaps|GroupColumns|HostSort|SharedBuffer|SharedGpu|StreamWriter|Tensor)[.]h$" EXCLUDE)
