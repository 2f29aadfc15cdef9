// Making an engine's class or enum from a host's description, in the form of a built-in's row.
#include "embed/host_class.h"

#include <algorithm>

#include "vm/builtins/builtin.h"
#include "vm/semantics/constants.h"

namespace minphp::api::detail {
namespace {

void never_called(Call& call) { call.vm().throw_error("Only the host makes a ", call.self().klass().display_name()); }

// In the class or its bases.
const Routine* find_method(const DefinedClass& defined, const Namespace& among, std::string_view name) {
  for (const DefinedClass* each = &defined; each != nullptr; each = among.class_of(each->description.base_type)) {
    if (const Routine* method = each->methods.find(name)) return method;
  }
  return nullptr;
}

std::uint32_t visibility_of(const Routine& method) {
  return std::max(method.parts().modifiers & modifier::visibility, modifier::is_public);
}

// What the linker would end the script for.
Result<void> check_overrides(const DefinedClass& defined, const DefinedClass& base, const Namespace& among) {
  for (const auto& [name, method] : defined.methods.names()) {
    const Routine* overridden = find_method(base, among, name);
    if (overridden != nullptr &&
        (overridden->is_static != method->is_static || (overridden->parts().modifiers & modifier::is_final) != 0 ||
         visibility_of(*method) > visibility_of(*overridden))) {
      return usage_error(concat(defined.description.name, "::", name, "() cannot override the method of its base"));
    }
  }
  return {};
}

Result<void> check_interface(Registry& registry, const DefinedClass& defined, const Namespace& among,
                             const std::string& name) {
  const ClassDescription& description = defined.description;
  const php::Class* interface = registry.find_class(name, ClassLookup::Loaded);
  if (interface == nullptr || !interface->is(modifier::is_interface) || !interface->is_builtin())
    return usage_error(concat(name, " is not a built-in interface"));
  const auto is_named = [&name](const std::string& other) { return equals_ignoring_case(other, name); };
  // The engine takes these for its own classes, and looks inside their objects.
  if (interface->is_subtype_of("Throwable") || interface->is_subtype_of("UnitEnum") ||
      interface->is_subtype_of("DateTimeInterface") || interface->role == ClassRole::Traversable ||
      std::ranges::count_if(description.interfaces, is_named) > 1)
    return usage_error(concat(description.name, " cannot implement ", name));
  for (const auto& [method_name, declaration] : interface->methods) {
    const Routine* method = find_method(defined, among, method_name);
    if (method == nullptr || method->is_static != declaration->is(modifier::is_static) ||
        visibility_of(*method) != modifier::is_public)
      return usage_error(concat(description.name, " lacks ", declaration->qualified_name(), "()"));
  }
  return {};
}

std::string header_of(const HostClass& bound) {
  const ClassDescription& description = bound.description;
  if (description.is_enum) return concat("enum ", description.name, ": int");
  std::string header = "class " + description.name;
  if (bound.base != nullptr) header += " extends " + bound.base->description.name;
  for (const std::string& name : description.interfaces)
    header += concat(&name == description.interfaces.data() ? " implements " : ", ", without_leading_backslash(name));
  return header + "; unserializable sealed";
}

std::string declaration_of(const Namespace& names, const ClassDescription& owner, const ConstantDescription& constant) {
  if (owner.is_enum && Namespace::case_for(owner, constant.number.payload) == &constant)
    return concat("case ", constant.name, " = ", Namespace().source_of(constant));
  // A derived class may give the name another type, which the linker does not check in a built-in.
  return concat("const ", names.type_of(constant), " ", constant.name, " = ", names.source_of(constant));
}

void describe(HostClass& bound, const DefinedClass& defined) {
  const ClassDescription& description = defined.description;
  const Namespace& names = bound.bindings.names;
  const auto add = [&bound](std::string text, BuiltinBody body = nullptr) {
    bound.members.push_back({bound.texts.emplace_back(std::move(text)), body});
  };
  for (const ConstantDescription& constant : description.constants) add(declaration_of(names, description, constant));
  for (const ClassDescription::Property& property : description.properties)
    add(concat(names.type_of(property), " $", property.name, " { get; }"));
  for (const auto& [name, method] : defined.methods.names()) {
    auto [signature, body] = bound.bindings.row_of(*method);
    add(std::move(signature), body);
  }
  // It also hides a base's, which would make an instance of the wrong C++ class.
  if (!description.is_enum && defined.methods.find("__construct") == nullptr)
    bound.members.push_back(builtin<never_called>("__construct()"));
  const StateType* state = description.copy != nullptr ? &HostObject::cloneable : &HostObject::uncloneable;
  bound.entry = {bound.texts.emplace_back(header_of(bound)), description.name, bound.members,
                 description.is_enum ? nullptr : state, name_hash(description.name)};
}

// Scripts may not declare a bound property again, but a derived C++ class may.
php::Class& link_class(Registry& registry, HostClass& bound) {
  std::vector<std::pair<Property*, std::uint32_t>> hidden;
  for (const ClassDescription::Property& property : bound.description.properties) {
    const Property* inherited = bound.base != nullptr ? bound.base->klass->properties.find(property.name) : nullptr;
    if (inherited != nullptr) hidden.emplace_back(const_cast<Property*>(inherited), inherited->modifiers);
  }
  for (const auto& [property, modifiers] : hidden) property->modifiers = modifier::is_public;
  php::Class& klass = registry.load_builtin_class(bound.entry);
  for (const auto& [property, modifiers] : hidden) property->modifiers = modifiers;
  return klass;
}

}  // namespace

Result<void> Bindings::check_class(const DefinedClass& defined, const Namespace& among) {
  const ClassDescription& description = defined.description;
  if (description.base_type != nullptr) {
    const DefinedClass* base = among.class_of(description.base_type);
    if (base == nullptr || base == &defined)
      return usage_error(concat("The base of ", description.name, " must be defined first"));
    if (Result<void> checked = check_overrides(defined, *base, among); !checked) return checked;
  }
  for (const std::string& name : description.interfaces) {
    if (Result<void> checked = check_interface(vm.registry, defined, among, name); !checked) return checked;
  }
  return {};
}

HostClass& Bindings::load(const DefinedClass& defined) {
  const ClassDescription& description = defined.description;
  if (const auto loaded = classes_.find(description.type); loaded != classes_.end()) return *loaded->second;
  const HostClass* base = description.base_type != nullptr ? class_of(description.base_type) : nullptr;
  HostClass& bound = *(classes_[description.type] = std::make_unique<HostClass>(*this, defined));
  bound.base = base;
  bound.is_measured = description.measure != nullptr || (base != nullptr && base->is_measured);
  bound.holds_values = !description.holders.empty() || (base != nullptr && base->holds_values);
  describe(bound, defined);
  php::Class& klass = link_class(vm.registry, bound);
  bound.klass = &klass;
  for (const auto& [name, method] : defined.methods.names()) attach(*klass.methods.find(name), *method);
  for (std::size_t index = 0; index < description.properties.size(); ++index)
    bound.properties.emplace_back(*this, bound, description.properties[index]).attach(*klass.own_properties[index]);
  for (const auto& [operation, routine] : defined.operators)
    bound.operators.emplace_back(operation, &make_overload(routine, nullptr));
  for (std::size_t index = 0; description.is_enum && index < description.constants.size(); ++index)
    bound.cases.emplace(description.constants[index].number.payload, klass.own_constants[index].get());
  return bound;
}

void* HostClass::cast(void* pointer, const void* type) const {
  void* found = nullptr;
  find_in_lineage(pointer, [&](const HostClass& each, void* part) {
    if (each.description.type == type) found = part;
    return found != nullptr;
  });
  return found;
}

php::Value HostClass::case_for(std::int64_t number) const {
  const auto found = cases.find(number);
  return found != cases.end() ? constant_value(bindings.vm, *found->second) : php::Value();
}

Result<Value> make_case(Engine& engine, const void* type, std::int64_t number) {
  Link* link = Core::link_of(engine);
  if (!is_alive(link)) return engine_is_gone();
  const HostClass* bound = Bindings::of(*link->core).class_of(type);
  if (bound == nullptr) return Value(number);
  if (!bound->cases.contains(number)) {
    Error error("ValueError", concat(number, " is not a valid backing value for enum ", bound->description.name));
    error.kind = Error::Kind::Conversion;
    return error;
  }
  return enter(link, [&](Core& /*core*/) { return bound->case_for(number); });
}

Result<Value> number_of_case(const Value& value, const void* type) {
  Link* link = Access::link(value);
  const HostClass* bound = is_alive(link) ? Bindings::of(*link->core).class_of(type) : nullptr;
  if (bound == nullptr) return value;
  if (!inner(value).is_object() || &inner(value).as_object().klass() != bound->klass)
    return mismatch(bound->description.name, value);
  return Value(inner(value).as_object().slot(1).as_int());
}

}  // namespace minphp::api::detail
