// setlocale, in an engine whose only locale is "C". The process's own locale is never read or changed.
#include <climits>
#include <clocale>

#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// "0" asks for the present locale, and "" for the default one.
bool names_c_locale(Call& call, const Value& candidate) {
  const String name = to_string(call.vm(), candidate);
  if (name.size() >= 255) call.warning("Specified locale name is too long");
  return name.empty() || name == "0" || name == "C" || name == "POSIX";
}

Result<Value> set_locale(Call& call, std::int64_t category, const Value& first, Variadic rest) {
  const auto candidate = [&](std::size_t index) -> const Value& { return index == 0 ? first : rest[index - 1]; };
  for (std::size_t index = 0; index <= rest.size(); ++index) {
    const Value& given = candidate(index);
    if (given.is_resource() || (given.is_object() && given.as_object().klass().magic.to_string == nullptr)) {
      return call.type_error(index + 2, "must be of type array|string|null, ", value_name(given), " given");
    }
  }
  if (category < LC_CTYPE || category > LC_ALL) return false;
  for (std::size_t index = 0; index <= rest.size(); ++index) {
    const Value& given = candidate(index);
    for (const auto [key, name] : given.is_array() ? given.as_array() : Array::list(call.heap(), {&given, 1})) {
      const bool is_known = names_c_locale(call, name);
      if (call.failed()) return Failed{};
      if (is_known) return String::of_byte('C');
    }
  }
  return false;
}

constexpr auto functions =
    builtin_table(builtin<set_locale>("setlocale(int $category, $locales, ...$rest): string|false"));

constexpr auto constants = builtin_table(constant("CHAR_MAX", SCHAR_MAX), constant("LC_CTYPE", LC_CTYPE),
                                         constant("LC_NUMERIC", LC_NUMERIC), constant("LC_TIME", LC_TIME),
                                         constant("LC_COLLATE", LC_COLLATE), constant("LC_MONETARY", LC_MONETARY),
                                         constant("LC_MESSAGES", LC_MESSAGES), constant("LC_ALL", LC_ALL));

}  // namespace

extern constexpr Builtins string_locale_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
