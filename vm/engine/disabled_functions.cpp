#include "vm/engine/disabled_functions.h"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "vm/engine/modules.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

// Tells built-ins apart, whatever they are called by: the address of an entry in the catalog, or else of a row.
using Identity = const void*;

struct Chosen {
  [[nodiscard]] bool is_everything() const { return removed.empty() && !allowed; }
  [[nodiscard]] bool leaves_out(Identity builtin) const {
    return builtin != nullptr && (std::ranges::binary_search(removed, builtin) ||
                                  (allowed && !std::ranges::binary_search(*allowed, builtin)));
  }

  // Both are sorted.
  std::vector<Identity> removed;
  std::optional<std::vector<Identity>> allowed;
};

}  // namespace

struct BuiltinChoice {
  Chosen functions;
  Chosen classes;
};

namespace {

struct DisabledBuiltins final : LastingState {
  explicit DisabledBuiltins(Vm& owner) : vm(owner) {}

  Vm& vm;
  std::unordered_set<std::string> by_setting;  // in lower case
  std::shared_ptr<const BuiltinChoice> choice;
  std::unordered_set<const Class*> hidden_classes;
  std::unordered_map<const Builtin*, Function*> for_other_builtins;
};

// Null for a name that no built-in has.
template <typename Row>
Identity identify(Vm& vm, Table<Row> rows, Table<BuiltinAlias> aliases, std::string_view name) {
  if (const CatalogName* entry = vm.registry.catalog().find(kind_of_rows(rows), name)) return entry;
  if (const Row* row = find_builtin(vm, rows, name)) return row;
  const BuiltinAlias* alias = find_builtin(vm, aliases, name);
  return alias != nullptr ? identify(vm, rows, aliases, alias->target) : nullptr;
}

Identity identify_function(Vm& vm, std::string_view name) {
  return identify(vm, &Builtins::functions, &Builtins::function_aliases, without_leading_backslash(name));
}

Identity identify_class(Vm& vm, std::string_view name) {
  return identify(vm, &Builtins::classes, &Builtins::class_aliases, without_leading_backslash(name));
}

bool is_keyword(std::string_view function_name) {
  const std::string_view name = without_leading_backslash(function_name);
  return equals_ignoring_case(name, "exit") || equals_ignoring_case(name, "die") || equals_ignoring_case(name, "clone");
}

// From the row alone, since loading a class would cost more than making the engine.
bool is_part_of_language(const BuiltinClass& row) {
  constexpr std::array<std::string_view, 13> names{
      "stdClass",   "Closure",   "Generator",           "InternalIterator",        "__PHP_Incomplete_Class",
      "Attribute",  "Override",  "SensitiveParameter",  "SensitiveParameterValue", "AllowDynamicProperties",
      "Deprecated", "NoDiscard", "ReturnTypeWillChange"};
  return row.header.starts_with("interface ") || row.name.ends_with("Exception") || row.name.ends_with("Error") ||
         std::ranges::find(names, row.name) != names.end();
}

// It gives the first name that is unknown, or null.
const std::string* identify_all(Vm& vm, Identity (*identify_one)(Vm&, std::string_view),
                                std::span<const std::string> names, std::vector<Identity>& found) {
  found.reserve(names.size());
  for (const std::string& name : names) {
    if (found.emplace_back(identify_one(vm, name)) == nullptr) return &name;
  }
  std::ranges::sort(found);
  return nullptr;
}

const std::string* identify_choice(Vm& vm, Identity (*identify_one)(Vm&, std::string_view), const NameChoice& names,
                                   Chosen& chosen) {
  const std::string* unknown = identify_all(vm, identify_one, names.removed, chosen.removed);
  if (unknown != nullptr || names.allowed == nullptr) return unknown;
  return identify_all(vm, identify_one, *names.allowed, chosen.allowed.emplace());
}

const Chosen* chosen_classes(const Vm& vm) {
  const auto* disabled = vm.states.find<DisabledBuiltins>();
  const bool has_chosen = disabled != nullptr && disabled->choice && !disabled->choice->classes.is_everything();
  return has_chosen ? &disabled->choice->classes : nullptr;
}

}  // namespace

