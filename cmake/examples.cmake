# The examples, as tests. Each sees the public headers only, as any host does, and must print what its .out file holds.

# minphp_test_example(FILE COMMAND...)
function(minphp_test_example example)
  cmake_path(REPLACE_EXTENSION example .out OUTPUT_VARIABLE expected)
  add_test(NAME ${example} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${CMAKE_COMMAND} -D "COMMAND=${CMAKE_CROSSCOMPILING_EMULATOR};${ARGN}" -D EXPECTED=${expected}
                   -P cmake/check_output.cmake)
endfunction()

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(example_options -O0 "$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-Wpedantic;$<$<BOOL:${MINPHP_WERROR}>:-Werror>>")

file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} examples/*.cpp examples/*.c)
foreach(example IN LISTS examples)
  cmake_path(GET example STEM name)
  add_executable(example_${name} ${example})
  target_link_libraries(example_${name} PRIVATE minphp_engine)
  target_compile_options(example_${name} PRIVATE ${example_options})
  minphp_test_example(${example} $<TARGET_FILE:example_${name}>)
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
minphp_test_example(examples/module/host.cpp $<TARGET_FILE:example_greeting_host>)

# The plug-in, and the editor that loads it. tools/check-package builds them against an installed copy too.
add_library(example_macros MODULE examples/plug_in/macros.c)
set_target_properties(example_macros PROPERTIES OUTPUT_NAME macros PREFIX "")
target_link_libraries(example_macros PRIVATE minphp::core)
add_executable(example_editor examples/plug_in/editor.c)
target_link_libraries(example_editor PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(example_editor example_macros)
foreach(target IN ITEMS example_macros example_editor)
  target_compile_options(${target} PRIVATE ${example_options})
endforeach()
minphp_test_example(examples/plug_in/editor.c $<TARGET_FILE:example_editor> $<TARGET_FILE:example_macros>)

add_executable(example_hello_on_core examples/hello.cpp)
target_link_libraries(example_hello_on_core PRIVATE minphp::core)

# A sanitizer's run-time is a shared object, which must also come first in the process.
if(NOT MINPHP_SANITIZE)
  add_test(NAME tools/check-core WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND tools/check-core $<TARGET_FILE:example_hello_on_core> $<TARGET_FILE:example_macros>)
  if(NOT CMAKE_CROSSCOMPILING)
    minphp_test_example(examples/python_host.py python3 examples/python_host.py $<TARGET_FILE:minphp_shared>)
  endif()
endif()
