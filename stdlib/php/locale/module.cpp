// The class Locale, and the locale_ functions. PHP has them in intl, which minphp does not claim.
#include "stdlib/php/locale/names.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace locale;

constexpr std::string_view default_setting = "intl.default_locale";

std::string default_name(Vm& vm) {
  const std::string_view chosen = vm.settings.get(default_setting).value_or("");
  if (!chosen.empty()) return std::string(chosen);
  // ICU's comes from the process's variables.
  return vm.system.grants().environment ? uloc_getDefault() : "en_US_POSIX";
}

std::string or_default(Call& call, std::string_view name) {
  return name.empty() ? default_name(call.vm()) : std::string(name);
}

Value text_or(Call& call, const Text& text, Value otherwise) {
  return text ? Value(call.string(*text)) : std::move(otherwise);
}

String get_default(Call& call) { return call.string(default_name(call.vm())); }

bool set_default(Call& call, std::string_view name) {
  call.vm().settings.set(default_setting, name, Settings::Origin::Script);
  return true;
}

Value get_language(Call& call, std::string_view name) {
  return text_or(call, language_of(or_default(call, name)), nullptr);
}

template <Transformation part>
Value get_part(Call& call, std::string_view name) {
  return text_or(call, part_of(part, or_default(call, name)), nullptr);
}

Value canonicalize(Call& call, std::string_view name) {
  return text_or(call, transformed(uloc_canonicalize, or_default(call, name)), nullptr);
}

template <Transformation change>
Value change_subtags(Call& call, std::string_view name) {
  return text_or(call, transformed(change, or_default(call, name)), false);
}

Value get_keywords(Call& call, std::string_view name) {
  Array values = Array::hash(call.heap());
  for (const auto& [key, value] : keywords_of(or_default(call, name))) values->set_text(key, call.string(value));
  return values.empty() ? Value(nullptr) : Value(values);
}

template <Display display>
Value get_display(Call& call, std::string_view name, std::optional<std::string_view> in_locale) {
  if (is_grandfathered(name) && display != uloc_getDisplayName && display != uloc_getDisplayLanguage) return false;
  return text_or(call, displayed(display, or_default(call, name), or_default(call, in_locale.value_or(""))), false);
}

Value get_variants(Call& call, std::string_view name) {
  Array variants(call.heap());
  for (const std::string& variant : variants_of(or_default(call, name))) variants->append(call.string(variant));
  return variants;
}

Value parse(Call& call, std::string_view given) {
  const std::string name = or_default(call, given);
  if (!for_matching(name, false)) return nullptr;
  Array parts = Array::hash(call.heap());
  const auto add = [&](std::string_view key, const Text& text) {
    if (text && !text->empty()) parts->set_text(key, call.string(*text));
  };
  if (is_grandfathered(name)) {
    add("grandfathered", name);
    return parts;
  }
  add("language", part_of(uloc_getLanguage, name));
  add("script", part_of(uloc_getScript, name));
  add("region", part_of(uloc_getCountry, name));
  for (const auto& [kind, subtags] : {std::pair{"variant", variants_of(name)}, {"private", private_parts_of(name)}}) {
    for (std::size_t index = 0; index < subtags.size(); ++index) add(concat(kind, index), subtags[index]);
  }
  return parts;
}

// Those under `kind`, as a string or a list, or else under "kind0", "kind1" and so on.
std::vector<Value> subtags_in(const Array& subtags, std::string_view kind, int most_numbered) {
  std::vector<Value> found;
  const Value* const whole = subtags->find_text(kind);
  if (whole != nullptr && most_numbered > 0 && whole->dereferenced().is_array()) {
    for (const auto [key, each] : whole->dereferenced().as_array()) found.push_back(each.dereferenced());
  } else if (whole != nullptr) {
    found.push_back(whole->dereferenced());
  }
  for (int number = 0; whole == nullptr && number < most_numbered; ++number) {
    if (const Value* each = subtags->find_text(concat(kind, number))) found.push_back(each->dereferenced());
  }
  return found;
}

