// JSON straight to and from values
//
// The decoder makes arrays and objects as it reads, and the encoder writes as it walks: there are no tokens and no tree
// between. A fault in the text or the value is a JsonError, which the built-in then records or throws as its flags say.
#pragma once

#include <cstdint>

#include "vm/sdk/builtin.h"

namespace minphp {

// PHP's JSON_ constants.
namespace json_flag {
inline constexpr std::int64_t hex_tag = 1 << 0;
inline constexpr std::int64_t hex_amp = 1 << 1;
inline constexpr std::int64_t hex_apos = 1 << 2;
inline constexpr std::int64_t hex_quot = 1 << 3;
inline constexpr std::int64_t force_object = 1 << 4;
inline constexpr std::int64_t numeric_check = 1 << 5;
inline constexpr std::int64_t unescaped_slashes = 1 << 6;
inline constexpr std::int64_t pretty_print = 1 << 7;
inline constexpr std::int64_t unescaped_unicode = 1 << 8;
inline constexpr std::int64_t partial_output = 1 << 9;
inline constexpr std::int64_t preserve_zero_fraction = 1 << 10;
inline constexpr std::int64_t unescaped_line_terminators = 1 << 11;

inline constexpr std::int64_t object_as_array = 1 << 0;
inline constexpr std::int64_t bigint_as_string = 1 << 1;

inline constexpr std::int64_t ignore_invalid_utf8 = 1 << 20;
inline constexpr std::int64_t substitute_invalid_utf8 = 1 << 21;
inline constexpr std::int64_t throw_on_error = 1 << 22;
}  // namespace json_flag

// In the order of PHP's JSON_ERROR_ constants.
enum class JsonError : std::uint8_t {
  None,
  Depth,
  StateMismatch,
  ControlCharacter,
  Syntax,
  Utf8,
  Recursion,
  InfOrNan,
  UnsupportedType,
  InvalidPropertyName,
  Utf16,
  NonBackedEnum,
};

struct JsonOptions {
  std::int64_t flags = 0;
  std::int64_t depth = 512;

  [[nodiscard]] bool has(std::int64_t flag) const { return (flags & flag) != 0; }
};

// This runs jsonSerialize() methods and hooks. After an error the text is whole only with `partial_output`.
JsonError encode_json(Vm& vm, const Value& value, JsonOptions options, StringBuilder& out);
// Without `result` it only validates.
JsonError decode_json(Vm& vm, const String& text, JsonOptions options, Value* result);

}  // namespace minphp
