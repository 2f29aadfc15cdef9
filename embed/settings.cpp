#include "embed/settings.h"

#include <algorithm>
#include <charconv>

#include "stdlib/support/host_configuration.h"
#include "vm/engine/modules.h"
#include "vm/semantics/exceptions.h"

namespace minphp::api {
namespace {

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::any_of(choices, [&](std::string_view choice) { return equals_ignoring_case(word, choice); });
}

bool is_number(std::string_view text) {
  double number = 0;
  if (std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed).ptr == text.end()) return true;
  std::string problem;
  parse_quantity(text, &problem);
  return problem.empty();
}

// What php.ini would make of the value. Nothing if the setting is a number or a switch and the value is neither: PHP
// reads that as 0, which for a limit means none.
std::optional<std::string_view> checked_value(const BuiltinSetting& row, std::string_view value) {
  const bool is_numeric = row.name == "error_reporting" || (!row.default_value.empty() && is_number(row.default_value));
  if (!is_numeric || is_number(value)) return value;
  if (is_one_of(value, {"on", "yes", "true"})) return "1";
  if (is_one_of(value, {"off", "no", "false", "none"})) return "0";
  if (row.name == "display_errors" && is_one_of(value, {"stderr", "stdout"})) return value;
  if (row.name == "minphp.jit_dump" && value == "ir") return value;
  return std::nullopt;
}

std::string refusal(const Setting& setting) {
  return concat("Invalid value \"", setting.value, "\" for the setting ", setting.name);
}

// PHP says nothing of some values that it refuses. Here the log does, unless the setting has warned already.
void apply_leniently(Vm& vm, const Setting& setting) {
  auto& warning = vm.context().last_error;
  warning.reset();
  const bool hides_errors = vm.settings.display_errors && setting.name != "display_errors" &&
                            !setting_is_on(*vm.settings.get("display_startup_errors"));
  if (hides_errors) vm.settings.display_errors = false;
  const bool is_accepted = vm.settings.set(setting.name, setting.value, Settings::Origin::Host);
  if (hides_errors) vm.settings.display_errors = true;
  if (!is_accepted && !warning) vm.host.write_log(refusal(setting) + "\n");
}

}  // namespace

Result<void> apply_setting(Vm& vm, const Setting& setting) {
  const BuiltinSetting* row = find_builtin(vm, &Builtins::settings, setting.name);
  if (setting.is_lenient) {
    if (row != nullptr) {
      apply_leniently(vm, setting);
    } else {
      vm.state<OtherEntries>().all.emplace_back(setting.name, setting.value);
    }
    return {};
  }
  if (row == nullptr) return detail::usage_error(concat("Unknown setting ", setting.name));
  const std::optional<std::string_view> value = checked_value(*row, setting.value);
  // A value that PHP takes with a warning is bad too.
  vm.diagnostics.warnings_throw = "ValueError";
  const bool is_accepted = value && vm.settings.set(setting.name, *value, Settings::Origin::Host);
  vm.diagnostics.warnings_throw = {};
  if (const ObjectRef warning = vm.take_failure().exception) {
    return detail::usage_error(concat(refusal(setting), ": ", slot_of(*warning, ThrowableSlot::Message).as_string()));
  }
  if (!is_accepted) return detail::usage_error(refusal(setting));
  return {};
}

}  // namespace minphp::api
