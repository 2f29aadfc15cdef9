#include "base/platform/interfaces.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#include <cstring>

namespace minphp::platform {
namespace {

sockaddr_storage copy_of(const sockaddr* address) {
  sockaddr_storage copy{};
  if (address != nullptr && address->sa_family == AF_INET) std::memcpy(&copy, address, sizeof(sockaddr_in));
  if (address != nullptr && address->sa_family == AF_INET6) std::memcpy(&copy, address, sizeof(sockaddr_in6));
  return copy;
}

}  // namespace

std::optional<std::vector<InterfaceAddress>> list_interfaces() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) return std::nullopt;
  std::vector<InterfaceAddress> all;
  for (const ifaddrs* each = first; each != nullptr; each = each->ifa_next) {
    all.push_back({.name = each->ifa_name,
                   .flags = each->ifa_flags,
                   .is_up = (each->ifa_flags & IFF_UP) != 0,
                   .family = each->ifa_addr != nullptr ? std::optional<int>(each->ifa_addr->sa_family) : std::nullopt,
                   .address = copy_of(each->ifa_addr),
                   .netmask = copy_of(each->ifa_netmask),
                   .broadcast = copy_of((each->ifa_flags & IFF_BROADCAST) != 0 ? each->ifa_broadaddr : nullptr),
                   .peer = copy_of((each->ifa_flags & IFF_POINTOPOINT) != 0 ? each->ifa_dstaddr : nullptr)});
  }
  freeifaddrs(first);
  return all;
}

}  // namespace minphp::platform
