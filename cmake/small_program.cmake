# Keeps the stripped CLI within 4 MB, which tools/check-package checks.

target_link_options(minphp_cli PRIVATE LINKER:-T,${CMAKE_CURRENT_LIST_DIR}/small_program.ld)
set_property(TARGET minphp_cli APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/small_program.ld)

# Code that runs once for each declaration, or whose time goes to the operating system, is optimised for size.
set(cold_folders cli grammar/printer vm/linker stdlib/files stdlib/filter stdlib/network stdlib/password
                 stdlib/process stdlib/reflection stdlib/tokenizer)
list(TRANSFORM cold_folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
foreach(file core/autoload core/constants core/engine_status core/environment core/getopt core/reference coroutine/races
             coroutine/socket date/interval date/time_zone spl/caching_iterator spl/files spl/subclassing streams/context
             streams/opening core/error_handling date/zone date/date_time spl/recursive_iterator spl/filter_iterators)
  list(APPEND patterns stdlib/${file}.cpp)
endforeach()
foreach(file builtins/declarations loop/stack_reports runtime/includes runtime/optional_modules runtime/profiler
             runtime/settings runtime/shutdown runtime/source_cache runtime/first_use runtime/ticks gc/weak_table objects/parent_hooks runtime/stress system/system classes/settings calls/deprecations
             runtime/disabled_functions runtime/error_log runtime/open_basedir runtime/running_files system/descriptors
             system/standard_writes)
  list(APPEND patterns vm/${file}.cpp)
endforeach()
foreach(file attributes initializers jumps magic_methods properties race_hooks)
  list(APPEND patterns lang/compiler/${file}.cpp)
endforeach()
list(APPEND patterns embed/errors.cpp embed/options.cpp embed/program.cpp embed/settings.cpp grammar/dump.cpp lang/bytecode/disassembler.cpp)
file(GLOB cold_sources ${patterns})
list(FILTER cold_sources EXCLUDE REGEX "stdlib/files/paths[.]cpp$")
# A precompiled header serves only one level of optimisation.
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS -Os SKIP_PRECOMPILE_HEADERS ON)
