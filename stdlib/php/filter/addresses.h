// Whether text is an address of some kind, by the rules of PHP's validating filters.
#pragma once

#include <cstdint>
#include <string_view>

namespace minphp::filter {

enum AddressFlag : std::int64_t {
  PathRequired = 0x4'0000,
  QueryRequired = 0x8'0000,
  Ipv4 = 0x10'0000,
  Hostname = 0x10'0000,
  EmailUnicode = 0x10'0000,
  Ipv6 = 0x20'0000,
  NoReservedRange = 0x40'0000,
  NoPrivateRange = 0x80'0000,
  GlobalRange = 0x2000'0000,
};

bool is_ip_address(std::string_view text, std::int64_t flags);
bool is_domain(std::string_view text, std::int64_t flags);
bool is_email_address(std::string_view text, std::int64_t flags);
bool has_only_url_characters(std::string_view text);
bool is_url_host(std::string_view host);
bool is_url_user_information(std::string_view text);

}  // namespace minphp::filter
