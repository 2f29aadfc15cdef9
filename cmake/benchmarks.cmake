# Each bench/*.cpp and bench/*_cost.c is a program in bench/ of the build folder.

add_custom_target(minphp_benchmarks)
add_dependencies(minphp_benchmarks minphp_products)

file(GLOB benchmarks CONFIGURE_DEPENDS bench/*.cpp bench/*_cost.c)
foreach(source IN LISTS benchmarks)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY bench)
  target_link_libraries(${name} PRIVATE minphp_engine minphp_internals)
  add_dependencies(minphp_benchmarks ${name})
endforeach()
