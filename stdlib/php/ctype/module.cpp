// The ctype extension, in the C locale.
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr bool is_graph(char byte) { return byte > ' ' && byte <= '~'; }
constexpr bool is_print(char byte) { return byte == ' ' || is_graph(byte); }
constexpr bool is_punct(char byte) { return is_graph(byte) && !is_alnum(byte); }

template <bool (*matches)(char)>
bool consists_of(Call& call, const Value& text) {
  if (text.is_string()) {
    for (const char byte : text.as_string().view()) {
      if (!matches(byte)) return false;
    }
    return !text.as_string().empty();
  }
  call.deprecated("Argument of type ", type_name(text), " will be interpreted as string in the future");
  if (!text.is_int()) return false;
  // A small integer stands for a byte, and any other for its digits.
  const std::int64_t number = text.as_int();
  if (number >= -128 && number <= 255) return matches(static_cast<char>(number));
  return matches('1') && (number > 0 || matches('-'));
}

constexpr auto functions = builtin_table(builtin<consists_of<is_alnum>>("ctype_alnum(mixed $text): bool"),
                                         builtin<consists_of<is_alpha>>("ctype_alpha(mixed $text): bool"),
                                         builtin<consists_of<is_control>>("ctype_cntrl(mixed $text): bool"),
                                         builtin<consists_of<is_digit>>("ctype_digit(mixed $text): bool"),
                                         builtin<consists_of<is_lower>>("ctype_lower(mixed $text): bool"),
                                         builtin<consists_of<is_graph>>("ctype_graph(mixed $text): bool"),
                                         builtin<consists_of<is_print>>("ctype_print(mixed $text): bool"),
                                         builtin<consists_of<is_punct>>("ctype_punct(mixed $text): bool"),
                                         builtin<consists_of<is_space>>("ctype_space(mixed $text): bool"),
                                         builtin<consists_of<is_upper>>("ctype_upper(mixed $text): bool"),
                                         builtin<consists_of<is_hex_digit>>("ctype_xdigit(mixed $text): bool"));

constexpr Builtins ctype_builtins{.functions = functions};
constexpr std::array parts{&ctype_builtins};

}  // namespace

extern constexpr Module ctype_module{"ctype", parts};

}  // namespace minphp
