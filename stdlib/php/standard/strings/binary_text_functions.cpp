// bin2hex(), base64_encode() and their inverses.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/binary_text.h"

namespace minphp {
namespace {

String bin2hex(Call& call, std::string_view bytes) { return encode_hex(call.heap(), bytes); }

Value hex2bin(Call& call, std::string_view text) {
  if (text.size() % 2 != 0) {
    call.warning("Hexadecimal input string must have an even length");
    return false;
  }
  String bytes = String::uninitialized(call.heap(), text.size() / 2);
  if (!bytes) return {};
  char* out = bytes->data();
  unsigned all_values = 0;
  for (; !text.empty(); text.remove_prefix(2)) {
    all_values |= digit_value(text[0]) | digit_value(text[1]);
    *out++ = hex_pair(text.data());
  }
  if (all_values < 16) return bytes;
  call.warning("Input string must be hexadecimal string");
  return false;
}

String base64_encode(Call& call, std::string_view bytes) { return encode_base64(call.heap(), bytes); }

Value base64_decode(Call& call, std::string_view text, bool is_strict) {
  String bytes = decode_base64(call.heap(), text, is_strict);
  return bytes ? Value(std::move(bytes)) : Value(false);
}

constexpr auto functions =
    builtin_table(linear_builtin<bin2hex>("bin2hex(string $string): string"),
                  linear_builtin<hex2bin>("hex2bin(string $string): string|false"),
                  linear_builtin<base64_encode>("base64_encode(string $string): string"),
                  linear_builtin<base64_decode>("base64_decode(string $string, bool $strict = false): string|false"));

}  // namespace

extern constexpr Builtins string_binary_text_builtins{.functions = functions};

}  // namespace minphp
