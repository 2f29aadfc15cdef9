# Each bench/*.cpp is a program in bench/ of the build folder.

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bench)
  target_link_libraries(${name} PRIVATE minphp_embed minphp_internals)
  add_dependencies(minphp_products ${name})
endforeach()
