#include "stdlib/concurrency/parallel/surroundings.h"

#include <algorithm>

#include "vm/sdk/scripts.h"
#include "vm/sdk/sources.h"
#include "vm/sdk/system.h"

namespace minphp::parallel {
namespace {

constexpr std::string_view zone_setter = "date_default_timezone_set";

System::Variables changed_settings(Vm& vm) {
  System::Variables changed;
  for (const Module* module : modules_in_use(vm)) {
    for (const Builtins* part : module->parts) {
      for (const BuiltinSetting& setting : part->settings) {
        // Each job would write its own profile over the caller's. The caller logs a job's errors.
        if (setting.name == "minphp.profile" || setting.name == "log_errors") continue;
        const std::string_view value = vm.settings.get(setting.name).value_or("");
        if (value != setting.default_value) changed.emplace_back(setting.name, value);
      }
    }
  }
  return changed;
}

// Rounded up, so that a caller that has the same limit meets it first.
double seconds_left(Vm& vm) {
  const std::int64_t deadline = vm.limits.time.elapsed_deadline();
  if (deadline == INT64_MAX) return 0;
  const std::int64_t milliseconds = (std::max<std::int64_t>(deadline - monotonic_nanoseconds(), 0) / 1'000'000) + 1;
  return static_cast<double>(milliseconds) / 1000;
}

// A path is checked and then opened. A script that could swap a link on another thread meanwhile would get out of its
// folders, so a job has none that overlaps one that can be written.
void drop_changeable_folders(SystemGrants& grants) {
  const std::vector<SystemGrants::Folder> all = grants.folders;
  std::erase_if(grants.folders, [&](const SystemGrants::Folder& folder) {
    return std::ranges::any_of(all, [own = folder.path + "/"](const SystemGrants::Folder& other) {
      const std::string path = other.path + "/";
      return other.access == FileAccess::Write && (own.starts_with(path) || path.starts_with(own));
    });
  });
}

}  // namespace

Surroundings Surroundings::of(Vm& caller) {
  Registry& registry = caller.registry;
  static_cast<void>(caller.system.working_folder());  // It is settled on first use, by grants that the job may lack.
  Surroundings surroundings{
      .catalog = &registry.catalog(),
      .optional_modules = caller.host.optional_modules(),
      .builtins = builtin_choice(caller),
      .system = caller.system,
      .settings = changed_settings(caller),
      .memory_limit = caller.heap.limit(),
      .seconds = seconds_left(caller),
      .error_reporting = caller.settings.error_reporting,
      .may_raise_limits = caller.settings.script_may_raise_limits,
      .has_autoloaders = !registry.autoloaders.empty(),
      .has_hosts_log = caller.settings.is_from_host("error_log", *caller.settings.get("error_log")),
      .has_hosts_clock = hosts_clock(caller) != nullptr,
      .has_hosts_randomness = hosts_randomness(caller) != nullptr};
  if (registry.functions().find(zone_setter) != nullptr) {
    const Value zone = Callable(builtin_function(caller, "date_default_timezone_get")).call(caller);
    if (zone.is_string()) surroundings.time_zone = zone.as_string().view();
  }
  return surroundings;
}

void Surroundings::apply(Vm& job, std::shared_ptr<const AddressFilter> filter) const {
  adopt_builtin_choice(job, builtins);
  SystemGrants grants = system.grants();
  grants.signals = false;
  if (grants.address_filter) grants.address_filter = std::move(filter);
  drop_changeable_folders(grants);
  job.system = system;
  job.system.grant(std::move(grants));

  // The default of this one has no effect until it is set.
  job.settings.set("memory_limit", memory_limit == Heap::unlimited ? "-1" : concat(memory_limit),
                   Settings::Origin::Host);
  for (const auto& [name, value] : settings) {
    // The file of a host's error_log needs no grant, so a script's must not come to count as the host's.
    const bool is_scripts = name == "error_log" && !has_hosts_log;
    job.settings.set(name, value, is_scripts ? Settings::Origin::Script : Settings::Origin::Host);
  }
  job.system.base_folders = system.base_folders;  // The relative entries of a script's open_basedir are pinned here.
  job.limits.set_time_limit(seconds);
  job.settings.script_may_raise_limits = may_raise_limits;
  job.diagnostics.error_reporting = error_reporting;
  if (!time_zone.empty()) Callable(builtin_function(job, zone_setter)).call(job, {String(job.heap, time_zone)});
}

}  // namespace minphp::parallel
