#include "stdlib/php/standard/serialize/object_restoring.h"

#include <algorithm>

#include "stdlib/php/standard/serialize/numbering.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/syntax.h"

namespace minphp {

bool is_class_name(std::string_view name) {
  return std::all_of(name.begin(), name.end(), [](char byte) { return continues_label(byte) || byte == '\\'; });
}

Class* find_serialized_class(Vm& vm, const String& name) {
  Class* klass = vm.registry.find_class(name);
  if (klass != nullptr || vm.failed()) return klass;
  const String loader(vm.heap, vm.settings.get("unserialize_callback_func").value_or(""));
  if (loader.empty()) return nullptr;
  std::string problem;
  const Callable callback = resolve_callable(vm, loader, &problem);
  if (callback) {
    callback.call(vm, {name});
  } else if (!vm.failed()) {
    vm.throw_error("Invalid callback ", loader, ", ", problem);
  }
  if (!vm.failed()) klass = vm.registry.find_class(name);
  if (klass == nullptr && !vm.failed()) {
    raise_in_builtin(vm, level::warning, {"Function ", loader, "() hasn't defined the class it was called for"});
  }
  return klass;
}

Class* find_serialized_enum(Vm& vm, std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  if (name.size() == text.size()) {
    raise_in_builtin(vm, level::warning, {"Invalid enum name '", text, "' (missing colon)"});
    return nullptr;
  }
  if (!is_class_name(name)) return nullptr;
  Class* klass = vm.registry.find_class(name);
  if (klass != nullptr && klass->is(modifier::is_enum)) return klass;
  if (!vm.failed()) {
    raise_in_builtin(vm, level::warning, {"Class '", name, klass == nullptr ? "' not found" : "' is not an enum"});
  }
  return nullptr;
}

ObjectRef find_serialized_case(Vm& vm, Class& klass, std::string_view text) {
  const std::string_view name = text.substr(text.find(':') + 1);
  ClassConstant* constant = klass.constants.find(name);
  if (constant == nullptr) {
    raise_in_builtin(vm, level::warning, {"Undefined constant ", klass.name, "::", name});
  } else if (!constant->code->is_case) {
    raise_in_builtin(vm, level::warning, {klass.name, "::", name, " is not an enum case"});
  } else if (const Value& value = constant_value(vm, *constant); value.is_object()) {
    return ObjectRef(&value.as_object());
  }
  return nullptr;
}

std::optional<const Property*> find_serialized_property(Vm& vm, Object& object, const String& mangled_name) {
  const Class& klass = object.klass();
  if (klass.properties.empty() && klass.has(Class::AllowsDynamicProperties) &&
      !klass.has(Class::ForbidsDynamicProperties))
    return nullptr;
  UnmangledName parts{mangled_name};
  if (mangled_name.view().starts_with('\0') && !klass.properties.empty()) {
    const std::size_t end = mangled_name.view().find('\0', 1);
    if (mangled_name.size() < 3 || end == 1 || end >= mangled_name.size() - 1) {
      vm.notice(mangled_name.size() < 3 || end == 1 ? "Illegal" : "Corrupt", " member variable name");
      return std::nullopt;
    }
    parts = unmangle(mangled_name);
  }
  const Property* property = klass.properties.find(parts.name);
  if (property != nullptr && property->is(modifier::is_static)) property = nullptr;
  if (property == nullptr || property->mangled_name != mangled_name) {
    for (const Property* declared : klass.slots) {
      if (declared != nullptr && declared->mangled_name == mangled_name) return declared;
    }
    if (!parts.owner.empty() && parts.owner != "*" && !equals_ignoring_case(parts.owner, klass.name))
      property = nullptr;
  }
  if (property != nullptr && !property->is_virtual()) return property;

  if (property != nullptr) {
    raise_in_builtin(vm, level::warning,
                     {"Cannot unserialize value for virtual property ", klass.display_name(), "::$", parts.name});
    return std::nullopt;
  }
  if (object.dynamic_properties && object.dynamic_properties->find_verbatim(mangled_name.get()) != nullptr)
    return nullptr;
  if (klass.has(Class::ForbidsDynamicProperties)) {
    vm.throw_error("Cannot create dynamic property ", klass.display_name(), "::$", unmangle(mangled_name).name);
  } else if (!klass.has(Class::AllowsDynamicProperties)) {
    vm.deprecated("Creation of dynamic property ", klass.display_name(), "::$", unmangle(mangled_name).name,
                  " is deprecated");
  }
  if (vm.failed()) return std::nullopt;
  return nullptr;
}

bool restore_property(Vm& vm, Object& object, const Property& property, Value value) {
  const TypeDeclaration& type = property.code->type;
  const Value& plain = value.dereferenced();
  const TypeMask fitting = type_mask::of(plain.type()) | (plain.is_int() ? type_mask::real : 0);
  if (type.is_declared() &&
      (plain.is_scalar() ? !type.allows(fitting)
                         : plain.is_object() && type.classes.empty() && !type.allows(type_mask::object))) {
    vm.type_error("Cannot assign ", value_name(plain), " to property ", property.owner->display_name(), "::$",
                  property.name, " of type ", type.to_string());
    return false;
  }
  Value& slot = object.slot(property.slot);
  if (value.is_reference()) return bind_slot(vm, property, slot, value.as_reference());
  // A name that comes twice replaces the reference that it first had.
  if (slot.is_reference() && property.is_typed()) remove_type_source(vm.heap, slot.as_reference(), property);
  const Value replaced = std::move(slot);
  return assign_to_slot(vm, property, slot, value);
}

}  // namespace minphp
