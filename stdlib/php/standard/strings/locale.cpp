// setlocale, in an engine whose only locales are C and C.UTF-8. No built-in tells them apart, so it only keeps their
// names. The process's own locale is never read or changed.
#include <algorithm>
#include <climits>
#include <clocale>

#include "stdlib/support/arguments.h"
#include "stdlib/support/encodings.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

// By the numbers of the C library's categories.
constexpr char categories[][18] = {"LC_CTYPE",     "LC_NUMERIC",     "LC_TIME",          "LC_COLLATE", "LC_MONETARY",
                                   "LC_MESSAGES",  "LC_ALL",         "LC_PAPER",         "LC_NAME",    "LC_ADDRESS",
                                   "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION"};
constexpr std::size_t category_count = std::size(categories);

struct Locales final : PlainState<Locales> {
  Locales() {
    names.fill("C");
    names[LC_CTYPE] = "C.UTF-8";
  }

  std::array<std::string, category_count> names;
};

// For LC_ALL it lists the categories, unless they agree.
String describe(Call& call, std::size_t category) {
  const auto& names = call.vm().state<Locales>().names;
  if (category != LC_ALL) return call.string(names[category]);
  std::string list;
  bool is_uniform = true;
  for (std::size_t each = 0; each < category_count; ++each) {
    if (each == LC_ALL) continue;
    list += concat(each > 0 ? ";" : "", &categories[each][0], "=", names[each]);
    is_uniform = is_uniform && names[each] == names[0];
  }
  return call.string(is_uniform ? names[0] : list);
}

// What a name means for one category. It may be such a list, and an empty one stands for the environment's choice.
std::string name_for(Call& call, std::string_view name, std::size_t category) {
  const std::string_view label = categories[category];
  if (const std::size_t found = name.find(concat(label, "=")); found != std::string_view::npos) {
    name.remove_prefix(found + label.size() + 1);
    return std::string(name.substr(0, name.find(';')));
  }
  if (!name.empty()) return std::string(name);
  for (const std::string_view variable : {std::string_view("LC_ALL"), label, std::string_view("LANG")}) {
    const Value chosen = call.failed() ? Value() : call_function(call.vm(), "getenv", {call.string(variable)});
    if (chosen.is_string() && !chosen.as_string().empty()) return std::string(chosen.as_string().view());
  }
  return "C";
}

// "0" changes nothing.
bool try_locale(Call& call, std::size_t category, const Value& candidate) {
  const String given = to_string(call.vm(), candidate);
  if (given.size() >= 255) call.warning("Specified locale name is too long");
  if (given.size() >= 255 || given == "0") return given == "0";
  auto names = call.vm().state<Locales>().names;
  for (std::size_t each = 0; each < category_count; ++each) {
    if (each == LC_ALL || (each != category && category != LC_ALL)) continue;
    const std::string name = name_for(call, until_nul(given), each);
    const bool is_utf8 = name.starts_with("C.") && is_among_names(name, "C.UTF-8 C.UTF8");
    if (!is_utf8 && name != "C" && name != "POSIX") return false;
    names[each] = is_utf8 ? name : "C";
  }
  if (!call.failed()) call.vm().state<Locales>().names = std::move(names);
  return true;
}

Result<Value> set_locale(Call& call, std::int64_t category, const Value& first, Variadic rest) {
  const auto candidate = [&](std::size_t index) -> const Value& { return index == 0 ? first : rest[index - 1]; };
  for (std::size_t index = 0; index <= rest.size(); ++index) {
    const Value& given = candidate(index);
    if (given.is_resource() || (given.is_object() && given.as_object().klass().magic.to_string == nullptr)) {
      return call.type_error(index + 2, "must be of type array|string|null, ", value_name(given), " given");
    }
  }
  if (category < 0 || std::cmp_greater_equal(category, category_count)) return false;
  for (std::size_t index = 0; index <= rest.size(); ++index) {
    const Value& given = candidate(index);
    for (const auto [key, name] : given.is_array() ? given.as_array() : Array::list(call.heap(), {&given, 1})) {
      const bool is_known = try_locale(call, category, name);
      if (call.failed()) return Failed{};
      if (is_known) return describe(call, category);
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
