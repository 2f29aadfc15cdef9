# Topics
#
# A folder of stdlib/ with a topic.cmake is a topic, and its code defines the module NAME_module, where NAME is the
# folder's. That file is all that the build knows of it:
#
#   minphp_uses(coroutine http)
#
#   minphp_topic(OPTIONAL HEADERS openssl/ssl.h LIBRARIES ssl crypto)
#
# minphp_uses() comes first, and names the other topics whose headers this one may include; tools/check-layers reads
# that line. minphp_topic() says where the module is and what it links. Without that call it is ALWAYS, with no library.
#
#                  In the minphp program    For a host
#   CORE           linked in                in libminphp and in libminphp_core
#   ALWAYS         linked in                in libminphp
#   ON_FIRST_USE   loaded when first named  in libminphp
#   OPTIONAL       loaded when first named  in a library of its own, for Options::modules
#
# The first three kinds are the standard modules. A topic may use only those of its own kind or of one above it. A CORE
# one links no library, and a host on minphp::core can add the other standard ones: see core.cmake. An optional one is
# left out if anything that it needs is missing, or by -D MINPHP_MODULE_NAME=OFF.
#
#   HEADERS FILE...     headers to find
#   LIBRARIES NAME...   shared libraries
#   ARCHIVES NAME...    libraries that are static under MINPHP_FAST_START, if the topic is ALWAYS
#   PACKAGES NAME...    libraries that pkg-config knows
#
# This file reads the topics and finds their libraries. It sets the lists core_topics, always_topics (which has
# those too), first_use_topics, standard_topics, optional_topics and absent_topics, and for each topic folder_of_NAME,
# uses_of_NAME, presence_of_NAME, include_folders_of_NAME and libraries_of_NAME. modules.cmake makes the targets.

find_package(PkgConfig QUIET)
set(presences CORE ALWAYS ON_FIRST_USE OPTIONAL)

function(minphp_uses)
  set(uses_of_${topic} ${ARGN} PARENT_SCOPE)
endfunction()

function(minphp_topic presence)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;ARCHIVES;PACKAGES")
  if(NOT presence IN_LIST presences OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "minphp: cmake/topics.cmake shows the arguments of minphp_topic()")
  endif()
  if(presence STREQUAL "CORE" AND ARGC GREATER 1)
    message(FATAL_ERROR "minphp: the topic ${topic} is CORE, so it can link no library")
  endif()
  set(folders "")
  set(libraries "")
  set(missing "")

  foreach(header IN LISTS arg_HEADERS)
    string(MAKE_C_IDENTIFIER MINPHP_${header}_INCLUDE found)
    find_path(${found} ${header})
    list(APPEND folders ${${found}})
    if(NOT ${found})
      list(APPEND missing ${header})
    endif()
  endforeach()

  foreach(library IN LISTS arg_LIBRARIES arg_ARCHIVES)
    set(CMAKE_FIND_LIBRARY_SUFFIXES .so .a)
    if(MINPHP_FAST_START AND presence STREQUAL "ALWAYS" AND library IN_LIST arg_ARCHIVES)
      set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
    endif()
    list(GET CMAKE_FIND_LIBRARY_SUFFIXES 0 suffix)
    string(MAKE_C_IDENTIFIER MINPHP_lib${library}${suffix} found)
    find_library(${found} ${library})
    list(APPEND libraries ${${found}})
    if(NOT ${found})
      list(APPEND missing lib${library})
    endif()
  endforeach()

  set(CMAKE_FIND_LIBRARY_SUFFIXES .so)
  foreach(package IN LISTS arg_PACKAGES)
    string(MAKE_C_IDENTIFIER MINPHP_${package} found)
    if(PKG_CONFIG_FOUND)
      pkg_check_modules(${found} QUIET ${package})
    endif()
    list(APPEND folders ${${found}_INCLUDE_DIRS})
    list(APPEND libraries ${${found}_LINK_LIBRARIES})
    if(NOT ${found}_FOUND)
      list(APPEND missing ${package})
    endif()
  endforeach()

  set(presence_of_${topic} ${presence} PARENT_SCOPE)
  set(include_folders_of_${topic} ${folders} PARENT_SCOPE)
  set(libraries_of_${topic} ${libraries} PARENT_SCOPE)
  set(missing_for_${topic} ${missing} PARENT_SCOPE)
endfunction()

# minphp_why_absent(TOPIC RESULT): why the topic cannot be built; empty if it can.
function(minphp_why_absent topic result)
  set(missing ${missing_for_${topic}})
  list(FIND presences ${presence_of_${topic}} own_rank)
  foreach(used IN LISTS uses_of_${topic})
    list(FIND presences "${presence_of_${used}}" rank)
    if(rank EQUAL -1)
      message(FATAL_ERROR "minphp: the topic ${topic} uses ${used}, which is no topic")
    elseif(rank GREATER own_rank)
      message(FATAL_ERROR "minphp: the topic ${topic} is ${presence_of_${topic}}, so it cannot use ${used}, "
                          "which is ${presence_of_${used}}")
    endif()
    minphp_why_absent(${used} reason)
    if(reason)
      list(APPEND missing "the module ${used}")
    endif()
  endforeach()

  string(TOUPPER MINPHP_MODULE_${topic} switch)
  if(presence_of_${topic} STREQUAL "OPTIONAL")
    option(${switch} "Build the module ${topic}, if its libraries are installed" ON)
  endif()
  set(${result} "" PARENT_SCOPE)
  if(presence_of_${topic} STREQUAL "OPTIONAL" AND NOT ${switch})
    set(${result} "by ${switch}=OFF" PARENT_SCOPE)
  elseif(missing)
    list(JOIN missing ", " missing)
    set(${result} "for lack of ${missing}" PARENT_SCOPE)
  endif()
endfunction()

set(topics "")
file(GLOB_RECURSE topic_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/stdlib/topic.cmake)
foreach(topic_file IN LISTS topic_files)
  cmake_path(GET topic_file PARENT_PATH folder)
  cmake_path(GET folder FILENAME topic)
  list(APPEND topics ${topic})
  file(RELATIVE_PATH folder_of_${topic} ${PROJECT_SOURCE_DIR} ${folder})
  set(presence_of_${topic} ALWAYS)
  include(${topic_file})
endforeach()
# Scripts see this order, as in get_defined_functions().
list(SORT topics)

foreach(kind IN ITEMS core always first_use standard optional absent)
  set(${kind}_topics "")
endforeach()
foreach(topic IN LISTS topics)
  minphp_why_absent(${topic} reason)
  if(presence_of_${topic} STREQUAL "OPTIONAL" AND reason)
    message(NOTICE "minphp: the module ${topic} is left out ${reason}")
    list(APPEND absent_topics ${topic})
  elseif(reason)
    message(FATAL_ERROR "minphp: the module ${topic} cannot be built ${reason}")
  elseif(presence_of_${topic} STREQUAL "OPTIONAL")
    list(APPEND optional_topics ${topic})
  elseif(presence_of_${topic} STREQUAL "ON_FIRST_USE")
    list(APPEND first_use_topics ${topic})
    list(APPEND standard_topics ${topic})
  else()
    list(APPEND always_topics ${topic})
    list(APPEND standard_topics ${topic})
  endif()
  if(presence_of_${topic} STREQUAL "CORE")
    list(APPEND core_topics ${topic})
  endif()
endforeach()
