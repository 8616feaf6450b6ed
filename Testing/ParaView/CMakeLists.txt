# The plugin as its users meet it: in pvpython, pvbatch, pvserver and the GUI. Those programs cannot
# load a sanitized build.
if(NOT WINNOW_BUILT_FOR STREQUAL "ParaView" OR NOT WINNOW_PYTHON OR WINNOW_SANITIZE)
  return()
endif()

# A plugin works only in the ParaView that it was built for, so that one is looked at first.
foreach(program pvpython pvbatch pvserver paraview)
  string(TOUPPER "WINNOW_${program}" variable)
  find_program(${variable} ${program} HINTS "${ParaView_PREFIX_PATH}/bin")
endforeach()
find_program(WINNOW_XVFB_RUN xvfb-run)
if(PARAVIEW_USE_MPI)
  find_program(WINNOW_MPIEXEC NAMES mpiexec mpirun HINTS "${ParaView_PREFIX_PATH}/bin")
else()
  set(WINNOW_MPIEXEC WINNOW_MPIEXEC-NOTFOUND)
endif()

# The laws on three ranks and a server of two stand for the other runs under MPI, and the views and
# the overridden surface for the others that draw.
string(JOIN "|" long_tests "^mpi(_merge|_regions|_statistics)?[.]" "^mpi_laws.1" "^batch" "^server.1"
  "^overrides.(2|server)" "^end_to_end.staged" "^writes_in_place.cpu" "^representation" "[.]both$"
  "^mapper.server" "^gui" "^examples" "^recipes")
if(NOT WINNOW_HAS_CUDA)
  # Each takes seconds to find that it must skip.
  string(APPEND long_tests "|[.]cuda$")
endif()

