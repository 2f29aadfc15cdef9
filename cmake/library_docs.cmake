# The pages of docs/ that come from tables. The target generated_docs rewrites them, and a test finds each stale.

add_custom_target(generated_docs)

# minphp_generate_page(NAME IS_TESTED LIBRARY...): docs/NAME.md is what tools/describe_NAME.cpp prints.
function(minphp_generate_page name is_tested)
  add_executable(describe_${name} tools/describe_${name}.cpp)
  target_link_libraries(describe_${name} PRIVATE ${ARGN} minphp_internals)
  add_custom_target(${name}_docs describe_${name} > ${PROJECT_SOURCE_DIR}/docs/${name}.md)
  add_dependencies(generated_docs ${name}_docs)
  if(is_tested)
    add_test(NAME docs/${name}.md WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
             "\"$0\" \"$@\" | diff docs/${name}.md - || ! echo 'Stale: run ./dev docs'"
             ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:describe_${name}>)
  else()
    set_target_properties(describe_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

set(tests_library_page ${MINPHP_TESTS})
if(absent_topics)
  set(tests_library_page OFF)
endif()
minphp_generate_page(library ${tests_library_page} ${optional_archives} minphp_engine)
minphp_generate_page(bytecode ${MINPHP_TESTS} minphp_base)
