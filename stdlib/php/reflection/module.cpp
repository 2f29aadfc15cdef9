// Reflection: the small classes, and what all reflectors use.
#include "stdlib/php/reflection/reflection.h"
#include "stdlib/support/php_version.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp {
namespace reflection {

Failed throw_reflection_exception(Vm& vm, TextPieces message, std::int64_t code) {
  return vm.throw_object(
      make_throwable(vm, vm.registry.builtin_class("ReflectionException"), join_pieces(message), code));
}

Failed refuse_empty(Call& call) {
  return call.vm().throw_error("Internal error: Failed to retrieve the reflection object");
}

Failed refuse_clone(Call& call) { return refuse(call, "Cannot clone object using __clone()"); }

Failed refuse_to_string(Call& call) {
  return call.vm().throw_error(call.frame().function->qualified_name(), "() is not supported");
}

void ignore_accessibility(Call& /*call*/, bool /*accessible*/) {}

Class* require_class(Vm& vm, const Value& object_or_name, std::int64_t exception_code) {
  if (object_or_name.is_object()) return &lasting(object_or_name.as_object().klass());
  Class* klass = vm.registry.find_class(object_or_name.as_string());
  if (klass == nullptr && !vm.failed()) {
    throw_reflection_exception(vm, {"Class \"", object_or_name.as_string().c_str(), "\" does not exist"},
                               exception_code);
  }
  return klass;
}

void set_names(Vm& vm, Object& reflector, const String& name, const Class* owner) {
  assign(vm, reflector.slot(0), name);
  if (owner != nullptr) assign(vm, reflector.slot(1), owner->name);
}

ObjectRef make_reflector(Vm& vm, std::string_view reflector_class, const String& name, const Class* owner) {
  ObjectRef reflector = instantiate(vm, reflector_class);
  if (reflector) set_names(vm, *reflector, name, owner);
  return reflector;
}

Value extension_name(Vm& vm, std::string_view builtin_name, bool is_class) {
  const Module* module = is_class ? locate_builtin(vm, &Builtins::classes, builtin_name).module
                                  : locate_builtin(vm, &Builtins::functions, builtin_name).module;
  if (module == nullptr) return false;
  return String(vm.heap, module->extension);
}

ObjectRef reflect_extension(Vm& vm, const Value& name) {
  return name.is_string() ? make_reflector(vm, "ReflectionExtension", name.as_string()) : nullptr;
}

namespace {

Result<void> construct_extension(Call& call, std::string_view name) {
  if (const Module* module = find_extension(call.vm(), name)) {
    set_names(call.vm(), call.self(), call.string(module->extension));
    return {};
  }
  return refuse(call, "Extension \"", name, "\" does not exist");
}

Result<Value> get_own_name(Call& call) {
  const Value& name = call.self().slot(0).dereferenced();
  if (name.is_undefined()) return refuse_empty(call);
  return name;
}

String get_version(Call& call) { return call.string(php_version); }

Array get_modifier_names(Call& call, std::int64_t modifiers) {
  static constexpr std::pair<std::uint32_t, std::string_view> words[] = {
      {modifier::is_abstract, "abstract"},
      {modifier::is_final, "final"},
      {virtual_property, "virtual"},
      {modifier::is_public, "public"},
      {modifier::is_protected, "protected"},
      {modifier::is_private, "private"},
      {modifier::protected_set, "protected(set)"},
      {modifier::private_set, "private(set)"},
      {modifier::is_static, "static"},
      {modifier::is_readonly | readonly_class, "readonly"}};
  Array names(call.heap());
  for (const auto& [bits, word] : words) {
    // Two visibilities at once name neither.
    const bool is_visibility = (bits & modifier::visibility) != 0;
    if (is_visibility ? (modifiers & modifier::visibility) == bits : (modifiers & bits) != 0)
      names->append(call.string(word));
  }
  return names;
}

constexpr auto reflection_members =
    builtin_table(builtin<get_modifier_names>("static getModifierNames(int $modifiers): tentative array"));

constexpr auto extension_members = builtin_table(
    member("public string $name"), builtin<construct_extension>("__construct(string $name)"),
    builtin<refuse_to_string>("__toString(): string"), builtin<get_own_name>("getName(): tentative string"),
    builtin<get_version>("getVersion(): tentative ?string"));

constexpr auto classes = builtin_table(
    builtin_class("class ReflectionException extends Exception"), builtin_class("class Reflection", reflection_members),
    builtin_class("interface Reflector extends Stringable"),
    builtin_class("class ReflectionExtension implements Reflector; unserializable", extension_members));

constexpr Builtins common_builtins{.classes = classes};

}  // namespace

extern const Builtins attribute_builtins;
extern const Builtins class_builtins;
extern const Builtins constant_builtins;
extern const Builtins function_builtins;
extern const Builtins generator_builtins;
extern const Builtins parameter_builtins;
extern const Builtins property_builtins;
extern const Builtins type_builtins;

constexpr std::array parts{&common_builtins,    &function_builtins, &generator_builtins,
                           &parameter_builtins, &type_builtins,     &class_builtins,
                           &property_builtins,  &constant_builtins, &attribute_builtins};

}  // namespace reflection

extern constexpr Module reflection_module{"Reflection", reflection::parts};

}  // namespace minphp
