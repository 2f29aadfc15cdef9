// An engine's settings with their values, for ini_get_all() and phpinfo().
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp {

struct ListedSetting {
  const BuiltinSetting* row;
  std::string_view extension;
  // Nothing for one that has no default and has not been set.
  std::optional<std::string> global;
  std::optional<std::string> local;
};

// In order of their names. It loads every module.
std::vector<ListedSetting> list_settings(Vm& vm);

}  // namespace minphp
