# How a folder becomes a library, and how it finds the libraries of others.

# minphp_add_layer(TARGET FOLDER [ON_TOP_OF LAYER]): a static library of every source file under FOLDER.
function(minphp_add_layer target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" ON_TOP_OF "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
  add_library(${target} STATIC ${sources})
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${arg_ON_TOP_OF} PRIVATE minphp_internals)
endfunction()

# minphp_link_library(TARGET HEADER FILE [NAMES NAME...] [LARGE]): finds a system library. Without NAMES it is
# header-only. Under MINPHP_FAST_START it is static unless it is LARGE: each shared one adds 0.05 ms to a start.
function(minphp_link_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg LARGE HEADER NAMES)
  string(MAKE_C_IDENTIFIER "MINPHP_${arg_HEADER}" key)
  find_path(${key}_INCLUDE ${arg_HEADER} REQUIRED)
  target_include_directories(${target} SYSTEM PUBLIC ${${key}_INCLUDE})
  if(arg_LARGE)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .so .a)
    string(APPEND key _SHARED)
  endif()
  if(arg_NAMES)
    find_library(${key}_LIBRARY NAMES ${arg_NAMES} REQUIRED)
    target_link_libraries(${target} PUBLIC ${${key}_LIBRARY})
  endif()
endfunction()
