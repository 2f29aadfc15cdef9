// Reflection
//
// A reflector's state only points to the engine's own Class, Function or Property, and each method reads its answer
// from there. The states offer the same few accessors, such as name() and modifiers(), so a method that several
// reflectors have is one template here. The functions that make one reflector from another are declared here too.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "vm/sdk/builtin.h"
#include "vm/sdk/syntax.h"

namespace minphp::reflection {

// A reflector cannot be cloned, but its constructor can be called again, which a restore must undo.
template <typename Self>
struct Reflected : BuiltinState {
  void save_from(Vm& /*vm*/, Object& original) { static_cast<Self&>(*this) = original.state<Self>(); }

 private:
  friend Self;
  Reflected() = default;
};

// Each is empty until a constructor has run, which a subclass may leave out.
struct ReflectedClass : Reflected<ReflectedClass> {
  [[nodiscard]] bool is_empty() const { return klass == nullptr; }
  [[nodiscard]] const ClassCode& code() const { return *klass->code; }
  [[nodiscard]] std::uint32_t modifiers() const { return klass->modifiers; }
  [[nodiscard]] const String& name() const { return klass->name; }
  void trace(Tracer& tracer) const override { tracer(instance); }

  Class* klass = nullptr;
  ObjectRef instance;  // a ReflectionObject's
};

struct ReflectedFunction : Reflected<ReflectedFunction> {
  ReflectedFunction() = default;
  explicit ReflectedFunction(Function& of, Class* reached_through = nullptr) : function(&of), klass(reached_through) {
    if (of.tenure == Tenure::Dormant) CodeUnit::keep(of.unit);  // A reload has retired it.
  }
  static ReflectedFunction of_closure(Object& closure);

  [[nodiscard]] bool is_empty() const { return function == nullptr; }
  [[nodiscard]] const FunctionCode& code() const { return *function->code; }
  [[nodiscard]] std::uint32_t modifiers() const {
    return is_closure_invoke() ? modifier::is_public : function->modifiers;
  }
  [[nodiscard]] const String& name() const { return is_closure_invoke() ? invoke_name : function->name; }
  [[nodiscard]] Class* scope() const { return is_closure_invoke() ? klass : function->scope; }
  // A closure's __invoke method has the signature of the closure's function.
  [[nodiscard]] bool is_closure_invoke() const { return static_cast<bool>(invoke_name); }
  // The topmost method that it overrides or, in the class that was asked for it, implements. Or null.
  [[nodiscard]] Function* prototype() const;
  void trace(Tracer& tracer) const override { tracer(closure); }

