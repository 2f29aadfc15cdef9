// The machine's network interfaces.
#pragma once

#include <sys/socket.h>

#include <optional>
#include <string>
#include <vector>

namespace minphp::platform {

// One address of an interface. Those that are absent, or neither IPv4 nor IPv6, have the family AF_UNSPEC.
struct InterfaceAddress {
  std::string name;
  unsigned flags = 0;  // the system's own
  bool is_up = false;
  std::optional<int> family;
  sockaddr_storage address{};
  sockaddr_storage netmask{};
  sockaddr_storage broadcast{};
  sockaddr_storage peer{};  // of a point-to-point link
};

// Nothing, with errno set, on failure.
std::optional<std::vector<InterfaceAddress>> list_interfaces();

}  // namespace minphp::platform
