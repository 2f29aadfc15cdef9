# The VM gets either the JIT for its processor or vm/jit/absent.cpp. The variable jit_part names which.

minphp_remove_sources(minphp_vm vm/jit)
minphp_add_part(minphp_without_jit OF minphp_vm SOURCES vm/jit/absent.cpp)
set(jit_part minphp_without_jit)

if(MINPHP_JIT AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  set(has_jit ON)
  set(jit_part minphp_jit)
  file(GLOB_RECURSE jit_sources CONFIGURE_DEPENDS vm/jit/*.cpp)
  list(FILTER jit_sources EXCLUDE REGEX "/vm/jit/absent\\.cpp$")
  minphp_add_part(minphp_jit OF minphp_vm SOURCES ${jit_sources})
  # Pragmas in layout.h say so too, but GCC does not keep those in a precompiled header.
  target_compile_options(minphp_jit PRIVATE -Wno-invalid-offsetof $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  # That check needs a pipe when it first meets a class, and the JIT may start while a test holds every descriptor.
  if(MINPHP_SANITIZE)
    target_compile_options(minphp_jit PRIVATE -fno-sanitize=vptr)
  endif()
  minphp_link_library(minphp_vm HEADER asmjit/x86.h NAMES asmjit)
endif()
target_sources(minphp_vm PRIVATE $<TARGET_OBJECTS:${jit_part}>)
