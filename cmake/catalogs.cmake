# The catalogs (vm/engine/catalog.h): libminphp_core's, libminphp's and the program's. For each, tools/index_modules is
# linked with the modules and run, through CMAKE_CROSSCOMPILING_EMULATOR in a cross-build. A host's build does not make
# the last, and so compiles no optional module that it does not link.

add_library(minphp_indexer OBJECT EXCLUDE_FROM_ALL tools/index_modules.cpp)
target_link_libraries(minphp_indexer PUBLIC minphp_internals)

# minphp_add_catalog(TARGET TOPICS TOPIC... LINKED TOPIC...): an archive that defines engine_catalog. The topics that
# are not LINKED are loaded.
function(minphp_add_catalog target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TOPICS;LINKED")
  set(modules language ${arg_TOPICS})
  set(linked language ${arg_LINKED})
  set(declarations "")
  set(rows "")
  set(all_archives minphp_stdlib)
  set(linked_archives minphp_stdlib)
  foreach(topic IN LISTS modules)
    set(is_linked false)
    set(is_optional false)
    if(topic IN_LIST linked)
      set(is_linked true)
    endif()
    if(topic IN_LIST optional_topics)
      set(is_optional true)
    endif()
    if(topic IN_LIST loaded_topics)
      list(PREPEND all_archives minphp_${topic})
      if(is_linked)
        list(PREPEND linked_archives minphp_${topic})
      endif()
    endif()
    set(needs "")
    foreach(used IN LISTS uses_of_${topic})
      if(NOT used IN_LIST linked)
        list(FIND modules ${used} number)
        string(APPEND needs "${number},")
      endif()
    endforeach()
    string(APPEND declarations "extern const Module ${topic}_module;\n")
    string(APPEND rows "{\"${topic}\", &${topic}_module, ${is_linked}, ${is_optional}, \"${needs}\"},\n")
  endforeach()

  set(stem ${PROJECT_BINARY_DIR}/generated/modules/${target})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/modules_to_index.cpp.in ${stem}_modules.cpp @ONLY)
  add_executable(${target}_indexer EXCLUDE_FROM_ALL ${stem}_modules.cpp)
  target_link_libraries(${target}_indexer PRIVATE minphp_indexer ${all_archives})
  if(MINPHP_MOLD AND NOT CMAKE_CROSSCOMPILING)
    target_link_options(${target}_indexer PRIVATE -fuse-ld=mold)
  endif()
  add_custom_command(OUTPUT ${stem}.cpp COMMAND ${target}_indexer > ${stem}.new
                     COMMAND ${CMAKE_COMMAND} -E copy_if_different ${stem}.new ${stem}.cpp DEPENDS ${target}_indexer)
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${stem}.cpp)
  target_link_libraries(${target} PUBLIC ${linked_archives} PRIVATE minphp_internals)
endfunction()

minphp_add_catalog(minphp_core_catalog TOPICS ${core_topics} LINKED ${core_topics})
minphp_add_catalog(minphp_library_catalog TOPICS ${standard_topics} LINKED ${standard_topics})
minphp_add_catalog(minphp_program_catalog TOPICS ${standard_topics} ${optional_topics} LINKED ${always_topics})

# What the project's own hosts link: its tests, tools, examples and benchmarks.
add_library(minphp_engine INTERFACE)
target_link_libraries(minphp_engine INTERFACE minphp_embed minphp_addable_entries minphp_library_catalog)
