// What a job's engine takes over from its caller's: modules, grants, limits and settings.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp::parallel {

struct Surroundings {
  static Surroundings of(Vm& caller);
  // `filter` stands in for the host's, if there is one.
  void apply(Vm& job, std::shared_ptr<const AddressFilter> filter) const;

  const Catalog* catalog = nullptr;
  std::span<const OptionalModule* const> optional_modules;
  std::shared_ptr<const BuiltinChoice> builtins;
  System system;
  System::Variables settings;
  std::string time_zone;  // empty unless the script has chosen one
  std::size_t memory_limit = 0;
  double seconds = 0;  // 0 for no limit
  int error_reporting = 0;
  bool may_raise_limits = false;
  bool has_autoloaders = false;
  bool has_hosts_log = false;  // the setting error_log is as the host gave it
  bool has_hosts_clock = false;
  bool has_hosts_randomness = false;
};

}  // namespace minphp::parallel
