# The tests, which all run in the root of the checkout: tests/**/*_test.cpp, tests/**/*.phpt and examples/*.cpp.

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*_test.cpp)
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS tests/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "(_test|/run_phpt|/plug_in)\\.cpp$")
list(FILTER support_sources EXCLUDE REGEX "/tests/embed/hosts/")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} tests/*.phpt)
if(NOT has_jit)
  list(FILTER test_sources EXCLUDE REGEX "/tests/vm/jit/")
endif()
foreach(module IN LISTS absent_topics)
  foreach(files IN ITEMS test_sources support_sources scripts)
    list(FILTER ${files} EXCLUDE REGEX "(^|/)tests/${folder_of_${module}}/")
  endforeach()
endforeach()

set(cli_for_tests minphp)
set(test_filter "")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  set(cli_for_tests minphp_emulated)
  include(${CMAKE_CURRENT_LIST_DIR}/emulated_tests.cmake)
endif()
set_property(SOURCE tests/support/process.cpp PROPERTY COMPILE_DEFINITIONS MINPHP_CLI_NAME="${cli_for_tests}")

add_library(minphp_test_support STATIC ${support_sources})
target_link_libraries(minphp_test_support PUBLIC minphp_engine minphp_internals GTest::gtest)

add_executable(minphp_tests ${test_sources})
target_link_libraries(minphp_tests PRIVATE minphp_test_support ${optional_archives} GTest::gtest_main)
target_precompile_headers(minphp_tests PRIVATE <gtest/gtest.h>)
# The tests' own code takes longer to optimise than to run.
target_compile_options(minphp_tests PRIVATE -O0)
target_compile_options(minphp_test_support PRIVATE -O0)
gtest_discover_tests(minphp_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     ${test_filter})

foreach(name IN ITEMS static static_twin shared)
  string(REPLACE _twin "" kind ${name})
  add_library(plug_in_${name} MODULE tests/embed/plug_in.cpp)
  set_target_properties(plug_in_${name} PROPERTIES PREFIX "" DEFINE_SYMBOL "")
  target_link_libraries(plug_in_${name} PRIVATE minphp::${kind})
  target_compile_options(plug_in_${name} PRIVATE -O0)
  add_dependencies(minphp_tests plug_in_${name})
endforeach()
set_property(SOURCE tests/embed/plug_in_test.cpp PROPERTY COMPILE_DEFINITIONS MINPHP_TESTS_JIT=$<BOOL:${has_jit}>)

include(${CMAKE_CURRENT_LIST_DIR}/host_tests.cmake)

add_executable(run_phpt tests/support/run_phpt.cpp)
target_link_libraries(run_phpt PRIVATE minphp_test_support)
foreach(script IN LISTS scripts)
  add_test(NAME ${script} COMMAND run_phpt ${script} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME tests/vm/jit/compare_modes COMMAND tests/vm/jit/compare_modes ${PROJECT_BINARY_DIR}/${cli_for_tests} 1
                                              $<IF:$<CONFIG:Release>,100,3> WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_test(NAME tests/cli/debug COMMAND tests/cli/debug/run ${PROJECT_BINARY_DIR}/${cli_for_tests}
                                      ${PROJECT_BINARY_DIR}/debug_client WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties(tests/cli/debug PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME tools/check-layers COMMAND tools/check-layers --objects ${PROJECT_BINARY_DIR}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(MINPHP_TAIL_CALLS AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_test(NAME tools/check-tail-calls COMMAND tools/check-tail-calls ${PROJECT_BINARY_DIR}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

# An example sees the public headers only, as any host does. It must print what its .out file holds.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} examples/*.cpp)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  add_executable(example_${name} ${example})
  target_link_libraries(example_${name} PRIVATE minphp_engine)
  target_compile_options(example_${name} PRIVATE -O0)
  add_test(NAME ${example} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -D PROGRAM=$<TARGET_FILE:example_${name}> -D EXPECTED=examples/${name}.out
                   -D "EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" -P cmake/check_output.cmake)
endforeach()

# The example of a module, for the tests of the program. tools/check-package builds it against an installed copy.
add_library(example_greeting MODULE examples/module/greeting.cpp)
set_target_properties(example_greeting PROPERTIES OUTPUT_NAME greeting PREFIX "")
add_executable(example_greeting_host examples/module/host.cpp examples/module/greeting.cpp)
target_link_libraries(example_greeting_host PRIVATE minphp_engine)
foreach(target IN ITEMS example_greeting example_greeting_host)
  target_link_libraries(${target} PRIVATE minphp::sdk)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
add_dependencies(minphp_tests example_greeting)
add_test(NAME examples/module/host.cpp WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
         COMMAND ${CMAKE_COMMAND} -D PROGRAM=$<TARGET_FILE:example_greeting_host> -D EXPECTED=examples/module/host.out
                 -D "EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR}" -P cmake/check_output.cmake)
