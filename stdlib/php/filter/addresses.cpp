#include "stdlib/php/filter/addresses.h"

#include <arpa/inet.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "vm/sdk/builtin.h"

namespace minphp::filter {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_one_of(char byte, std::string_view bytes) { return bytes.find(byte) != npos; }

enum class Use : std::uint8_t { Private, Reserved, NotGlobal };

// The addresses whose first 64 bits start with these.
struct Block {
  std::uint64_t start;
  int bits;
  Use use;
};

constexpr std::uint64_t v4(std::uint64_t first, std::uint64_t second = 0, std::uint64_t third = 0) {
  return (first << 56) | (second << 48) | (third << 40);
}

// From RFC 6890.
constexpr Block ipv4_blocks[] = {{v4(0), 8, Use::Reserved},
                                 {v4(10), 8, Use::Private},
                                 {v4(100, 64), 10, Use::NotGlobal},
                                 {v4(127), 8, Use::Reserved},
                                 {v4(169, 254), 16, Use::Reserved},
                                 {v4(172, 16), 12, Use::Private},
                                 {v4(192, 0, 0), 24, Use::NotGlobal},
                                 {v4(192, 0, 2), 24, Use::NotGlobal},
                                 {v4(192, 168), 16, Use::Private},
                                 {v4(198, 18), 15, Use::NotGlobal},
                                 {v4(198, 51, 100), 24, Use::NotGlobal},
                                 {v4(203, 0, 113), 24, Use::NotGlobal},
                                 {v4(240), 4, Use::Reserved}};
constexpr Block ipv6_blocks[] = {{0x0100ULL << 48, 64, Use::NotGlobal},      {0x2001ULL << 48, 23, Use::NotGlobal},
                                 {0x2001'0db8ULL << 32, 32, Use::NotGlobal}, {0x2002ULL << 48, 16, Use::NotGlobal},
                                 {0xfc00ULL << 48, 7, Use::Private},         {0xfe80ULL << 48, 10, Use::Reserved}};

bool allows(Use use, std::int64_t flags) {
  const AddressFlag refusal = use == Use::Private    ? NoPrivateRange
                              : use == Use::Reserved ? NoReservedRange
                                                     : GlobalRange;
  return (flags & (refusal | GlobalRange)) == 0;
}

// The length of the letter, digit or mark of punctuation that may start an unquoted word of a mailbox, or 0.
std::size_t atom_character(std::string_view text, bool unicode) {
  if (is_alnum(text[0]) || is_one_of(text[0], "!#$%&'*+-/=?^_`{|}~")) return 1;
  utf8proc_int32_t character = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &character);
  return unicode && size > 1 && is_one_of(utf8proc_category_string(character)[0], "LN") ? size : 0;
}

// The length of an atom or a quoted string, or 0.
std::size_t mailbox_word(std::string_view text, bool unicode) {
  const bool is_quoted = text.starts_with('"');
  std::size_t size = is_quoted ? 1 : 0;
  while (size < text.size()) {
    if (const std::size_t step = atom_character(text.substr(size), unicode)) {
      size += step;
      continue;
    }
    if (!is_quoted) break;
    if (text[size] == '"') return size + 1;
    if (text[size] == '\\' ? ++size == text.size() : is_one_of(text[size], {"\0\t\n\r ", 5})) return 0;
    if ((text[size++] & 0x80) != 0) return 0;
  }
  return is_quoted ? 0 : size;
}

}  // namespace

bool is_ip_address(std::string_view text, std::int64_t flags) {
  const bool is_v6 = text.find(':') != npos;
  if ((flags & (Ipv4 | Ipv6)) == (is_v6 ? Ipv4 : Ipv6) || text.find('\0') != npos) return false;
  std::array<unsigned char, 16> bytes{};
  if (inet_pton(is_v6 ? AF_INET6 : AF_INET, std::string(text).c_str(), bytes.data()) != 1) return false;
  std::array<std::uint64_t, 2> halves{};
  for (std::size_t at = 0; at < bytes.size(); ++at) halves[at / 8] = (halves[at / 8] << 8) | bytes[at];
  // The unspecified, the loopback and the IPv4-mapped addresses.
  if (is_v6 && halves[0] == 0 && (halves[1] <= 1 || halves[1] >> 32 == 0xffff)) return allows(Use::Reserved, flags);
  for (const Block& block : is_v6 ? std::span<const Block>(ipv6_blocks) : ipv4_blocks) {
    if ((halves[0] ^ block.start) >> (64 - block.bits) == 0) return allows(block.use, flags);
  }
  return true;
}

bool is_domain(std::string_view text, std::int64_t flags) {
  const bool is_hostname = (flags & Hostname) != 0;
  if (text.empty()) return !is_hostname;
  if (text.ends_with('.')) text.remove_suffix(1);
  if (text.size() > 253) return false;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view label = text.substr(start, text.find('.', start) - start);
    if (label.empty() || label.size() > 63) return false;
    if (is_hostname &&
        (label.starts_with('-') || label.ends_with('-') ||
         !std::all_of(label.begin(), label.end(), [](char byte) { return is_alnum(byte) || byte == '-'; }))) {
      return false;
    }
    start += label.size() + 1;
  }
  return true;
}

bool is_email_address(std::string_view text, std::int64_t flags) {
  const std::size_t at = text.rfind('@');
  if (at == npos || text.size() > 254) return false;
  std::string_view mailbox = text.substr(0, at);
  const auto is_counted = [](char byte) { return byte != '"' && byte != '\\' && (byte & 0xc0) != 0x80; };
  if (std::count_if(mailbox.begin(), mailbox.end(), is_counted) > 64) return false;
  while (true) {
    const std::size_t size = mailbox_word(mailbox, (flags & EmailUnicode) != 0);
    if (size == 0 || (size < mailbox.size() && mailbox[size] != '.')) return false;
    if (size == mailbox.size()) break;
    mailbox.remove_prefix(size + 1);
  }
  const std::string_view domain = text.substr(at + 1);
  if (domain.starts_with('[') && domain.ends_with(']')) {
    const std::string_view literal = domain.substr(1, domain.size() - 2);
    return equals_ignoring_case(literal.substr(0, 5), "IPv6:") ? is_ip_address(literal.substr(5), Ipv6)
                                                               : is_ip_address(literal, Ipv4);
  }
  const std::size_t dot = domain.rfind('.');
  return dot != npos && dot + 1 < domain.size() && is_alpha(domain[dot + 1]) && is_domain(domain, Hostname);
}

bool has_only_url_characters(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char byte) { return byte > ' ' && byte <= '~'; });
}

bool is_url_host(std::string_view host) {
  return host.starts_with('[') && host.ends_with(']') ? is_ip_address(host.substr(1, host.size() - 2), Ipv6)
                                                      : is_domain(host, Hostname);
}

bool is_url_user_information(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && is_digit(text[at + 1]) && is_hex_digit(text[at + 2]);
    if (!is_escape && !is_alnum(text[at]) && !is_one_of(text[at], "-._~!$&'()*+,;=:")) return false;
  }
  return true;
}

}  // namespace minphp::filter
