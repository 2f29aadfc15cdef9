# The tool that calls every built-in with edge values, and as tests, a slice of its work and a list of hard calls.

file(GLOB edge_calls_sources CONFIGURE_DEPENDS tools/edge_calls/*.cpp)
add_executable(edge_calls ${edge_calls_sources})
target_link_libraries(edge_calls PRIVATE ${optional_archives} minphp_engine minphp_internals)
target_compile_options(edge_calls PRIVATE -O0)
set_property(SOURCE tools/edge_calls/main.cpp PROPERTY COMPILE_DEFINITIONS
             MINPHP_EDGE_CALLS_FOLDER="${PROJECT_SOURCE_DIR}/tools/edge_calls")

add_test(NAME tools/edge_calls COMMAND edge_calls --calls $<IF:$<CONFIG:Release>,2,0.05>)
add_test(NAME tests/embed/edge_calls.txt COMMAND edge_calls --replay ${PROJECT_SOURCE_DIR}/tests/embed/edge_calls.txt)
set_tests_properties(tools/edge_calls tests/embed/edge_calls.txt PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
