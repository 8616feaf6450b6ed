file(GLOB classes RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS vtkWinnow*.cxx)
list(TRANSFORM classes REPLACE "[.]cxx$" "")
file(GLOB sources CONFIGURE_DEPENDS */*.cxx)
vtk_module_add_module(Winnow::Filters CLASSES ${classes} SOURCES ${sources})
# A public header includes one of FiltersCore. As a module's dependency, Python would import it.
vtk_module_link(Winnow::Filters PUBLIC VTK::FiltersCore PRIVATE Winnow::Core ${CMAKE_DL_LIBS})
include(WinnowVTKFeatures)
vtk_module_definitions(Winnow::Filters PRIVATE ${WINNOW_VTK_FEATURES})
vtk_module_compile_options(Winnow::Filters PRIVATE ${WINNOW_WARNINGS})
# Arrays that outlive the plugin still call back into this library.
vtk_module_link_options(Winnow::Filters PRIVATE LINKER:-z,nodelete)

# What an outside filter needs, as <vtkwinnow/...>.
foreach(header Bridge/Arrays.h Bridge/Block.h Pipeline/MapBlocks.h
    Read/ArrayChoice.h Read/Geometry.h Read/Leaves.h
    Write/BlockWriter.h Write/Outputs.h)
  cmake_path(GET header PARENT_PATH folder)
  configure_file(${header} vtkwinnow/${header} COPYONLY)
  install(FILES ${header} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/vtkwinnow/${folder}"
    COMPONENT development)
endforeach()
