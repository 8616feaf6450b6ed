# cmake -DCUOBJDUMP=<program> -DOBJECT=<PortalLoads.cu, compiled> -P CheckPortalLoads.cmake

if(NOT CUOBJDUMP)
  message("Skipped: cuobjdump was not found; set WINNOW_CUOBJDUMP")
  return()
endif()
# cuobjdump looks for nvdisasm on the PATH.
cmake_path(GET CUOBJDUMP PARENT_PATH tools)
set(ENV{PATH} "${tools}:$ENV{PATH}")

# For each architecture, the kernel must have `count` global loads, all of this form.
function(expect_loads kernel count form)
  execute_process(COMMAND "${CUOBJDUMP}" -sass -fun ${kernel} "${OBJECT}"
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "Function : ${kernel}" architectures "${listing}")
  string(REGEX MATCHALL " LDG?\\.[A-Z0-9.]+" loads "${listing}")
  list(TRANSFORM loads REPLACE "^ |\\.SYS$" "")
  set(expected)
  foreach(architecture IN LISTS architectures)
    foreach(load RANGE 1 ${count})
      list(APPEND expected ${form})
    endforeach()
  endforeach()
  if(NOT architectures OR NOT "${loads}" STREQUAL "${expected}")
    message(SEND_ERROR "${kernel} loads with '${loads}', not ${count} of ${form}:\n${listing}")
  endif()
endfunction()

# CONSTANT marks the read-only path.
expect_loads(LoadFloat1 1 LDG.E.CONSTANT)
expect_loads(LoadFloat2 1 LDG.E.64.CONSTANT)
expect_loads(LoadFloat3 3 LDG.E.CONSTANT)
expect_loads(LoadFloat4 1 LDG.E.128.CONSTANT)
expect_loads(LoadDouble2 1 LDG.E.128.CONSTANT)
expect_loads(LoadStrided 1 LDG.E.64.CONSTANT)
