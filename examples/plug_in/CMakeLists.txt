# A plug-in in C that is built against an installed minphp, and the program that loads it.
cmake_minimum_required(VERSION 3.25)
project(macros C)
find_package(minphp 0.1 REQUIRED)

add_library(macros MODULE macros.c)
target_link_libraries(macros PRIVATE minphp::core)

add_executable(editor editor.c)
target_link_libraries(editor PRIVATE ${CMAKE_DL_LIBS})
