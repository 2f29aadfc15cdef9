// Which declared property a name means, who may write it, and what its type lets into its slot.
#include "lang/bytecode/opcode.h"
#include "vm/engine/vm.h"
#include "vm/semantics/builtin_property.h"
#include "vm/semantics/constants.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/property_access.h"
#include "vm/semantics/references.h"
#include "vm/semantics/resolution.h"
#include "vm/semantics/type_checks.h"

namespace minphp {

bool fit_to_property(Vm& vm, const Property& property, Value& value) {
  if (coerce_to_type(vm, property.type, value, property.owner, runs_strictly(vm.frame))) return true;
  if (!vm.failed()) vm.type_error("Cannot assign ", value_name(value), " to ", describe(property));
  return false;
}

PropertyLookup look_up_property(const Class& klass, const String& name, const Class* scope) {
  using Kind = PropertyLookup::Kind;
  const Property* property = klass.properties.find(name);
  if (property == nullptr) return {!name.empty() && name.c_str()[0] == '\0' ? Kind::Illegal : Kind::Dynamic};
  if (property->shadows_private && scope != nullptr && scope != property->owner && klass.is_subtype_of(*scope)) {
    const Property* own = scope->properties.find(name);
    if (own != nullptr && own->owner == scope && own->is(modifier::is_private) &&
        (!own->is(modifier::is_static) || property->is(modifier::is_static))) {
      property = own;
    }
  }
  if (!is_accessible(*property, scope)) {
    const bool is_inherited_private = property->is(modifier::is_private) && property->owner != &klass;
    return is_inherited_private ? PropertyLookup{Kind::Dynamic} : PropertyLookup{Kind::Hidden, property};
  }
  return {property->is(modifier::is_static) ? Kind::Dynamic : Kind::Declared, property};
}

bool may_write(const Property& property, const Class* scope) {
  if (!property.is(modifier::protected_set | modifier::private_set) || scope == property.owner) return true;
  const Class& root = *property.prototype->owner;
  return property.is(modifier::protected_set) && scope != nullptr &&
         (scope->is_subtype_of(root) || root.is_subtype_of(*scope));
}

void refuse_write(Vm& vm, const Property& property, const Class* scope, std::string_view verb) {
  const std::string_view restriction = property.is(modifier::private_set)   ? " private(set)"
                                       : property.is(modifier::is_readonly) ? " protected(set) readonly"
                                                                            : " protected(set)";
  vm.throw_error("Cannot ", verb, restriction, " property ", qualified_name(property), " from ", scope_name(scope));
}

bool is_inside_hook(const Vm& vm, const Object& object, const Property& property) {
  const Frame* frame = vm.frame;
  Object* const self = frame != nullptr ? frame->this_object() : nullptr;
  if (self == nullptr || (self != &object && &holder_of_properties(*self) != &object)) return false;
  const String& hooked = frame->function->code->hooked_property;
  return hooked && hooked == property.name && frame->scope()->properties.find(hooked)->prototype == property.prototype;
}

bool assign_to_slot(Vm& vm, const Property& property, Value& slot, Value& value) {
  if (!fit_to_property(vm, property, value)) return false;
  slot.set_extra(0);
  if (slot.is_reference() && slot.as_reference().sources != nullptr)
    return assign_checked(vm, slot.as_reference(), value);
  slot.dereferenced() = value;
  return true;
}

bool bind_slot(Vm& vm, const Property& property, Value& slot, Reference& reference) {
  const Ref<Reference> held(&reference);
  if (property.is_typed()) {
    Value value = reference.value;
    if (!fit_to_property(vm, property, value)) return false;
    if (reference.sources != nullptr && value.type() != reference.value.type()) {
      vm.type_error("Reference with value of type ", type_name(reference.value), " held by ",
                    describe(*reference.sources->property), " is not compatible with ", describe(property));
      return false;
    }
    add_type_source(vm.heap, reference, property);
    if (slot.is_reference()) remove_type_source(vm.heap, slot.as_reference(), property);
    std::swap(reference.value, value);
    slot.set_extra(0);
  }
  slot = held;
  return true;
}

Value typed_place(Vm& vm, const Property& property, Value& slot, std::uint8_t mode) {
  const TypeDeclaration& type = property.code->type;
  const auto access = static_cast<Access>(mode & place_mode::access);
  const bool becomes_array =
      (mode & place_mode::for_element) != 0 && access != Access::Unset && slot.dereferenced().type() <= Type::False;
  if (becomes_array && !type.allows(type_mask::array)) {
    vm.type_error("Cannot auto-initialize an array inside ", describe(property));
    return {};
  }
  if (access != Access::Reference) return place_of(slot);
  if (slot.is_undefined() && !type.allows(type_mask::null)) {
    vm.throw_error("Cannot access uninitialized non-nullable ", property.is(modifier::is_static) ? "static " : "",
                   "property ", qualified_name(property), " by reference");
    return {};
  }
  if (slot.make_reference(vm.heap).sources == nullptr) add_type_source(vm.heap, slot.as_reference(), property);
  return place_of(slot);
}

const Property* find_static_property(Vm& vm, Class& klass, std::string_view name, const Class* scope, bool quiet) {
  const Property* property = klass.properties.find(name);
  if (property != nullptr && !is_accessible(*property, scope)) {
    if (!quiet)
      vm.throw_error("Cannot access ", visibility_name(property->modifiers), " property ", klass.display_name(), "::$",
                     name);
    return nullptr;
  }
  if (property == nullptr || !property->is(modifier::is_static)) {
    if (!quiet) vm.throw_error("Access to undeclared static property ", klass.display_name(), "::$", name);
    return nullptr;
  }
  if (!initialize_class(vm, klass)) return nullptr;
  if (klass.is(modifier::is_trait)) {
    vm.deprecated("Accessing static trait property ", qualified_name(*property),
                  " is deprecated, it should only be accessed on a class using the trait");
  }
  return vm.failed() ? nullptr : property;
}

}  // namespace minphp
