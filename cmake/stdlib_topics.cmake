# A folder of stdlib/ with a topic.cmake is a topic. It gets a row in the generated stdlib/modules.def, unless that file
# calls minphp_optional_module().

file(GLOB_RECURSE topic_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/topic.cmake)

# minphp_uses(TOPIC...): the other topics whose headers this one may include. tools/check-layers reads it.
function(minphp_uses)
endfunction()

set(standard_topics "")
set(optional_topics "")
get_target_property(stdlib_sources minphp_stdlib SOURCES)
foreach(topic_file IN LISTS topic_files)
  cmake_path(GET topic_file PARENT_PATH folder)
  cmake_path(GET folder FILENAME topic)
  file(RELATIVE_PATH folder_of_${topic} ${PROJECT_SOURCE_DIR} ${folder})
  file(STRINGS ${topic_file} is_optional REGEX "^minphp_optional_module")
  if(is_optional)
    list(APPEND optional_topics ${topic})
    file(GLOB_RECURSE topic_sources ${folder}/*.cpp)
    list(REMOVE_ITEM stdlib_sources ${topic_sources})
  else()
    list(APPEND standard_topics ${topic})
    include(${topic_file})
  endif()
endforeach()
set_target_properties(minphp_stdlib PROPERTIES SOURCES "${stdlib_sources}")
list(SORT standard_topics)
list(SORT optional_topics)

list(TRANSFORM standard_topics REPLACE ".+" "MINPHP_MODULE(\\0)\n" OUTPUT_VARIABLE rows)
list(JOIN rows "" rows)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/stdlib/modules.def CONTENT "${rows}#undef MINPHP_MODULE\n")
