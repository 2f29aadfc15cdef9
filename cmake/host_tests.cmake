# The hosts in tests/embed that are built otherwise than the library that they link.

# minphp_add_host_test(NAME SOURCE [OPTION...]): the program host_NAME, which must exit with 0.
function(minphp_add_host_test name source)
  add_executable(host_${name} ${source})
  target_link_libraries(host_${name} PRIVATE minphp_engine)
  target_compile_options(host_${name} PRIVATE -O0 ${ARGN})
  target_link_options(host_${name} PRIVATE ${ARGN})
  # With these options, clang-tidy could not use its precompiled headers.
  set_target_properties(host_${name} PROPERTIES LINKER_LANGUAGE CXX EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME tests/embed/host_${name} COMMAND host_${name})
endfunction()

set(every_template ${PROJECT_SOURCE_DIR}/tests/embed/every_template_host.cpp)
set(host_warnings -Wall -Wextra -Wpedantic -Werror)
minphp_add_host_test(without_exceptions ${every_template} -fno-exceptions ${host_warnings})
add_dependencies(minphp_tests host_without_exceptions)

if(MINPHP_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(sanitizer IN ITEMS address thread)
  minphp_add_host_test(with_${sanitizer}_sanitizer tests/embed/sanitized_host.cpp -fsanitize=${sanitizer})
endforeach()

find_program(MINPHP_OLDEST_CLANG clang++-14)
if(NOT MINPHP_OLDEST_CLANG)
  message(STATUS "clang++-14 is not installed, so the headers are not tested with it")
  return()
endif()
foreach(mode IN ITEMS exceptions no-exceptions)
  set(object ${PROJECT_BINARY_DIR}/host_by_clang_14_${mode}.o)
  add_custom_command(OUTPUT ${object} DEPENDS ${every_template} DEPFILE ${object}.d VERBATIM
                     COMMAND ${MINPHP_OLDEST_CLANG} -std=c++20 -f${mode} ${host_warnings} -fPIC -MD -MF ${object}.d
                             -I${PROJECT_SOURCE_DIR}/embed/include -c ${every_template} -o ${object})
  minphp_add_host_test(by_clang_14_${mode} ${object})
endforeach()
