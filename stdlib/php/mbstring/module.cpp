// The mbstring extension: naming, checking, detecting and converting encodings.
#include <algorithm>

#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/room.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins mbstring_case_builtins, mbstring_cutting_builtins, mbstring_entity_builtins,
    mbstring_preference_builtins, mbstring_substring_builtins;

namespace {

using namespace mbstring;

Array list_encodings(Call& call) {
  Encodings all;
  for (std::size_t index = 0; index < encoding_count; ++index) all.push_back(static_cast<Encoding>(index));
  return names_of(call, all);
}

Result<Array> list_aliases(Call& call, std::string_view /*name*/) {
  const auto encoding = named_encoding(call, 1);
  if (!encoding) return Failed{};
  Array names(call.heap());
  for (std::string_view rest = aliases_of(*encoding); !rest.empty();) {
    const std::string_view name = rest.substr(0, rest.find(' '));
    names->append(call.string(name));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
  }
  return names;
}

Result<Value> preferred_mime_name(Call& call, std::string_view name) {
  const auto encoding = known_encoding(call, 1);
  if (!encoding) return Failed{};
  if (!mime_name_of(*encoding).empty()) return call.string(mime_name_of(*encoding));
  call.warning("No MIME preferred name corresponding to \"", name, "\"");
  return false;
}

bool is_not_text(Encoding encoding) { return encoding <= Encoding::Bytes; }
bool detects_strictly(Call& call) { return call.vm().state<Preferences>().detects_strictly; }

Value detect(Call& call, const String& text, const Value& given, bool strict) {
  Encodings candidates = given.is_null() ? detect_order(call.vm()) : encodings_argument(call, 2);
  std::erase_if(candidates, is_not_text);
  const auto found =
      guess(call.vm(), {&text, 1}, std::move(candidates), call.argument_count() < 3 ? detects_strictly(call) : strict);
  return found ? Value(call.string(name_of(*found))) : false;
}

// Undefined for what cannot be converted.
Value convert_value(Call& call, const Value& value, const Encodings& from, Encoding to) {
  if (value.is_string()) {
    const String& text = value.as_string();
    if (!tick_for_text(call.vm(), text.size())) return String::empty_string();
    const auto found = from.size() == 1 ? from[0] : guess(call.vm(), {&text, 1}, from, detects_strictly(call));
    if (found) return convert_and_count(call.vm(), text, *found, to);
    call.warning("Unable to detect character encoding");
    return {};
  }
  if (value.is_object() || value.is_resource()) {
    call.warning("Object is not supported");
    return {};
  }
  if (!value.is_array()) return value;
  const RecursionGuard guard(*value.as_array());
  if (guard.is_recursive()) call.warning("Cannot convert recursively referenced values");
  Array converted(call.heap());
  if (guard.is_recursive() || call.vm().stack_guard.overflows() || !call.vm().tick()) return converted;
  for (const auto [key, element] : value.as_array()) {
    const Value name = convert_value(call, key.to_value(), from, to);
    Value result = name.is_undefined() ? name : convert_value(call, Value(element.dereferenced()), from, to);
    if (call.failed()) break;
    if (!result.is_undefined()) converted->set(as_key(name), std::move(result));
  }
  return converted;
}

Value convert_encoding(Call& call, const Value& value, std::string_view /*to*/, const Value& given) {
  const auto to = encoding_argument(call, 2);
  if (!to) return {};
  const auto single = given.is_string() ? find_encoding(given.as_string()) : std::nullopt;
  if (value.is_string() && (single || given.is_null())) {
    return convert_and_count(call.vm(), value.as_string(), single.value_or(internal_encoding(call.vm())), *to);
  }
  Encodings from = given.is_null() ? Encodings{internal_encoding(call.vm())} : encodings_argument(call, 3);
  if (call.failed()) return {};
  if (from.size() > 1) std::erase_if(from, is_not_text);
  if (from.empty()) call.value_error(3, "must specify at least one encoding");
  Value converted = from.empty() ? Value() : convert_value(call, value, from, *to);
  return converted.is_undefined() ? false : std::move(converted);
}

// Finds every string in a variable, unsharing the arrays on the way. False at a cycle, and on failure.
bool find_strings(Vm& vm, Value& slot, HeapVector<Value*>& strings) {
  Value& value = slot.dereferenced();
  if (value.is_string()) {
    if (!admit_growth(strings)) return false;
    strings.push_back(&value);
  }
  if (!value.is_array() && !value.is_object()) return true;
  if (vm.stack_guard.overflows() || !vm.tick()) return false;
  // Every cycle passes through an object or a reference.
  std::optional<RecursionGuard> guard;
  if (value.is_object() || slot.is_reference()) guard.emplace(*(value.is_object() ? value : slot).counted());
  if (guard && guard->is_recursive()) return false;
  if (value.is_object()) {
    Object& object = value.as_object();
    if (object.klass().is(modifier::is_enum)) return true;
    for (Value& property : object.slots()) {
      if (!find_strings(vm, property, strings)) return false;
    }
    if (!object.dynamic_properties) return true;
  }
  ArrayData& members =
      value.is_array() ? value.edit_array(vm.heap) : value.as_object().edit_dynamic_properties(vm.heap);
  for (const auto [key, member] : members) {
    if (!find_strings(vm, member, strings)) return false;
  }
  return true;
}

Value convert_variables(Call& call, std::string_view /*to*/, const Value& /*from*/, Reference& /*first*/,
                        Variadic /*rest*/) {
  const auto to = encoding_argument(call, 1);
  const Encodings candidates = to ? encodings_argument(call, 2) : Encodings();
  if (candidates.empty()) return {};
  HeapVector<Value*> strings(call.heap());
  for (std::size_t number = 3; number <= call.argument_count(); ++number) {
    if (find_strings(call.vm(), call.argument(number), strings)) continue;
    if (!call.failed()) call.warning("Cannot handle recursive references");
    return false;
  }
  // One that is reached twice is converted once.
  std::sort(strings.begin(), strings.end());
  strings.erase(std::unique(strings.begin(), strings.end()), strings.end());
  HeapVector<String> samples(call.heap());
  if (candidates.size() > 1 && call.heap().admit(strings.size(), sizeof(String))) {
    for (const Value* string : strings) samples.push_back(string->as_string());
  }
  const auto from =
      candidates.size() == 1 ? candidates[0] : guess(call.vm(), samples, candidates, detects_strictly(call));
  if (!from) {
    call.warning("Unable to detect encoding");
    return false;
  }
  for (Value* string : strings) {
    String converted = call.failed() || !tick_for_text(call.vm(), *string)
                           ? String()
                           : convert_and_count(call.vm(), string->as_string(), *from, *to);
    if (converted) *string = std::move(converted);
  }
  return call.string(name_of(*from));
}

bool is_valid_value(Call& call, const Value& value, Encoding encoding) {
  if (value.is_string()) return tick_for_text(call.vm(), value) && is_valid(call.vm(), value.as_string(), encoding);
  if (!value.is_array()) return value.is_scalar() || value.is_null();
  const RecursionGuard guard(*value.as_array());
  if (guard.is_recursive()) call.warning("Cannot not handle circular references");
  if (guard.is_recursive() || call.vm().stack_guard.overflows() || !call.vm().tick()) return false;
  for (const auto [key, element] : value.as_array()) {
    if (!is_valid_value(call, key.to_value(), encoding) || !is_valid_value(call, element.dereferenced(), encoding))
      return false;
  }
  return true;
}

bool check(Call& call, Encoding encoding, const Value& value) {
  if (!value.is_null()) return is_valid_value(call, value, encoding);
  call.deprecated("Calling mb_check_encoding() without argument is deprecated");
  return call.vm().state<Preferences>().errors == 0;
}

String scrub(Call& call, Encoding encoding, const String& text) {
  if (encoding == Encoding::Utf8 && is_utf8(call.vm(), text)) return text;
  return convert_and_count(call.vm(), text, encoding, encoding);
}

// One character cannot be taken from, or put into, an encoding that has a state.
bool has_lone_characters(Call& call, Encoding encoding) {
  const bool has_state =
      is_transfer(encoding) || scheme_of(encoding) == Scheme::Utf7 ||
      (scheme_of(encoding) == Scheme::Shifting && encoding != Encoding::Hz && encoding != Encoding::Iso2022Kr);
  if (has_state) {
    call.vm().throw_new("ValueError", call.frame().function->name, "() does not support the \"", name_of(encoding),
                        "\" encoding");
  }
  return !has_state;
}

Result<Value> code_point(Call& call, Encoding encoding, std::string_view text) {
  if (text.empty()) return call.value_error(1, "must not be empty");
  std::optional<char32_t> first;
  if (encoding == Encoding::Utf8) {
    first = utf8::take(text);
  } else if (has_lone_characters(call, encoding)) {
    for_each_character(call.vm(), text.substr(0, 16), encoding, [&](char32_t each) { first = first.value_or(each); });
  }
  return first.value_or(malformed) == malformed ? Value(false) : std::int64_t{*first};
}

Value character(Call& call, Encoding encoding, std::int64_t number) {
  std::array<char, 4> bytes{};
  const auto code = static_cast<char32_t>(number);
  if (encoding == Encoding::Utf8) {
    return is_scalar_value(number) ? Value(call.string({bytes.data(), utf8::write(code, bytes.data())})) : false;
  }
  if (!has_lone_characters(call, encoding) || number < 0 || number > 0x10'ffff) return false;
  StringBuilder out(call.heap());
  encode(call.vm(), {&code, 1}, encoding, {.mode = Substitution::Mode::None}, out);
  return out.size() == 0 ? Value(false) : out.finish();
}

constexpr auto functions = builtin_table(
    builtin<list_encodings>("mb_list_encodings(): array"),
    builtin<list_aliases>("mb_encoding_aliases(string $encoding): array"),
    builtin<preferred_mime_name>("mb_preferred_mime_name(string $encoding): string|false"),
    builtin<detect>(
        "mb_detect_encoding(string $string, array|string|null $encodings = null, bool $strict = false): string|false"),
    builtin<convert_encoding>("mb_convert_encoding(array|string $string, string $to_encoding, array|string|null "
                              "$from_encoding = null): array|string|false"),
    builtin<convert_variables>("mb_convert_variables(string $to_encoding, array|string $from_encoding, mixed &$var, "
                               "mixed &...$vars): string|false"),
    encoded<check>("mb_check_encoding(array|string|null $value = null, ?string $encoding = null): bool"),
    quietly_encoded<scrub>("mb_scrub(string $string, ?string $encoding = null): string"),
    quietly_encoded<code_point>("mb_ord(string $string, ?string $encoding = null): int|false"),
    quietly_encoded<character>("mb_chr(int $codepoint, ?string $encoding = null): string|false"));

constexpr Builtins encoding_builtins{.functions = functions};
constexpr std::array parts{&mbstring_preference_builtins, &encoding_builtins,         &mbstring_case_builtins,
                           &mbstring_substring_builtins,  &mbstring_cutting_builtins, &mbstring_entity_builtins};

}  // namespace

extern constexpr Module mbstring_module{"mbstring", parts};

}  // namespace minphp
