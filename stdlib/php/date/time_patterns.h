// Matches the small patterns in which the formats of strtotime() are written.
//
//   'word'  these letters, in either case       [abc]  one of these; ?, * or + may follow
//   (...)   optional                            _      spaces or tabs, perhaps none;  ~ at least one
//   Y 4 digits of a year    y 1 to 4    z exactly 2    X a signed year of 4 or more digits
//   m M  month              d D  day    j day of year  W ISO week    w day of the ISO week
//   h H  hour               g hour from 1 to 12        i I  minute   s S  second    f digits of a fraction
//   a am or pm              b month's name             B the same or a Roman numeral      l day's name
//   n signed number         U timestamp                o ordinal word    O this, next, last or previous    u unit
//   P offset from UTC       Z an offset or a zone's name             $ the end
// The capital of a pair needs two digits. Any other character stands for itself.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/byte_set.h"
#include "stdlib/php/date/parsed_time.h"

namespace minphp::date {

struct Unit {
  std::int64_t Civil::* field = nullptr;  // null for a day of the week or business days
  std::int64_t size = 0;                  // for those, the weekday or -1
};

struct Captures {
  Civil civil{unset, unset, unset, unset, unset, unset, unset};
  std::int64_t amount = unset;  // or a week
  std::int64_t weekday = unset;
  bool includes_today = true;
  Unit unit;
  std::string_view zone;
};

struct Match {
  std::size_t size = 0;  // the end counts as a character
  Captures captures;
};

// Adds the bytes that can follow the digits at the start of a text which the pattern matches, and perhaps others.
constexpr void add_bytes_after_digits(std::string_view pattern, ByteSet& bytes) {
  constexpr ByteSet numbers("YyzmMDdjWwhHgiIsSfn)");
  while (!pattern.empty()) {
    const char code = pattern[0];
    pattern.remove_prefix(1);
    if (code == 'd' || code == '_') {
      // The suffix of "1st", or the first byte of a space.
      for (const char byte : std::string_view(code == 'd' ? "snrt" : " \t\xc2\xe2")) bytes.add(byte);
    } else if (code == '(') {
      add_bytes_after_digits(pattern.substr(pattern.find(')')), bytes);
    } else if (code == '[') {
      for (; pattern[0] != ']'; pattern.remove_prefix(1)) bytes.add(pattern[0]);
      if (!pattern.starts_with("]?") && !pattern.starts_with("]*")) return;
      pattern.remove_prefix(2);
    } else if (code == '-' || code == '/' || code == ':' || code == '.' || code == 'T') {
      return bytes.add(code);
    } else if (code == 'a' || code == 'b' || code == 'B' || code == 'u') {
      return bytes.add_range('A', 0xff);
    } else if (!numbers.contains(code)) {
      break;
    }
  }
  bytes.add_range(0, 0xff);
}

// Replaces `best` if the pattern matches more of the start of the text. True if it did.
bool match_longer(std::string_view pattern, std::string_view text, Match& best);

}  // namespace minphp::date
