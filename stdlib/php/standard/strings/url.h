// URLs: their parts, percent-encoding, and query strings.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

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

// As parse_str: "a[]=1&b=2" gives nested arrays. It warns in the built-in's name.
Array parse_query(Call& call, std::string_view query);
// One of its steps, which runs no PHP code: stores the `count`th value under a decoded name such as "a[b][]". False
// past max_input_vars or max_input_nesting_level.
bool add_query_variable(Vm& vm, ArrayData& variables, std::int64_t count, std::string_view name, Value value);

}  // namespace minphp
