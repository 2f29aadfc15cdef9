# Each folder of stdlib/ with a module.cpp is a topic. It gets a row in the generated stdlib/modules.def, and its
# libraries.cmake, if any, links what it needs: minphp_link_library(minphp_stdlib HEADER pcre2.h NAMES pcre2-8).

file(GLOB module_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/stdlib ${PROJECT_SOURCE_DIR}/stdlib/*/module.cpp)

# cmake/optional_modules.cmake builds these.
file(GLOB optional_topics CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/stdlib
     ${PROJECT_SOURCE_DIR}/stdlib/*/optional.cmake)
list(TRANSFORM optional_topics REPLACE "/optional.cmake" "")
get_target_property(stdlib_sources minphp_stdlib SOURCES)
foreach(topic IN LISTS optional_topics)
  list(REMOVE_ITEM module_files ${topic}/module.cpp)
  file(GLOB_RECURSE topic_sources ${PROJECT_SOURCE_DIR}/stdlib/${topic}/*.cpp)
  list(REMOVE_ITEM stdlib_sources ${topic_sources})
endforeach()
set_target_properties(minphp_stdlib PROPERTIES SOURCES "${stdlib_sources}")

list(TRANSFORM module_files REPLACE "(.*)/module.cpp" "MINPHP_MODULE(\\1)\n" OUTPUT_VARIABLE rows)
list(JOIN rows "" rows)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/stdlib/modules.def CONTENT "${rows}#undef MINPHP_MODULE\n")

file(GLOB library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/*/libraries.cmake)
foreach(library_file IN LISTS library_files)
  include(${library_file})
endforeach()
