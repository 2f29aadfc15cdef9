// The rules about a class as a whole: what it may extend and implement, and what it must not leave abstract.
#include <algorithm>

#include "vm/loading/class_linker.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

template <typename Range, typename Item>
bool contains(const Range& range, const Item& item) {
  return std::ranges::find(range, item) != range.end();
}

}  // namespace

void ClassLinker::check_parent() {
  const Class& parent = *class_.parent;
  if (parent.kind_name() != "class") fail("Class ", name(), " cannot extend ", parent.kind_name(), " ", parent.name);
  if (parent.is(modifier::is_final)) fail("Class ", name(), " cannot extend final class ", parent.name);
  if (parent.is(modifier::is_readonly) != class_.is(modifier::is_readonly)) {
    const bool is_readonly = class_.is(modifier::is_readonly);
    fail(is_readonly ? "Readonly" : "Non-readonly", " class ", name(), " cannot extend ", is_readonly ? "non-" : "",
         "readonly class ", parent.name);
  }
}

void ClassLinker::implement_interfaces() {
  const std::size_t inherited_count = class_.interfaces.size();
  if (class_.methods.find("__toString") != nullptr && !class_.is(modifier::is_trait) &&
      class_.role != ClassRole::Stringable) {
    Class* stringable = &vm_.registry.builtin_class("Stringable");
    if (!contains(declared_interfaces_, stringable)) {
      declared_interfaces_.insert(class_.is_builtin() ? declared_interfaces_.begin() : declared_interfaces_.end(),
                                  stringable);
    }
  }
  std::vector<Class*> added;
  for (Class* const& interface : declared_interfaces_) {
    if (!interface->is(modifier::is_interface))
      return fail(name(), " cannot implement ", interface->name, " - it is not an interface");
    if (&*std::ranges::find(declared_interfaces_, interface) != &interface) {
      return fail(capital_kind(), " ", name(), " cannot implement previously implemented interface ", interface->name);
    }
    if (contains(class_.interfaces, interface)) continue;
    added.push_back(class_.interfaces.emplace_back(interface));
    for (Class* ancestor : class_.is_builtin() ? std::span(interface->interfaces) : std::span<Class*>()) {
      if (!contains(class_.interfaces, ancestor)) class_.interfaces.push_back(ancestor);
    }
  }
  for (Class* interface : added) {
    for (Class* ancestor : interface->interfaces) {
      if (!contains(class_.interfaces, ancestor)) class_.interfaces.push_back(ancestor);
    }
  }
  for (Class* interface : added) inherit_from(*interface);
  if (class_.is_builtin() || class_.is(modifier::is_interface)) return;
  for (std::size_t i = 0; i < class_.interfaces.size(); ++i) {
    const Class& interface = *class_.interfaces[i];
    if (interface.is_builtin() && (i >= inherited_count || interface.role == ClassRole::Traversable ||
                                   interface.role == ClassRole::Serializable)) {
      check_builtin_interface(interface);
    }
  }
}

void ClassLinker::check_builtin_interface(const Class& interface) {
  const ClassRole role = interface.role;
  const bool is_iterator = class_.is_subtype_of("Iterator");
  const bool is_aggregate = class_.is_subtype_of("IteratorAggregate");
  const bool is_enum = class_.is(modifier::is_enum);
  if (role == ClassRole::Traversable && !is_iterator && !is_aggregate && !class_.is(modifier::is_abstract)) {
    vm_.raise_at(level::core_error,
                 concat(capital_kind(), " ", name(),
                        " must implement interface Traversable as part of either Iterator or IteratorAggregate"),
                 {});
  } else if (role == ClassRole::Iterating && is_iterator && is_aggregate) {
    fail("Class ", name(), " cannot implement both Iterator and IteratorAggregate at the same time");
  } else if (role == ClassRole::Throwable) {
    fail(capital_kind(), " ", name(), " cannot implement interface Throwable",
         is_enum ? "" : ", extend Exception or Error instead");
  } else if (role == ClassRole::ClosedInterface) {
    fail(interface.name, " can't be implemented by user classes");
  } else if ((role == ClassRole::UnitEnum || role == ClassRole::BackedEnum) && !is_enum) {
    fail("Non-enum class ", name(), " cannot implement interface ", interface.name);
  } else if (role == ClassRole::BackedEnum && code_.backing_type == 0) {
    fail("Non-backed enum ", name(), " cannot implement interface BackedEnum");
  } else if (role == ClassRole::Serializable && !class_.is(modifier::is_abstract) &&
             (class_.methods.find("__serialize") == nullptr || class_.methods.find("__unserialize") == nullptr)) {
    notify(level::deprecated,
           concat(name(),
                  " implements the Serializable interface, which is deprecated. Implement __serialize() and "
                  "__unserialize() instead (or in addition, if support for old PHP versions is necessary)"),
           {code_.file->path, code_.line});
  }
}

