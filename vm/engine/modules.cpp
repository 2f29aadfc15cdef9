#include "vm/engine/modules.h"

#include <algorithm>
#include <optional>

#include "vm/engine/host.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

struct LoadedModules final : LastingState {
  explicit LoadedModules(Vm& vm) : by_number(vm.registry.catalog().modules.size()) {}

  // Nothing until the engine has tried to load the module, and null if that failed.
  std::vector<std::optional<const Module*>> by_number;
};

const Module* tables_of(Vm& vm, std::size_t number);

const Module* load(Vm& vm, const CatalogModule& listed) {
  // If one of these fails, so does this one, for lack of its symbols.
  for (const std::uint8_t need : listed.needs) tables_of(vm, need);
  std::string problem;
  const Module* module = vm.registry.catalog().load(listed.name, problem);
  // A warning could run the script's code, which the look-up of a name must not.
  if (module == nullptr)
    vm.host.write_log(concat("Cannot load minphp's module \"", listed.name, "\": ", problem, "\n"));
  return module;
}

// Of a module of the catalog. Null if it will not load.
const Module* tables_of(Vm& vm, std::size_t number) {
  const CatalogModule& listed = vm.registry.catalog().modules[number];
  if (listed.linked != nullptr) return listed.linked;
  std::optional<const Module*>& loaded = vm.state<LoadedModules>().by_number[number];
  if (!loaded) loaded = load(vm, listed);
  return *loaded;
}

// The first that `matches` takes, by its name and its extension, and that loads.
template <typename Predicate>
const Module* first_module(Vm& vm, Predicate matches) {
  const std::span<const CatalogModule> listed = vm.registry.catalog().modules;
  for (std::size_t number = 0; number < listed.size(); ++number) {
    if (!matches(listed[number].name, listed[number].extension)) continue;
    if (const Module* module = tables_of(vm, number)) return module;
  }
  for (const OptionalModule* added : vm.host.optional_modules()) {
    if (matches(added->name, added->tables->extension)) return added->tables;
  }
  return nullptr;
}

// Those of the catalog for whose number `tables` gives any, and then the host's.
template <typename Tables>
std::vector<const Module*> list_modules(Vm& vm, Tables tables) {
  std::vector<const Module*> modules;
  for (std::size_t number = 0; number < vm.registry.catalog().modules.size(); ++number) {
    if (const Module* module = tables(number)) modules.push_back(module);
  }
  for (const OptionalModule* added : vm.host.optional_modules()) {
    if (std::ranges::find(modules, added->tables) == modules.end()) modules.push_back(added->tables);
  }
  return modules;
}

template <typename Row>
RowInModule<Row> search_rows(const Module& module, Table<Row> table, std::string_view name) {
  const std::uint32_t hash = name_hash(name);
  for (const Builtins* part : module.parts) {
    for (const Row& row : part->*table) {
      if (row.hash == hash && row.is_named(name)) return {&row, &module};
    }
  }
  return {};
}

// Null if the row is not where the catalog says, as when the module's file has been replaced since the program started.
template <typename Row>
const Row* row_at(const Module& module, Table<Row> table, const CatalogName& entry) {
  if (entry.part >= module.parts.size()) return nullptr;
  const std::span<const Row> rows = module.parts[entry.part]->*table;
  return entry.row < rows.size() && rows[entry.row].hash == entry.hash ? &rows[entry.row] : nullptr;
}

}  // namespace

const Module* find_module(Vm& vm, std::string_view name) {
  return first_module(vm, [name](std::string_view own, std::string_view /*extension*/) { return own == name; });
}

const Module* find_extension(Vm& vm, std::string_view extension) {
  return first_module(vm, [extension](std::string_view /*name*/, std::string_view own) {
    return equals_ignoring_case(own, extension);
  });
}

std::vector<const Module*> every_module(Vm& vm) {
  return list_modules(vm, [&vm](std::size_t number) { return tables_of(vm, number); });
}

std::vector<const Module*> modules_of_extension(Vm& vm, std::string_view extension) {
  std::vector<const Module*> modules = list_modules(vm, [&](std::size_t number) {
    return equals_ignoring_case(vm.registry.catalog().modules[number].extension, extension) ? tables_of(vm, number)
                                                                                            : nullptr;
  });
  std::erase_if(modules, [&](const Module* module) { return !equals_ignoring_case(module->extension, extension); });
  return modules;
}

std::vector<std::string_view> extension_names(Vm& vm) {
  std::vector<std::string_view> names;
  for (const Module* module : every_module(vm)) {
    if (std::find(names.begin(), names.end(), module->extension) == names.end()) names.push_back(module->extension);
  }
  return names;
}

std::vector<const Module*> modules_in_use(Vm& vm) {
  const auto* loaded = vm.states.find<LoadedModules>();
  return list_modules(vm, [&](std::size_t number) {
    const Module* linked = vm.registry.catalog().modules[number].linked;
    return loaded != nullptr ? loaded->by_number[number].value_or(linked) : linked;
  });
}

template <typename Row>
RowInModule<Row> locate_builtin(Vm& vm, Table<Row> table, std::string_view name) {
  if (const CatalogName* entry = vm.registry.catalog().find(kind_of_rows(table), name)) {
    const Module* module = tables_of(vm, entry->module);
    if (module == nullptr) return {};
    if (const Row* row = row_at(*module, table, *entry)) return {row, module};
    return search_rows(*module, table, name);
  }
  for (const OptionalModule* added : vm.host.optional_modules()) {
    if (const RowInModule<Row> found = search_rows(*added->tables, table, name); found.row != nullptr) return found;
  }
  return {};
}

template RowInModule<Builtin> locate_builtin(Vm&, Table<Builtin>, std::string_view);
template RowInModule<BuiltinClass> locate_builtin(Vm&, Table<BuiltinClass>, std::string_view);
template RowInModule<BuiltinConstant> locate_builtin(Vm&, Table<BuiltinConstant>, std::string_view);
template RowInModule<BuiltinSetting> locate_builtin(Vm&, Table<BuiltinSetting>, std::string_view);
template RowInModule<BuiltinAlias> locate_builtin(Vm&, Table<BuiltinAlias>, std::string_view);

BuiltinFacts facts_of_builtin(Vm& vm, std::string_view name) {
  const CatalogName* entry = vm.registry.catalog().find(RowKind::Function, name);
  const Builtin* row = entry == nullptr || entry->is_special ? find_builtin(vm, &Builtins::functions, name) : nullptr;
  return row != nullptr ? row->facts : BuiltinFacts();
}

const CatalogName* find_standard_name(const Vm& vm, RowKind kind, std::string_view name) {
  const Catalog& catalog = vm.registry.catalog();
  const CatalogName* entry = catalog.find(kind, name);
  return entry != nullptr && !catalog.modules[entry->module].is_optional ? entry : nullptr;
}

}  // namespace minphp
