#include "stdlib/io/socket_address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <sys/un.h>

#include <array>
#include <cassert>

namespace minphp {
namespace {

constexpr std::size_t path_offset = offsetof(sockaddr_un, sun_path);

template <typename Family>
const Family& as(const SocketAddress& address) {
  return reinterpret_cast<const Family&>(address.storage);
}

}  // namespace

SocketAddress local_address(std::string_view path) {
  assert(path.size() <= sizeof(sockaddr_un::sun_path) && "the caller has refused a longer path");
  SocketAddress address;
  address.storage.ss_family = AF_UNIX;
  path.copy(reinterpret_cast<sockaddr_un&>(address.storage).sun_path, path.size());
  address.size = static_cast<socklen_t>(path_offset + path.size());
  return address;
}

std::uint16_t port_of(const SocketAddress& address) {
  if (address.storage.ss_family == AF_INET) return ntohs(as<sockaddr_in>(address).sin_port);
  return address.storage.ss_family == AF_INET6 ? ntohs(as<sockaddr_in6>(address).sin6_port) : 0;
}

std::string host_text(const SocketAddress& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  const int family = address.storage.ss_family;
  const void* host = &as<sockaddr_in6>(address).sin6_addr;
  if (family == AF_INET) host = &as<sockaddr_in>(address).sin_addr;
  inet_ntop(family, host, text.data(), text.size());
  return text.data();
}

std::string address_text(const SocketAddress& address) {
  if (address.size <= path_offset) return {};
  switch (address.storage.ss_family) {
    case AF_INET:
      return concat(host_text(address), ":", port_of(address));
    case AF_INET6:
      return concat("[", host_text(address), "]:", port_of(address));
    case AF_UNIX: {
      const std::string_view path(as<sockaddr_un>(address).sun_path, address.size - path_offset);
      return std::string(path.starts_with('\0') ? path : until_nul(path));
    }
    default:
      return {};
  }
}

std::string text_without_port(const SocketAddress& address) {
  if (address.storage.ss_family == AF_UNIX) return address_text(address);
  std::array<char, NI_MAXHOST> text{};
  getnameinfo(address.get(), address.size, text.data(), text.size(), nullptr, 0, NI_NUMERICHOST);
  return text.data();
}

}  // namespace minphp
