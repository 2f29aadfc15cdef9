// Reflection: the small classes, and what all reflectors use.
#include "stdlib/php/reflection/reflection.h"
#include "vm/sdk/builtin.h"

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

namespace {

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

constexpr auto classes = builtin_table(builtin_class("class ReflectionException extends Exception"),
                                       builtin_class("class Reflection", reflection_members),
                                       builtin_class("interface Reflector extends Stringable"));

constexpr Builtins common_builtins{.classes = classes};

}  // namespace

extern const Builtins attribute_builtins;
extern const Builtins class_builtins;
extern const Builtins constant_builtins;
extern const Builtins extension_builtins;
extern const Builtins fiber_builtins;
extern const Builtins function_builtins;
extern const Builtins generator_builtins;
extern const Builtins global_constant_builtins;
extern const Builtins parameter_builtins;
extern const Builtins property_builtins;
extern const Builtins reference_builtins;
extern const Builtins type_builtins;

constexpr std::array parts{&common_builtins,         &function_builtins,  &generator_builtins, &parameter_builtins,
                           &type_builtins,           &class_builtins,     &property_builtins,  &constant_builtins,
                           &extension_builtins,      &reference_builtins, &attribute_builtins, &fiber_builtins,
                           &global_constant_builtins};

}  // namespace reflection

extern constexpr Module reflection_module{"Reflection", reflection::parts};

}  // namespace minphp
