# The small library, and what a host can add to it. They are made of the same object files as libminphp.
#
#   minphp::core        the engine without its JIT, and the topics that say minphp_topic(CORE)
#   minphp::core_NAME   any other standard topic, for Options::modules
#   minphp::core_jit    the JIT
#
# All are static, so that a host on the first loads no shared object but the C and C++ run-times. A topic is in it only
# if it says so, and its catalog knows no other's names, so a new module leaves it as it is.

# minphp_add_core_library(NAME OBJECT...): libminphp_NAME.a, which is minphp::NAME.
function(minphp_add_core_library name)
  add_library(minphp_${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  add_library(minphp::${name} ALIAS minphp_${name})
  set_target_properties(minphp_${name} PROPERTIES OUTPUT_NAME minphp_${name} EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  minphp_hide_in_plug_ins(minphp_${name})
  set(core_libraries ${core_libraries} minphp_${name} PARENT_SCOPE)
endfunction()

set(core_libraries "")
set(objects "")
foreach(part IN ITEMS embed core_catalog vm without_jit compiler lang grammar base)
  list(APPEND objects $<TARGET_OBJECTS:minphp_${part}>)
endforeach()
set(other_folders "")
foreach(topic IN LISTS addable_topics)
  list(APPEND other_folders ${folder_of_${topic}})
endforeach()
list(JOIN other_folders | other_folders)
minphp_add_core_library(core ${objects} "$<FILTER:$<TARGET_OBJECTS:minphp_stdlib>,EXCLUDE,/(${other_folders})/>")
minphp_offer_to_hosts(minphp_core)

get_target_property(core_archives minphp_vm LINK_LIBRARIES)
list(FILTER core_archives EXCLUDE REGEX "^minphp_")
minphp_prefer_libraries(core_archives .a)
set(jit_archives ${core_archives})
list(FILTER jit_archives INCLUDE REGEX asmjit)
list(FILTER core_archives EXCLUDE REGEX asmjit)
target_link_libraries(minphp_core PRIVATE ${core_archives})
# A host's own copy of such an archive must not stand in for the engine's.
list(TRANSFORM core_archives REPLACE "^.*/" "" OUTPUT_VARIABLE core_archive_names)
list(JOIN core_archive_names : private_archives)
target_link_options(minphp_core INTERFACE LINKER:--gc-sections LINKER:--exclude-libs=${private_archives})

foreach(topic IN LISTS addable_topics)
  set(objects "$<FILTER:$<TARGET_OBJECTS:minphp_stdlib>,INCLUDE,/${folder_of_${topic}}/>")
  if(topic IN_LIST loaded_topics)
    set(objects $<TARGET_OBJECTS:minphp_${topic}>)
  endif()
  minphp_add_core_library(core_${topic} ${objects}
                          "$<FILTER:$<TARGET_OBJECTS:minphp_addable_entries>,INCLUDE,/${topic}_entry[.]>")
  minphp_topics_used(${topic} addable_topics needs)
  list(TRANSFORM needs PREPEND minphp_core_)
  set(libraries ${libraries_of_${topic}})
  minphp_prefer_libraries(libraries .so)
  target_link_libraries(minphp_core_${topic} INTERFACE ${needs} minphp_core ${libraries})
endforeach()

# The JIT defines the same functions as its stand-in, which the linker takes from libminphp_core.a only if they are
# still missing. A link option comes before every library, in whatever order the host names them.
minphp_add_core_library(core_jit $<TARGET_OBJECTS:${jit_part}>)
target_link_libraries(minphp_core_jit INTERFACE minphp_core ${jit_archives})
target_link_options(minphp_core_jit INTERFACE ${asmjit_link_options}
                    "LINKER:--whole-archive,$<TARGET_FILE:$<TARGET_NAME:minphp_core_jit>>,--no-whole-archive")
