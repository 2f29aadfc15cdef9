// The settings that the engine itself reads.
#include "lang/values/numbers.h"
#include "vm/builtins/builtin.h"
#include "vm/engine/disabled_functions.h"
#include "vm/gc/collector.h"
#include "vm/system/open_basedir.h"
#include "vm/system/system_log.h"
#include "vm/tools/profiler.h"
#include "vm/tools/stress.h"

namespace minphp {
namespace {

template <int Settings::* field>
bool apply_precision(Vm& vm, std::string_view value) {
  const std::int64_t digits = string_to_int(value);
  if (digits >= -1) vm.settings.*field = static_cast<int>(std::min<std::int64_t>(digits, INT32_MAX));
  return digits >= -1;
}

bool apply_error_reporting(Vm& vm, std::string_view value) {
  vm.diagnostics.error_reporting = vm.settings.error_reporting =
      value.empty() ? level::all : static_cast<int>(string_to_int(value));
  return true;
}

bool apply_display_errors(Vm& vm, std::string_view value) {
  vm.settings.display_errors =
      setting_is_on(value) || equals_ignoring_case(value, "stderr") || equals_ignoring_case(value, "stdout");
  return true;
}

void set_memory_limit_to(Vm& vm, std::string_view value) {
  vm.settings.set("memory_limit", value, vm.frame == nullptr ? Settings::Origin::Host : Settings::Origin::Script);
}

bool apply_highest_memory_limit(Vm& vm, std::string_view value) {
  const std::int64_t most = parse_quantity(value);
  if (most >= 0 && std::cmp_less(most, vm.heap.limit())) set_memory_limit_to(vm, value);
  return true;
}

bool apply_memory_limit(Vm& vm, std::string_view value) {
  std::string problem;
  const std::int64_t given = parse_quantity(value, &problem);
  if (!problem.empty()) vm.warning("Invalid \"memory_limit\" setting. ", problem);
  const std::size_t bytes = given < 0 ? Heap::unlimited : std::min(static_cast<std::size_t>(given), Heap::unlimited);
  if (!vm.settings.script_may_raise_limits && bytes > vm.heap.limit()) return false;
  if (const std::int64_t most = parse_quantity(*vm.settings.get("max_memory_limit"));
      most >= 0 && std::cmp_greater(bytes, most)) {
    if (given >= 0) {
      vm.warning("Failed to set memory_limit to ", given,
                 " bytes. Setting to max_memory_limit instead (currently: ", most, " bytes)");
    }
    set_memory_limit_to(vm, *vm.settings.get("max_memory_limit"));
    return false;
  }
  if (bytes <= vm.heap.used()) {
    vm.warning("Failed to set memory limit to ", given, " bytes (Current memory usage is ", vm.heap.used(), " bytes)");
    return false;
  }
  vm.heap.set_limit(bytes);
  plan_collection(vm);
  return true;
}

// Setting it starts the processor time again. The host's limit moves only for a script that may raise it.
bool apply_time_limit(Vm& vm, std::string_view value) {
  const double seconds = string_to_float(value);
  if (vm.settings.script_may_raise_limits) {
    vm.limits.time.stretch_elapsed_time(seconds);
  } else if (!vm.limits.time.has_room_for(seconds)) {
    return false;
  }
  vm.limits.time.limit_processor_time(seconds, vm.frame == nullptr);
  vm.limits.expect_slow_steps();
  // Left to the next safe point, the start could be put off again and again.
  if (vm.frame != nullptr) static_cast<void>(vm.limits.time.deadline());
  return true;
}

bool apply_assertions(Vm& vm, std::string_view value) {
  const auto mode = static_cast<int>(parse_quantity(value));
  if (vm.frame != nullptr && mode != vm.settings.assertions && (mode < 0 || vm.settings.assertions < 0)) {
    vm.warning("zend.assertions may be completely enabled or disabled only in php.ini");
    return false;
  }
  vm.settings.assertions = mode;
  return true;
}

bool apply_jit(Vm& vm, std::string_view value) {
  if (value != "off" && value != "auto" && value != "always") return false;
  vm.settings.jit = value == "off" ? JitMode::Off : value == "auto" ? JitMode::Auto : JitMode::Always;
  if (vm.settings.jit == JitMode::Always) vm.limits.budget = 0;
  return true;
}

bool apply_perf_map(Vm& vm, std::string_view value) {
  return !setting_is_on(value) || vm.system.resolve_granted("/tmp", FileAccess::Write);
}

bool apply_profile(Vm& vm, std::string_view path) { return path.empty() || vm.state<Profiler>().start(path); }

bool apply_leak_check(Vm& vm, std::string_view value) {
  vm.leak_check.is_on = value.empty() ? LeakCheck::is_on_by_default : setting_is_on(value);
  return true;
}

bool apply_stress(Vm& vm, std::string_view value) { return Stress::begin(vm, value); }

bool apply_collection(Vm& vm, std::string_view value) {
  vm.collector.enabled = setting_is_on(value);
  return true;
}

bool apply_ignore_arguments(Vm& vm, std::string_view value) {
  vm.settings.trace_has_arguments = !setting_is_on(value);
  return true;
}

bool is_shown_length(Vm& /*vm*/, std::string_view value) {
  return string_to_int(value) >= 0 && string_to_int(value) <= 1'000'000;
}
bool is_not_empty(Vm& /*vm*/, std::string_view value) { return !value.empty(); }
bool is_facility(Vm& /*vm*/, std::string_view value) { return facility_named(value).has_value(); }
bool is_log_filter(Vm& /*vm*/, std::string_view value) {
  return value == "all" || value == "no-ctrl" || value == "ascii" || value == "raw";
}

bool apply_short_tags(Vm& vm, std::string_view value) {
  vm.settings.short_open_tag = setting_is_on(value);
  return true;
}

constexpr std::uint8_t per_script = setting_access::per_directory | setting_access::system;

constexpr auto settings = builtin_table(
    setting("precision", "14", apply_precision<&Settings::precision>),
    setting("serialize_precision", "-1", apply_precision<&Settings::serialize_precision>),
    setting("error_reporting", {}, apply_error_reporting), setting("display_errors", "1", apply_display_errors),
    setting("log_errors", "0"), setting("html_errors", "0"), setting("display_startup_errors", "1"),
    setting("error_prepend_string", {}), setting("error_append_string", {}), setting("ignore_repeated_errors", "0"),
    setting("ignore_repeated_source", "0"), setting("fatal_error_backtraces", "0"), setting("error_log_mode", "0644"),
    setting("syslog.ident", "php").host_only(), setting("syslog.facility", "LOG_USER", is_facility).host_only(),
    setting("syslog.filter", "no-ctrl", is_log_filter), setting("minphp.syslog_socket", "/dev/log").host_only(),
    setting("short_open_tag", "1", apply_short_tags).host_only(per_script),
    setting("auto_prepend_file", {}).host_only(per_script), setting("auto_append_file", {}).host_only(per_script),
    setting("max_memory_limit", "-1", apply_highest_memory_limit).host_only(),
    setting("memory_limit", "128M", apply_memory_limit), setting("max_execution_time", "0", apply_time_limit),
    setting("include_path", ".:/usr/share/php", is_not_empty), setting("minphp.jit", "auto", apply_jit).host_only(),
    setting("minphp.jit_dump", "0").host_only(), setting("minphp.jit_counters", "0").host_only(),
    setting("minphp.jit_perf_map", "0", apply_perf_map).host_only(),
    setting("minphp.profile", "", apply_profile).host_only(), setting("minphp.stress", "", apply_stress).host_only(),
    setting("minphp.check_leaks", "", apply_leak_check).host_only(), setting("zend.assertions", "1", apply_assertions),
    setting("zend.enable_gc", "1", apply_collection),
    setting("zend.exception_ignore_args", "0", apply_ignore_arguments),
    setting("zend.exception_string_param_max_len", "15", is_shown_length),
    setting("disable_functions", "", apply_disable_functions).host_only(),
    setting("open_basedir", {}, apply_open_basedir));

}  // namespace

extern constexpr Builtins setting_builtins{.settings = settings};

}  // namespace minphp
