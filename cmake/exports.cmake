# The symbols that the program and libminphp.so export for modules: those that the SDK declares, and whatever else the
# project's own modules take, such as stdlib/io. All others stay private, so the linker can drop the unused ones.

set(exports_folder ${PROJECT_BINARY_DIR}/generated/modules)
set(sdk_symbols ${exports_folder}/sdk_symbols)
# Of the JIT, only what its stand-in has too.
set(sdk_targets minphp_base minphp_grammar minphp_lang minphp_compiler minphp_vm minphp_without_jit)
list(TRANSFORM sdk_targets REPLACE ".+" "$<FILTER:$<TARGET_OBJECTS:\\0>,INCLUDE,[.]o$>" OUTPUT_VARIABLE sdk_objects)
add_custom_command(OUTPUT ${sdk_symbols}
                   COMMAND ${CMAKE_CURRENT_LIST_DIR}/list_sdk_symbols ${CMAKE_NM} ${sdk_symbols} ${sdk_header_paths} --
                           ${sdk_objects}
                   DEPENDS ${CMAKE_CURRENT_LIST_DIR}/list_sdk_symbols ${sdk_targets} ${sdk_objects} ${sdk_identity}
                   COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(minphp_sdk_symbols DEPENDS ${sdk_symbols})

# minphp_list_exports(NAME MODULE...): the target NAME writes ${exports_folder}/NAME.list, .ld and .map.
function(minphp_list_exports name)
  set(stem ${exports_folder}/${name})
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${stem}.list ${stem}.ld ${stem}.map
                     COMMAND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_exports ${CMAKE_NM} ${stem} ${sdk_symbols} ${files}
                     DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_exports ${sdk_symbols} ${ARGN} VERBATIM)
  add_custom_target(${name} DEPENDS ${stem}.list)
  add_dependencies(${name} minphp_sdk_symbols)
endfunction()

minphp_list_exports(minphp_program_exports ${first_use_shared_objects} ${optional_shared_objects})
minphp_list_exports(minphp_library_exports ${optional_shared_objects})
