# The minphp program.

include(GNUInstallDirs)

# Its sources are a target apart so that they need not wait for the modules, which only its link does.
file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_library(minphp_cli_objects OBJECT EXCLUDE_FROM_ALL ${cli_sources})
target_link_libraries(minphp_cli_objects PUBLIC minphp_internals)
file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE cli/module_loader.cpp APPEND PROPERTY COMPILE_DEFINITIONS
             MINPHP_LIBRARY_FOLDER="${libraries_from_program}" MINPHP_ABI_VERSION="${abi_version}")

add_executable(minphp_cli)
# The server of -S reads requests with the parser of the module http, and is left out with it.
if(http IN_LIST optional_topics)
  target_sources(minphp_cli PRIVATE "$<FILTER:$<TARGET_OBJECTS:minphp_http>,INCLUDE,/message_parser[.]>")
  set_property(SOURCE cli/main.cpp APPEND PROPERTY COMPILE_DEFINITIONS MINPHP_HAS_WEB_SERVER)
else()
  minphp_remove_sources(minphp_cli_objects cli/web_server)
endif()
set_target_properties(minphp_cli PROPERTIES OUTPUT_NAME minphp)
target_link_libraries(minphp_cli PRIVATE minphp_cli_objects minphp_embed minphp_program_catalog)

set(exports ${exports_folder}/minphp_program_exports)
# For Clang, LINKER: would put the @ at the start of a word, and the driver would read the file itself.
target_link_options(minphp_cli PRIVATE LINKER:--dynamic-list=${exports}.list -Wl,@${exports}.ld)
set_property(TARGET minphp_cli APPEND PROPERTY LINK_DEPENDS ${exports}.list)
add_dependencies(minphp_cli minphp_program_exports)

if(MINPHP_FAST_START)
  # Loading shared libraries and applying relocations would take longer than a short script does.
  target_link_options(minphp_cli PRIVATE -no-pie -static-libstdc++ -static-libgcc
                      LINKER:--gc-sections,--as-needed,-O1,--hash-style=gnu)
endif()
if(NOT PROJECT_IS_TOP_LEVEL AND NOT MINPHP_INSTALL)
  set_target_properties(minphp_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
