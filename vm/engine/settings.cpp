#include "vm/engine/settings.h"

#include <algorithm>
#include <charconv>

#include "lang/values/numbers.h"
#include "vm/engine/modules.h"
#include "vm/engine/name_cache.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\n\r\v\f";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

}  // namespace

Settings::Settings(Vm& vm) : vm_(vm) {}

std::optional<std::string_view> Settings::get(std::string_view name) const {
  if (const auto found = std::ranges::find(changed_, name, &Changed::name); found != changed_.end())
    return found->value;
  const BuiltinSetting* setting = find_builtin(vm_, &Builtins::settings, name);
  return setting != nullptr ? std::optional(setting->default_value) : std::nullopt;
}

bool Settings::set(std::string_view name, std::string_view value, Origin origin) {
  const BuiltinSetting* setting = find_builtin(vm_, &Builtins::settings, name);
  if (setting == nullptr) return false;
  const bool is_from_script = origin == Origin::Script && vm_.frame != nullptr;
  if (is_from_script && (setting->access & setting_access::user) == 0) return false;
  std::string text(value);
  vm_.housekeeping.has_leftovers = true;
  if (setting->apply != nullptr) {
    const bool could_raise = std::exchange(script_may_raise_limits, script_may_raise_limits || origin == Origin::Host);
    const bool is_accepted = setting->apply(vm_, text);
    script_may_raise_limits = could_raise;
    if (!is_accepted) return false;
  }
  auto found = std::ranges::find(changed_, name, &Changed::name);
  if (found == changed_.end()) found = changed_.insert(found, {std::string(name)});
  if (origin == Origin::Host) found->from_host = found->saved = text;
  found->charge = {vm_.heap, text.size()};
  found->value.swap(text);
  if (auto* answers = vm_.states.find<SettingAnswers>()) answers->by_name.clear();
  return true;
}

void Settings::restore(std::string_view name) {
  const auto found = std::ranges::find(changed_, name, &Changed::name);
  const BuiltinSetting* setting = find_builtin(vm_, &Builtins::settings, name);
  if (found == changed_.end() || setting == nullptr) return;
  // With the script's rights: to restore the time limit would otherwise start the time again.
  set(name, found->from_host ? *found->from_host : setting->default_value, Origin::Script);
}

void Settings::save() {
  for (Changed& each : changed_) each.saved = each.value;
}

void Settings::go_back() {
  const bool could_raise = std::exchange(script_may_raise_limits, true);
  // One setting may change another.
  for (std::size_t index = 0; index < changed_.size(); ++index) {
    const Changed& each = changed_[index];
    const std::string_view wanted =
        each.saved ? *each.saved : find_builtin(vm_, &Builtins::settings, each.name)->default_value;
    if (each.value != wanted) set(std::string(each.name), wanted, Origin::Script);
  }
  script_may_raise_limits = could_raise;
}

bool Settings::is_from_host(std::string_view name, std::string_view value) const {
  const auto found = std::ranges::find(changed_, name, &Changed::name);
  return found != changed_.end() && found->from_host == value;
}

bool setting_is_on(std::string_view value) {
  return equals_ignoring_case(value, "on") || equals_ignoring_case(value, "yes") ||
         equals_ignoring_case(value, "true") || string_to_int(value) != 0;
}

std::int64_t parse_quantity(std::string_view value, std::string* problem) {
  std::string_view rest = trimmed(value);
  if (rest.empty()) return 0;
  const auto complain = [&](const std::string& reason) {
    if (problem != nullptr)
      *problem = concat("Invalid quantity \"", value, "\"", reason, " for backwards compatibility");
  };
  const char* const start = rest.data();
  const bool is_negative = rest[0] == '-';
  if (is_negative || rest[0] == '+') rest.remove_prefix(1);
  int base = 10;
  if (rest.size() > 1 && rest[0] == '0') {
    const char mark = to_lower(rest[1]);
    base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
    if (base != 8 || mark == 'o') rest.remove_prefix(2);
  }
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number, base);
  if (end == rest.data()) {
    complain(
        concat(base == 10 ? ": no valid leading digits" : ": no digits after base prefix", ", interpreting as \"0\""));
    return 0;
  }
  const std::string_view digits(start, end);
  rest = trimmed(rest.substr(end - rest.data()));
  const std::size_t power = rest.empty() ? 0 : std::string_view("kmg").find(to_lower(rest.back())) + 1;
  if (!rest.empty() && power == 0) {
    complain(concat(": unknown multiplier \"", rest.substr(rest.size() - 1), "\", interpreting as \"", digits, "\""));
  } else if (rest.size() > 1) {
    complain(concat(", interpreting as \"", std::string_view(start, rest.data()), rest.substr(rest.size() - 1), "\""));
  } else if (error != std::errc() || number > ((std::uint64_t{INT64_MAX} + (is_negative ? 1 : 0)) >> (10 * power))) {
    complain(": value is out of range, using overflow result");
  }
  number <<= 10 * power;
  return static_cast<std::int64_t>(is_negative ? 0 - number : number);
}

}  // namespace minphp
