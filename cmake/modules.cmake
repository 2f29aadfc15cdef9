# The targets for the topics that topics.cmake has read.
#
#   minphp_stdlib        support/, io/ and the topics that are always present
#   minphp_NAME          any other topic, as an archive for the project's own programs
#   minphp_NAME_shared   the same as the file that the minphp program loads; if it is optional, hosts link this too
#   minphp_NAME_static   an optional one, for hosts
#
# A shared one leaves the engine's symbols undefined: the program or libminphp.so has them. See exports.cmake.

# minphp_topics_used(TOPIC AMONG RESULT): those in the list variable AMONG that the topic uses.
function(minphp_topics_used topic among result)
  set(found "")
  foreach(used IN LISTS uses_of_${topic})
    if(used IN_LIST ${among})
      list(APPEND found ${used})
    endif()
  endforeach()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

function(minphp_link_topic_libraries target topic)
  target_include_directories(${target} SYSTEM PUBLIC ${include_folders_of_${topic}})
  target_link_libraries(${target} PUBLIC ${libraries_of_${topic}})
endfunction()

# minphp_write_entry(TOPIC AMONG RESULT): the source file with the topic's MINPHP_DEFINE_MODULE. It brings along those in
# the list variable AMONG that it uses.
function(minphp_write_entry topic among result)
  minphp_topics_used(${topic} ${among} needs)
  list(LENGTH needs need_count)
  list(TRANSFORM needs REPLACE ".+" "MINPHP_NEEDS(\\0)")
  list(JOIN needs " " needs)
  set(entry ${PROJECT_BINARY_DIR}/generated/modules/${among}/${topic}_entry.cpp)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/module_entry.cpp.in ${entry} @ONLY)
  set(${result} ${entry} PARENT_SCOPE)
endfunction()

function(minphp_add_first_use_module topic)
  set(target minphp_${topic}_shared)
  minphp_write_entry(${topic} optional_topics entry)
  add_library(${target} MODULE EXCLUDE_FROM_ALL ${entry} $<TARGET_OBJECTS:minphp_${topic}>)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME minphp_${topic} SUFFIX .so.${abi_version} DEFINE_SYMBOL "")
  target_link_libraries(${target} PRIVATE minphp_internals ${libraries_of_${topic}})
  target_compile_options(minphp_${topic} PRIVATE -fno-exceptions)
  target_compile_options(${target} PRIVATE -fno-exceptions)
  if(MINPHP_FAST_START AND NOT MINPHP_SANITIZE)
    # It takes the C++ library from the program too. To load libstdc++.so would take as long as the program's start.
    target_link_options(${target} PRIVATE -nodefaultlibs)
    target_link_libraries(${target} PRIVATE m c gcc)
  endif()
endfunction()

function(minphp_add_optional_module topic)
  minphp_write_entry(${topic} optional_topics entry)
  target_sources(minphp_${topic} PRIVATE ${entry})
  minphp_topics_used(${topic} optional_topics needs)
  foreach(kind IN ITEMS static shared)
    string(TOUPPER ${kind} type)
    set(target minphp_${topic}_${kind})
    add_library(${target} ${type} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:minphp_${topic}>)
    set_target_properties(${target} PROPERTIES OUTPUT_NAME minphp_${topic} EXPORT_NAME ${topic}_${kind}
                                               LINKER_LANGUAGE CXX)
    list(TRANSFORM needs REPLACE ".+" "minphp_\\0_${kind}" OUTPUT_VARIABLE needed)
    target_link_libraries(${target} PRIVATE ${needed} ${libraries_of_${topic}})
  endforeach()
  set_target_properties(minphp_${topic}_shared PROPERTIES SOVERSION ${abi_version} INSTALL_RPATH $ORIGIN
                                                          BUILD_RPATH_USE_ORIGIN ON)
endfunction()

foreach(topic IN LISTS always_topics)
  minphp_link_topic_libraries(minphp_stdlib ${topic})
endforeach()
foreach(topic IN LISTS first_use_topics optional_topics absent_topics)
  minphp_remove_sources(minphp_stdlib ${folder_of_${topic}})
endforeach()

set(loaded_topics ${first_use_topics} ${optional_topics})
foreach(topic IN LISTS loaded_topics)
  minphp_add_layer(minphp_${topic} ${folder_of_${topic}} ON_TOP_OF minphp_stdlib)
  set_target_properties(minphp_${topic} PROPERTIES OUTPUT_NAME minphp_${topic}_layer EXCLUDE_FROM_ALL ON)
  minphp_topics_used(${topic} loaded_topics needs)
  list(TRANSFORM needs PREPEND minphp_)
  target_link_libraries(minphp_${topic} PUBLIC ${needs})
  minphp_link_topic_libraries(minphp_${topic} ${topic})
  if(topic IN_LIST optional_topics)
    minphp_add_optional_module(${topic})
  else()
    minphp_add_first_use_module(${topic})
  endif()
  target_link_options(minphp_${topic}_shared PRIVATE LINKER:-Bsymbolic-functions,--gc-sections,--as-needed)
endforeach()

foreach(kind IN ITEMS first_use optional)
  list(TRANSFORM ${kind}_topics PREPEND minphp_ OUTPUT_VARIABLE ${kind}_archives)
  list(TRANSFORM ${kind}_archives APPEND _shared OUTPUT_VARIABLE ${kind}_shared_objects)
endforeach()

# The standard modules that a host on minphp::core can add. libminphp has their entries too, so that the host's code
# links with either library.
set(addable_topics ${standard_topics})
list(REMOVE_ITEM addable_topics ${core_topics})
add_library(minphp_addable_entries STATIC EXCLUDE_FROM_ALL)
target_link_libraries(minphp_addable_entries PRIVATE minphp_internals)
target_compile_options(minphp_addable_entries PRIVATE -fno-exceptions)
foreach(topic IN LISTS addable_topics)
  minphp_write_entry(${topic} addable_topics entry)
  target_sources(minphp_addable_entries PRIVATE ${entry})
endforeach()

# For the tools that go through the modules: a row MINPHP_MODULE(name) for each.
foreach(kind IN ITEMS standard optional)
  list(TRANSFORM ${kind}_topics REPLACE ".+" "MINPHP_MODULE(\\0)\n" OUTPUT_VARIABLE rows)
  list(JOIN rows "" rows)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/stdlib/${kind}_modules.def CONTENT "${rows}#undef MINPHP_MODULE\n")
endforeach()
