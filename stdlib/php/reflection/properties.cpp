// ReflectionProperty and PropertyHookType.
#include "stdlib/php/reflection/descriptions.h"
#include "stdlib/php/reflection/laziness.h"
#include "stdlib/support/declared_properties.h"
#include "vm/sdk/objects.h"

namespace minphp::reflection {

std::uint32_t modifiers_of(const Property& property) {
  std::uint32_t modifiers = property.modifiers;
  if (property.is(modifier::is_readonly) && property.is(modifier::is_public) &&
      !property.is(modifier::set_visibility)) {
    modifiers |= modifier::protected_set;
  }
  return (modifiers & ~(modifier::public_set | modifier::by_reference)) |
         (property.is_virtual() ? virtual_property : 0);
}

std::vector<String> dynamic_property_names(Vm& vm, Object& object) {
  std::vector<String> names;
  for (const auto [key, value] : properties_for(vm, object, PropertyPurpose::ObjectVars)) {
    String name = key.to_string(vm.heap);
    if (!name.view().starts_with('\0') && object.klass().properties.find(name) == nullptr)
      names.push_back(std::move(name));
  }
  return names;
}

bool has_dynamic_property(Vm& vm, Object& object, const String& name) {
  if (object.builtin_state() != nullptr)
    return properties_for(vm, object, PropertyPurpose::ObjectVars)->find_verbatim(name.get()) != nullptr;
  const Object* const real = realize(vm, object);
  return real != nullptr && real->dynamic_properties && real->dynamic_properties->find_verbatim(name.get()) != nullptr;
}

namespace {

struct ReflectedProperty : Reflected<ReflectedProperty> {
  [[nodiscard]] bool is_empty() const { return klass == nullptr; }
  [[nodiscard]] std::uint32_t modifiers() const {
    return property != nullptr ? modifiers_of(*property) : modifier::is_public;
  }
  [[nodiscard]] const String& name() const { return plain_name; }
  [[nodiscard]] bool is_static() const { return property != nullptr && property->is(modifier::is_static); }
  [[nodiscard]] Class& owner() const { return property != nullptr ? *property->owner : *klass; }