  Function* function = nullptr;
  Class* klass = nullptr;  // a method's: the class that was asked for it
  ObjectRef closure;
  String invoke_name;
};

// Modifiers that only Reflection has.
inline constexpr std::uint32_t virtual_property = 1U << 9;
inline constexpr std::uint32_t readonly_class = 1U << 16;

// Nothing if the class has no such method. `instance` may be null.
std::optional<ReflectedFunction> find_method(Vm& vm, Class& klass, std::string_view name, Object* instance);
// Those that getMethods() lists.
std::vector<ReflectedFunction> methods_of(Vm& vm, Class& klass, Object* instance);
// A reflector holds no count of its class, so the class must stay.
inline Class& lasting(Class& klass) {
  CodeUnit::keep(klass.unit);
  return klass;
}
// Null, with a ReflectionException, for an unknown name.
Class* require_class(Vm& vm, const Value& object_or_name, std::int64_t exception_code = 0);

// Each gives null for null, or for a type that is not declared.
ObjectRef reflect_class(Vm& vm, Class* klass);
ObjectRef reflect_type(Vm& vm, const TypeDeclaration& type);
ObjectRef reflect_function(Vm& vm, const ReflectedFunction& function);
ObjectRef reflect_method(Vm& vm, const ReflectedFunction& method);
Array reflect_parameters(Vm& vm, const ReflectedFunction& function);
// `property` is null for a dynamic one.
ObjectRef reflect_property(Vm& vm, Class& klass, const String& name, const Property* property);
ObjectRef reflect_constant(Vm& vm, ClassConstant& constant, std::string_view as = "ReflectionClassConstant");

// As ReflectionProperty::getModifiers() gives them, with those that are implied.
std::uint32_t modifiers_of(const Property& property);
// These two initialise a lazy object, and so may fail.
std::vector<String> dynamic_property_names(Vm& vm, Object& object);
bool has_dynamic_property(Vm& vm, Object& object, const String& name);
bool is_deprecated(const Constant& constant);
// A script cannot declare the type `resource`, so PHP shows none.
inline bool is_shown(const TypeDeclaration& type) {
  return type.is_declared() && (type.is_mixed() || !type.allows(type_mask::resource));
}

struct AttributeSite {
  const Declaration* declaration;
  AttributeTarget target;
  Class* scope;
  const CompiledFile* file;  // null for a built-in
};
// getAttributes().
Result<Array> reflect_attributes(Call& call, const AttributeSite& site, std::optional<std::string_view> name,
                                 std::int64_t flags);

// The same for a built-in, whose row has `deprecation` where PHP has the attribute; it is empty if there is none.
Result<Array> reflect_deprecation(Call& call, std::string_view deprecation, AttributeTarget target,
                                  std::optional<std::string_view> name, std::int64_t flags);

// The extension of a built-in function or class, or false.
Value extension_name(Vm& vm, std::string_view builtin_name, bool is_class);
// getExtension(), from what extension_name() gave.
ObjectRef reflect_extension(Vm& vm, const Value& name);

// Fills in the properties $name and, given an owner, $class.
void set_names(Vm& vm, Object& reflector, const String& name, const Class* owner = nullptr);
ObjectRef make_reflector(Vm& vm, std::string_view reflector_class, const String& name, const Class* owner = nullptr);

Failed throw_reflection_exception(Vm& vm, TextPieces message, std::int64_t code = 0);
template <typename... Pieces>
Failed refuse(Call& call, const Pieces&... message) {
  return throw_reflection_exception(call.vm(), {message...});
}
Failed refuse_empty(Call& call);
Failed refuse_clone(Call& call);
void ignore_accessibility(Call& call, bool accessible);

template <auto function>
struct WithState;
template <typename Returned, typename State, typename... Parameters, Returned (*function)(Call&, State&, Parameters...)>
struct WithState<function> {
  static Value run(Call& call, Parameters... parameters) {
    auto& state = call.state<std::remove_const_t<State>>();
    if (state.is_empty()) return binding::to_value(refuse_empty(call));
    return binding::to_value(function(call, state, parameters...));
  }
};

// A method that takes its object's state, which is not empty, after the Call.
template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<&WithState<function>::run>(signature);
}

template <typename State, std::uint32_t modifier>
bool has_modifier(Call& /*call*/, const State& self) {
  return (self.modifiers() & modifier) != 0;
}

template <typename State>
String get_name(Call& /*call*/, const State& self) {
  return self.name();
}

template <typename State>
Value get_doc_comment(Call& /*call*/, const State& self) {
  return self.code().doc_comment ? Value(self.code().doc_comment) : Value(false);
}

// For functions and classes.

template <typename State>
const CompiledFile* file_of(const State& self) {
  if constexpr (std::is_same_v<State, ReflectedFunction>) {
    if (self.is_closure_invoke()) return nullptr;
  }
  return self.code().file;
}

template <typename State, bool builtin>
bool is_builtin(Call& /*call*/, const State& self) {
  return (file_of(self) == nullptr) == builtin;
}

template <typename State>
Value get_file_name(Call& /*call*/, const State& self) {
  return file_of(self) != nullptr ? Value(self.code().file->path) : Value(false);
}

template <typename State, bool last>
Value get_line(Call& /*call*/, const State& self) {
  return file_of(self) != nullptr ? Value(last ? self.code().end_line : self.code().line) : Value(false);
}

template <typename State>
Value extension_name_of(Vm& vm, const State& self) {
  if (file_of(self) != nullptr) return false;
  if constexpr (std::is_same_v<State, ReflectedFunction>) {
    if (self.scope() != nullptr) return extension_name(vm, self.scope()->name, true);
  }
  return extension_name(vm, self.name(), std::is_same_v<State, ReflectedClass>);
}

template <typename State>
Value get_extension_name(Call& call, const State& self) {
  return extension_name_of(call.vm(), self);
}

template <typename State>
ObjectRef get_extension(Call& call, const State& self) {
  return reflect_extension(call.vm(), get_extension_name(call, self));
}

// The backslashes in a closure's name belong to where it stands.
inline std::string_view short_name_of(std::string_view name) {
  return name.starts_with('{') ? name : unqualified(name);
}

template <typename State>
String get_short_name(Call& call, const State& self) {
  return call.string(short_name_of(self.name()));
}

template <typename State>
String get_namespace_name(Call& call, const State& self) {
  const std::size_t prefix = self.name().size() - short_name_of(self.name()).size();
  return call.string(self.name().view().substr(0, prefix > 0 ? prefix - 1 : 0));
}

template <typename State>
bool in_namespace(Call& /*call*/, const State& self) {
  return short_name_of(self.name()).size() < self.name().size();
}

}  // namespace minphp::reflection