Result<Value> compose(Call& call, const Array& subtags) {
  if (subtags.empty()) return Value(false);
  if (const Value* whole = subtags->find_text("grandfathered"))
    return whole->dereferenced().is_string() ? whole->dereferenced() : Value(false);
  if (subtags->find_text("language") == nullptr) return call.value_error(1, "must contain a \"language\" key");
  static constexpr std::pair<std::string_view, int> kinds[] = {{"language", 0}, {"extlang", 3},  {"script", 0},
                                                               {"region", 0},   {"variant", 15}, {"private", 15}};
  StringBuilder name(call.heap());
  for (const auto& [kind, most_numbered] : kinds) {
    std::string_view before = kind == "language" ? "" : kind == "private" ? "_x_" : "_";
    for (const Value& subtag : subtags_in(subtags, kind, most_numbered)) {
      if (!subtag.is_string() || !call.vm().tick()) return Value(false);
      name << std::exchange(before, "_") << subtag.as_string().view();
    }
  }
  return Value(name.finish());
}

// RFC 4647's basic filtering.
Value filter_matches(Call& call, std::string_view tag, std::string_view range, bool canonicalizes) {
  if (range == "*") return true;
  const Text whole = for_matching(tag, canonicalizes);
  const Text start = for_matching(or_default(call, range), canonicalizes);
  if (!whole || !start) return nullptr;
  return whole->starts_with(*start) &&
         (whole->size() == start->size() || (*whole)[start->size()] == '_' || (*whole)[start->size()] == '@');
}

// RFC 4647's lookup: the range loses its last subtag until a tag equals it.
Result<Value> look_up(Call& call, const Array& tags, std::string_view range, bool canonicalizes,
                      std::optional<std::string_view> fallback) {
  Text wanted = for_matching(or_default(call, range), canonicalizes);
  if (!wanted) return Value(nullptr);
  while (!wanted->empty()) {
    for (const auto [key, given] : tags) {
      const Value& tag = given.dereferenced();
      if (!tag.is_string()) return call.type_error(1, "must only contain string values");
      if (!call.vm().tick()) return Failed{};
      if (for_matching(tag.as_string(), canonicalizes) == wanted)
        return canonicalizes ? Value(call.string(*wanted)) : tag;
    }
    const std::size_t last = wanted->find_last_of("_@");
    const bool follows_one_letter = last != std::string::npos && last >= 2 && (*wanted)[last - 2] == '_';
    wanted->resize(last == std::string::npos ? 0 : follows_one_letter ? last - 2 : last);
  }
  return Value(call.string(fallback.value_or("")));
}

Value accept_from_http(Call& call, std::string_view header) { return text_or(call, best_for_header(header), false); }

bool is_right_to_left(Call& call, std::string_view name) {
  const Text known = transformed(uloc_getName, or_default(call, name));
  return known && uloc_isRightToLeft(known->c_str()) != 0;
}

