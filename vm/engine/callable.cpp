#include "vm/engine/callable.h"

#include <cassert>

#include "base/text.h"
#include "vm/engine/vm.h"

namespace minphp {
namespace {

const Class& class_of_receiver(const Value& receiver) {
  return receiver.is_object() ? receiver.as_object().klass() : *receiver.pointer<Class>();
}

}  // namespace

Callable::Callable(Function& function) : target(Value::pointing(tag::of(Type::Function), &function)) {
  receiver.set_extra(0);
}

Callable::Callable(Function& method, Object& object) : Callable(method) {
  receiver = method.is(modifier::is_static) ? class_value(object.klass()) : Value(ObjectRef(&object));
}

Callable::Callable(Function& static_method, Class& called_class) : Callable(static_method) {
  receiver = class_value(called_class);
}

Callable::Callable(const String& name, const Class& owner, Value object_or_class)
    : target(name), receiver(std::move(object_or_class)) {
  const Class& klass = class_of_receiver(receiver);
  assert(klass.is_subtype_of(owner) && "a magic method comes from the receiver's class or an ancestor");
  receiver.set_extra(owner.is(modifier::is_interface) ? 0 : klass.depth - owner.depth);
}

Function& Callable::function() const {
  if (target.is_object()) return *BoundFunction::of(target.as_object()).function;
  if (!target.is_string()) return *target.pointer<Function>();
  const Class& klass = class_of_receiver(receiver);
  const Class& owner = *klass.lineage[klass.depth - receiver.extra()];
  return receiver.is_object() ? *owner.magic.call : *owner.magic.call_static;
}

Value Callable::call(Vm& vm, std::initializer_list<Value> arguments) const {
  const ShownToCollector shown(vm.coroutine(), arguments);
  return call_callable(vm, *this, arguments);
}

bool Callable::takes_reference_at(std::size_t position) const {
  return target.is_string() || function().takes_reference_at(position);
}

bool Callable::operator==(const Callable& other) const {
  const auto same = [](const Value& left, const Value& right) {
    if (left.is_string() && right.is_string()) return equals_ignoring_case(left.as_string(), right.as_string());
    return left.tag() == right.tag() && (left.is_undefined() || left.counted() == right.counted());
  };
  return same(target, other.target) && (target.is_object() || same(receiver, other.receiver));
}

}  // namespace minphp
