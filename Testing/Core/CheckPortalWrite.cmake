# cmake -DCOMPILER=<c++> -DCORE=<folder> -DTHRUST=<folder> -P CheckPortalWrite.cmake

# -isystem on one of the compiler's own folders would break the standard headers; -I does not.
function(compile portal by_iterator)
  execute_process(
    COMMAND "${COMPILER}" -std=c++17 -fsyntax-only "-I${CORE}" "-I${THRUST}" -DPORTAL=${portal}
      -DBY_ITERATOR=${by_iterator} "${CMAKE_CURRENT_LIST_DIR}/PortalWrite.cxx"
    RESULT_VARIABLE failed ERROR_VARIABLE errors)
  set(failed "${failed}" PARENT_SCOPE)
  set(errors "${errors}" PARENT_SCOPE)
endfunction()

foreach(kind "" Strided)
  foreach(by_iterator 0 1)
    # The writable twin shows that nothing else keeps the file from compiling.
    compile(${kind}WritePortal ${by_iterator})
    if(failed)
      message(SEND_ERROR "Writing to a ${kind}WritePortal does not compile:\n${errors}")
    endif()
    compile(${kind}ReadPortal ${by_iterator})
    if(NOT failed)
      message(SEND_ERROR "Writing to a ${kind}ReadPortal compiles (BY_ITERATOR=${by_iterator})")
    endif()
  endforeach()
endforeach()