// Each is a function and a static method. The last argument says whether the method's return type is tentative.
#define MINPHP_LOCALE_ROWS(ROW)                                                                                        \
  ROW(get_default, "get_default", "getDefault", "(): ", "string", "tentative "),                                       \
      ROW(set_default, "set_default", "setDefault", "(string $locale): ", "true", "tentative "),                       \
      ROW(get_language, "get_primary_language", "getPrimaryLanguage", "(string $locale): ", "?string", "tentative "),  \
      ROW(get_part<uloc_getScript>, "get_script", "getScript", "(string $locale): ", "?string", "tentative "),         \
      ROW(get_part<uloc_getCountry>, "get_region", "getRegion", "(string $locale): ", "?string", "tentative "),        \
      ROW(get_keywords, "get_keywords", "getKeywords", "(string $locale): ", "array|false|null", "tentative "),        \
      ROW(get_display<uloc_getDisplayScript>, "get_display_script", "getDisplayScript", MINPHP_IN_LOCALE,              \
          "string|false", "tentative "),                                                                               \
      ROW(get_display<uloc_getDisplayCountry>, "get_display_region", "getDisplayRegion", MINPHP_IN_LOCALE,             \
          "string|false", "tentative "),                                                                               \
      ROW(get_display<uloc_getDisplayName>, "get_display_name", "getDisplayName", MINPHP_IN_LOCALE, "string|false",    \
          "tentative "),                                                                                               \
      ROW(get_display<uloc_getDisplayLanguage>, "get_display_language", "getDisplayLanguage", MINPHP_IN_LOCALE,        \
          "string|false", "tentative "),                                                                               \
      ROW(get_display<uloc_getDisplayVariant>, "get_display_variant", "getDisplayVariant", MINPHP_IN_LOCALE,           \
          "string|false", "tentative "),                                                                               \
      ROW(compose, "compose", "composeLocale", "(array $subtags): ", "string|false", "tentative "),                    \
      ROW(parse, "parse", "parseLocale", "(string $locale): ", "?array", "tentative "),                                \
      ROW(get_variants, "get_all_variants", "getAllVariants", "(string $locale): ", "?array", "tentative "),           \
      ROW(filter_matches, "filter_matches", "filterMatches",                                                           \
          "(string $languageTag, string $locale, bool $canonicalize = false): ", "?bool", "tentative "),               \
      ROW(look_up, "lookup", "lookup",                                                                                 \
          "(array $languageTag, string $locale, bool $canonicalize = false, ?string $defaultLocale = null): ",         \
          "?string", "tentative "),                                                                                    \
      ROW(canonicalize, "canonicalize", "canonicalize", "(string $locale): ", "?string", "tentative "),                \
      ROW(accept_from_http, "accept_from_http", "acceptFromHttp", "(string $header): ", "string|false", "tentative "), \
      ROW(is_right_to_left, "is_right_to_left", "isRightToLeft", "(string $locale): ", "bool", ""),                    \
      ROW(change_subtags<uloc_addLikelySubtags>, "add_likely_subtags", "addLikelySubtags",                             \
          "(string $locale): ", "string|false", ""),                                                                   \
      ROW(change_subtags<uloc_minimizeSubtags>, "minimize_subtags", "minimizeSubtags",                                 \
          "(string $locale): ", "string|false", "")
#define MINPHP_IN_LOCALE "(string $locale, ?string $displayLocale = null): "
#define MINPHP_FUNCTION(body, function, method, parameters, type, kind) \
  builtin<body>("locale_" function parameters type)
#define MINPHP_METHOD(body, function, method, parameters, type, kind) \
  builtin<body>("static " method parameters kind type)

constexpr auto functions = builtin_table(MINPHP_LOCALE_ROWS(MINPHP_FUNCTION));
constexpr auto members =
    builtin_table(member("const int ACTUAL_LOCALE = 0"), member("const int VALID_LOCALE = 1"),
                  member("const null DEFAULT_LOCALE = null"), member("const string LANG_TAG = 'language'"),
                  member("const string EXTLANG_TAG = 'extlang'"), member("const string SCRIPT_TAG = 'script'"),
                  member("const string REGION_TAG = 'region'"), member("const string VARIANT_TAG = 'variant'"),
                  member("const string GRANDFATHERED_LANG_TAG = 'grandfathered'"),
                  member("const string PRIVATE_TAG = 'private'"), MINPHP_LOCALE_ROWS(MINPHP_METHOD));
constexpr auto classes = builtin_table(builtin_class("class Locale", members));
constexpr auto settings = builtin_table(setting(default_setting, {}));

constexpr Builtins locale_builtins{.functions = functions, .classes = classes, .settings = settings};
constexpr std::array parts{&locale_builtins};

}  // namespace

extern constexpr Module locale_module{"minphp", parts};

}  // namespace minphp
