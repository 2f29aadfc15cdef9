#include "stdlib/php/standard/serialize/incomplete_class.h"

#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::string_view class_name = "__PHP_Incomplete_Class";

std::string complaint(Object& object, std::string_view action) {
  const String name = original_class_name(object);
  return concat("The script tried to ", action, " on an incomplete object. Please ensure that the class definition \"",
                name ? name.view() : "unknown",
                "\" of the object you are trying to operate on was loaded _before_ unserialize() gets called or "
                "provide an autoloader to load the class definition");
}

struct IncompleteObject final : BuiltinState {
  void copy_from(Vm& /*vm*/, Object& /*original*/) {}

  bool intercepts_property(Object& /*self*/, const String& /*name*/) override { return true; }

  Value read_property(Vm& vm, Object& self, const String& /*name*/, Access access) override {
    if (access >= Access::Write) {
      refuse_change(vm, self);
    } else {
      warn_of_access(vm, self);
    }
    return nullptr;
  }
  void write_property(Vm& vm, Object& self, const String& /*name*/, const Value& /*value*/) override {
    refuse_change(vm, self);
  }
  bool has_property(Vm& vm, Object& self, const String& /*name*/, Presence /*presence*/) override {
    warn_of_access(vm, self);
    return false;
  }
  void unset_property(Vm& vm, Object& self, const String& /*name*/) override { refuse_change(vm, self); }

  static void refuse_change(Vm& vm, Object& self) { vm.throw_error(complaint(self, "modify a property")); }
  static void warn_of_access(Vm& vm, Object& self) {
    const bool is_in_function = vm.frame != nullptr && !vm.frame->has(Frame::IsScript);
    vm.warning(is_in_function ? vm.frame->function->qualified_name() : "main",
               "(): ", complaint(self, "access a property"));
  }
};

Failed refuse_call(Call& call, const String& /*name*/, const Array& /*arguments*/) {
  return call.vm().throw_error(complaint(call.self(), "call a method"));
}

constexpr auto members = builtin_table(builtin<refuse_call>("__call(string $name, array $arguments): never"));
constexpr auto classes =
    builtin_table(builtin_class<IncompleteObject>("final class __PHP_Incomplete_Class; dynamic", members));

}  // namespace

ObjectRef make_incomplete_object(Vm& vm, const String& original_name) {
  ObjectRef object = instantiate(vm, class_name);
  if (object) object->edit_dynamic_properties(vm.heap).set_text(original_class_property, original_name);
  return object;
}

String original_class_name(Object& object) {
  if (state_if<IncompleteObject>(object) == nullptr || !object.dynamic_properties) return {};
  const Value* name = object.dynamic_properties->find_text(original_class_property);
  return name != nullptr && name->is_string() ? name->as_string() : String();
}

extern constexpr Builtins incomplete_class_builtins{.classes = classes};

}  // namespace minphp
