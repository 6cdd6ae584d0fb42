# Runs under ctest. A defect that the release is known to have is shown and passes, as it does in a build.
cmake_language(EVAL CODE "execute_process(COMMAND ${clcforge_command} --json
  RESULT_VARIABLE status OUTPUT_VARIABLE report)")
if(NOT status EQUAL 0)
  message("${report}")
  if(NOT report MATCHES "\"known\": true" OR report MATCHES "\"known\": false")
    message(FATAL_ERROR "clcforge verify failed")
  endif()
endif()
