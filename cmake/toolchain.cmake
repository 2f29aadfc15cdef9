# Compiler and linker settings. `minphp_internals` carries those that the project's own code needs and a host does not.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(minphp_internals INTERFACE)
target_include_directories(minphp_internals INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(minphp_internals INTERFACE MINPHP_VERSION="${PROJECT_VERSION}")
# No -Wpedantic: the interpreter uses computed goto. PHP's ??= would be a trigraph.
target_compile_options(minphp_internals INTERFACE -Wall -Wextra -Wno-missing-field-initializers -fno-strict-aliasing
                       -Wno-trigraphs $<$<BOOL:${MINPHP_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When it optimises, GCC 12 sees overlapping copies in `"text" + std::string` (its bug 105329).
  target_compile_options(minphp_internals INTERFACE -Wno-restrict)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang reports the deprecated function that std::stable_sort calls inside libstdc++ 12.
  target_compile_options(minphp_internals INTERFACE -Wno-deprecated-declarations)
endif()

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  # PHP rounds a product before it adds to it, which a fused multiply-add does not.
  target_compile_options(minphp_internals INTERFACE -ffp-contract=off)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # These notes tell of arguments that GCC passed differently before version 10.
  target_compile_options(minphp_internals INTERFACE -Wno-psabi)
endif()

# The same objects and precompiled headers serve the program, both libraries and the modules.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

# With these, the linker leaves out each function that a program does not use.
if(MINPHP_FAST_START OR NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options(-ffunction-sections -fdata-sections)
endif()
if(MINPHP_FAST_START)
  list(PREPEND CMAKE_FIND_LIBRARY_SUFFIXES .a)
endif()

if(MINPHP_SANITIZE)
  add_compile_options(-fsanitize=${MINPHP_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${MINPHP_SANITIZE})
endif()

if(MINPHP_FUZZ)
  # The depth of the stack says nothing where coroutines have their own. The JIT's code has no signatures to check.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth -fno-sanitize=function)
endif()

find_program(MINPHP_CCACHE ccache)
# Clang's precompiled headers hold paths and time stamps, which defeats the cache.
if(MINPHP_CCACHE AND PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_LIST_DIR}/cached_compile ${PROJECT_SOURCE_DIR})
endif()

find_program(MINPHP_MOLD mold)
if(MINPHP_MOLD AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_BUILD_TYPE STREQUAL "Release")
  add_link_options(-fuse-ld=mold)
endif()
