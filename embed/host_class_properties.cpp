// The properties of bound classes.
#include "embed/host_class.h"
#include "vm/semantics/property_tables.h"
#include "vm/semantics/type_checks.h"

namespace minphp::api::detail {
namespace {

// The hooks serve what goes through all of an object's properties, and Reflection.
php::Value get_hook(Vm& /*vm*/, Frame& frame) {
  return BuiltinProperty::behind(frame.function)->read(frame.self, php::Access::Read);
}

php::Value set_hook(Vm& /*vm*/, Frame& frame) {
  BuiltinProperty::behind(frame.function)->write(frame.self, frame.slots()[0]);
  return nullptr;
}

// Whether to write inside the value would change only a copy.
bool is_copy(const php::Value& value) {
  if (!value.is_object()) return true;
  const HostObject* state = HostObject::of(value.as_object());
  return value.as_object().is_unique() && state != nullptr && state->is_sole_owner();
}

HostObject* find_inner(const HostObject& outer, const HostProperty& property) {
  HostObject* inner = outer.first_inner;
  while (inner != nullptr && (inner->inner_of != &property || Object::holding(*inner).count == 0))
    inner = inner->next_inner;
  return inner;
}

}  // namespace

HostProperty::HostProperty(Bindings& bindings, const HostClass& owner, const ClassDescription::Property& description)
    : vm_(bindings.vm),
      link_(bindings.link),
      owner_(owner),
      description_(description),
      number_(description.number.get()),
      subject_(concat(owner.description.name, "::$", description.name)) {}

void HostProperty::attach(Property& property) {
  property_ = &property;
  const std::string type = owner_.bindings.names.type_of(description_);
  const auto make_hook = [&](std::string_view kind, const std::string& rest, BuiltinBody body) {
    php::Function* hook = vm_.registry.make_builtin(concat(kind, rest), body, property.owner);
    hook->name = vm_.registry.intern(concat("$", property.name, "::", kind));
    hook->host_data = static_cast<BuiltinProperty*>(this);
    return hook;
  };
  const bool is_writable = description_.set != nullptr;
  // What a Convert gives is not checked against its php_type, so nothing may rely on this type.
  property.get_hook = make_hook("get", "(): tentative " + type, get_hook);
  property.set_hook = is_writable ? make_hook("set", concat("(", type, " $value): void"), set_hook) : nullptr;
  // A subclass's own slot for it would be a second value beside the one that C++ has.
  property.modifiers |= modifier::is_final | (is_writable ? 0 : modifier::is_readonly);
  property.owner->flags |= php::Class::HasHooks;
}

void* HostProperty::instance_in(const HostObject& state) const {
  if (state.of_class == &owner_ || state.pointer == nullptr) return state.pointer;
  return state.of_class->cast(state.pointer, owner_.description.type);
}

php::Value HostProperty::read(const php::Value& self, php::Access access) {
  if (number_ != nullptr && access < php::Access::Write) {
    if (const void* instance = instance_in(self.as_object().state<HostObject>()))
      return value_in(number_->get(instance));
  }
  return call_getter(self, access);
}

void HostProperty::write(const php::Value& self, php::Value& value) {
  const HostObject& state = self.as_object().state<HostObject>();
  if (number_ != nullptr && description_.set != nullptr && !state.is_const && !state.is_measured) {
    if (void* instance = instance_in(state); instance != nullptr && number_->set(instance, *as_slots(&value))) return;
  }
  call_setter(self, value);
}

php::Value HostProperty::call_getter(const php::Value& self, php::Access access) {
  if (description_.get == nullptr) return read_inner(self);
  php::Value value = call_host(vm_, *description_.get, unwatched_calls_,
                               {&link_, as_slots(&self), nullptr, subject_.c_str()}, nullptr);
  if (access >= php::Access::Write && !vm_.failed() && is_copy(value)) [[unlikely]] {
    vm_.throw_error("Indirect modification of ", self.as_object().klass().display_name(), "::$", description_.name,
                    " is not allowed");
    return {};
  }
  return value;
}

php::Value HostProperty::read_inner(const php::Value& self) {
  HostObject& outer = self.as_object().state<HostObject>();
  if (const HostObject* known = outer.pointer != nullptr ? find_inner(outer, *this) : nullptr)
    return ObjectRef(&Object::holding(*known));
  const Result<void*> part =
      instance_of(Borrowed(*as_slots(&self), &link_).get(), owner_.description.type, nullptr, false);
  HostClass* bound = owner_.bindings.class_of(description_.inner_type);
  if (!part || bound == nullptr) {
    raise_in_script(&link_, part ? Error("Error", "The C++ class of " + subject_ + " is not bound") : part.error());
    return {};
  }
  Instance instance = description_.locate(*part);
  instance.is_const = instance.is_const || outer.is_const;
  ObjectRef object = HostObject::make(*bound, std::move(instance));
  if (!object) return {};
  object->state<HostObject>().enter(outer, *this);
  return object;
}

// As with a declared property, whoever has the old value keeps it.
bool HostProperty::release_inner(const php::Value& self) {
  const HostObject& outer = self.as_object().state<HostObject>();
  HostObject* inner = outer.is_const || outer.pointer == nullptr ? nullptr : find_inner(outer, *this);
  if (inner == nullptr) return true;
  const ObjectRef held(&Object::holding(*inner));
  return inner->take_copy(*inner->of_class, description_.copy_inner, inner->pointer);
}

void HostProperty::call_setter(const php::Value& self, php::Value& value) {
  if (description_.set == nullptr) [[unlikely]] {
    vm_.throw_error("Cannot modify readonly property ", self.as_object().klass().display_name(), "::$",
                    description_.name);
    return;
  }
  if (!property_->type.accepts_quickly(value) && (!fit_to_property(vm_, *property_, value) || vm_.failed())) return;
  if (description_.get == nullptr) [[unlikely]] {
    // `$a->b = $a->b` changes nothing, and a value without an instance is refused by the setter.
    const HostObject* given = value.is_object() ? HostObject::of(value.as_object()) : nullptr;
    const bool replaces = given != nullptr && given->pointer != nullptr &&
                          given != find_inner(self.as_object().state<HostObject>(), *this);
    if (replaces && !release_inner(self)) return;
  }
  call_host(vm_, *description_.set, unwatched_calls_, {&link_, as_slots(&self), as_slots(&value), subject_.c_str()},
            nullptr);
}

Array HostObject::properties_for(Vm& vm, Object& self, PropertyPurpose purpose) {
  // get_object_vars() has been through the declared properties already.
  if (pointer == nullptr || purpose == PropertyPurpose::ObjectVars) return mangled_properties(vm, self);
  const php::Value held = ObjectRef(&self);
  Array table = Array::hash(vm.heap);
  for (const Property* property : instance_properties(self.klass())) {
    BuiltinProperty* bound = BuiltinProperty::behind(property->get_hook);
    if (bound == nullptr || vm.failed()) continue;
    php::Value value = bound->read(held, php::Access::Read);
    if (!vm.failed()) table->set(php::Key::verbatim(property->name.get()), std::move(value));
  }
  for (const auto [key, value] : mangled_properties(vm, self)) table->set(key, value);
  return table;
}

}  // namespace minphp::api::detail
