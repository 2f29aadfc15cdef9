# The fuzz targets, all in one program. Every build with tests compiles them, so that they keep up with the code.

if(NOT TARGET minphp_http)
  return()
endif()

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz/*.cpp)
add_library(minphp_fuzz_targets OBJECT ${fuzz_sources})
target_link_libraries(minphp_fuzz_targets PUBLIC minphp_engine minphp_http minphp_internals)
# Their own branches would only mislead the search.
target_compile_options(minphp_fuzz_targets PRIVATE -O0 $<$<BOOL:${MINPHP_FUZZ}>:-O1 -fno-sanitize=fuzzer-no-link>)

if(MINPHP_FUZZ)
  add_executable(minphp_fuzz)
  target_link_libraries(minphp_fuzz PRIVATE minphp_fuzz_targets)
  target_link_options(minphp_fuzz PRIVATE -fsanitize=fuzzer)
endif()
