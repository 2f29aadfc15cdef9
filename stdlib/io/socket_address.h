// The parts of a socket's address, and its forms as text. Nothing here looks up a name or checks a grant.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "vm/sdk/scheduling.h"

namespace minphp {

// A Unix socket's. A path that starts with a NUL byte is abstract: it names no file. The path must fit.
SocketAddress local_address(std::string_view path);

// 0 for a Unix socket.
std::uint16_t port_of(const SocketAddress& address);
// "1.2.3.4" or "::1".
std::string host_text(const SocketAddress& address);
// "1.2.3.4:80", "[::1]:80" or a path. Empty for a socket without a name.
std::string address_text(const SocketAddress& address);
// All but the port: a path, or a host with the zone that a link-local one needs, as in "fe80::1%eth0".
std::string text_without_port(const SocketAddress& address);

}  // namespace minphp
