cmake_minimum_required(VERSION 3.25)
project(minphp VERSION 0.1.0 DESCRIPTION "PHP for embedding, with coroutines" LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug" FORCE)
endif()
set(is_product OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(is_product ON)
endif()

option(MINPHP_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MINPHP_INSTALL "Build the libraries that are installed, static and shared" ${is_product})
option(MINPHP_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(MINPHP_FAST_START "Link the CLI without PIE and with static libraries" ${is_product})
option(MINPHP_JIT "Build the JIT, on x86-64 and AArch64" ON)
option(MINPHP_FUZZ "Instrument the code for libFuzzer, which needs Clang" OFF)
set(MINPHP_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

# Before 1.0, each minor version may change the ABI.
set(abi_version ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(cmake/toolchain.cmake)
include(cmake/layers.cmake)
include(cmake/shuffled_opcodes.cmake)

minphp_add_layer(minphp_base base)

minphp_add_layer(minphp_grammar grammar ON_TOP_OF minphp_base)
minphp_link_library(minphp_grammar HEADER absl/container/inlined_vector.h)
include(cmake/generated_grammar.cmake)

minphp_add_layer(minphp_lang lang ON_TOP_OF minphp_grammar)
minphp_link_library(minphp_lang HEADER xxhash.h)
minphp_remove_sources(minphp_lang lang/compiler compiler_sources)
minphp_add_part(minphp_compiler OF minphp_lang SOURCES ${compiler_sources})
target_sources(minphp_lang PRIVATE $<TARGET_OBJECTS:minphp_compiler>)

minphp_add_layer(minphp_vm vm ON_TOP_OF minphp_lang)
minphp_link_library(minphp_vm HEADER boost/context/detail/fcontext.hpp NAMES boost_context)
include(cmake/jit.cmake)
include(cmake/quick_cases.cmake)

minphp_add_layer(minphp_stdlib stdlib ON_TOP_OF minphp_vm)
include(cmake/sdk.cmake)
include(cmake/topics.cmake)
include(cmake/modules.cmake)

# A failure there is a pending value, and cleaning up after C++ exceptions would be a twentieth of their code.
target_compile_options(minphp_vm PRIVATE -fno-exceptions)
target_compile_options(minphp_stdlib PRIVATE -fno-exceptions)

minphp_add_layer(minphp_embed embed ON_TOP_OF minphp_stdlib)
minphp_link_library(minphp_embed HEADER nlohmann/json.hpp)
target_include_directories(minphp_embed INTERFACE embed/include)
target_include_directories(minphp_internals INTERFACE embed/include)

include(cmake/catalogs.cmake)
include(cmake/exports.cmake)
include(cmake/program.cmake)
include(cmake/precompiled_headers.cmake)

# What `./dev build` makes: everything but the tests and the benchmarks.
add_custom_target(minphp_products DEPENDS minphp_cli)

include(cmake/libraries.cmake)
include(cmake/core.cmake)
if(MINPHP_INSTALL)
  include(cmake/install.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  install(CODE [[message(FATAL_ERROR "To install this build, configure it with -D MINPHP_INSTALL=ON.")]])
endif()
if(MINPHP_TESTS)
  include(cmake/tests.cmake)
  include(cmake/edge_calls.cmake)
  include(cmake/benchmarks.cmake)
  include(cmake/fuzz.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/library_docs.cmake)
endif()

# A switch stores single pointers and soon loads them again, which stalls if the compiler pairs them into one wide load.
set_source_files_properties(vm/scheduling/switchboard.cpp vm/scheduling/switching.cpp vm/scheduling/routine.cpp
                            stdlib/concurrency/coroutine/channel.cpp stdlib/concurrency/scheduler/task.cpp
                            stdlib/concurrency/scheduler/task_set.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
