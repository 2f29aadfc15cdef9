# The tests, which all run in the root of the checkout: tests/**/*_test.cpp, tests/**/*.phpt and the examples.

enable_language(C)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/*_test.cpp)
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS tests/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "(_test|_host|/run_phpt|/plug_in)\\.cpp$")
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} tests/*.phpt)
# That one has a program of its own.
list(FILTER test_sources EXCLUDE REGEX "/tests/embed/core_library_test\\.cpp$")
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
# Its main() comes first, so that no other could take its place and leave the tests unrun.
target_link_libraries(minphp_tests PRIVATE GTest::gtest_main minphp_test_support ${optional_archives})
target_precompile_headers(minphp_tests PRIVATE <gtest/gtest.h>)
# The tests' own code takes longer to optimise than to run.
target_compile_options(minphp_tests PRIVATE -O0)
target_compile_options(minphp_test_support PRIVATE -O0)
gtest_discover_tests(minphp_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                     ${test_filter})

foreach(name IN ITEMS static static_twin shared core core_jit)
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
if(http IN_LIST optional_topics)
  add_test(NAME tests/cli/web_server COMMAND tests/cli/web_server/server_test.py ${PROJECT_BINARY_DIR}/${cli_for_tests}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

add_test(NAME tools/check-layers COMMAND tools/check-layers --objects ${PROJECT_BINARY_DIR}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(MINPHP_TAIL_CALLS AND CMAKE_BUILD_TYPE STREQUAL "Release" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_test(NAME tools/check-tail-calls COMMAND tools/check-tail-calls ${PROJECT_BINARY_DIR}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

add_executable(minphp_core_tests tests/embed/core_library_test.cpp)
list(TRANSFORM addable_topics PREPEND minphp::core_ OUTPUT_VARIABLE core_additions)
target_link_libraries(minphp_core_tests PRIVATE minphp::core ${core_additions} GTest::gtest_main)
target_compile_options(minphp_core_tests PRIVATE -O0)
gtest_discover_tests(minphp_core_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

include(${CMAKE_CURRENT_LIST_DIR}/examples.cmake)
