// What a host has configured beyond the settings that exist, for get_cfg_var() and its kin.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "stdlib/support/installation.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// The lenient settings whose names no module has. An element of an array has a name such as `list[]` or `map[key]`.
struct OtherEntries final : LastingState {
  std::vector<std::pair<std::string, std::string>> all;
};

// What the host has given for the name, whether or not that is a setting's.
inline std::optional<std::string_view> configured_value(Vm& vm, std::string_view name) {
  std::optional<std::string_view> found = vm.settings.from_host(name);
  if (const auto* others = vm.states.find<OtherEntries>()) {
    for (const auto& [key, value] : others->all) {
      if (key == name) found = value;
    }
  }
  return found;
}

}  // namespace minphp
