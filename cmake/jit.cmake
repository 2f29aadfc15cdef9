# The VM gets either the JIT for its processor or vm/jit/absent.cpp.

get_target_property(vm_sources minphp_vm SOURCES)
if(MINPHP_JIT AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set(has_jit ON)
  list(FILTER vm_sources EXCLUDE REGEX "/vm/jit/absent\\.cpp$")
  minphp_link_library(minphp_vm HEADER asmjit/x86.h NAMES asmjit)
else()
  list(FILTER vm_sources EXCLUDE REGEX "/vm/jit/x64/")
endif()
set_target_properties(minphp_vm PROPERTIES SOURCES "${vm_sources}")
