# A script: fails unless the list ${COMMAND} succeeds and prints what the file ${EXPECTED} holds.

execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE output TIMEOUT 60 COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
if(NOT output STREQUAL expected)
  message(FATAL_ERROR "Expected:\n${expected}\nGot:\n${output}")
endif()
