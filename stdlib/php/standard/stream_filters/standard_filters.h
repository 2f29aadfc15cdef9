// The makers of the filters that PHP always has.
#pragma once

#include "stdlib/io/filter.h"

namespace minphp::stream_filters {

// string.rot13, string.toupper, string.tolower, and consumed, which changes nothing.
Ref<Filter> make_byte_filter(Call& call, std::string_view name, const Value& parameters);
// convert.base64-* and convert.quoted-printable-*.
Ref<Filter> make_mail_filter(Call& call, std::string_view name, const Value& parameters);
Ref<Filter> make_dechunker(Call& call, std::string_view name, const Value& parameters);

// -1 unless it is a hexadecimal digit.
inline int hex_value(char byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  return (byte | 32) >= 'a' && (byte | 32) <= 'f' ? (byte | 32) - 'a' + 10 : -1;
}

}  // namespace minphp::stream_filters
