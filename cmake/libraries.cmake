# The libraries that hosts link: all layers and standard modules in one archive, and in one shared object.
# minphp::minphp is the shared one under BUILD_SHARED_LIBS, and else static. core.cmake makes the smaller library.

# minphp_prefer_libraries(LIST SUFFIX): each library in the list variable becomes its twin with that suffix, if it has one.
function(minphp_prefer_libraries list_name suffix)
  set(preferred "")
  foreach(library IN LISTS ${list_name})
    string(REGEX REPLACE "\\.(a|so)$" ${suffix} twin ${library})
    if(EXISTS ${twin})
      set(library ${twin})
    endif()
    list(APPEND preferred ${library})
  endforeach()
  set(${list_name} ${preferred} PARENT_SCOPE)
endfunction()

# minphp_offer_to_hosts(TARGET): gives a library the public headers, and a host in C the run-times that C++ needs.
function(minphp_offer_to_hosts target)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/embed/include>)
  target_link_libraries(${target} INTERFACE "$<$<LINK_LANGUAGE:C>:stdc++>" "$<$<LINK_LANGUAGE:C>:m>")
endfunction()

set(objects $<TARGET_OBJECTS:minphp_compiler> $<TARGET_OBJECTS:${jit_part}>)
set(system_libraries "")
foreach(layer IN ITEMS minphp_embed minphp_addable_entries minphp_library_catalog ${first_use_archives} minphp_stdlib
                       minphp_vm minphp_lang minphp_grammar minphp_base)
  list(APPEND objects $<TARGET_OBJECTS:${layer}>)
  get_target_property(linked ${layer} LINK_LIBRARIES)
  list(FILTER linked EXCLUDE REGEX "^minphp_")
  list(APPEND system_libraries ${linked})
endforeach()
# The archives that the CLI starts faster with cannot go into a shared object.
minphp_prefer_libraries(system_libraries .so)
list(REMOVE_DUPLICATES system_libraries)

foreach(kind IN ITEMS static shared)
  string(TOUPPER ${kind} type)
  add_library(minphp_${kind} ${type} EXCLUDE_FROM_ALL ${objects})
  set_target_properties(minphp_${kind} PROPERTIES OUTPUT_NAME minphp EXPORT_NAME ${kind})
  minphp_offer_to_hosts(minphp_${kind})
  target_link_libraries(minphp_${kind} PRIVATE ${system_libraries})
endforeach()

# Debian has AsmJit only as an archive, which goes into a shared object with these: see vm/jit/code/asmjit_support.cpp.
set(asmjit_link_options "")
if(has_jit)
  set(asmjit_link_options -Wl,--undefined=minphp_asmjit_support -Wl,--exclude-libs=libasmjit.a)
endif()
target_link_options(minphp_static INTERFACE ${asmjit_link_options})
target_link_options(minphp_shared PRIVATE ${asmjit_link_options})

# A plug-in does not export the archive. If two did, the dynamic linker would make one variable of each state_slot, even
# under RTLD_LOCAL, while each copy of the engine numbers the slots for itself.
function(minphp_hide_in_plug_ins target)
  get_target_property(name ${target} OUTPUT_NAME)
  set(is_plug_in "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>")
  target_link_options(${target} INTERFACE "$<${is_plug_in}:LINKER:--exclude-libs=lib${name}.a>")
endfunction()
minphp_hide_in_plug_ins(minphp_static)

set(exports ${exports_folder}/minphp_library_exports)
set_target_properties(minphp_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${abi_version}
                                               LINK_DEPENDS ${exports}.map)
add_dependencies(minphp_shared minphp_library_exports)
target_link_options(minphp_shared PRIVATE LINKER:--version-script=${exports}.map
                    LINKER:-Bsymbolic-functions,--gc-sections)
# Clang leaves its sanitizers' functions to the program.
if(NOT MINPHP_SANITIZE)
  target_link_options(minphp_shared PRIVATE LINKER:--no-undefined)
endif()

if(BUILD_SHARED_LIBS)
  set(default_kind shared)
else()
  set(default_kind static)
endif()
add_library(minphp INTERFACE)
target_link_libraries(minphp INTERFACE minphp_${default_kind})
add_library(minphp::minphp ALIAS minphp)
add_library(minphp::static ALIAS minphp_static)
add_library(minphp::shared ALIAS minphp_shared)

# minphp::NAME is an optional module with the library, and minphp::NAME_static and minphp::NAME_shared choose the kind.
set(module_libraries "")
foreach(name IN LISTS optional_topics)
  target_link_libraries(minphp_${name}_static INTERFACE minphp_static)
  minphp_hide_in_plug_ins(minphp_${name}_static)
  add_library(minphp_${name}_for_hosts INTERFACE)
  target_link_libraries(minphp_${name}_for_hosts INTERFACE minphp_${name}_${default_kind} minphp)
  set_target_properties(minphp_${name}_for_hosts PROPERTIES EXPORT_NAME ${name})
  add_library(minphp::${name} ALIAS minphp_${name}_for_hosts)
  list(APPEND module_libraries minphp_${name}_for_hosts minphp_${name}_static minphp_${name}_shared)
endforeach()
