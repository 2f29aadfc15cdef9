# How a folder becomes a library, and how it finds the libraries of others.

# minphp_add_layer(TARGET FOLDER [ON_TOP_OF LAYER]): a static library of every source file under FOLDER.
function(minphp_add_layer target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" ON_TOP_OF "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${target} STATIC ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_ON_TOP_OF} PRIVATE minphp_internals)
endfunction()

# minphp_remove_sources(TARGET FOLDER [RESULT]): takes the files under FOLDER out of the target, and lists them in RESULT.
function(minphp_remove_sources target folder)
  file(GLOB_RECURSE removed ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  get_target_property(sources ${target} SOURCES)
  list(REMOVE_ITEM sources ${removed})
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")
  if(ARGN)
    set(${ARGN} ${removed} PARENT_SCOPE)
  endif()
endfunction()

# minphp_add_part(TARGET OF LAYER SOURCES FILE...): objects that are compiled as the layer's own are, in a target apart,
# which can have another precompiled header.
function(minphp_add_part target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OF SOURCES)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE minphp_internals)
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${arg_OF},COMPILE_OPTIONS>)
  target_include_directories(${target} SYSTEM PRIVATE $<TARGET_PROPERTY:${arg_OF},INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()

# minphp_link_library(TARGET HEADER FILE [NAMES NAME...]): finds a system library. Without NAMES it is header-only.
# Under MINPHP_FAST_START it is static: each shared one adds 0.05 ms to a start. A topic uses minphp_topic() instead.
function(minphp_link_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" HEADER NAMES)
  string(MAKE_C_IDENTIFIER "MINPHP_${arg_HEADER}" key)
  find_path(${key}_INCLUDE ${arg_HEADER} REQUIRED)
  target_include_directories(${target} SYSTEM PUBLIC ${${key}_INCLUDE})
  if(arg_NAMES)
    find_library(${key}_LIBRARY NAMES ${arg_NAMES} REQUIRED)
    target_link_libraries(${target} PUBLIC ${${key}_LIBRARY})
  endif()
endfunction()
