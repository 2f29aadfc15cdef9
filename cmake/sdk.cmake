# The SDK: what a module sees of the engine. That is the headers of vm/sdk/ and base/ and all that they include, which
# this file lists in sdk_headers. It also writes vm/sdk/identity.h, with the digest of them by which a module that was
# built against other headers is refused; so a change to any of them configures the build again.

file(GLOB_RECURSE unread CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} vm/sdk/*.h base/*.h)
set(sdk_headers "")
while(unread)
  list(POP_FRONT unread header)
  if(NOT header IN_LIST sdk_headers AND EXISTS ${PROJECT_SOURCE_DIR}/${header})
    list(APPEND sdk_headers ${header})
    file(STRINGS ${PROJECT_SOURCE_DIR}/${header} included REGEX "^#include \"" ENCODING UTF-8)
    list(TRANSFORM included REPLACE "^#include \"([^\"]+)\".*" "\\1")
    list(APPEND unread ${included})
  endif()
endwhile()
list(SORT sdk_headers)
list(TRANSFORM sdk_headers PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE sdk_header_paths)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sdk_header_paths})

set(digests "")
foreach(path IN LISTS sdk_header_paths)
  file(SHA256 ${path} digest)
  string(APPEND digests ${digest})
endforeach()
string(SHA256 digest ${digests})
set(sdk_identity ${PROJECT_BINARY_DIR}/generated/vm/sdk/identity.h)
file(CONFIGURE OUTPUT ${sdk_identity} CONTENT [[
// Generated: which minphp these headers belong to.
#pragma once

#define MINPHP_SDK_VERSION "@PROJECT_VERSION@"
#define MINPHP_SDK_DIGEST "@digest@"
]] @ONLY)

# What a module outside the tree links. It brings no library: the program that takes the module in has the engine.
add_library(minphp_sdk INTERFACE)
add_library(minphp::sdk ALIAS minphp_sdk)
set_target_properties(minphp_sdk PROPERTIES EXPORT_NAME sdk)
target_compile_features(minphp_sdk INTERFACE cxx_std_20)
target_compile_options(minphp_sdk INTERFACE -fno-strict-aliasing)
target_include_directories(minphp_sdk SYSTEM INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                           $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
