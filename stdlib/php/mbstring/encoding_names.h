// The encodings that the mb_ functions know, and their names.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace minphp::mbstring {

enum class Encoding : std::uint8_t {
#define MINPHP_ENCODING(enumerator, ...) enumerator,
#include "stdlib/php/mbstring/encodings.def"
#undef MINPHP_ENCODING
};

// How an encoding divides into characters. The first four are ways to transfer bytes, which PHP counts as encodings.
enum class Scheme : std::uint8_t {
  Base64,
  Uuencode,
  HtmlEntities,
  QuotedPrintable,
  Ucs2,
  Ucs4,
  Utf16,
  Utf32,
  Utf7,
  Shifting,  // seven bits, with escapes that choose among sets of characters
  // In the rest, text that is all ASCII means what it does in ASCII.
  Utf8,
  Ascii,
  Latin1,
  SingleByte,
  EucJp,
  EucTw,
  ShiftJis,
  DoubleByte,
  Gb18030,
};

inline constexpr Scheme schemes[] = {
#define MINPHP_ENCODING(enumerator, scheme, ...) Scheme::scheme,
#include "stdlib/php/mbstring/encodings.def"
#undef MINPHP_ENCODING
};
inline constexpr std::size_t encoding_count = std::size(schemes);

constexpr Scheme scheme_of(Encoding encoding) { return schemes[static_cast<std::size_t>(encoding)]; }
constexpr bool is_transfer(Encoding encoding) { return scheme_of(encoding) <= Scheme::QuotedPrintable; }
constexpr bool extends_ascii(Encoding encoding) {
  return scheme_of(encoding) >= Scheme::Utf8 && encoding != Encoding::ShiftJis2004;
}
// Whether the first byte of a character says how long it is.
constexpr bool has_lead_bytes(Encoding encoding) {
  return scheme_of(encoding) == Scheme::Utf8 ||
         (scheme_of(encoding) >= Scheme::EucJp && scheme_of(encoding) != Scheme::Gb18030);
}
// The bytes of every character, or 0 if they differ.
constexpr std::size_t unit_of(Encoding encoding) {
  switch (scheme_of(encoding)) {
    case Scheme::Ascii:
    case Scheme::Latin1:
    case Scheme::SingleByte:
    case Scheme::Uuencode:
      return 1;
    case Scheme::Ucs2:
      return 2;
    case Scheme::Ucs4:
    case Scheme::Utf32:
      return 4;
    default:
      return 0;
  }
}

std::string_view name_of(Encoding encoding);
// Empty if it has none.
std::string_view mime_name_of(Encoding encoding);
// With spaces between them.
std::string_view aliases_of(Encoding encoding);
// For CodeTable::of().
const char* table_name_of(Encoding encoding);
std::optional<Encoding> find_encoding(std::string_view name);

}  // namespace minphp::mbstring
