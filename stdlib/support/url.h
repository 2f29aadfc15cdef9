// URLs: their parts, and percent-encoding. query_string.h turns a query into an array.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

constexpr bool is_scheme_byte(char byte) { return is_alnum(byte) || byte == '+' || byte == '-' || byte == '.'; }

// Views of the URL's own text.
struct UrlParts {
  std::optional<std::string_view> scheme;
  std::optional<std::string_view> host;
  std::optional<std::uint16_t> port;
  std::optional<std::string_view> user;
  std::optional<std::string_view> password;
  std::optional<std::string_view> path;
  std::optional<std::string_view> query;
  std::optional<std::string_view> fragment;
};

// As parse_url, which follows no standard and refuses little.
std::optional<UrlParts> split_url(std::string_view url);

// The PHP_QUERY_ constants. A form writes a space as +.
enum class UrlEncoding : std::uint8_t { Form = 1, Raw = 2 };

void encode_url(StringBuilder& whole, std::string_view text, UrlEncoding encoding);
String decode_url(Heap& heap, const String& text, UrlEncoding encoding);

}  // namespace minphp
