// ReflectionFunctionAbstract, ReflectionFunction and ReflectionMethod.
#include "stdlib/php/reflection/descriptions.h"
#include "vm/sdk/objects.h"

namespace minphp::reflection {

ReflectedFunction ReflectedFunction::of_closure(Object& closure) {
  ReflectedFunction reflected(*closure.state<Closure>().function);
  reflected.closure = ObjectRef(&closure);
  return reflected;
}

Function* ReflectedFunction::prototype() const {
  if (is_closure_invoke()) return nullptr;
  Function* found = function->prototype != function ? function->prototype : nullptr;
  if (klass == nullptr || scope() == nullptr || klass == scope()) return found;
  for (const Class* interface : klass->interfaces) {
    Function* const required = scope()->is_subtype_of(*interface) ? nullptr : interface->methods.find(name());
    if (required != nullptr) found = required;
  }
  return found;
}

std::optional<ReflectedFunction> find_method(Vm& vm, Class& klass, std::string_view name, Object* instance) {
  if (instance != nullptr && state_if<Closure>(*instance) != nullptr && equals_ignoring_case(name, "__invoke")) {
    ReflectedFunction invoke = ReflectedFunction::of_closure(*instance);
    invoke.klass = &klass;
    invoke.invoke_name = vm.registry.intern("__invoke");
    return invoke;
  }
  Function* function = klass.methods.find(name);
  if (function == nullptr) return std::nullopt;
  return ReflectedFunction(*function, &klass);
}

std::vector<ReflectedFunction> methods_of(Vm& vm, Class& klass, Object* instance) {
  std::vector<ReflectedFunction> methods;
  const auto add = [&](std::string_view name) {
    std::optional<ReflectedFunction> method = find_method(vm, klass, name, instance);
    if (method && ((method->modifiers() & modifier::is_private) == 0 || method->scope() == &klass))
      methods.push_back(std::move(*method));
  };
  for (const auto& [name, method] : klass.methods) add(name);
  if (klass.methods.find("__invoke") == nullptr) add("__invoke");
  return methods;
}

ObjectRef reflect_function(Vm& vm, const ReflectedFunction& function) {
  ObjectRef reflector = make_reflector(vm, "ReflectionFunction", function.name());
  if (reflector) reflector->state<ReflectedFunction>() = function;
  return reflector;
}

ObjectRef reflect_method(Vm& vm, const ReflectedFunction& method) {
  ObjectRef reflector = make_reflector(vm, "ReflectionMethod", method.name(), method.scope());
  if (!reflector) return nullptr;
  auto& state = reflector->state<ReflectedFunction>() = method;
  if (state.klass == nullptr) state.klass = method.scope();
  return reflector;
}

namespace {

using Self = const ReflectedFunction;

Closure* closure_of(Self& self) { return self.closure ? &self.closure->state<Closure>() : nullptr; }

// A closure of a method that only __call or __callStatic knows has the attributes of that.
const FunctionCode& attributed_code(Self& self) {
  const Class* scope = self.function->scope;
  if (!self.closure || !self.function->is_builtin() || scope == nullptr || scope->is_builtin()) return self.code();
  const Function* magic = self.function->is(modifier::is_static) ? scope->magic.call_static : scope->magic.call;
  return magic != nullptr ? *magic->code : self.code();
}

bool is_anonymous(Call& /*call*/, Self& self) { return self.function->is_closure() && !self.is_closure_invoke(); }
bool is_closure(Call& /*call*/, Self& self) {
  return (self.closure || self.function->is_closure()) && !self.is_closure_invoke();
}
bool is_marked_deprecated(Call& /*call*/, Self& self) {
  return self.code().deprecation || attributed_code(self).find_attribute("Deprecated") != nullptr;
}
bool is_generator(Call& /*call*/, Self& self) { return self.code().is_generator && !self.is_closure_invoke(); }
bool is_variadic(Call& /*call*/, Self& self) { return self.code().is_variadic(); }
bool returns_reference(Call& /*call*/, Self& self) { return self.function->is(modifier::by_reference); }

ObjectRef get_closure_this(Call& /*call*/, Self& self) {
  const Closure* closure = closure_of(self);
  return ObjectRef(closure != nullptr && closure->receiver.is_object() ? &closure->receiver.as_object() : nullptr);
}

ObjectRef get_closure_scope(Call& call, Self& self) {
  return reflect_class(call.vm(), self.closure ? self.function->scope : nullptr);
}

ObjectRef get_closure_called_class(Call& call, Self& self) {
  const Closure* closure = closure_of(self);
  if (closure == nullptr || closure->receiver.is_undefined()) return get_closure_scope(call, self);
  const Value& receiver = closure->receiver;
  return reflect_class(call.vm(), receiver.is_object() ? &receiver.as_object().klass() : receiver.pointer<Class>());
}

Array get_used_variables(Call& call, Self& self) {
  if (!self.closure || !self.function->is_closure()) return {};
  const auto& captures = self.code().captures;
  Array used = Array::hash(call.heap(), captures.size());
  for (std::size_t index = 0; index < captures.size(); ++index) {
    const Value& value = self.closure->slot(index);
    if (!value.is_undefined()) used->set(captures[index].name, value);
  }
  return used;
}

Array get_static_variables(Call& call, Self& self) {
  return file_of(self) == nullptr ? Array() : static_variables(call.vm(), *self.function, self.closure.get());
}

std::size_t count_parameters(Call& /*call*/, Self& self) { return self.code().parameters.size(); }
std::size_t count_required(Call& /*call*/, Self& self) { return self.code().required_count; }
Array get_parameters(Call& call, Self& self) { return reflect_parameters(call.vm(), self); }

template <bool tentative>
bool has_return_type(Call& /*call*/, Self& self) {
  return self.code().return_type.is_declared() && self.code().has_tentative_return_type == tentative;
}

template <bool tentative>
ObjectRef get_return_type(Call& call, Self& self) {
  return has_return_type<tentative>(call, self) ? reflect_type(call.vm(), self.code().return_type) : nullptr;
}

Result<Array> get_attributes(Call& call, Self& self, std::optional<std::string_view> name, std::int64_t flags) {
  const AttributeTarget target =
      self.scope() != nullptr && !is_anonymous(call, self) ? AttributeTarget::Method : AttributeTarget::Function;
  const FunctionCode& code = attributed_code(self);
  if (code.deprecation) return reflect_deprecation(call, concat(" ", code.deprecation), target, name, flags);
  return reflect_attributes(call, {&code, target, self.function->scope, code.file}, name, flags);
}

Callable callable_of_closure(Object& closure) {
  Callable callable;
  callable.target = ObjectRef(&closure);
  return callable;
}

// ReflectionFunction

Result<void> construct_function(Call& call, const Value& closure_or_name) {
  ReflectedFunction reflected;
  if (closure_or_name.is_object()) {
    reflected = ReflectedFunction::of_closure(closure_or_name.as_object());
  } else {
    reflected.function = call.vm().registry.find_function(closure_or_name.as_string());
    if (reflected.is_empty())
      return refuse(call, "Function ", closure_or_name.as_string().c_str(), "() does not exist");
  }
  set_names(call.vm(), call.self(), reflected.name());
  call.state<ReflectedFunction>() = reflected;
  return {};
}

bool is_disabled(Call& /*call*/) { return false; }

Value apply_function(Call& call, Self& self, const Array& arguments) {
  return (self.closure ? callable_of_closure(*self.closure) : Callable(*self.function)).apply(call.vm(), arguments);
}

Value invoke_function(Call& call, Self& self, const NamedVariadic& rest) {
  return apply_function(call, self, rest.arguments);
}

ObjectRef closure_of_function(Call& call, Self& self) {
  return self.closure ? self.closure : Closure::from_callable(call.vm(), Callable(*self.function));
}

// ReflectionMethod

// Without `name`, `owner` is "Class::method".
Result<void> point_at_method(Call& call, Object& reflector, Value owner, std::optional<std::string_view> name) {
  if (!name) {
    if (owner.is_object()) return call.value_error(2, "cannot be null when argument #1 ($objectOrMethod) is an object");
    const std::string_view both = call.argument(1).as_string();
    const std::size_t colons = both.find("::");
    if (colons == std::string_view::npos) {
      return call.argument_error("ReflectionException", 1, {"must be a valid method name"});
    }
    owner = call.string(both.substr(0, colons));
    name = both.substr(colons + 2);
  }
  Class* klass = require_class(call.vm(), owner);
  if (klass == nullptr) return Failed{};
  const auto found = find_method(call.vm(), *klass, *name, owner.is_object() ? &owner.as_object() : nullptr);
  if (!found) return refuse(call, "Method ", klass->display_name(), "::", *name, "() does not exist");
  set_names(call.vm(), reflector, found->name(), found->scope());
  reflector.state<ReflectedFunction>() = *found;
  return {};
}

Result<void> construct_method(Call& call, const Value& owner, std::optional<std::string_view> name) {
  if (call.argument_count() == 1 && !name) {
    call.vm().deprecated(
        "Calling ReflectionMethod::__construct() with 1 argument is deprecated, use "
        "ReflectionMethod::createFromMethodName() instead");
    if (call.failed()) return Failed{};
  }
  return point_at_method(call, call.self(), owner, name);
}

ObjectRef create_from_method_name(Call& call, const Value& name) {
  ObjectRef reflector = instantiate(call.vm(), call.called_class());
  if (reflector) point_at_method(call, *reflector, name, std::nullopt);
  return reflector;
}

bool is_constructor(Call& /*call*/, Self& self) { return self.klass->magic.constructor == self.function; }
bool is_destructor(Call& /*call*/, Self& self) { return equals_ignoring_case(self.name(), "__destruct"); }

std::int64_t get_modifiers(Call& /*call*/, Self& self) {
  return self.modifiers() & (modifier::visibility | modifier::is_static | modifier::is_abstract | modifier::is_final);
}

// Empty on failure.
Callable bind_method(Call& call, Self& self, Object& object) {
  if (!object.is_instance_of(*self.scope())) {
    refuse(call, "Given object is not an instance of the class this method was declared in");
    return {};
  }
  return self.is_closure_invoke() ? callable_of_closure(object) : Callable(*self.function, object);
}

Result<ObjectRef> closure_of_method(Call& call, Self& self, Object* object) {
  if (has_modifier<Self, modifier::is_static>(call, self)) {
    return Closure::from_callable(call.vm(), Callable(*self.function, *self.scope()));
  }
  if (object == nullptr) return call.value_error(1, "cannot be null for non-static methods");
  const Callable bound = bind_method(call, self, *object);
  return bound ? Closure::from_callable(call.vm(), bound) : nullptr;
}

Result<Value> apply_method(Call& call, Self& self, Object* object, const Array& arguments) {
  if (has_modifier<Self, modifier::is_abstract>(call, self)) {
    return refuse(call, "Trying to invoke abstract method ", self.scope()->display_name(), "::", self.name(), "()");
  }
  if (has_modifier<Self, modifier::is_static>(call, self)) {
    return Callable(*self.function, *self.klass).apply(call.vm(), arguments);
  }
  if (object == nullptr) {
    return refuse(call, "Trying to invoke non static method ", self.scope()->display_name(), "::", self.name(),
                  "() without an object");
  }
  const Callable bound = bind_method(call, self, *object);
  return bound ? bound.apply(call.vm(), arguments) : Value();
}

Result<Value> invoke_method(Call& call, Self& self, Object* object, const NamedVariadic& rest) {
  return apply_method(call, self, object, rest.arguments);
}

ObjectRef get_declaring_class(Call& call, Self& self) { return reflect_class(call.vm(), self.scope()); }

bool has_prototype(Call& /*call*/, Self& self) { return self.prototype() != nullptr; }

Result<ObjectRef> get_prototype(Call& call, Self& self) {
  if (has_prototype(call, self)) return reflect_method(call.vm(), ReflectedFunction(*self.prototype()));
  return refuse(call, "Method ", self.klass->display_name(), "::", self.name(), " does not have a prototype");
}

String describe(Call& call, Self& self) {
  Description text(call.vm());
  text.add_function(self, self.klass);
  return text.finish();
}

constexpr auto shared_members = builtin_table(
    member("public string $name"), builtin<refuse_clone>("private __clone(): void"),
    method<in_namespace<ReflectedFunction>>("inNamespace(): tentative bool"),
    method<is_closure>("isClosure(): tentative bool"), method<is_marked_deprecated>("isDeprecated(): tentative bool"),
    method<is_builtin<ReflectedFunction, true>>("isInternal(): tentative bool"),
    method<is_builtin<ReflectedFunction, false>>("isUserDefined(): tentative bool"),
    method<is_generator>("isGenerator(): tentative bool"), method<is_variadic>("isVariadic(): tentative bool"),
    method<has_modifier<Self, modifier::is_static>>("isStatic(): tentative bool"),
    method<get_closure_this>("getClosureThis(): tentative ?object"),
    method<get_closure_scope>("getClosureScopeClass(): tentative ?ReflectionClass"),
    method<get_closure_called_class>("getClosureCalledClass(): tentative ?ReflectionClass"),
    method<get_used_variables>("getClosureUsedVariables(): array"),
    method<get_doc_comment<ReflectedFunction>>("getDocComment(): tentative string|false"),
    method<get_line<ReflectedFunction, true>>("getEndLine(): tentative int|false"),
    method<get_extension<ReflectedFunction>>("getExtension(): tentative ?ReflectionExtension"),
    method<get_extension_name<ReflectedFunction>>("getExtensionName(): tentative string|false"),
    method<get_file_name<ReflectedFunction>>("getFileName(): tentative string|false"),
    method<get_name<ReflectedFunction>>("getName(): tentative string"),
    method<get_namespace_name<ReflectedFunction>>("getNamespaceName(): tentative string"),
    method<count_parameters>("getNumberOfParameters(): tentative int"),
    method<count_required>("getNumberOfRequiredParameters(): tentative int"),
    method<get_parameters>("getParameters(): tentative array"),
    method<get_short_name<ReflectedFunction>>("getShortName(): tentative string"),
    method<get_line<ReflectedFunction, false>>("getStartLine(): tentative int|false"),
    method<get_static_variables>("getStaticVariables(): tentative array"),
    method<returns_reference>("returnsReference(): tentative bool"),
    method<has_return_type<false>>("hasReturnType(): tentative bool"),
    method<get_return_type<false>>("getReturnType(): tentative ?ReflectionType"),
    method<has_return_type<true>>("hasTentativeReturnType(): bool"),
    method<get_return_type<true>>("getTentativeReturnType(): ?ReflectionType"),
    method<get_attributes>("getAttributes(?string $name = null, int $flags = 0): array"));

constexpr auto function_members = builtin_table(
    member("const int IS_DEPRECATED = 2048"), builtin<construct_function>("__construct(Closure|string $function)"),
    method<describe>("__toString(): string"), method<is_anonymous>("isAnonymous(): bool"),
    builtin<is_disabled>("isDisabled(): tentative bool deprecated since 8.0, as ReflectionFunction can no longer be "
                         "constructed for disabled functions"),
    method<invoke_function>("invoke(mixed ...$args): tentative mixed"),
    method<apply_function>("invokeArgs(array $args): tentative mixed"),
    method<closure_of_function>("getClosure(): tentative Closure"));

constexpr auto method_members = builtin_table(
    member("const int IS_STATIC = 16"), member("const int IS_PUBLIC = 1"), member("const int IS_PROTECTED = 2"),
    member("const int IS_PRIVATE = 4"), member("const int IS_ABSTRACT = 64"), member("const int IS_FINAL = 32"),
    member("public string $class"),
    builtin<construct_method>("__construct(object|string $objectOrMethod, ?string $method = null)"),
    builtin<create_from_method_name>("static createFromMethodName(string $method): static"),
    method<describe>("__toString(): string"),
    method<has_modifier<Self, modifier::is_public>>("isPublic(): tentative bool"),
    method<has_modifier<Self, modifier::is_private>>("isPrivate(): tentative bool"),
    method<has_modifier<Self, modifier::is_protected>>("isProtected(): tentative bool"),
    method<has_modifier<Self, modifier::is_abstract>>("isAbstract(): tentative bool"),
    method<has_modifier<Self, modifier::is_final>>("isFinal(): tentative bool"),
    method<is_constructor>("isConstructor(): tentative bool"), method<is_destructor>("isDestructor(): tentative bool"),
    method<closure_of_method>("getClosure(?object $object = null): tentative Closure"),
    method<get_modifiers>("getModifiers(): tentative int"),
    method<invoke_method>("invoke(?object $object, mixed ...$args): tentative mixed"),
    method<apply_method>("invokeArgs(?object $object, array $args): tentative mixed"),
    method<get_declaring_class>("getDeclaringClass(): tentative ReflectionClass"),
    method<get_prototype>("getPrototype(): tentative ReflectionMethod"), method<has_prototype>("hasPrototype(): bool"),
    builtin<ignore_accessibility>(
        "setAccessible(bool $accessible): tentative void deprecated since 8.5, as it has no effect since PHP 8.1"));

constexpr auto classes =
    builtin_table(builtin_class<ReflectedFunction>(
                      "abstract class ReflectionFunctionAbstract implements Reflector; unserializable", shared_members),
                  builtin_class("class ReflectionFunction extends ReflectionFunctionAbstract", function_members),
                  builtin_class("class ReflectionMethod extends ReflectionFunctionAbstract", method_members));

}  // namespace

extern constexpr Builtins function_builtins{.classes = classes};

}  // namespace minphp::reflection
