// ReflectionParameter.
#include "stdlib/php/reflection/descriptions.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp::reflection {
namespace {

struct ReflectedParameter : Reflected<ReflectedParameter> {
  [[nodiscard]] bool is_empty() const { return owner.is_empty(); }
  [[nodiscard]] const ParameterCode& code() const { return owner.code().parameters[position]; }
  [[nodiscard]] std::uint32_t modifiers() const { return code().modifiers; }
  [[nodiscard]] const String& name() const { return code().name; }
  void trace(Tracer& tracer) const override { owner.trace(tracer); }
  Function** function_in_use() override { return &owner.function; }

  ReflectedFunction owner;
  std::size_t position = 0;
};
using Self = const ReflectedParameter;

// Empty on failure, as are the next two.
ReflectedFunction method_named(Call& call, const Value& owner, std::string_view name) {
  Class* klass = call.failed() ? nullptr : require_class(call.vm(), owner);
  if (klass == nullptr) return {};
  const auto found = find_method(call.vm(), *klass, name, owner.is_object() ? &owner.as_object() : nullptr);
  if (!found) refuse(call, "Method ", klass->display_name(), "::", name, "() does not exist");
  return found.value_or(ReflectedFunction());
}

ReflectedFunction method_in_pair(Call& call, const Array& pair) {
  if (pair->find(0) == nullptr || pair->find(1) == nullptr) {
    refuse(call, "Expected array($object, $method) or array($classname, $method)");
    return {};
  }
  Value owner = pair->find(0)->dereferenced();
  if (!owner.is_object()) owner = to_string(call.vm(), owner);
  return method_named(call, owner, to_string(call.vm(), *pair->find(1)));
}

ReflectedFunction function_meant_by(Call& call, const Value& given) {
  if (given.is_array()) return method_in_pair(call, given.as_array());
  if (given.is_object()) {
    if (state_if<Closure>(given.as_object()) != nullptr) return ReflectedFunction::of_closure(given.as_object());
    return method_named(call, given, "__invoke");
  }
  if (!given.is_string()) {
    call.argument_error(
        "ReflectionException", 1,
        {"must be a string, an array(class, method), or a callable object, ", value_name(given), " given"});
    return {};
  }
  if (Function* function = call.vm().registry.find_function(given.as_string())) return ReflectedFunction(*function);
  refuse(call, "Function ", given.as_string(), "() does not exist");
  return {};
}

Result<void> construct(Call& call, const Value& function, const Value& name_or_position) {
  const ReflectedFunction owner = function_meant_by(call, function);
  if (owner.is_empty()) return Failed{};
  const std::vector<ParameterCode>& parameters = owner.code().parameters;
  std::size_t position = 0;
  if (name_or_position.is_string()) {
    while (position < parameters.size() && parameters[position].name != name_or_position.as_string()) ++position;
  } else {
    if (name_or_position.as_int() < 0) return call.value_error(2, "must be greater than or equal to 0");
    position = static_cast<std::size_t>(name_or_position.as_int());
  }
  if (position >= parameters.size()) {
    return refuse(call, "The parameter specified by its ", name_or_position.is_string() ? "name" : "offset",
                  " could not be found");
  }
  set_names(call.vm(), call.self(), parameters[position].name);
  auto& state = call.state<ReflectedParameter>();
  const ObjectRef released_last = state.owner.closure;
  state.owner = owner;
  state.position = position;
  return {};
}

bool can_be_passed_by_value(Call& /*call*/, Self& self) {
  return !self.code().is(modifier::by_reference) || self.code().prefers_reference;
}

ObjectRef get_declaring_function(Call& call, Self& self) {
  return self.owner.scope() != nullptr ? reflect_method(call.vm(), self.owner)
                                       : reflect_function(call.vm(), self.owner);
}

ObjectRef get_declaring_class(Call& call, Self& self) { return reflect_class(call.vm(), self.owner.scope()); }

Result<ObjectRef> get_class(Call& call, Self& self) {
  if (self.code().type.classes.empty()) return nullptr;
  const String& name = self.code().type.classes[0][0];
  const std::string keyword = lowercase(name);
  if (keyword != "self" && keyword != "parent") return reflect_class(call.vm(), require_class(call.vm(), name));
  Class* scope = self.owner.function->scope;
  if (scope == nullptr)
    return refuse(call, "Parameter uses \"", keyword, "\" as type but function is not a class member");
  if (keyword == "self") return reflect_class(call.vm(), scope);
  if (scope->parent != nullptr) return reflect_class(call.vm(), scope->parent);
  return refuse(call, "Parameter uses \"parent\" as type although class does not have a parent");
}

bool has_type(Call& /*call*/, Self& self) { return is_shown(self.code().type); }

ObjectRef get_type(Call& call, Self& self) {
  return has_type(call, self) ? reflect_type(call.vm(), self.code().type) : nullptr;
}

template <TypeMask mask>
bool has_only_type(Call& /*call*/, Self& self) {
  return (self.code().type.mask & ~type_mask::null) == mask;
}

bool allows_null(Call& call, Self& self) { return !has_type(call, self) || self.code().type.allows(type_mask::null); }
std::size_t get_position(Call& /*call*/, Self& self) { return self.position; }
bool is_optional(Call& /*call*/, Self& self) { return self.position >= self.owner.code().required_count; }
bool is_promoted(Call& /*call*/, Self& self) { return self.code().is_promoted; }

bool has_default(Call& /*call*/, Self& self) {
  const Initializer& initializer = self.code().default_value;
  const bool is_unknown = self.owner.function->is_builtin() && initializer.source && initializer.source == "UNKNOWN";
  return initializer.is_present() && !is_unknown && !self.owner.is_closure_invoke();
}

Failed refuse_default(Call& call) { return refuse(call, "Internal error: Failed to retrieve the default value"); }

Result<Value> get_default(Call& call, Self& self) {
  if (!has_default(call, self)) return refuse_default(call);
  return evaluate(call.vm(), self.code().default_value, self.owner.function->scope);
}

Result<bool> is_default_constant(Call& call, Self& self) {
  if (!has_default(call, self)) return refuse_default(call);
  return static_cast<bool>(self.code().default_value.constant_name);
}

Result<Value> get_default_constant_name(Call& call, Self& self) {
  if (!has_default(call, self)) return refuse_default(call);
  return self.code().default_value.constant_name;
}

Result<Array> get_attributes(Call& call, Self& self, std::optional<std::string_view> name, std::int64_t flags) {
  return reflect_attributes(
      call, {&self.code(), AttributeTarget::Parameter, self.owner.function->scope, self.owner.code().file}, name,
      flags);
}

String describe(Call& call, Self& self) {
  Description text(call.vm());
  text.add_parameter(self.owner, self.position);
  return text.finish();
}

constexpr auto members = builtin_table(
    member("public string $name"), builtin<refuse_clone>("private __clone(): void"),
    builtin<construct>("__construct($function, string|int $param)"), method<describe>("__toString(): string"),
    method<get_name<Self>>("getName(): tentative string"),
    method<has_modifier<Self, modifier::by_reference>>("isPassedByReference(): tentative bool"),
    method<can_be_passed_by_value>("canBePassedByValue(): tentative bool"),
    method<get_declaring_function>("getDeclaringFunction(): tentative ReflectionFunctionAbstract"),
    method<get_declaring_class>("getDeclaringClass(): tentative ?ReflectionClass"),
    method<get_class>(
        "getClass(): tentative ?ReflectionClass deprecated since 8.0, use ReflectionParameter::getType() instead"),
    method<has_type>("hasType(): tentative bool"), method<get_type>("getType(): tentative ?ReflectionType"),
    method<has_only_type<type_mask::array>>(
        "isArray(): tentative bool deprecated since 8.0, use ReflectionParameter::getType() instead"),
    method<has_only_type<type_mask::callable>>(
        "isCallable(): tentative bool deprecated since 8.0, use ReflectionParameter::getType() instead"),
    method<allows_null>("allowsNull(): tentative bool"), method<get_position>("getPosition(): tentative int"),
    method<is_optional>("isOptional(): tentative bool"),
    method<has_default>("isDefaultValueAvailable(): tentative bool"),
    method<get_default>("getDefaultValue(): tentative mixed"),
    method<is_default_constant>("isDefaultValueConstant(): tentative bool"),
    method<get_default_constant_name>("getDefaultValueConstantName(): tentative ?string"),
    method<has_modifier<Self, modifier::is_variadic>>("isVariadic(): tentative bool"),
    method<is_promoted>("isPromoted(): bool"),
    method<get_attributes>("getAttributes(?string $name = null, int $flags = 0): array"));

constexpr auto classes = builtin_table(
    builtin_class<ReflectedParameter>("class ReflectionParameter implements Reflector; unserializable", members));

}  // namespace

Array reflect_parameters(Vm& vm, const ReflectedFunction& function) {
  Array reflectors(vm.heap, function.code().parameters.size());
  for (const ParameterCode& parameter : function.code().parameters) {
    ObjectRef reflector = make_reflector(vm, "ReflectionParameter", parameter.name);
    if (!reflector) break;
    reflector->state<ReflectedParameter>().owner = function;
    reflector->state<ReflectedParameter>().position = reflectors.size();
    reflectors->append(std::move(reflector));
  }
  return reflectors;
}

extern constexpr Builtins parameter_builtins{.classes = classes};

}  // namespace minphp::reflection
