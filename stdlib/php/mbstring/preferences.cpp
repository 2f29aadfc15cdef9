#include "stdlib/php/mbstring/preferences.h"

#include <algorithm>
#include <cstdlib>

#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/input_translation.h"
#include "stdlib/support/setting_messages.h"

namespace minphp {
namespace mbstring {
namespace {

using enum Encoding;
using Mode = Substitution::Mode;

constexpr Language languages[] = {
    {"neutral", Utf8, Base64, Base64, {Ascii, Utf8}},
    {"uni,universal", Utf8, Base64, Base64, {Ascii, Utf8}},
    {"Japanese,ja", Iso2022Jp, Base64, SevenBit, {Ascii, Jis, Utf8, EucJp, ShiftJis}},
    {"Korean,ko", Iso2022Kr, Base64, SevenBit, {Ascii, Utf8, EucKr, Uhc}},
    {"Simplified Chinese,zh-cn", Hz, Base64, SevenBit, {Ascii, Utf8, EucCn, Cp936}},
    {"Traditional Chinese,zh-tw", Big5, Base64, Bytes, {Ascii, Utf8, EucTw, Big5}},
    {"English,en", Latin1, QuotedPrintable, Bytes, {Ascii, Utf8}},
    {"German,de,Deutsch", Latin9, QuotedPrintable, Bytes, {Ascii, Utf8}},
    {"Russian,ru", Koi8R, QuotedPrintable, Bytes, {Ascii, Utf8, Koi8R, Windows1251, Cp866}},
    {"Ukrainian,ua", Koi8U, QuotedPrintable, Bytes, {Ascii, Utf8, Koi8U}},
    {"Armenian,hy", Armscii8, QuotedPrintable, Bytes, {Ascii, Utf8, Armscii8}},
    {"Turkish,tr", Latin5, QuotedPrintable, Bytes, {Ascii, Utf8, Windows1254, Latin5}}};

// In the order of Mode, after its first.
constexpr std::string_view mode_names[] = {"none", "long", "entity"};

std::optional<Mode> mode_named(std::string_view name) {
  for (std::size_t index = 0; index < std::size(mode_names); ++index) {
    if (equals_ignoring_case(name, mode_names[index])) return static_cast<Mode>(index + 1);
  }
  return std::nullopt;
}

std::string_view take_item(std::string_view& list) {
  std::string_view item = list.substr(0, list.find(','));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  while (!item.empty() && is_blank(item.front())) item.remove_prefix(1);
  while (!item.empty() && is_blank(item.back())) item.remove_suffix(1);
  return item;
}

void add_likely(Vm& vm, Encodings& encodings) {
  const auto& likely = language_of(vm).likely;
  encodings.insert(encodings.end(), likely.begin(), std::ranges::find(likely, Base64));
}

// False for an unknown name. A list stays short, however often a name comes.
bool add_named(Vm& vm, std::string_view name, bool& has_auto, Encodings& encodings) {
  if (equals_ignoring_case(name, "auto")) {
    if (!std::exchange(has_auto, true)) add_likely(vm, encodings);
    return true;
  }
  const auto encoding = find_encoding(name);
  if (encoding && (encodings.size() < encoding_count || std::ranges::count(encodings, *encoding) == 0)) {
    encodings.push_back(*encoding);
  }
  return encoding.has_value();
}

bool set_language(Vm& vm, std::string_view name) {
  for (const Language& language : languages) {
    for (std::string_view rest = language.names; !rest.empty();) {
      if (!equals_ignoring_case(take_item(rest), name)) continue;
      auto& preferences = vm.state<Preferences>();
      // A script that is running keeps the order that it has.
      if (vm.frame != nullptr) preferences.detect_order = detect_order(vm);
      preferences.language = &language - &languages[0];
      return true;
    }
  }
  return false;
}

bool is_sound_list(Vm& vm, std::string_view list, Encodings& encodings) {
  const auto unknown = read_encoding_list(vm, list, encodings);
  if (unknown) raise_about_setting(vm, level::warning, "INI setting contains invalid encoding \"", *unknown, "\"");
  return !unknown;
}

bool set_detect_order(Vm& vm, std::string_view list) {
  Encodings encodings;
  if (!is_sound_list(vm, list, encodings)) return false;
  if (vm.frame == nullptr) vm.state<Preferences>().detect_order = std::move(encodings);
  return true;
}

bool set_http_input(Vm& vm, std::string_view list) {
  if (list.empty()) return true;
  raise_about_setting(vm, level::deprecated, "Use of mbstring.http_input is deprecated");
  Encodings encodings;
  if (list != "pass") is_sound_list(vm, list, encodings);
  return true;
}

bool choose_output(Vm& vm, std::string_view name) {
  const auto encoding = find_encoding(name);
  if (!encoding && name != "pass" && !name.empty()) return false;
  vm.state<Preferences>().output = encoding;
  vm.state<Preferences>().output_passes = name == "pass";
  return true;
}

bool set_http_output(Vm& vm, std::string_view name) {
  if (!name.empty()) raise_about_setting(vm, level::deprecated, "Use of mbstring.http_output is deprecated");
  return choose_output(vm, name);
}

bool set_internal_encoding(Vm& vm, std::string_view name) {
  std::optional<Encoding> encoding;
  if (!name.empty()) {
    raise_about_setting(vm, level::deprecated, "Use of mbstring.internal_encoding is deprecated");
    encoding = find_encoding(name).value_or(Utf8);
    if (!find_encoding(name)) raise_about_setting(vm, level::warning, "Unknown encoding \"", name, "\" in ini setting");
  }
  vm.state<Preferences>().internal = encoding;
  return true;
}

bool set_substitute_character(Vm& vm, std::string_view value) {
  Substitution& substitution = vm.state<Preferences>().substitution;
  substitution.mode = mode_named(value).value_or(Mode::Character);
  const std::string digits(value);
  char* end = nullptr;
  const auto number = std::strtoul(digits.c_str(), &end, 0);
  if (*end == 0) substitution.character = value.empty() ? '?' : static_cast<char32_t>(number);
  return true;
}

bool set_strict_detection(Vm& vm, std::string_view value) {
  vm.state<Preferences>().detects_strictly = setting_is_on(value);
  return true;
}

bool set_encoding_translation(Vm& vm, std::string_view value) {
  vm.state<InputTranslation>().translate = setting_is_on(value) ? translate_page_input : nullptr;
  return true;
}

Result<Value> use_language(Call& call, std::optional<std::string_view> name) {
  if (!name) return call.string(language_of(call.vm()).name());
  if (call.vm().settings.set("mbstring.language", *name, Settings::Origin::Script)) return true;
  return call.value_error(1, "must be a valid language, \"", *name, "\" given");
}

Result<Value> use_internally(Call& call, EncodingName name) {
  if (!name) return call.string(name_of(internal_encoding(call.vm())));
  const auto encoding = known_encoding(call, 1);
  if (!encoding) return Failed{};
  call.vm().state<Preferences>().internal = encoding;
  return true;
}

Result<Value> use_for_output(Call& call, EncodingName name) {
  if (!name) {
    const auto encoding = output_encoding(call.vm());
    return call.string(encoding ? name_of(*encoding) : "pass");
  }
  if (name->find('\0') != std::string_view::npos) return call.value_error(1, "must not contain any null bytes");
  if (!name->empty() && choose_output(call.vm(), *name)) return true;
  return call.value_error(1, "must be a valid encoding, \"", *name, "\" given");
}

Result<Value> use_detect_order(Call& call, const Value& given) {
  if (given.is_null()) return names_of(call, detect_order(call.vm()));
  Encodings encodings = encodings_argument(call, 1);
  if (encodings.empty()) return Failed{};
  call.vm().state<Preferences>().detect_order = std::move(encodings);
  return true;
}

Result<Value> use_substitute(Call& call, const Value& given) {
  Substitution& substitution = call.vm().state<Preferences>().substitution;
  if (given.is_null()) return describe(call, substitution);
  if (given.is_string()) {
    const auto mode = mode_named(given.as_string());
    if (!mode) return call.value_error(1, R"(must be "none", "long", "entity" or a valid codepoint)");
    substitution.mode = *mode;
  } else {
    if (!is_scalar_value(given.as_int())) return call.value_error(1, "is not a valid codepoint");
    substitution = {.character = static_cast<char32_t>(given.as_int())};
  }
  return true;
}

constexpr auto functions = builtin_table(
    builtin<use_language>("mb_language(?string $language = null): string|bool"),
    builtin<use_internally>("mb_internal_encoding(?string $encoding = null): string|bool"),
    builtin<use_for_output>("mb_http_output(?string $encoding = null): string|bool"),
    builtin<use_detect_order>("mb_detect_order(array|string|null $encoding = null): array|bool"),
    builtin<use_substitute>("mb_substitute_character(string|int|null $substitute_character = null): string|int|bool"));

constexpr auto settings = builtin_table(
    setting("mbstring.language", "neutral", set_language), setting("mbstring.detect_order", {}, set_detect_order),
    setting("mbstring.http_input", {}, set_http_input), setting("mbstring.http_output", {}, set_http_output),
    setting("mbstring.internal_encoding", {}, set_internal_encoding),
    setting("mbstring.substitute_character", {}, set_substitute_character),
    setting("mbstring.encoding_translation", "0", set_encoding_translation).host_only(6),
    setting("mbstring.http_output_conv_mimetypes", R"(^(text/|application/xhtml\+xml))"),
    setting("mbstring.strict_detection", "0", set_strict_detection));

}  // namespace

Encoding general_encoding(Vm& vm) { return find_encoding(internal_charset(vm)).value_or(Utf8); }

std::optional<Encoding> output_encoding(Vm& vm) {
  const auto& preferences = vm.state<Preferences>();
  if (preferences.output || preferences.output_passes) return preferences.output;
  return output_charset(vm) == "pass" ? std::nullopt : std::optional(find_encoding(output_charset(vm)).value_or(Utf8));
}

const Language& language_of(Vm& vm) { return languages[vm.state<Preferences>().language]; }

Encodings detect_order(Vm& vm) {
  Encodings encodings = vm.state<Preferences>().detect_order;
  if (encodings.empty()) add_likely(vm, encodings);
  return encodings;
}

std::optional<std::string_view> read_encoding_list(Vm& vm, std::string_view list, Encodings& encodings) {
  if (list.size() > 2 && list.starts_with('"') && list.ends_with('"')) list = list.substr(1, list.size() - 2);
  bool has_auto = false;
  for (bool has_more = !list.empty(); has_more;) {
    has_more = list.find(',') != std::string_view::npos;
    const std::string_view name = take_item(list);
    if (!add_named(vm, name.empty() ? "auto" : name, has_auto, encodings)) return name;
  }
  return std::nullopt;
}

Encodings encodings_argument(Call& call, std::size_t number) {
  Encodings encodings;
  encodings.reserve(8);
  const auto refuse = [&](std::string_view name) {
    call.value_error(number, "contains invalid encoding \"", until_nul(name), "\"");
  };
  const Value& given = call.argument(number);
  if (given.is_array()) {
    bool has_auto = false;
    for (const auto [key, element] : given.as_array()) {
      const String name = to_string(call.vm(), element);
      if (!call.failed() && !add_named(call.vm(), name, has_auto, encodings)) refuse(name);
      if (call.failed()) break;
    }
  } else if (const auto unknown = read_encoding_list(call.vm(), given.as_string(), encodings)) {
    refuse(*unknown);
  }
  if (encodings.empty() && !call.failed()) call.value_error(number, "must specify at least one encoding");
  if (call.failed()) encodings.clear();
  return encodings;
}

Array names_of(Call& call, const Encodings& encodings) {
  Array names(call.heap(), encodings.size());
  for (const Encoding encoding : encodings) names->append(call.string(name_of(encoding)));
  return names;
}

Value describe(Call& call, Substitution substitution) {
  if (substitution.mode == Mode::Character) return std::int64_t{substitution.character};
  return call.string(mode_names[static_cast<std::size_t>(substitution.mode) - 1]);
}

}  // namespace mbstring

extern constexpr Builtins mbstring_preference_builtins{.functions = mbstring::functions,
                                                       .settings = mbstring::settings};

}  // namespace minphp