void ClassLinker::check_abstract_methods() {
  if (class_.is(modifier::is_interface | modifier::is_trait)) return;
  const bool may_be_abstract = class_.is(modifier::is_abstract);
  constexpr std::size_t most_listed = 3;
  std::size_t count = 0;
  std::string list;
  const auto note = [&](const Function* method) {
    if (method == nullptr || !method->is(modifier::is_abstract) ||
        (may_be_abstract && !method->is(modifier::is_private)))
      return;
    if (++count <= most_listed + 1)
      list += (count > 1 ? ", " : "") + (count > most_listed ? "..." : method->qualified_name());
  };
  for (const auto& entry : class_.methods) note(entry.value);
  for (const auto& entry : class_.properties) {
    note(entry.value->get_hook);
    note(entry.value->set_hook);
  }
  if (count == 0) return;
  const std::string_view methods = count == 1 ? "method" : "methods";
  if (may_be_abstract || class_.is(modifier::is_enum | modifier::is_anonymous)) {
    fail(capital_kind(), " ", name(), " must implement ", count, " abstract ", methods, " (", list, ")");
  } else {
    fail("Class ", name(), " contains ", count, " abstract ", methods,
         " and must therefore be declared abstract or implement the remaining ", methods, " (", list, ")");
  }
}

void ClassLinker::check_hooks(const Property& property) {
  if (!property.has_hooks() || property.owner != &class_) return;
  const Function* get = property.get_hook;
  const Function* set = property.set_hook;
  const std::string label = qualified_name(property);
  if (property.is_virtual() && property.code->default_value.is_present()) {
    fail("Cannot specify default value for virtual hooked property ", label);
  }
  if (!property.is_virtual() && get != nullptr && get->is(modifier::by_reference) && set != nullptr) {
    fail("Get hook of backed property ", name(), "::", property.name, " with set hook may not return by reference");
  }
  const auto is_abstract = [](const Function* hook) { return hook != nullptr && hook->is(modifier::is_abstract); };
  if (property.is(modifier::is_abstract) && !is_abstract(get) && !is_abstract(set)) {
    fail("Abstract property ", label, " must specify at least one abstract hook");
  }
  if (property.is_virtual() && property.is(modifier::set_visibility) && (get == nullptr || set == nullptr)) {
    fail(get == nullptr ? "Write" : "Read", "-only virtual property ", label,
         " must not specify asymmetric visibility");
  }
  if (set == nullptr || set->scope != &class_ || !property.is_typed()) return;
  run_check([this, &property, &value = set->code->parameters[0], label](bool is_final) {
    const Verdict verdict = variance_.is_subtype({property.code->type, class_}, {value.type, class_});
    if (verdict == Verdict::No || (verdict == Verdict::Unknown && is_final)) {
      fail("Type of parameter $", value.name, " of hook ", label, "::set must be compatible with property type");
    }
    return verdict;
  });
}

void ClassLinker::check_enum() {
  if (class_.properties.size() > (code_.backing_type != 0 ? 2 : 1)) fail("Enum ", name(), " cannot include properties");
  for (const std::string_view method :
       {"__construct", "__destruct", "__clone", "__get", "__set", "__unset", "__isset", "__toString", "__debugInfo",
        "__serialize", "__unserialize", "__sleep", "__wakeup", "__set_state"}) {
    if (class_.methods.find(method) != nullptr) fail("Enum ", name(), " cannot include magic method ", method);
  }
  if (class_.is_subtype_of("Serializable")) fail("Enum ", name(), " cannot implement the Serializable interface");
}

void ClassLinker::check_override_attributes() {
  if (class_.is(modifier::is_trait)) return;
  const auto check = [this](const Function* method) {
    if (method == nullptr || method->scope != &class_ || method->code->find_attribute("Override") == nullptr) return;
    if (contains(overriders_, method)) return;
    fail_at(method->code->file, method->code->line, method->qualified_name(),
            "() has #[\\Override] attribute, but no matching parent method exists");
  };
  for (const auto& entry : class_.methods) check(entry.value);
  for (const auto& property : class_.own_properties) {
    if (property->code->find_attribute("Override") != nullptr && !contains(overriders_, property.get())) {
      fail(qualified_name(*property), " has #[\\Override] attribute, but no matching parent property exists");
    }
    check(property->get_hook);
    check(property->set_hook);
  }
}

}  // namespace minphp