  Class* klass = nullptr;              // the class that was asked for it, in whose scope it is used
  const Property* property = nullptr;  // null for a dynamic one
  String plain_name;
};
using Self = const ReflectedProperty;

void point_at(Vm& vm, Object& reflector, Class& klass, const String& name, const Property* property) {
  auto& state = reflector.state<ReflectedProperty>();
  state.klass = &klass;
  state.property = property;
  state.plain_name = name;
  set_names(vm, reflector, name, &state.owner());
}

Result<void> construct(Call& call, const Value& owner, const String& name) {
  Class* klass = require_class(call.vm(), owner);
  if (klass == nullptr) return Failed{};
  const Property* property = klass->properties.find(name);
  const bool exists = property != nullptr
                          ? belongs_to(*property, *klass)
                          : owner.is_object() && has_dynamic_property(call.vm(), owner.as_object(), name);
  if (call.failed()) return Failed{};
  if (!exists) return refuse(call, "Property ", klass->display_name(), "::$", name, " does not exist");
  point_at(call.vm(), call.self(), *klass, name, property);
  return {};
}

// Values

bool accepts_instance(Call& call, const Class& klass, const Object* object) {
  if (object == nullptr) {
    call.type_error(1, "must be provided for instance properties");
  } else if (!object->is_instance_of(klass)) {
    refuse(call, "Given object is not an instance of the class this property was declared in");
  }
  return !call.failed();
}

Failed refuse_uninitialized(Call& call, const Property& property) {
  return call.vm().throw_error("Typed ", property.is(modifier::is_static) ? "static " : "", "property ",
                               property.owner->display_name(), "::$", property.name,
                               " must not be accessed before initialization");
}

// The name is copied, because a hook may construct this reflector anew.
Result<Value> get_value(Call& call, Self& self, Object* object) {
  if (!self.is_static()) {
    if (!accepts_instance(call, self.owner(), object)) return Failed{};
    return read_property(call.vm(), *object, String(self.name()), self.klass);
  }
  const Property& property = *self.property;
  if (!initialize_class(call.vm(), *self.klass)) return Failed{};
  if (property.static_value.is_undefined()) return refuse_uninitialized(call, property);
  return property.static_value.dereferenced();
}

void set_static_value(Call& call, Self& self, const Value& first, const Value& second) {
  const Property& property = *self.property;
  if (second.is_undefined()) {
    call.vm().deprecated("Calling ReflectionProperty::setValue() with a single argument is deprecated");
  } else if (first.is_set() && !first.is_object()) {
    call.vm().deprecated(
        "Calling ReflectionProperty::setValue() with a 1st argument which is not null or an object is deprecated");
  }
  if (call.failed() || !initialize_class(call.vm(), *self.klass)) return;
  Value value = second.is_undefined() ? first : second;
  assign_to_slot(call.vm(), property, property.static_value, value);
}

Result<void> set_value(Call& call, Self& self, const Value& target, const Value& value) {
  if (value.is_undefined() && !self.is_static()) {
    return call.vm().throw_new("ArgumentCountError", "ReflectionProperty::setValue() expects exactly 2 arguments, ",
                               call.argument_count(), " given");
  }
  if (self.is_static()) {
    set_static_value(call, self, target, value);
    return {};
  }
  if (!target.is_object()) return call.type_error(1, "must be of type object, ", value_name(target), " given");
  write_property(call.vm(), target.as_object(), String(self.name()), value, self.klass);
  return {};
}

// The declaration that counts in the object's class, where a child may have added hooks. Null for a dynamic one.
const Property* effective_property(Self& self, Object& object) {
  if (self.property != nullptr && self.property->is(modifier::is_private)) return self.property;
  return object.klass().properties.find(self.name());
}

// The object in whose slot a stored property's value is, which initialises a lazy one if need be. Null on failure.
Object* holder_of(Call& call, Object& object, const Property& property) {
  Object& holder = holder_of_properties(object);
  return is_pending(holder, property.slot) ? realize(call.vm(), object) : &holder;
}

Result<Value> get_raw_value(Call& call, Self& self, Object& object) {
  if (!accepts_instance(call, *self.klass, &object)) return Failed{};
  const Property* property = effective_property(self, object);
  if (property != nullptr && property->is(modifier::is_static))
    return refuse(call, "May not use getRawValue on static properties");
  if (property == nullptr || property->get_hook == nullptr) return get_value(call, self, &object);
  if (property->is_virtual()) {
    return call.vm().throw_error("Must not read from virtual property ", object.klass().display_name(), "::$",
                                 self.name());
  }
  Object* const holder = holder_of(call, object, *property);
  if (holder == nullptr) return Failed{};
  const Value& value = holder->slot(property->slot).dereferenced();
  if (!value.is_undefined()) return value;
  if (property->is_typed()) return refuse_uninitialized(call, *property);
  call.vm().warning("Undefined property: ", object.klass().display_name(), "::$", self.name());
  return nullptr;
}

Result<void> set_raw_value(Call& call, Self& self, Object& object, const Value& given) {
  if (!accepts_instance(call, self.owner(), &object)) return Failed{};
  const Property* property = effective_property(self, object);
  if (property != nullptr && property->is(modifier::is_static))
    return refuse(call, "May not use setRawValue on static properties");
  if (property == nullptr || property->set_hook == nullptr) return set_value(call, self, call.argument(1), given);
  if (property->is_virtual()) {
    return call.vm().throw_error("Must not write to virtual property ", object.klass().display_name(), "::$",
                                 self.name());
  }
  Value value = given;
  if (const ObjectRef holder(holder_of(call, object, *property)); holder)
    assign_to_slot(call.vm(), *property, holder->slot(property->slot), value);
  return {};
}

bool is_initialized(Call& call, Self& self, Object* object) {
  if (self.is_static()) return initialize_class(call.vm(), *self.klass) && !self.property->static_value.is_undefined();
  if (!accepts_instance(call, *self.klass, object)) return false;
  if (const Property* property = effective_property(self, *object); property != nullptr && property->has_hooks()) {
    if (property->is_virtual()) return true;
    Object* const holder = holder_of(call, *object, *property);
    return holder != nullptr && !holder->slot(property->slot).is_undefined();
  }
  return has_property(call.vm(), *object, String(self.name()), self.klass, Presence::Exists);
}

// Lazy objects

// The stored property, or null with an exception. `action` names the method.
const Property* property_that_can_wait(Call& call, Self& self, const Property* property, const Object& object,
                                       std::string_view action) {
  const std::string_view kind = property == nullptr                 ? "dynamic"
                                : property->is(modifier::is_static) ? "static"
                                : property->is_virtual()            ? "virtual"
                                                                    : "";
  if (!kind.empty()) {
    const Class& owner = property != nullptr ? *property->owner : *self.klass;
    refuse(call, "Can not use ", action, " on ", kind, " property ", owner.display_name(), "::$", self.name());
  } else if (object.klass().state_type != nullptr) {
    refuse(call, "Can not use ", action, " on internal class ", object.klass().display_name());
  }
  return call.failed() ? nullptr : property;
}

Result<void> set_raw_value_lazily(Call& call, Self& self, Object& given, const Value& value) {
  if (!check_instance(call, *self.klass, given)) return Failed{};
  const ObjectRef object(&holder_of_properties(given));
  const Property* const property = property_that_can_wait(call, self, effective_property(self, *object), *object,
                                                          "setRawValueWithoutLazyInitialization");
  if (property == nullptr) return Failed{};
  Value& slot = object->slot(property->slot);
  const bool was_pending = is_pending(*object, property->slot);
  if (was_pending) slot.set_extra(0);
  if (Value stored = value; property->set_hook != nullptr) {
    assign_to_slot(call.vm(), *property, slot, stored);
  } else {
    write_property(call.vm(), *object, String(self.name()), stored, self.klass);
  }
  if (was_pending && slot.is_undefined() && object->is_lazy()) slot.set_extra(Object::IsPending);
  end_laziness_if_whole(*object);
  return {};
}

Result<void> skip_lazy_initialization(Call& call, Self& self, Object& given) {
  if (!check_instance(call, *self.klass, given)) return Failed{};
  if (property_that_can_wait(call, self, self.property, given, "skipLazyInitialization") == nullptr) return Failed{};
  Object& object = holder_of_properties(given);
  if (self.property->slot < object.klass().slots.size()) skip_initialization(object, self.property->slot);
  end_laziness_if_whole(object);
  return {};
}

bool is_lazy(Call& call, Self& self, Object& object) {
  return check_instance(call, *self.klass, object) && self.property != nullptr &&
         is_pending(holder_of_properties(object), self.property->slot);
}

// The declaration

String describe(Call& call, Self& self) {
  Description text(call.vm());
  text.add_property(self.property, String(self.name()));
  return text.finish();
}

String get_mangled_name(Call& /*call*/, Self& self) {
  return self.property != nullptr && self.property->mangled_name ? self.property->mangled_name : self.name();
}

template <bool declared>
bool is_declared(Call& /*call*/, Self& self) {
  return (self.property != nullptr) == declared;
}

bool is_promoted(Call& /*call*/, Self& self) { return self.property != nullptr && self.property->code->is_promoted; }
std::int64_t get_modifiers(Call& /*call*/, Self& self) { return self.modifiers(); }
ObjectRef get_declaring_class(Call& call, Self& self) { return reflect_class(call.vm(), &self.owner()); }

Value get_comment(Call& /*call*/, Self& self) {
  if (self.property == nullptr || !self.property->code->doc_comment) return false;
  return self.property->code->doc_comment;
}

bool has_type(Call& /*call*/, Self& self) { return self.property != nullptr && self.property->is_typed(); }

ObjectRef get_type(Call& call, Self& self) {
  return has_type(call, self) ? reflect_type(call.vm(), self.property->code->type) : nullptr;
}

ObjectRef get_settable_type(Call& call, Self& self) {
  if (self.property == nullptr) return nullptr;
  if (const Function* hook = self.property->set_hook) return reflect_type(call.vm(), hook->code->parameters[0].type);
  return self.property->is_virtual() ? reflect_type(call.vm(), {.mask = type_mask::never}) : get_type(call, self);
}

bool has_default(Call& /*call*/, Self& self) {
  return self.property != nullptr && has_declared_default(*self.property);
}

Value get_default(Call& call, Self& self) {
  if (has_default(call, self)) return declared_default(call.vm(), *self.property);
  call.vm().deprecated(
      "ReflectionProperty::getDefaultValue() for a property without a default value is deprecated, use "
      "ReflectionProperty::hasDefaultValue() to check if the default value exists");
  return nullptr;
}

Result<Array> get_attributes(Call& call, Self& self, std::optional<std::string_view> name, std::int64_t flags) {
  if (self.property == nullptr) return Array();
  return reflect_attributes(
      call, {self.property->code, AttributeTarget::Property, &self.owner(), self.owner().code->file}, name, flags);
}

// Hooks

bool has_hooks(Call& /*call*/, Self& self) { return self.property != nullptr && self.property->has_hooks(); }

Array get_hooks(Call& call, Self& self) {
  if (!has_hooks(call, self)) return {};
  Array hooks = Array::hash(call.heap(), 2);
  for (const auto& [kind, hook] : {std::pair{"get", self.property->get_hook}, {"set", self.property->set_hook}}) {
    if (hook != nullptr) hooks->set_text(kind, reflect_method(call.vm(), ReflectedFunction(*hook)));
  }
  return hooks;
}

Function* hook_of(Self& self, Object& kind) {
  if (self.property == nullptr) return nullptr;
  return kind.slot(0).as_string() == "Get" ? self.property->get_hook : self.property->set_hook;
}

bool has_hook(Call& /*call*/, Self& self, Object& kind) { return hook_of(self, kind) != nullptr; }

ObjectRef get_hook(Call& call, Self& self, Object& kind) {
  Function* hook = hook_of(self, kind);
  return hook != nullptr ? reflect_method(call.vm(), ReflectedFunction(*hook)) : nullptr;
}

constexpr auto members = builtin_table(
    member("const int IS_STATIC = 16"), member("const int IS_READONLY = 128"), member("const int IS_PUBLIC = 1"),
    member("const int IS_PROTECTED = 2"), member("const int IS_PRIVATE = 4"), member("const int IS_ABSTRACT = 64"),
    member("const int IS_PROTECTED_SET = 2048"), member("const int IS_PRIVATE_SET = 4096"),
    member("const int IS_VIRTUAL = 512"), member("const int IS_FINAL = 32"), member("public string $name"),
    member("public string $class"), builtin<refuse_clone>("private __clone(): void"),
    builtin<construct>("__construct(object|string $class, string $property)"), method<describe>("__toString(): string"),
    method<get_name<Self>>("getName(): tentative string"), method<get_mangled_name>("getMangledName(): string"),
    method<get_value>("getValue(?object $object = null): tentative mixed"),
    method<set_value>("setValue(mixed $objectOrValue, mixed $value = UNKNOWN): tentative void"),
    method<get_raw_value>("getRawValue(object $object): mixed"),
    method<set_raw_value>("setRawValue(object $object, mixed $value): void"),
    method<set_raw_value_lazily>("setRawValueWithoutLazyInitialization(object $object, mixed $value): void"),
    method<skip_lazy_initialization>("skipLazyInitialization(object $object): void"),
    method<is_lazy>("isLazy(object $object): bool"),
    method<is_initialized>("isInitialized(?object $object = null): tentative bool"),
    method<has_modifier<Self, modifier::is_public>>("isPublic(): tentative bool"),
    method<has_modifier<Self, modifier::is_private>>("isPrivate(): tentative bool"),
    method<has_modifier<Self, modifier::is_protected>>("isProtected(): tentative bool"),
    method<has_modifier<Self, modifier::private_set>>("isPrivateSet(): bool"),
    method<has_modifier<Self, modifier::protected_set>>("isProtectedSet(): bool"),
    method<has_modifier<Self, modifier::is_static>>("isStatic(): tentative bool"),
    method<has_modifier<Self, modifier::is_readonly>>("isReadOnly(): bool"),
    method<is_declared<true>>("isDefault(): tentative bool"), method<is_declared<false>>("isDynamic(): bool"),
    method<has_modifier<Self, modifier::is_abstract>>("isAbstract(): bool"),
    method<has_modifier<Self, virtual_property>>("isVirtual(): bool"), method<is_promoted>("isPromoted(): bool"),
    method<get_modifiers>("getModifiers(): tentative int"),
    method<get_declaring_class>("getDeclaringClass(): tentative ReflectionClass"),
    method<get_comment>("getDocComment(): tentative string|false"),
    builtin<ignore_accessibility>(
        "setAccessible(bool $accessible): tentative void deprecated since 8.5, as it has no effect since PHP 8.1"),
    method<get_type>("getType(): tentative ?ReflectionType"),
    method<get_settable_type>("getSettableType(): ?ReflectionType"), method<has_type>("hasType(): tentative bool"),
    method<has_default>("hasDefaultValue(): bool"), method<get_default>("getDefaultValue(): tentative mixed"),
    method<get_attributes>("getAttributes(?string $name = null, int $flags = 0): array"),
    method<has_hooks>("hasHooks(): bool"), method<get_hooks>("getHooks(): array"),
    method<has_hook>("hasHook(PropertyHookType $type): bool"),
    method<get_hook>("getHook(PropertyHookType $type): ?ReflectionMethod"),
    method<has_modifier<Self, modifier::is_final>>("isFinal(): bool"));

constexpr auto hook_types = builtin_table(member("case Get = 'get'"), member("case Set = 'set'"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedProperty>("class ReflectionProperty implements Reflector; unserializable", members),
    builtin_class("enum PropertyHookType: string", hook_types));

}  // namespace

ObjectRef reflect_property(Vm& vm, Class& klass, const String& name, const Property* property) {
  ObjectRef reflector = instantiate(vm, "ReflectionProperty");
  if (reflector) point_at(vm, *reflector, klass, name, property);
  return reflector;
}

extern constexpr Builtins property_builtins{.classes = classes};

}  // namespace minphp::reflection
