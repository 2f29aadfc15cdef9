#include "embed/host_bindings.h"

#include <algorithm>

#include "embed/host_class.h"
#include "vm/engine/modules.h"
#include "vm/semantics/constants.h"

namespace minphp::api {
namespace detail {
namespace {

Failure redeclared(RowKind kind, std::string_view name) {
  if (kind == RowKind::Constant) return usage_error(concat("Constant ", name, " already defined"));
  const bool is_class = kind == RowKind::Class || kind == RowKind::ClassAlias;
  return usage_error(is_class ? concat("Cannot redeclare class ", name) : concat("Cannot redeclare ", name, "()"));
}

// It gives the name its run-time form, if it has one.
bool is_taken(Registry& registry, RowKind kind, std::string_view name) {
  if (kind == RowKind::Constant) return registry.find_constant(name) != nullptr;
  if (kind == RowKind::Function || kind == RowKind::FunctionAlias) return registry.find_function(name) != nullptr;
  // Built-ins know a class by its name, so another that took a hidden one's would be mistaken for it.
  return registry.find_class(name, ClassLookup::Loaded) != nullptr || registry.classes().find(name) != nullptr;
}

}  // namespace

Bindings::Bindings(Core& core) : link(core.link), vm(core.vm) {}
Bindings::~Bindings() = default;

Bindings& Bindings::make_for(Core& core) {
  core.bindings = std::make_shared<Bindings>(core);
  core.vm.host.api = core.bindings.get();
  return *core.bindings;
}

Definitions& Bindings::own() {
  if (own_ == nullptr) {
    const auto made = std::make_shared<Definitions>();
    own_ = made.get();
    names.sets.push_back(made);
  }
  return *own_;
}

// function_exists() and defined() remember that a name is missing until the registry has more names. Neither can have
// run while it has no function.
void Bindings::announce(RowKind kind, std::string_view name) {
  if (!vm.registry.functions().empty()) is_taken(vm.registry, kind, name);
}

Result<void> Bindings::define(Routine&& routine) {
  if (Result<void> checked = routine.check(false); !checked) return checked;
  if (is_taken(vm.registry, RowKind::Function, routine.name())) return redeclared(RowKind::Function, routine.name());
  RoutineTable& functions = own().functions;
  functions.add_first(std::move(routine));
  announce(RowKind::Function, functions.names()[functions.names().size() - 1].name);
  return {};
}

Result<void> Bindings::define(const ClassDescription& description) {
  Result<std::shared_ptr<const DefinedClass>> defined = DefinedClass::make(description);
  if (!defined) return std::move(defined).failure();
  if (is_taken(vm.registry, RowKind::Class, description.name)) return redeclared(RowKind::Class, description.name);
  if (const DefinedClass* earlier = names.class_of(description.type)) return bound_twice(description, *earlier);
  if (Result<void> checked = check_class(**defined, names); !checked) return checked;
  own().add_class(*std::move(defined));
  ++class_generation;
  return {};
}

// It looks only at the names that the engine has so far, which in a new one are none.
Result<void> Bindings::check_names(const Definitions& api) {
  Registry& registry = vm.registry;
  std::vector<std::pair<RowKind, std::string_view>> suspects = api.builtin_names(registry.catalog());
  const auto note = [&](RowKind kind, std::string_view name) {
    if (api.has(kind, name)) suspects.emplace_back(kind, name);
  };
  for (const auto& entry : registry.functions()) note(RowKind::Function, entry.name);
  for (const auto& entry : registry.classes()) note(RowKind::Class, entry.name);
  for (const auto& entry : registry.constants()) note(RowKind::Constant, entry.name);
  for (const std::shared_ptr<const Definitions>& set : names.sets) set->for_each_name(note);
  for (const OptionalModule* module : vm.host.optional_modules()) {
    for (const Builtins* part : module->tables->parts) {
      for_each_table([&](auto table) {
        for (const auto& row : part->*table) note(kind_of_rows(table), name_in(row));
      });
    }
  }
  for (const auto& [kind, name] : suspects) {
    if (is_taken(registry, kind, name)) return redeclared(kind, name);
  }
  for (const std::shared_ptr<const Definitions>& set : names.sets) {
    for (const auto& [type, earlier] : set->classes_by_type) {
      const auto same = api.classes_by_type.find(type);
      if (same != api.classes_by_type.end()) return bound_twice(same->second->description, *earlier);
    }
  }
  return {};
}

Result<void> Bindings::define(const std::shared_ptr<const Definitions>& api) {
  if (api->mistake) return api->mistake;
  if (Result<void> checked = check_names(*api); !checked) return checked;
  if (!api->fits_every_engine) {
    Namespace joined = names;
    joined.sets.push_back(api);
    bool stands_alone = true;
    for (const auto& [name, defined] : api->classes) {
      if (Result<void> checked = check_class(*defined, joined); !checked) return checked;
      const ClassDescription& description = defined->description;
      const auto is_standard = [this](const std::string& interface) {
        return find_standard_name(vm, RowKind::Class, interface) != nullptr;
      };
      stands_alone = stands_alone && std::ranges::all_of(description.interfaces, is_standard) &&
                     (description.base_type == nullptr || api->classes_by_type.contains(description.base_type));
    }
    api->fits_every_engine = stands_alone;
  }
  names.sets.push_back(api);
  ++class_generation;
  if (!api->functions.names().empty()) announce(RowKind::Function, api->functions.names()[0].name);
  if (!api->constants.empty()) announce(RowKind::Constant, api->constants[0].name);
  return {};
}

php::Function* Bindings::make_function(std::string_view name) {
  const Routine* routine = names.find_function(name);
  if (routine == nullptr) return nullptr;
  const auto [signature, body] = row_of(*routine);
  php::Function& function = *vm.registry.make_builtin(signature, body);
  attach(function, *routine);
  return &function;
}

php::Class* Bindings::load_class(std::string_view name) {
  const DefinedClass* defined = names.find_class(name);
  return defined != nullptr ? load(*defined).klass : nullptr;
}

HostClass* Bindings::look_up(const void* type) {
  const auto loaded = classes_.find(type);
  const DefinedClass* defined = loaded == classes_.end() ? names.class_of(type) : nullptr;
  if (loaded == classes_.end() && defined == nullptr) return nullptr;
  recent_class_ = defined != nullptr ? &load(*defined) : loaded->second.get();
  recent_type_ = type;
  return recent_class_;
}

std::unique_ptr<Constant> Bindings::make_constant(std::string_view key) {
  const ConstantDescription* constant = names.find_constant(key);
  if (constant == nullptr) return nullptr;
  php::Value value = constant->text ? vm.registry.intern(*constant->text) : value_in(constant->number);
  const HostClass* enumeration = constant->enumeration != nullptr ? class_of(constant->enumeration) : nullptr;
  if (enumeration != nullptr && enumeration->cases.contains(value.as_int()))
    value = enumeration->case_for(value.as_int());
  return std::make_unique<Constant>(Constant{vm.registry.intern(constant->name), std::move(value)});
}

void Bindings::load_all() {
  for (const std::shared_ptr<const Definitions>& set : names.sets)
    set->for_each_name([this](RowKind kind, std::string_view name) { is_taken(vm.registry, kind, name); });
}

Result<std::shared_ptr<void>> data_of(Link* link, const void* type) {
  if (!is_alive(link)) return engine_is_gone();
  for (const auto& [kept_type, kept] : Bindings::of(*link->core).data) {
    if (kept_type == type && kept != nullptr) return kept;
  }
  return usage_error("The engine has no data of this C++ type: see Engine::set_data()");
}

}  // namespace detail

using detail::Bindings;

Result<void> Engine::define_function(std::string_view signature, std::shared_ptr<detail::HostFunction> function) {
  if (!is_alive(link_)) return detail::engine_is_gone();
  return Bindings::of(*link_->core).define({.signature = std::string(signature), .function = std::move(function)});
}

Result<void> Engine::define_class(const detail::ClassDescription& description) {
  if (!is_alive(link_)) return detail::engine_is_gone();
  return Bindings::of(*link_->core).define(description);
}

Result<void> Engine::define(const Api& api) {
  if (!is_alive(link_)) return detail::engine_is_gone();
  if (api.definitions_ == nullptr) return {};
  return Bindings::of(*link_->core).define(api.definitions_);
}

Result<void> Engine::define_value(std::string_view name, const Value& value) {
  Result<void> added = add_constant(name, value);
  if (added && is_alive(link_)) Bindings::of(*link_->core).other_constants.emplace_back(name);
  return added;
}

void Engine::keep_data(const void* type, std::shared_ptr<void> data) {
  if (!is_alive(link_)) return;
  auto& all = Bindings::of(*link_->core).data;
  const auto kept = std::ranges::find(all, type, [](const auto& entry) { return entry.first; });
  if (kept == all.end()) {
    all.emplace_back(type, std::move(data));
  } else {
    kept->second.swap(data);
  }
}

}  // namespace minphp::api
