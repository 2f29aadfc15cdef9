# Runs re2c and Bison. Their output names no absolute path, so that ccache can share it between checkouts.

find_program(MINPHP_RE2C re2c REQUIRED)
find_program(MINPHP_BISON bison REQUIRED)
set(grammar ${PROJECT_SOURCE_DIR}/grammar)
set(generated ${PROJECT_BINARY_DIR}/generated/grammar)
file(MAKE_DIRECTORY ${generated})

add_custom_command(
  OUTPUT ${generated}/lexer_patterns.cpp
  COMMAND ${MINPHP_RE2C} -W -Werror --no-debug-info --no-generation-date -o lexer_patterns.cpp ${grammar}/lexer.re
  DEPENDS ${grammar}/lexer.re
  WORKING_DIRECTORY ${generated}
  VERBATIM)

add_custom_command(
  OUTPUT ${generated}/parser.cpp
  COMMAND ${CMAKE_COMMAND} -D GRAMMAR=${grammar} -P ${CMAKE_CURRENT_LIST_DIR}/declare_tokens.cmake
  COMMAND ${MINPHP_BISON} -Wall -Wno-precedence -Werror --no-lines --skeleton=${grammar}/tables.m4
          -o parser.cpp parser.y
  DEPENDS ${grammar}/parser.y ${grammar}/tokens.def ${grammar}/tables.m4 ${CMAKE_CURRENT_LIST_DIR}/declare_tokens.cmake
  WORKING_DIRECTORY ${generated}
  VERBATIM)

target_sources(minphp_grammar PRIVATE ${generated}/lexer_patterns.cpp ${generated}/parser.cpp)
