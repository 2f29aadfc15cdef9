# Most of the time that a small source file takes goes to its headers: 1.5 s without these, and 0.4 s with them.
# Each one takes 3 to 8 s to make, so targets share one wherever their headers and their options allow.
#
# GCC instantiates the templates that a header's inline functions use again for every source file, even from a
# precompiled header. So <cmath> is not among these, and a class with containers has its constructor out of line.

# CMake's own prologue would make them system headers, which give no warnings.
set(CMAKE_PCH_PROLOGUE "")

set(standard_headers <algorithm> <array> <charconv> <cstring> <memory> <memory_resource> <optional> <span>
                     <string> <string_view> <utility> <vector>)

# minphp_precompile(TARGET [HEADERS FILE...] [ALSO_FOR TARGET...])
function(minphp_precompile target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;ALSO_FOR")
  list(TRANSFORM arg_HEADERS REPLACE "^[^<].*" "\"\\0\"")
  target_precompile_headers(${target} PRIVATE ${standard_headers} ${arg_HEADERS})
  foreach(other IN LISTS arg_ALSO_FOR)
    target_precompile_headers(${other} REUSE_FROM ${target})
  endforeach()
endfunction()

minphp_precompile(minphp_grammar HEADERS <functional> <map> ALSO_FOR minphp_lang minphp_cli_objects minphp_indexer)
minphp_precompile(minphp_compiler HEADERS lang/compiler/function_compiler.h)
minphp_precompile(minphp_vm HEADERS vm/engine/vm.h)
if(has_jit)
  minphp_precompile(minphp_jit HEADERS vm/jit/translate/instructions.h)
endif()
# These two differ in -fno-exceptions.
minphp_precompile(minphp_stdlib HEADERS vm/sdk/builtin.h
                  ALSO_FOR ${first_use_archives} ${first_use_shared_objects} minphp_addable_entries)
minphp_precompile(minphp_embed HEADERS vm/sdk/builtin.h ALSO_FOR ${optional_archives})
