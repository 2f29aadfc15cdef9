# The interpreter's cases go from one to the next by tail calls, which only an optimiser makes into jumps. So they are
# asked for only where that is sure, and tools/check-tail-calls looks at the result.
set(optimised "$<CONFIG:Release,RelWithDebInfo,MinSizeRel>")
set(options -fvisibility-inlines-hidden -fno-tree-slp-vectorize)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Cases that are alike must stay apart, so that the processor can predict the jump of each.
  list(APPEND options -fno-ipa-icf -fno-crossjumping -fno-reorder-blocks-and-partition)
endif()
set(MINPHP_TAIL_CALLS OFF)
if(NOT MINPHP_SANITIZE AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|-finstrument|-pg|coverage|-fprofile")
  set(MINPHP_TAIL_CALLS ON)
  list(APPEND options "$<${optimised}:-O2;-foptimize-sibling-calls;-DMINPHP_TAIL_CALLS>")
endif()
set_source_files_properties(vm/interpreter/quick_table.cpp PROPERTIES COMPILE_OPTIONS "${options}"
                                                                      SKIP_PRECOMPILE_HEADERS ON)