bool apply_disable_functions(Vm& vm, std::string_view list) {
  if (vm.frame != nullptr) return false;
  auto& disabled = vm.state<DisabledBuiltins>().by_setting;
  disabled.clear();
  while (!list.empty()) {
    const std::string_view word = list.substr(0, list.find_first_of(", \t\r\n"));
    list.remove_prefix(std::min(word.size() + 1, list.size()));
    const std::string name = lowercase(without_leading_backslash(word));
    if (name == "exit" || name == "clone") {
      vm.warning("Cannot disable function ", name, "()");
    } else if (!name.empty()) {
      disabled.insert(name);
    }
  }
  return true;
}

std::string choose_builtins(Vm& vm, const NameChoice& functions, const NameChoice& classes) {
  BuiltinChoice choice;
  if (const std::string* unknown = identify_choice(vm, identify_function, functions, choice.functions)) {
    return concat("There is no built-in function ", *unknown, "()");
  }
  if (const std::string* unknown = identify_choice(vm, identify_class, classes, choice.classes)) {
    return concat("There is no built-in class ", *unknown);
  }
  if (choice.functions.is_everything() && choice.classes.is_everything()) return {};
  if (const auto keyword = std::ranges::find_if(functions.removed, is_keyword); keyword != functions.removed.end()) {
    return concat("Cannot remove ", *keyword, "(): it is part of the language");
  }
  adopt_builtin_choice(vm, std::make_shared<const BuiltinChoice>(std::move(choice)));
  for (const std::string& name : classes.removed) {
    if (!is_removed_class(vm, name)) return concat("Cannot remove ", name, ": it is part of the language");
  }
  return {};
}

std::shared_ptr<const BuiltinChoice> builtin_choice(const Vm& vm) {
  const auto* disabled = vm.states.find<DisabledBuiltins>();
  return disabled != nullptr ? disabled->choice : nullptr;
}

void adopt_builtin_choice(Vm& vm, std::shared_ptr<const BuiltinChoice> choice) {
  if (!choice) return;
  vm.state<DisabledBuiltins>().choice = std::move(choice);
  for (const std::unique_ptr<Class>& klass : vm.registry.all_classes()) hide_if_removed(vm, *klass);
}

bool has_disabled_functions(const Vm& vm) {
  const auto* disabled = vm.states.find<DisabledBuiltins>();
  return disabled != nullptr &&
         (!disabled->by_setting.empty() || (disabled->choice && !disabled->choice->functions.is_everything()));
}

bool is_disabled(const Vm& vm, std::string_view function_name) {
  const auto* disabled = vm.states.find<DisabledBuiltins>();
  if (disabled == nullptr) return false;
  if (!disabled->by_setting.empty() && disabled->by_setting.contains(lowercase(function_name))) return true;
  if (!disabled->choice || disabled->choice->functions.is_everything()) return false;
  return disabled->choice->functions.leaves_out(identify_function(disabled->vm, function_name)) &&
         !is_keyword(function_name);
}

void hide_if_removed(Vm& vm, Class& klass) {
  // A host's own class may have taken a short name.
  if (!is_removed_class(vm, klass.name) || find_builtin(vm, &Builtins::classes, klass.name.view()) == nullptr) return;
  assert(!klass.is(modifier::is_interface) && !klass.has(Class::IsThrowable) &&
         "the language's classes are told by name");
  klass.modifiers |= modifier::is_abstract;  // so that every way of making an instance takes its slow path
  vm.state<DisabledBuiltins>().hidden_classes.insert(&klass);
}

bool is_removed(const Vm& vm, const Class& klass) {
  const auto* disabled = vm.states.find<DisabledBuiltins>();
  return disabled != nullptr && disabled->hidden_classes.contains(&klass);
}

bool is_removed_class(Vm& vm, std::string_view name) {
  const Chosen* chosen = chosen_classes(vm);
  if (chosen == nullptr || !chosen->leaves_out(identify_class(vm, name))) return false;
  name = without_leading_backslash(name);
  const BuiltinAlias* alias = find_builtin(vm, &Builtins::class_aliases, name);
  const BuiltinClass* row = find_builtin(vm, &Builtins::classes, alias != nullptr ? alias->target : name);
  return row != nullptr && !is_part_of_language(*row);
}

Function& builtin_function(Vm& vm, std::string_view name) {
  if (!is_disabled(vm, name)) return *vm.registry.find_function(name);
  const Builtin& row = *find_builtin(vm, &Builtins::functions, name);
  Function*& function = vm.state<DisabledBuiltins>().for_other_builtins[&row];
  if (function == nullptr) function = &vm.registry.make_builtin(row);
  return *function;
}

}  // namespace minphp