# winnow_add_paraview_test(<name> [ENVIRONMENT <name=value>...] COMMAND <word>...)
# The test is listed as disabled if its command needs a program that was not found.
function(winnow_add_paraview_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;ENVIRONMENT")
  winnow_return_if_long(${name})
  set(environment ${WINNOW_TEST_ENVIRONMENT}
    "PV_PLUGIN_PATH=$<TARGET_FILE_DIR:Winnow>"
    WINNOW_BACKEND=cpu
    # Lets Open MPI run in a container, and with more ranks than cores.
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_mpi_yield_when_idle=1
    ${arg_ENVIRONMENT})
  add_test(NAME paraview.${name} COMMAND ${arg_COMMAND}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(paraview.${name} PROPERTIES
    LABELS paraview ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 180)
  if(arg_COMMAND MATCHES "-NOTFOUND" OR arg_ENVIRONMENT MATCHES "-NOTFOUND")
    set_tests_properties(paraview.${name} PROPERTIES DISABLED ON)
  endif()
  # Two xvfb-run that start together can pick the same display.
  if(WINNOW_XVFB_RUN IN_LIST arg_COMMAND)
    set_tests_properties(paraview.${name} PROPERTIES RESOURCE_LOCK xvfb TIMEOUT 400)
  endif()
endfunction()

# --dr keeps the user's settings, which can change defaults, out of the tests.
set(pvpython "${WINNOW_PVPYTHON}" --dr)
set(pvbatch "${WINNOW_PVBATCH}" --dr)

foreach(name properties state)
  winnow_add_paraview_test(${name} COMMAND ${pvpython} test_${name}.py)
endforeach()
foreach(name cuts end_to_end monitoring options stock_parity writes_in_place)
  winnow_add_paraview_test(${name}.cuda
    ENVIRONMENT WINNOW_BACKEND=cuda COMMAND ${pvpython} test_${name}.py)
endforeach()
foreach(name cuts monitoring options stock_parity writes_in_place)
  winnow_add_paraview_test(${name}.cpu COMMAND ${pvpython} test_${name}.py)
endforeach()
foreach(name end_to_end writes_in_place)
  winnow_add_paraview_test(${name}.staged
    ENVIRONMENT WINNOW_STAGE_ON_CPU=1 COMMAND ${pvpython} test_${name}.py)
endforeach()

foreach(name mpi mpi_merge mpi_regions mpi_statistics)
  foreach(ranks 1 2 3 4)
    winnow_add_paraview_test(${name}.${ranks}.cpu
      ENVIRONMENT WINNOW_TEST_RANKS=${ranks} CUDA_VISIBLE_DEVICES=-1
      COMMAND "${WINNOW_MPIEXEC}" -n ${ranks} ${pvbatch} --symmetric test_${name}.py)
  endforeach()
  # With one GPU, the two ranks share it.
  winnow_add_paraview_test(${name}.2.cuda ENVIRONMENT WINNOW_TEST_RANKS=2 WINNOW_BACKEND=cuda
    COMMAND "${WINNOW_MPIEXEC}" -n 2 ${pvbatch} --symmetric test_${name}.py)
endforeach()
foreach(ranks 1 3)
  winnow_add_paraview_test(mpi_laws.${ranks}.cpu
    ENVIRONMENT WINNOW_TEST_RANKS=${ranks} CUDA_VISIBLE_DEVICES=-1
    COMMAND "${WINNOW_MPIEXEC}" -n ${ranks} ${pvbatch} --symmetric test_mpi_laws.py)
endforeach()
winnow_add_paraview_test(mpi_laws.2.cuda ENVIRONMENT WINNOW_TEST_RANKS=2 WINNOW_BACKEND=cuda
  COMMAND "${WINNOW_MPIEXEC}" -n 2 ${pvbatch} --symmetric test_mpi_laws.py)
winnow_add_paraview_test(batch.3 ENVIRONMENT WINNOW_TEST_RANKS=3
  COMMAND "${WINNOW_MPIEXEC}" -n 3 ${pvbatch} test_server.py)

set(remote PV_PLUGIN_PATH= "WINNOW_TEST_PLUGIN=$<TARGET_FILE:WinnowFront>")
set(with_server "${WINNOW_PYTHON_EXECUTABLE}" with_server.py)
winnow_add_paraview_test(server.1 ENVIRONMENT ${remote} WINNOW_TEST_RANKS=1
  COMMAND ${with_server} "${WINNOW_PVSERVER}" -- ${pvpython} test_server.py)
winnow_add_paraview_test(server.2 ENVIRONMENT ${remote} WINNOW_TEST_RANKS=2
  COMMAND ${with_server} "${WINNOW_MPIEXEC}" -n 2 "${WINNOW_PVSERVER}" -- ${pvpython} test_server.py)

set(overrides "WINNOW_TEST_OVERRIDES=$<TARGET_FILE:WinnowOverridesFront>"
  "WINNOW_TEST_PVPYTHON=${WINNOW_PVPYTHON}")
foreach(backend cpu cuda)
  winnow_add_paraview_test(overrides.${backend} ENVIRONMENT ${overrides} WINNOW_BACKEND=${backend}
    COMMAND ${pvpython} test_overrides.py)
endforeach()
winnow_add_paraview_test(overrides.2 ENVIRONMENT ${overrides} PV_PLUGIN_PATH= WINNOW_TEST_RANKS=2
  COMMAND "${WINNOW_MPIEXEC}" -n 2 ${pvbatch} --symmetric test_overrides.py)
winnow_add_paraview_test(overrides.server ENVIRONMENT ${overrides} ${remote} WINNOW_TEST_RANKS=2
  COMMAND ${with_server} "${WINNOW_MPIEXEC}" -n 2 "${WINNOW_PVSERVER}" --
    ${pvpython} test_overrides.py)

add_library(WinnowForAnotherParaView MODULE "${PROJECT_SOURCE_DIR}/Plugin/Front.cxx")
target_compile_definitions(WinnowForAnotherParaView PRIVATE [[WINNOW_PARAVIEW_VERSION="5.1"]])
winnow_add_paraview_test(wrong_version ENVIRONMENT PV_PLUGIN_PATH=
    "WINNOW_TEST_PLUGIN=$<TARGET_FILE:WinnowFront>"
    "WINNOW_TEST_OTHER_PLUGIN=$<TARGET_FILE:WinnowForAnotherParaView>"
  COMMAND ${pvpython} test_wrong_version.py)

# Without -noreset, the server restarts whenever its last client leaves, and may refuse the next.
set(display "${WINNOW_XVFB_RUN}" -a -s "-screen 0 1600x1200x24 -noreset")
set(on_display ${display} "${WINNOW_PYTHON_EXECUTABLE}")
winnow_add_paraview_test(views COMMAND ${display} ${pvpython} test_views.py)
winnow_add_paraview_test(representation COMMAND ${display} ${pvpython} test_representation.py)
winnow_add_paraview_test(representation.server ENVIRONMENT ${remote}
  COMMAND ${display} ${with_server} "${WINNOW_MPIEXEC}" -n 2 "${WINNOW_PVSERVER}" --
    ${pvpython} test_representation.py)
if(WINNOW_HAS_RENDERING)
  winnow_add_paraview_test(mapper COMMAND ${display} ${pvpython} test_mapper.py)
  winnow_add_paraview_test(mapper.staged ENVIRONMENT WINNOW_STAGE_ON_CPU=1
    COMMAND ${display} ${pvpython} test_mapper.py Mapper.test_it_takes_the_faces_from_the_device)
  winnow_add_paraview_test(mapper.server ENVIRONMENT ${remote}
    COMMAND ${display} ${with_server} "${WINNOW_MPIEXEC}" -n 2 "${WINNOW_PVSERVER}" --
      ${pvpython} test_mapper.py)
endif()
winnow_add_paraview_test(overridden_surface ENVIRONMENT ${overrides} PV_PLUGIN_PATH=
  COMMAND ${display} ${pvpython} test_overridden_surface.py)
winnow_add_paraview_test(overridden_surface.both ENVIRONMENT ${overrides}
  COMMAND ${display} ${pvpython} test_overridden_surface.py)
winnow_add_paraview_test(gui
  ENVIRONMENT "WINNOW_TEST_PARAVIEW=${WINNOW_PARAVIEW}" ${overrides}
    "WINNOW_TEST_HELP=${WINNOW_WITH_HELP}"
  COMMAND ${on_display} test_gui.py)
winnow_add_paraview_test(examples
  ENVIRONMENT "WINNOW_TEST_PVPYTHON=${WINNOW_PVPYTHON}" COMMAND ${on_display} test_examples.py)
set(programs "WINNOW_TEST_PVPYTHON=${WINNOW_PVPYTHON}" "WINNOW_TEST_PVBATCH=${WINNOW_PVBATCH}")
if(WINNOW_MPIEXEC)
  list(APPEND programs "WINNOW_TEST_MPIEXEC=${WINNOW_MPIEXEC}")
endif()
winnow_add_paraview_test(recipes ENVIRONMENT ${programs} COMMAND ${on_display} test_recipes.py)
