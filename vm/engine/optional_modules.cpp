#include "vm/engine/optional_modules.h"

#include <algorithm>

#include "vm/engine/host.h"
#include "vm/engine/vm.h"
#include "vm/system/descriptors.h"

namespace minphp {
namespace {

struct LoadedModules : ModuleState {
  std::vector<std::pair<const OptionalModule*, const Module*>> attempts;
};

const Module* tables_of(Vm& vm, const OptionalModule& optional) {
  if (optional.linked != nullptr) return optional.linked;
  auto& attempts = vm.state<LoadedModules>().attempts;
  for (const auto& [tried, module] : attempts) {
    if (tried == &optional) return module;
  }
  std::string problem;
  const Module* module = nullptr;
  with_spare_descriptors([&] { module = optional.load(optional.name, problem); });
  attempts.emplace_back(&optional, module);
  // A warning could run the script's code, which the look-up of a name must not.
  if (module == nullptr)
    vm.host.write_log(concat("Cannot load minphp's module \"", optional.name, "\": ", problem, "\n"));
  return module;
}

}  // namespace

const Module* find_optional_module(Vm& vm, std::string_view name) {
  for (const OptionalModule* optional : vm.host.optional_modules()) {
    if (optional->name == name) return tables_of(vm, *optional);
  }
  return nullptr;
}

const Module* find_extension(Vm& vm, std::string_view extension) {
  for (const Module* module : vm.registry.modules()) {
    if (equals_ignoring_case(module->extension, extension)) return module;
  }
  for (const OptionalModule* optional : vm.host.optional_modules()) {
    const std::string_view own = optional->linked != nullptr ? optional->linked->extension : optional->extension;
    if (!equals_ignoring_case(own, extension)) continue;
    if (const Module* module = tables_of(vm, *optional)) return module;
  }
  return nullptr;
}

std::vector<const Module*> every_module(Vm& vm) {
  std::vector<const Module*> modules(vm.registry.modules().begin(), vm.registry.modules().end());
  for (const OptionalModule* optional : vm.host.optional_modules()) {
    if (const Module* module = tables_of(vm, *optional)) modules.push_back(module);
  }
  return modules;
}

std::vector<const Module*> modules_in_use(Vm& vm) {
  std::vector<const Module*> modules(vm.registry.modules().begin(), vm.registry.modules().end());
  for (const OptionalModule* optional : vm.host.optional_modules()) {
    if (optional->linked != nullptr) modules.push_back(optional->linked);
  }
  for (const auto& [tried, module] : vm.state<LoadedModules>().attempts) {
    if (module != nullptr) modules.push_back(module);
  }
  return modules;
}

template <typename Row>
const Row* find_optional_builtin(Vm& vm, std::span<const Row> Builtins::* table, std::string_view name) {
  const std::span<const OptionalModule* const> offered = vm.host.optional_modules();
  const std::uint32_t hash = offered.empty() ? 0 : name_hash(name);
  for (const OptionalModule* optional : offered) {
    if (optional->linked == nullptr && !std::ranges::binary_search(optional->hashes, hash)) continue;
    const Module* module = tables_of(vm, *optional);
    if (module == nullptr) continue;
    for (const Builtins* part : module->parts) {
      for (const Row& row : part->*table) {
        if (row.hash == hash && row.is_named(name)) return &row;
      }
    }
  }
  return nullptr;
}

template <typename Row>
const Row* find_any_builtin(Vm& vm, std::span<const Row> Builtins::* table, std::string_view name) {
  const Row* row = vm.registry.find_builtin(table, name);
  return row != nullptr ? row : find_optional_builtin(vm, table, name);
}

#define MINPHP_FOR_ROW(Row)                                                                           \
  template const Row* find_optional_builtin(Vm&, std::span<const Row> Builtins::*, std::string_view); \
  template const Row* find_any_builtin(Vm&, std::span<const Row> Builtins::*, std::string_view);
MINPHP_FOR_ROW(Builtin)
MINPHP_FOR_ROW(BuiltinClass)
MINPHP_FOR_ROW(BuiltinConstant)
MINPHP_FOR_ROW(BuiltinSetting)
MINPHP_FOR_ROW(BuiltinAlias)
#undef MINPHP_FOR_ROW

}  // namespace minphp
