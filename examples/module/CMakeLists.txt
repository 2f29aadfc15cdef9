# A module that is built against an installed minphp.
cmake_minimum_required(VERSION 3.25)
project(greeting CXX)
find_package(minphp 0.1 REQUIRED)

# For `minphp -d extension=./libgreeting.so`, and for hosts that link minphp::shared.
add_library(greeting SHARED greeting.cpp)
target_link_libraries(greeting PRIVATE minphp::sdk)

add_executable(host_shared host.cpp)
target_link_libraries(host_shared PRIVATE greeting minphp::shared)

# A host that links the static library compiles the module in.
add_executable(host_static host.cpp greeting.cpp)
target_link_libraries(host_static PRIVATE minphp::sdk minphp::static)
