// ReflectionClass, ReflectionObject and ReflectionEnum.
#include "stdlib/php/reflection/descriptions.h"
#include "stdlib/php/reflection/laziness.h"
#include "stdlib/support/declared_properties.h"
#include "vm/sdk/builtin.h"

namespace minphp::reflection {

ObjectRef reflect_class(Vm& vm, Class* klass) {
  if (klass == nullptr) return nullptr;
  ObjectRef reflector =
      make_reflector(vm, klass->is(modifier::is_enum) ? "ReflectionEnum" : "ReflectionClass", klass->name);
  if (reflector) reflector->state<ReflectedClass>().klass = &lasting(*klass);
  return reflector;
}

namespace {

using Self = const ReflectedClass;
using Filter = std::optional<std::int64_t>;

constexpr std::int64_t unknown_class_code = -1;

bool passes(Filter filter, std::uint32_t modifiers) { return !filter || (*filter & modifiers) != 0; }

void construct_class(Call& call, const Value& object_or_name) {
  Class* klass = require_class(call.vm(), object_or_name, unknown_class_code);
  if (klass == nullptr) return;
  set_names(call.vm(), call.self(), klass->name);
  auto& state = call.state<ReflectedClass>();
  state.klass = klass;
  state.instance = nullptr;
}

void construct_object(Call& call, Object& object) {
  set_names(call.vm(), call.self(), object.klass().name);
  auto& state = call.state<ReflectedClass>();
  state.klass = &lasting(object.klass());
  state.instance = ObjectRef(&object);
}

// What kind of class it is

bool is_abstract(Call& /*call*/, Self& self) {
  const auto is_abstract_method = [](const Function* method) {
    return method != nullptr && method->is(modifier::is_abstract);
  };
  for (const auto& [name, method] : self.klass->methods) {
    if (is_abstract_method(method)) return true;
  }
  for (const auto& [name, property] : self.klass->properties) {
    if (is_abstract_method(property->get_hook) || is_abstract_method(property->set_hook)) return true;
  }
  return self.klass->is(modifier::is_abstract);
}

bool is_concrete(const Class& klass) {
  return !klass.is(modifier::is_interface | modifier::is_trait | modifier::is_abstract);
}
bool is_absent_or_public(const Function* method) { return method == nullptr || method->is(modifier::is_public); }

bool is_instantiable(Call& /*call*/, Self& self) {
  const Class& klass = *self.klass;
  return is_concrete(klass) && !klass.is(modifier::is_enum) && is_absent_or_public(klass.magic.constructor);
}

bool is_cloneable(Call& /*call*/, Self& self) {
  const Class& klass = *self.klass;
  if (!is_concrete(klass) || klass.is(modifier::is_enum) || klass.has(Class::IsThrowable)) return false;
  return is_absent_or_public(klass.magic.clone) && (klass.state_type == nullptr || klass.state_type->copy != nullptr);
}

bool is_iterable(Call& /*call*/, Self& self) {
  return is_concrete(*self.klass) && self.klass->has(Class::IsTraversable);
}

std::int64_t get_modifiers(Call& /*call*/, Self& self) {
  return (self.modifiers() & (modifier::is_final | modifier::is_abstract)) |
         (self.klass->is(modifier::is_readonly) ? readonly_class : 0);
}

Result<Array> get_attributes(Call& call, Self& self, std::optional<std::string_view> name, std::int64_t flags) {
  return reflect_attributes(call, {&self.code(), AttributeTarget::Class, self.klass, self.code().file}, name, flags);
}

String describe(Call& call, Self& self) {
  Description text(call.vm());
  text.add_class(*self.klass, ObjectRef(self.instance).get());
  return text.finish();
}

// Methods

ObjectRef get_constructor(Call& call, Self& self) {
  Function* constructor = self.klass->magic.constructor;
  return constructor != nullptr ? reflect_method(call.vm(), ReflectedFunction(*constructor, self.klass)) : nullptr;
}

bool has_method(Call& call, Self& self, std::string_view name) {
  return self.klass->methods.find(name) != nullptr ||
         (self.klass == call.vm().registry.closure_class && equals_ignoring_case(name, "__invoke"));
}

Result<ObjectRef> get_method(Call& call, Self& self, std::string_view name) {
  if (const auto found = find_method(call.vm(), *self.klass, name, self.instance.get())) {
    return reflect_method(call.vm(), *found);
  }
  return refuse(call, "Method ", self.klass->display_name(), "::", name, "() does not exist");
}

Array get_methods(Call& call, Self& self, Filter filter) {
  Array reflectors(call.heap());
  for (const ReflectedFunction& method : methods_of(call.vm(), *self.klass, self.instance.get())) {
    if (passes(filter, method.modifiers())) reflectors->append(reflect_method(call.vm(), method));
  }
  return reflectors;
}

// Properties

bool has_property_named(Call& call, Self& self, const String& name) {
  if (const Property* property = self.klass->properties.find(name)) return belongs_to(*property, *self.klass);
  const ObjectRef instance = self.instance;
  return instance && has_property(call.vm(), *instance, name, nullptr, Presence::Exists);
}

Result<ObjectRef> get_property(Call& call, Self& self, const String& given) {
  Vm& vm = call.vm();
  Class* klass = self.klass;
  std::string_view name = given;
  const Property* property = klass->properties.find(name);
  if (property == nullptr && self.instance && has_dynamic_property(vm, *ObjectRef(self.instance), given)) {
    return reflect_property(vm, *klass, given, nullptr);
  }
  if (const std::size_t colons = name.find("::"); property == nullptr && colons != std::string_view::npos) {
    klass = require_class(vm, call.string(name.substr(0, colons)), unknown_class_code);
    if (klass == nullptr) return Failed{};
    name.remove_prefix(colons + 2);
    if (!self.klass->is_subtype_of(*klass)) {
      return throw_reflection_exception(vm,
                                        {"Fully qualified property name ", klass->display_name(), "::$", name,
                                         " does not specify a base class of ", self.klass->display_name()},
                                        unknown_class_code);
    }
    property = klass->properties.find(name);
  }
  if (property != nullptr && belongs_to(*property, *klass))
    return reflect_property(vm, *klass, property->name, property);
  return refuse(call, "Property ", klass->display_name(), "::$", name, " does not exist");
}

Array get_properties(Call& call, Self& self, Filter filter) {
  Array reflectors(call.heap());
  for (const auto& [name, property] : self.klass->properties) {
    if (!belongs_to(*property, *self.klass) || !passes(filter, modifiers_of(*property))) continue;
    reflectors->append(reflect_property(call.vm(), *property->owner, property->name, property));
  }
  const ObjectRef instance = passes(filter, modifier::is_public) ? self.instance : nullptr;
  if (!instance) return reflectors;
  for (const String& name : dynamic_property_names(call.vm(), *instance))
    reflectors->append(reflect_property(call.vm(), instance->klass(), name, nullptr));
  return reflectors;
}

bool is_own_static(const Property* property, const Class& klass) {
  return property != nullptr && property->is(modifier::is_static) && belongs_to(*property, klass);
}

Array get_static_properties(Call& call, Self& self) {
  if (!initialize_class(call.vm(), *self.klass)) return {};
  Array values = Array::hash(call.heap());
  for (const auto& [name, property] : self.klass->properties) {
    const Value& value = property->static_value.dereferenced();
    if (is_own_static(property, *self.klass) && !value.is_undefined()) values->set(property->name, value);
  }
  return values;
}

Result<Value> get_static_value(Call& call, Self& self, std::string_view name, const Value& fallback) {
  if (!initialize_class(call.vm(), *self.klass)) return Failed{};
  const Property* property = self.klass->properties.find(name);
  const bool exists = is_own_static(property, *self.klass);
  if (exists && !property->static_value.is_undefined()) return property->static_value.dereferenced();
  if (!fallback.is_undefined()) return fallback;
  if (!exists) return refuse(call, "Property ", self.klass->display_name(), "::$", name, " does not exist");
  return call.vm().throw_error("Typed property ", property->owner->display_name(), "::$", name,
                               " must not be accessed before initialization");
}

Result<void> set_static_value(Call& call, Self& self, std::string_view name, const Value& given) {
  if (!initialize_class(call.vm(), *self.klass)) return Failed{};
  const Property* property = self.klass->properties.find(name);
  if (!is_own_static(property, *self.klass)) {
    return refuse(call, "Class ", self.klass->display_name(), " does not have a property named ", name);
  }
  Value value = given;
  assign_to_slot(call.vm(), *property, property->static_value, value);
  return {};
}

Array get_default_properties(Call& call, Self& self) {
  if (!initialize_class(call.vm(), *self.klass)) return {};
  Array defaults = Array::hash(call.heap());
  for (const bool statics : {true, false}) {
    for (const auto& [name, property] : self.klass->properties) {
      if (property->is(modifier::is_static) != statics || !belongs_to(*property, *self.klass)) continue;
      Value value = declared_default(call.vm(), *property);
      if (!value.is_undefined()) defaults->set(property->name, std::move(value));
    }
  }
  return defaults;
}

// Constants

bool has_constant(Call& /*call*/, Self& self, std::string_view name) {
  return self.klass->constants.find(name) != nullptr;
}

Array get_constants(Call& call, Self& self, Filter filter) {
  Array values = Array::hash(call.heap());
  for (const auto& [name, constant] : self.klass->constants) {
    const Value& value = constant_value(call.vm(), *constant);
    if (call.failed()) break;
    if (passes(filter, constant->code->modifiers)) values->set(constant->code->name, value);
  }
  return values;
}

Value get_constant(Call& call, Self& self, std::string_view name) {
  const Array values = get_constants(call, self, std::nullopt);
  if (call.failed()) return {};
  if (const Value* value = values->find_text(name)) return *value;
  call.vm().deprecated(
      "ReflectionClass::getConstant() for a non-existent constant is deprecated, use ReflectionClass::hasConstant() to "
      "check if the constant exists");
  return false;
}

Array get_constant_reflectors(Call& call, Self& self, Filter filter) {
  Array reflectors(call.heap());
  for (const auto& [name, constant] : self.klass->constants) {
    if (passes(filter, constant->code->modifiers)) reflectors->append(reflect_constant(call.vm(), *constant));
  }
  return reflectors;
}

Value get_constant_reflector(Call& call, Self& self, std::string_view name) {
  ClassConstant* constant = self.klass->constants.find(name);
  return constant != nullptr ? reflect_constant(call.vm(), *constant) : Value(false);
}

// Relatives

template <std::vector<Class*> Class::* list>
Array get_relatives(Call& call, Self& self) {
  Array reflectors = Array::hash(call.heap());
  for (Class* relative : self.klass->*list) reflectors->set(relative->name, reflect_class(call.vm(), relative));
  return reflectors;
}

template <std::vector<Class*> Class::* list>
Array get_relative_names(Call& call, Self& self) {
  Array names(call.heap());
  for (const Class* relative : self.klass->*list) names->append(relative->name);
  return names;
}

Array get_trait_aliases(Call& call, Self& self) {
  Array aliases = Array::hash(call.heap());
  for (const TraitRule& rule : self.code().trait_rules) {
    if (!rule.alias) continue;
    String trait = rule.trait;
    for (const Class* used : self.klass->used_traits) {
      if (!trait && used->methods.find(rule.method) != nullptr) trait = used->name;
    }
    if (trait) aliases->set(rule.alias, call.string(concat(trait, "::", rule.method)));
  }
  return aliases;
}

Value get_parent(Call& call, Self& self) {
  return self.klass->parent != nullptr ? reflect_class(call.vm(), self.klass->parent) : Value(false);
}

// Null on failure.
const Class* class_meant_by(Call& call, const Value& reflector_or_name) {
  if (reflector_or_name.is_string()) return require_class(call.vm(), reflector_or_name, unknown_class_code);
  const Class* klass = reflector_or_name.as_object().state<ReflectedClass>().klass;
  if (klass == nullptr) call.vm().throw_error("Internal error: Failed to retrieve the argument's reflection object");
  return klass;
}

bool is_subclass_of(Call& call, Self& self, const Value& other) {
  const Class* ancestor = class_meant_by(call, other);
  return ancestor != nullptr && ancestor != self.klass && self.klass->is_subtype_of(*ancestor);
}

Result<bool> implements_interface(Call& call, Self& self, const Value& other) {
  const Class* interface =
      other.is_string() ? call.vm().registry.find_class(other.as_string()) : class_meant_by(call, other);
  if (call.failed()) return Failed{};
  if (interface == nullptr) return refuse(call, "Interface \"", other.as_string(), "\" does not exist");
  if (!interface->is(modifier::is_interface)) return refuse(call, interface->display_name(), " is not an interface");
  return self.klass->is_subtype_of(*interface);
}

// Instances

bool is_instance(Call& /*call*/, Self& self, Object& object) { return object.is_instance_of(*self.klass); }

Result<ObjectRef> new_instance_from(Call& call, Self& self, const Array& arguments) {
  Class& klass = *self.klass;
  if (is_concrete(klass) && !klass.is(modifier::is_enum)) {
    const bool is_hidden = !is_absent_or_public(klass.magic.constructor);
    const bool has_no_use = klass.magic.constructor == nullptr && !arguments.empty();
    // PHP has made the object by now, so its destructor runs.
    if ((is_hidden || has_no_use) && klass.magic.destructor != nullptr && klass.state_type == nullptr)
      instantiate(call.vm(), klass);
    if (call.failed()) return Failed{};
    if (is_hidden) return refuse(call, "Access to non-public constructor of class ", klass.display_name());
    if (has_no_use) {
      return refuse(call, "Class ", klass.display_name(),
                    " does not have a constructor, so you cannot pass any constructor arguments");
    }
  }
  return construct(call.vm(), klass, arguments);
}

Result<ObjectRef> new_instance(Call& call, Self& self, const NamedVariadic& rest) {
  return new_instance_from(call, self, rest.arguments);
}

Result<ObjectRef> new_bare_instance(Call& call, Self& self) {
  Class& klass = *self.klass;
  const bool refuses_new = klass.state_type != nullptr && !klass.state_type->refuses_new.empty();
  if (klass.is_builtin() && klass.state_type != nullptr && klass.is(modifier::is_final)) {
    return refuse(call, "Class ", klass.display_name(),
                  " is an internal class marked as final that cannot be instantiated without invoking its constructor");
  }
  if (refuses_new) return call.vm().throw_error(klass.state_type->refuses_new);
  return instantiate(call.vm(), klass);
}

// ReflectionEnum

void construct_enum(Call& call, const Value& object_or_name) {
  construct_class(call, object_or_name);
  if (call.failed()) return;
  const Class& klass = *call.state<ReflectedClass>().klass;
  if (klass.is(modifier::is_enum)) return;
  throw_reflection_exception(call.vm(), {"Class \"", klass.display_name(), "\" is not an enum"}, unknown_class_code);
}

bool is_backed(Call& /*call*/, Self& self) { return self.code().backing_type != 0; }
ObjectRef get_backing_type(Call& call, Self& self) {
  return reflect_type(call.vm(), {.mask = self.code().backing_type});
}

bool has_case(Call& /*call*/, Self& self, std::string_view name) {
  const ClassConstant* constant = self.klass->constants.find(name);
  return constant != nullptr && constant->code->is_case;
}

ObjectRef reflect_case(Call& call, Self& self, ClassConstant& constant) {
  return reflect_constant(call.vm(), constant,
                          is_backed(call, self) ? "ReflectionEnumBackedCase" : "ReflectionEnumUnitCase");
}

Result<ObjectRef> get_case(Call& call, Self& self, std::string_view name) {
  ClassConstant* constant = self.klass->constants.find(name);
  if (constant == nullptr) return refuse(call, "Case ", self.klass->display_name(), "::", name, " does not exist");
  if (!constant->code->is_case) return refuse(call, self.klass->display_name(), "::", name, " is not a case");
  return reflect_case(call, self, *constant);
}

Array get_cases(Call& call, Self& self) {
  Array cases(call.heap());
  for (const auto& [name, constant] : self.klass->constants) {
    if (constant->code->is_case) cases->append(reflect_case(call, self, *constant));
  }
  return cases;
}

constexpr auto class_members = builtin_table(
    member("const int IS_IMPLICIT_ABSTRACT = 16"), member("const int IS_EXPLICIT_ABSTRACT = 64"),
    member("const int IS_FINAL = 32"), member("const int IS_READONLY = 65536"),
    member("const int SKIP_INITIALIZATION_ON_SERIALIZE = 8"), member("const int SKIP_DESTRUCTOR = 16"),
    member("public string $name"), builtin<refuse_clone>("private __clone(): void"),
    builtin<construct_class>("__construct(object|string $objectOrClass)"), method<describe>("__toString(): string"),
    method<get_name<ReflectedClass>>("getName(): tentative string"),
    method<is_builtin<ReflectedClass, true>>("isInternal(): tentative bool"),
    method<is_builtin<ReflectedClass, false>>("isUserDefined(): tentative bool"),
    method<has_modifier<Self, modifier::is_anonymous>>("isAnonymous(): tentative bool"),
    method<is_instantiable>("isInstantiable(): tentative bool"), method<is_cloneable>("isCloneable(): tentative bool"),
    method<get_file_name<ReflectedClass>>("getFileName(): tentative string|false"),
    method<get_line<ReflectedClass, false>>("getStartLine(): tentative int|false"),
    method<get_line<ReflectedClass, true>>("getEndLine(): tentative int|false"),
    method<get_doc_comment<ReflectedClass>>("getDocComment(): tentative string|false"),
    method<get_constructor>("getConstructor(): tentative ?ReflectionMethod"),
    method<has_method>("hasMethod(string $name): tentative bool"),
    method<get_method>("getMethod(string $name): tentative ReflectionMethod"),
    method<get_methods>("getMethods(?int $filter = null): tentative array"),
    method<has_property_named>("hasProperty(string $name): tentative bool"),
    method<get_property>("getProperty(string $name): tentative ReflectionProperty"),
    method<get_properties>("getProperties(?int $filter = null): tentative array"),
    method<has_constant>("hasConstant(string $name): tentative bool"),
    method<get_constants>("getConstants(?int $filter = null): tentative array"),
    method<get_constant_reflectors>("getReflectionConstants(?int $filter = null): tentative array"),
    method<get_constant>("getConstant(string $name): tentative mixed"),
    method<get_constant_reflector>("getReflectionConstant(string $name): tentative ReflectionClassConstant|false"),
    method<get_relatives<&Class::interfaces>>("getInterfaces(): tentative array"),
    method<get_relative_names<&Class::interfaces>>("getInterfaceNames(): tentative array"),
    method<has_modifier<Self, modifier::is_interface>>("isInterface(): tentative bool"),
    method<get_relatives<&Class::used_traits>>("getTraits(): tentative array"),
    method<get_relative_names<&Class::used_traits>>("getTraitNames(): tentative array"),
    method<get_trait_aliases>("getTraitAliases(): tentative array"),
    method<has_modifier<Self, modifier::is_trait>>("isTrait(): tentative bool"),
    method<has_modifier<Self, modifier::is_enum>>("isEnum(): bool"),
    method<is_abstract>("isAbstract(): tentative bool"),
    method<has_modifier<Self, modifier::is_final>>("isFinal(): tentative bool"),
    method<has_modifier<Self, modifier::is_readonly>>("isReadOnly(): bool"),
    method<get_modifiers>("getModifiers(): tentative int"),
    method<is_instance>("isInstance(object $object): tentative bool"),
    method<new_instance>("newInstance(mixed ...$args): tentative object"),
    method<new_bare_instance>("newInstanceWithoutConstructor(): tentative object"),
    method<new_instance_from>("newInstanceArgs(array $args = []): tentative ?object"),
    method<new_lazy_ghost>("newLazyGhost(callable $initializer, int $options = 0): object"),
    method<new_lazy_proxy>("newLazyProxy(callable $factory, int $options = 0): object"),
    method<reset_as_lazy_ghost>("resetAsLazyGhost(object $object, callable $initializer, int $options = 0): void"),
    method<reset_as_lazy_proxy>("resetAsLazyProxy(object $object, callable $factory, int $options = 0): void"),
    method<initialize_lazy_object>("initializeLazyObject(object $object): object"),
    method<is_uninitialized_lazy_object>("isUninitializedLazyObject(object $object): bool"),
    method<mark_lazy_object_as_initialized>("markLazyObjectAsInitialized(object $object): object"),
    method<get_lazy_initializer>("getLazyInitializer(object $object): ?callable"),
    method<get_parent>("getParentClass(): tentative ReflectionClass|false"),
    method<is_subclass_of>("isSubclassOf(ReflectionClass|string $class): tentative bool"),
    method<get_static_properties>("getStaticProperties(): tentative array"),
    method<get_static_value>("getStaticPropertyValue(string $name, mixed $default = UNKNOWN): tentative mixed"),
    method<set_static_value>("setStaticPropertyValue(string $name, mixed $value): tentative void"),
    method<get_default_properties>("getDefaultProperties(): tentative array"),
    method<is_iterable>("isIterable(): tentative bool"), method<is_iterable>("isIterateable(): tentative bool"),
    method<implements_interface>("implementsInterface(ReflectionClass|string $interface): tentative bool"),
    method<get_extension<ReflectedClass>>("getExtension(): tentative ?ReflectionExtension"),
    method<get_extension_name<ReflectedClass>>("getExtensionName(): tentative string|false"),
    method<in_namespace<ReflectedClass>>("inNamespace(): tentative bool"),
    method<get_namespace_name<ReflectedClass>>("getNamespaceName(): tentative string"),
    method<get_short_name<ReflectedClass>>("getShortName(): tentative string"),
    method<get_attributes>("getAttributes(?string $name = null, int $flags = 0): array"));

constexpr auto object_members = builtin_table(builtin<construct_object>("__construct(object $object)"));

constexpr auto enum_members = builtin_table(
    builtin<construct_enum>("__construct(object|string $objectOrClass)"),
    method<has_case>("hasCase(string $name): bool"), method<get_case>("getCase(string $name): ReflectionEnumUnitCase"),
    method<get_cases>("getCases(): array"), method<is_backed>("isBacked(): bool"),
    method<get_backing_type>("getBackingType(): ?ReflectionNamedType"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedClass>("class ReflectionClass implements Reflector; unserializable", class_members),
    builtin_class("class ReflectionObject extends ReflectionClass", object_members),
    builtin_class("class ReflectionEnum extends ReflectionClass", enum_members));

}  // namespace

extern constexpr Builtins class_builtins{.classes = classes};

}  // namespace minphp::reflection
