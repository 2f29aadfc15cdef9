# With a seed in MINPHP_SHUFFLE_OPCODES, everything is compiled against a copy of opcodes.def whose lines are shuffled.
# The tests then show that nothing depends on the numbers of the opcodes.

set(MINPHP_SHUFFLE_OPCODES "" CACHE STRING "A seed, to build with the rows of opcodes.def in another order")

# Writes the lines of a file in the order of their hashes, but keeps the last one last. The lines go in no CMake list,
# since they hold semicolons and brackets.
function(minphp_shuffle_lines source target seed)
  file(READ ${source} rest)
  string(STRIP "${rest}" rest)
  set(keys "")
  string(FIND "${rest}" "\n" end)
  while(end GREATER_EQUAL 0)
    math(EXPR next "${end} + 1")
    string(SUBSTRING "${rest}" 0 ${next} line)
    string(SUBSTRING "${rest}" ${next} -1 rest)
    string(MD5 key "${seed} ${line}")
    set(line_${key} "${line}")
    list(APPEND keys ${key})
    string(FIND "${rest}" "\n" end)
  endwhile()
  list(SORT keys)
  set(shuffled "")
  foreach(key IN LISTS keys)
    string(APPEND shuffled "${line_${key}}")
  endforeach()
  file(WRITE ${target}.new "${shuffled}${rest}\n")
  file(COPY_FILE ${target}.new ${target} ONLY_IF_DIFFERENT)
endfunction()

if(NOT MINPHP_SHUFFLE_OPCODES STREQUAL "")
  if(MINPHP_INSTALL)
    message(FATAL_ERROR "The installed headers would not fit shuffled opcodes: add -D MINPHP_INSTALL=OFF.")
  endif()
  set(opcodes lang/bytecode/opcodes.def)
  minphp_shuffle_lines(${PROJECT_SOURCE_DIR}/${opcodes} ${PROJECT_BINARY_DIR}/shuffled/${opcodes}
                       ${MINPHP_SHUFFLE_OPCODES})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${opcodes})
  include_directories(BEFORE ${PROJECT_BINARY_DIR}/shuffled)
endif()
