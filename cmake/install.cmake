# What `cmake --install` and `cpack` deliver: the CLI, the headers, the libraries, the modules, the SDK, and
# files for CMake and pkg-config.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries minphp_static minphp_shared ${module_libraries} ${core_libraries})
set_target_properties(${libraries} PROPERTIES EXCLUDE_FROM_ALL OFF)
add_dependencies(minphp_products ${libraries})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/minphp)
install(TARGETS minphp_cli ${first_use_shared_objects} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(TARGETS minphp ${libraries} EXPORT minphp INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY embed/include/ TYPE INCLUDE)

set(sdk_folder ${CMAKE_INSTALL_INCLUDEDIR}/minphp/sdk)
install(TARGETS minphp_sdk EXPORT minphp INCLUDES DESTINATION ${sdk_folder})
install(FILES ${sdk_identity} DESTINATION ${sdk_folder}/vm/sdk)
foreach(header IN LISTS sdk_headers)
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${header} DESTINATION ${sdk_folder}/${folder})
endforeach()

install(DIRECTORY docs examples TYPE DOC)
install(FILES cli/minphp.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(EXPORT minphp NAMESPACE minphp:: FILE minphpConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(minphpConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/minphpConfigVersion.cmake DESTINATION ${package_folder})

# The paths are relative to the file, so the prefix can be chosen when installing.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# minphp_install_pc_files(NAME LIBS PRIVATE_LIBS): NAME.pc for C++, and NAME-c.pc, whose flags suit a C compiler.
function(minphp_install_pc_files name libs private_libs)
  foreach(file_name IN ITEMS ${name} ${name}-c)
    set(standard "")
    if(file_name STREQUAL name)
      set(standard "-std=c++20 ")
    endif()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/minphp.pc.in ${file_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${file_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endforeach()
endfunction()

list(TRANSFORM system_libraries REPLACE "^(.*/lib)?([^/]+)\\.(so|a)$" "\\2" OUTPUT_VARIABLE library_flags)
list(TRANSFORM library_flags PREPEND -l REGEX "^[^-]")
list(JOIN library_flags " " library_flags)
list(JOIN asmjit_link_options " " asmjit_flags)
minphp_install_pc_files(minphp "-Wl,-rpath,\${libdir} -lminphp" "${library_flags} ${asmjit_flags} -lstdc++ -lm")

list(TRANSFORM core_archive_names PREPEND -l: OUTPUT_VARIABLE core_flags)
list(JOIN core_flags " " core_flags)
minphp_install_pc_files(minphp-core "-Wl,--gc-sections -lminphp_core ${core_flags} -lstdc++ -lm" "")

if(PROJECT_IS_TOP_LEVEL)
  # A host that links the static library needs the -dev packages too. Boost's and the others' pull in what runs.
  file(STRINGS packages.txt packages REGEX "^lib[^ ]*-dev$")
  list(REMOVE_ITEM packages libgtest-dev libxxhash-dev)
  list(JOIN packages ", " packages)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12), tzdata, ${packages}")
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The minphp project")
  set(CPACK_PACKAGE_DESCRIPTION "The minphp program, and the headers and libraries that embed its engine in C++ or C.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
