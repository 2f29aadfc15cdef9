// The ctype extension, in the C locale.
#include "vm/builtins/builtin.h"
#include "vm/runtime/conversions.h"

namespace minphp {
namespace {

constexpr bool is_lower(char byte) { return byte >= 'a' && byte <= 'z'; }
constexpr bool is_upper(char byte) { return byte >= 'A' && byte <= 'Z'; }
constexpr bool is_alpha(char byte) { return is_lower(byte) || is_upper(byte); }
constexpr bool is_alnum(char byte) { return is_alpha(byte) || is_digit(byte); }
constexpr bool is_graph(char byte) { return byte > ' ' && byte <= '~'; }
constexpr bool is_print(char byte) { return byte == ' ' || is_graph(byte); }
constexpr bool is_punct(char byte) { return is_graph(byte) && !is_alnum(byte); }
constexpr bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
constexpr bool is_cntrl(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '\x7f'; }
constexpr bool is_xdigit(char byte) { return is_digit(byte) || (to_lower(byte) >= 'a' && to_lower(byte) <= 'f'); }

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
                                         builtin<consists_of<is_cntrl>>("ctype_cntrl(mixed $text): bool"),
                                         builtin<consists_of<is_digit>>("ctype_digit(mixed $text): bool"),
                                         builtin<consists_of<is_lower>>("ctype_lower(mixed $text): bool"),
                                         builtin<consists_of<is_graph>>("ctype_graph(mixed $text): bool"),
                                         builtin<consists_of<is_print>>("ctype_print(mixed $text): bool"),
                                         builtin<consists_of<is_punct>>("ctype_punct(mixed $text): bool"),
                                         builtin<consists_of<is_space>>("ctype_space(mixed $text): bool"),
                                         builtin<consists_of<is_upper>>("ctype_upper(mixed $text): bool"),
                                         builtin<consists_of<is_xdigit>>("ctype_xdigit(mixed $text): bool"));

constexpr Builtins ctype_builtins{.functions = functions};
constexpr std::array parts{&ctype_builtins};

}  // namespace

extern constexpr Module ctype_module{"ctype", parts};

}  // namespace minphp
