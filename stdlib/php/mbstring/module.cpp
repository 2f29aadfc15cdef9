// The mbstring extension: checking, detecting and converting encodings.
#include <algorithm>
#include <charconv>

#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/room.h"
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins mbstring_case_builtins, mbstring_substring_builtins;

namespace {

using namespace mbstring;
using Encodings = std::vector<Encoding>;

Value use_internally(Call& call, Encoding encoding) {
  if (call.argument(1).is_null()) return call.string(name_of(encoding));
  internal_encoding(call.vm()) = encoding;
  return true;
}

// From an array of names or a list with commas. Empty on failure.
Encodings encodings_argument(Call& call, std::size_t number) {
  Encodings encodings;
  const auto add_once = [&](Encoding encoding) {
    if (std::ranges::find(encodings, encoding) == encodings.end()) encodings.push_back(encoding);
  };
  const auto add = [&](std::string_view name) {
    if (call.failed()) return;
    if (equals_ignoring_case(name, "auto")) {
      add_once(Encoding::Ascii);
      add_once(Encoding::Utf8);
    } else if (const auto encoding = find_encoding(name)) {
      add_once(*encoding);
    } else {
      call.value_error(number, "contains invalid encoding \"", name, "\"");
    }
  };
  const Value& given = call.argument(number);
  if (given.is_array()) {
    for (const auto [key, name] : given.as_array()) add(to_string(call.vm(), name));
  } else {
    for (std::string_view rest = given.as_string(); !rest.empty();) {
      std::string_view name = rest.substr(0, rest.find(','));
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
      add(name.substr(0, name.find_last_not_of(" \t") + 1));
    }
  }
  if (encodings.empty() && !call.failed()) call.value_error(number, "must specify at least one encoding");
  return call.failed() ? Encodings() : encodings;
}

// The encoding in which the text has the fewest errors and then the fewest characters, or else the earliest.
std::optional<Encoding> guess(Vm& vm, const String& text, const Encodings& candidates, bool strict) {
  if (candidates.size() == 1)
    return !strict || is_valid(vm, text, candidates[0]) ? std::optional(candidates[0]) : std::nullopt;
  std::optional<Encoding> best;
  std::pair<std::size_t, std::size_t> lowest;
  for (const Encoding encoding : candidates) {
    std::size_t errors = 0;
    if (!is_valid(vm, text, encoding)) {
      if (strict) continue;
      for (std::string_view rest = text; !rest.empty();)
        errors += take_character(rest, encoding) == utf8::malformed ? 1 : 0;
    }
    const std::pair score(errors, character_count(text, encoding));
    if (best && score >= lowest) continue;
    best = encoding;
    lowest = score;
  }
  return best;
}

Value detect(Call& call, const String& text, const Value& given, bool strict) {
  const auto found =
      guess(call.vm(), text, given.is_null() ? Encodings{Encoding::Ascii, Encoding::Utf8} : encodings_argument(call, 2),
            strict);
  return found ? Value(call.string(name_of(*found))) : false;
}

// Undefined for what cannot be converted.
Value convert_value(Call& call, const Value& value, const Encodings& from, Encoding to) {
  if (value.is_string()) {
    const String& text = value.as_string();
    if (!tick_for_text(call.vm(), text.size())) return String::empty_string();
    return convert(call.heap(), text, *guess(call.vm(), text, from, false), to);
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
    Value result = convert_value(call, Value(element.dereferenced()), from, to);
    if (call.failed()) break;
    if (!result.is_undefined())
      converted->set(as_key(convert_value(call, key.to_value(), from, to)), std::move(result));
  }
  return converted;
}

Value convert_encoding(Call& call, const Value& value, std::string_view /*to*/, const Value& given) {
  const auto to = encoding_argument(call, 2);
  if (!to) return {};
  const Encodings from = given.is_null() ? Encodings{internal_encoding(call.vm())} : encodings_argument(call, 3);
  return from.empty() ? Value() : convert_value(call, value, from, *to);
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
  StringBuilder sample(call.heap());
  for (const Value* string : strings) sample << (candidates.size() > 1 ? string->as_string().view() : "") << ' ';
  const Encoding from = *guess(call.vm(), sample.finish(), candidates, false);
  for (Value* string : strings) {
    String converted = call.failed() || !tick_for_text(call.vm(), *string)
                           ? String()
                           : convert(call.heap(), string->as_string(), from, *to);
    if (converted) *string = std::move(converted);
  }
  return call.string(name_of(from));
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
  if (value.is_null()) call.deprecated("Calling mb_check_encoding() without argument is deprecated");
  return is_valid_value(call, value, encoding);
}

String scrub(Call& call, Encoding encoding, const String& text) {
  return is_valid(call.vm(), text, encoding) ? text : convert(call.heap(), text, encoding, encoding);
}

Result<Value> code_point(Call& call, Encoding encoding, std::string_view text) {
  if (text.empty()) return call.value_error(1, "must not be empty");
  const char32_t character = take_character(text, encoding);
  return character == utf8::malformed ? Value(false) : std::int64_t{character};
}

Value character(Call& call, Encoding encoding, std::int64_t number) {
  if (!can_encode(number, encoding)) return false;
  if (encoding != Encoding::Utf8) return String::of_byte(static_cast<char>(number));
  std::array<char, 4> bytes{};
  return call.string({bytes.data(), utf8::write(static_cast<char32_t>(number), bytes.data())});
}

// Takes "&#12;" or "&#xC;", whose semicolon is optional, from the start of the text.
std::optional<std::uint32_t> take_entity(std::string_view& text) {
  if (!text.starts_with("&#")) return std::nullopt;
  const bool is_hex = text.starts_with("&#x") || text.starts_with("&#X");
  const char* digits = text.data() + (is_hex ? 3 : 2);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(digits, text.data() + text.size(), number, is_hex ? 16 : 10);
  if (error != std::errc() || end - digits > (is_hex ? 8 : 10)) return std::nullopt;
  text.remove_prefix(end - text.data());
  if (text.starts_with(';')) text.remove_prefix(1);
  return number;
}

Result<String> decode_entities(Call& call, Encoding encoding, std::string_view text, const Array& map) {
  if (map.size() % 4 != 0) return call.value_error(2, "must have a multiple of 4 elements");
  std::vector<std::uint32_t> ranges;  // first, last, offset and mask of each
  for (const auto [key, given] : map) {
    Value number = given.dereferenced();
    if (!number.is_int() && !number.is_null() && !coerce_scalar(call.vm(), number, type_mask::integer)) {
      return call.value_error(2, "must only be composed of values of type int");
    }
    ranges.push_back(static_cast<std::uint32_t>(to_int(call.vm(), number)));
  }
  StringBuilder out(call.heap(), text.size());
  while (!text.empty()) {
    std::string_view rest = text;
    const auto number = take_entity(rest);
    std::size_t at = number ? 0 : ranges.size();
    while (at < ranges.size() && (*number - ranges[at + 2] < ranges[at] || *number - ranges[at + 2] > ranges[at + 1]))
      at += 4;
    if (at < ranges.size()) text = rest;
    put_character(out, at < ranges.size() ? *number - ranges[at + 2] : take_character(text, encoding), encoding);
  }
  return out.finish();
}

constexpr auto functions = builtin_table(
    encoded<use_internally>("mb_internal_encoding(?string $encoding = null): string|bool"),
    builtin<detect>(
        "mb_detect_encoding(string $string, array|string|null $encodings = null, bool $strict = false): string|false"),
    builtin<convert_encoding>("mb_convert_encoding(array|string $string, string $to_encoding, array|string|null "
                              "$from_encoding = null): array|string|false"),
    builtin<convert_variables>("mb_convert_variables(string $to_encoding, array|string $from_encoding, mixed &$var, "
                               "mixed &...$vars): string|false"),
    encoded<check>("mb_check_encoding(array|string|null $value = null, ?string $encoding = null): bool"),
    quietly_encoded<scrub>("mb_scrub(string $string, ?string $encoding = null): string"),
    quietly_encoded<code_point>("mb_ord(string $string, ?string $encoding = null): int|false"),
    quietly_encoded<character>("mb_chr(int $codepoint, ?string $encoding = null): string|false"),
    encoded<decode_entities>("mb_decode_numericentity(string $string, array $map, ?string $encoding = null): string"));

constexpr Builtins encoding_builtins{.functions = functions};
constexpr std::array parts{&encoding_builtins, &mbstring_case_builtins, &mbstring_substring_builtins};

}  // namespace

extern constexpr Module mbstring_module{"mbstring", parts};

}  // namespace minphp
