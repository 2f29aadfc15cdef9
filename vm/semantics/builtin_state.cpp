// What an object does where its state, if it has one, does nothing special.
#include "vm/semantics/builtin_state.h"

#include "vm/model/operands.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/properties.h"

namespace minphp {
namespace {

bool has_array_access(Vm& vm, const Object& object) {
  if (object.klass().magic.offset_get != nullptr) return true;
  vm.throw_error("Cannot use object of type ", object.klass().display_name(), " as array");
  return false;
}

}  // namespace

Value call_offset_get(Vm& vm, Object& object, const Value& key, Access access) {
  if (!has_array_access(vm, object)) return {};
  if (access == Access::Quiet && !call_offset_exists(vm, object, key, Presence::IsSet)) return nullptr;
  return call_for_reference(vm, object, *object.klass().magic.offset_get, {read_slot(key)});
}

void call_offset_set(Vm& vm, Object& object, const Value& key, const Value& value) {
  if (has_array_access(vm, object)) call_method(vm, object, *object.klass().magic.offset_set, {read_slot(key), value});
}

bool call_offset_exists(Vm& vm, Object& object, const Value& key, Presence presence) {
  return has_array_access(vm, object) &&
         is_truthy(call_method(vm, object, *object.klass().magic.offset_exists, {key})) &&
         (presence != Presence::IsTruthy || is_truthy(call_offset_get(vm, object, key, Access::Read)));
}

void call_offset_unset(Vm& vm, Object& object, const Value& key) {
  if (has_array_access(vm, object)) call_method(vm, object, *object.klass().magic.offset_unset, {key});
}

Value cast_by_state(Vm& vm, Object& object, CastTarget target) {
  BuiltinState* const state = object.builtin_state();
  if (state == nullptr) return {};
  const ObjectRef held(&object);
  return state->cast(vm, object, target);
}

std::int64_t stored_count(Object& object) {
  BuiltinState* state = object.builtin_state();
  if (state == nullptr) return no_count;
  if (!object.klass().is_builtin()) {
    const Function* method = object.klass().methods.find("count");
    if (method == nullptr || !method->is_builtin()) return no_count;
  }
  return state->element_count();
}

Array BuiltinState::properties_for(Vm& vm, Object& self, PropertyPurpose /*purpose*/) {
  return mangled_properties(vm, self);
}

Value BuiltinState::read_element(Vm& vm, Object& self, const Value& key, Access access) {
  return call_offset_get(vm, self, key, access);
}

void BuiltinState::write_element(Vm& vm, Object& self, const Value& key, const Value& value) {
  call_offset_set(vm, self, key, value);
}

bool BuiltinState::has_element(Vm& vm, Object& self, const Value& key, Presence presence) {
  return call_offset_exists(vm, self, key, presence);
}

void BuiltinState::unset_element(Vm& vm, Object& self, const Value& key) { call_offset_unset(vm, self, key); }

}  // namespace minphp
