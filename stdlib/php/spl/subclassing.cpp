#include "stdlib/php/spl/subclassing.h"

#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"

namespace minphp::spl {

Function* find_override(const Object& object, std::string_view method) {
  if (object.klass().is_builtin()) return nullptr;
  Function* found = object.klass().methods.find(method);
  return is_overridden(found) ? found : nullptr;
}

bool overrides_iteration(const Object& object) {
  if (object.klass().is_builtin()) return false;
  const Class::MagicMethods& methods = object.klass().magic;
  return is_overridden(methods.rewind) || is_overridden(methods.valid) || is_overridden(methods.current) ||
         is_overridden(methods.key) || is_overridden(methods.next);
}

void show_private(Heap& heap, Array& shown, std::string_view owner, std::string_view name, Value value) {
  constexpr std::string_view nul("\0", 1);
  shown.edit(heap).set_text(concat(nul, owner, nul, name), std::move(value));
}

Failed ill_typed_data(Vm& vm) {
  return vm.throw_new("UnexpectedValueException", "Incomplete or ill-typed serialization data");
}

Failed malformed_text(Vm& vm, std::size_t offset, std::string_view text) {
  return vm.throw_new("UnexpectedValueException", "Error at offset ", offset, " of ", text.size(), " bytes");
}

bool coerce_argument(Call& call, std::size_t number, std::string_view type) {
  Value& argument = call.argument(number);
  const TypeMask mask = type_mask::named(type.substr(type.starts_with('?') ? 1 : 0));
  if (argument.is_null() && mask != type_mask::object) {
    call.deprecated("Passing null to parameter #", number, " ($",
                    call.frame().function->parameter_for(number - 1)->name, ") of type ", type, " is deprecated");
    argument = false;
  }
  if (mask == type_mask::object ? argument.is_object()
                                : argument.type() == (mask == type_mask::string ? Type::String : Type::Int) ||
                                      coerce_scalar(call.vm(), argument, mask)) {
    return !call.failed();
  }
  if (!call.failed()) call.type_error(number, "must be of type ", type, ", ", value_name(argument), " given");
  return false;
}

Class* class_argument(Call& call, std::size_t number, std::string_view base, bool nullable) {
  const String name = call.argument(number).as_string();
  Class* klass = call.vm().registry.find_class(name);
  if (klass != nullptr && klass->is_subtype_of(base)) return klass;
  if (!call.failed()) {
    call.type_error(number, "must be a class name derived from ", base, nullable ? " or null, " : ", ", name, " given");
  }
  return nullptr;
}

Value construct_same_class(Call& call, Arguments arguments) {
  if (call.failed()) return {};
  return construct(call.vm(), call.self().klass(), Array::list(call.heap(), arguments));
}

}  // namespace minphp::spl
