#include "vm/engine/disabled_functions.h"

#include <algorithm>
#include <unordered_map>

#include "vm/engine/modules.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct DisabledFunctions final : LastingState {
  // By name in lower case. The function is made only when builtin_function() is asked for it.
  std::unordered_map<std::string, Function*> by_name;
};

}  // namespace

bool apply_disable_functions(Vm& vm, std::string_view list) {
  if (vm.frame != nullptr) return false;
  auto& disabled = vm.state<DisabledFunctions>().by_name;
  disabled.clear();
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find_first_of(", \t\r\n"));
    list.remove_prefix(std::min(word.size() + 1, list.size()));
    const std::string name = lowercase(without_leading_backslash(word));
    if (name == "exit" || name == "clone") {
      vm.warning("Cannot disable function ", name, "()");
    } else if (!name.empty()) {
      disabled.emplace(name, nullptr);
    }
  }
  return true;
}

bool has_disabled_functions(const Vm& vm) {
  const auto* disabled = vm.states.find<DisabledFunctions>();
  return disabled != nullptr && !disabled->by_name.empty();
}

bool is_disabled(const Vm& vm, std::string_view function_name) {
  const auto* disabled = vm.states.find<DisabledFunctions>();
  return disabled != nullptr && disabled->by_name.contains(lowercase(function_name));
}

Function& builtin_function(Vm& vm, std::string_view name) {
  if (!is_disabled(vm, name)) return *vm.registry.find_function(name);
  Function*& function = vm.state<DisabledFunctions>().by_name.at(lowercase(name));
  if (function == nullptr) {
    const Builtin& row = *find_builtin(vm, &Builtins::functions, name);
    function = &vm.registry.make_builtin(row);
  }
  return *function;
}

}  // namespace minphp
