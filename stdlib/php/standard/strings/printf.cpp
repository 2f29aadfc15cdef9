// The printf family, for strings and for the output.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/format.h"

namespace minphp {
namespace {

std::int64_t print(Call& call, const String& text) {
  if (!text) return 0;
  call.vm().output.write(text);
  return length_of(text);
}

String format_to_string(Call& call, std::string_view format, Variadic values) {
  return format_values(call, format, values, 1);
}

std::int64_t print_values(Call& call, std::string_view format, Variadic values) {
  return print(call, format_to_string(call, format, values));
}

std::int64_t print_array(Call& call, std::string_view format, const Array& values) {
  return print(call, format_array(call, format, values));
}

constexpr auto functions =
    builtin_table(linear_builtin<format_to_string>("sprintf(string $format, mixed ...$values): string"),
                  linear_builtin<print_values>("printf(string $format, mixed ...$values): int"),
                  linear_builtin<format_array>("vsprintf(string $format, array $values): string"),
                  linear_builtin<print_array>("vprintf(string $format, array $values): int"));

}  // namespace

extern constexpr Builtins string_format_builtins{.functions = functions};

}  // namespace minphp
