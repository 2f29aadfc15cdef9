#include "vm/lifecycle/expired_objects.h"

#include <map>

#include "vm/builtins/builtin.h"
#include "vm/semantics/lifetime.h"

namespace minphp {
namespace {

Failed refuse(Call& call, const String& /*name*/, const Value& /*more*/) {
  return call.vm().throw_error("The object is from before the engine went back to its checkpoint");
}

constexpr auto members = builtin_table(builtin<refuse>("__call(string $name, mixed $arguments)"),
                                       builtin<refuse>("__get(string $name, mixed $none = null)"),
                                       builtin<refuse>("__set(string $name, mixed $value)"), member("private $slot"));
constexpr BuiltinClass row =
    builtin_class("final class Minphp\\Expired; unserializable sealed", members).is(ClassRole::Expired);

// An object's block is freed by the sizes that its class gives, so there is a class for each pair of those.
struct ExpiredClass {
  BuiltinClass entry;
  ClassCode code;
  StateType state_type;
  Class* klass = nullptr;
};

struct ExpiredClasses final : LastingState {
  std::map<std::pair<std::uint32_t, std::uint32_t>, ExpiredClass> by_sizes;
};

Class& expired_class(Vm& vm, std::uint32_t state_bytes, std::uint32_t slot_count) {
  ExpiredClass& made = vm.state<ExpiredClasses>().by_sizes[{state_bytes, slot_count}];
  if (made.klass != nullptr) return *made.klass;
  made.state_type = {.bytes = state_bytes, .construct = state_type_of<BuiltinState>.construct};
  made.entry = row;
  made.entry.members = made.entry.members.first(members.size() - (slot_count == 0 ? 1 : 0));
  made.entry.state_type = state_bytes != 0 ? &made.state_type : nullptr;
  Class& klass = link_builtin_class(vm, made.entry, made.code);
  if (slot_count > 0) klass.slots.assign(slot_count, klass.own_properties[0].get());
  klass.defaults.assign(slot_count, Value());
  klass.flags |= Class::IsInitialized;
  return *(made.klass = &klass);
}

}  // namespace

void expire(Vm& vm, Object& object) {
  const Class& former = object.klass();
  Class& klass = expired_class(vm, former.state_bytes, object.slot_count);
  CodeUnit::release(former.unit);
  object.class_header = &klass;
  for (Value& slot : object.slots()) (new (&slot) Value())->set_extra(0);
  if (klass.state_type != nullptr) klass.state_type->construct(vm, object.builtin_state());
  object.flags &= ~(Object::IsEmptied | Object::IsLazy);
}

}  // namespace minphp
