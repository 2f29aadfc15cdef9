# docs/library.md comes from the built-in tables. The target library_docs rewrites it, and a test finds it stale.

add_executable(describe_library tools/describe_library.cpp)
target_link_libraries(describe_library PRIVATE ${optional_archives} minphp_engine minphp_internals)
add_custom_target(library_docs describe_library > ${PROJECT_SOURCE_DIR}/docs/library.md)

if(MINPHP_TESTS AND NOT absent_topics)
  add_test(NAME docs/library.md WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND sh -c
           "\"$0\" | diff docs/library.md - || ! echo 'Stale: run ./dev docs'" $<TARGET_FILE:describe_library>)
else()
  set_target_properties(describe_library PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
