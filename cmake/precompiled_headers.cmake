# Most of the time that a small source file takes goes to its headers: 1.5 s without these, and 0.4 s with them.

# CMake's own prologue would make them system headers, which give no warnings.
set(CMAKE_PCH_PROLOGUE "")

set(standard_headers <algorithm> <array> <charconv> <cmath> <cstring> <memory> <memory_resource> <optional> <span>
                     <string> <string_view> <utility> <vector>)
target_precompile_headers(minphp_grammar PRIVATE ${standard_headers})
target_precompile_headers(minphp_lang REUSE_FROM minphp_grammar)
target_precompile_headers(minphp_vm PRIVATE ${standard_headers} [["vm/engine/vm.h"]])
target_precompile_headers(minphp_stdlib PRIVATE ${standard_headers} [["vm/sdk/builtin.h"]])
target_precompile_headers(minphp_embed PRIVATE ${standard_headers} [["vm/sdk/builtin.h"]])

# Modules are always position-independent, and a precompiled header serves only code of its own kind.
set(module_header_owner "")
if(CMAKE_POSITION_INDEPENDENT_CODE)
  set(module_header_owner minphp_embed)
endif()
foreach(module IN LISTS module_archives)
  if(module_header_owner)
    target_precompile_headers(${module} REUSE_FROM ${module_header_owner})
  else()
    target_precompile_headers(${module} PRIVATE ${standard_headers} [["vm/sdk/builtin.h"]])
    set(module_header_owner ${module})
  endif()
endforeach()
