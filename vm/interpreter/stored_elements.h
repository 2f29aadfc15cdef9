// Elements that a built-in container stores
//
// `$fixed[$i]` and `$queue[] = $task` mostly read or fill a slot in the object's C++ state. The general handlers must
// allow for PHP code running at each step, so they take counts of their operands and go through several layers. These
// short cuts borrow the operands and ask the state for the slot. Each is false, with nothing done, if it does not
// apply.
#pragma once

#include "lang/values/numbers.h"
#include "vm/interpreter/site.h"
#include "vm/semantics/builtin_state.h"
#include "vm/semantics/operators.h"

namespace minphp {

// The state of the object in the operand, if the built-in methods of ArrayAccess serve it. Otherwise null.
[[gnu::always_inline]] inline BuiltinState* storing_state(Site::LiveOperand container) {
  const Value& value = container.cell().dereferenced();
  BuiltinState* state = value.is_object() ? value.as_object().builtin_state() : nullptr;
  if (state == nullptr) return nullptr;
  const Class& klass = value.as_object().klass();
  const Class::MagicMethods& methods = klass.magic;
  if (methods.offset_get == nullptr) return nullptr;
  const bool is_unchanged =
      klass.is_builtin() ||
      (methods.offset_get->is_builtin() && methods.offset_set->is_builtin() && methods.offset_exists->is_builtin());
  return is_unchanged ? state : nullptr;
}

// A = B[C]
[[gnu::always_inline]] inline bool get_stored_element(const Site& site) {
  BuiltinState* state = storing_state(site.b());
  const Value* element = state != nullptr ? state->stored_element(site.c().cell().dereferenced()) : nullptr;
  if (element == nullptr) return false;
  Value result = element->dereferenced();
  site.c().drop();
  site.b().drop();
  static_cast<void>(site.give(std::move(result)));
  return true;
}

// A[B] = C, or A[] = C
[[gnu::always_inline]] inline bool assign_stored_element(const Site& site) {
  BuiltinState* state = storing_state(site.a());
  if (state == nullptr || !is_plain(site.c().raw())) return false;
  const Value absent;
  const Value& key = site.b().is_present() ? site.b().cell().dereferenced() : absent;
  if (site.b().is_present() && key.is_undefined()) return false;
  Value* slot = state->slot_to_assign(site.vm, key);
  if (slot == nullptr) return site.vm.failed();
  *slot = site.pc.has(Instruction::keeps_result) ? site.c().raw() : site.c().take();
  site.b().drop();
  site.a().drop();
  return true;
}

// A[B] += C or A[B] -= C, on numbers, which cannot fail.
[[gnu::always_inline]] inline bool modify_stored_element(const Site& site) {
  const auto is_number = [](const Value& value) { return value.is_int() || value.is_float(); };
  const auto operation = site.pc.mode_as<BinaryOperator>();
  BuiltinState* state = storing_state(site.a());
  if (state == nullptr || site.pc.has(Instruction::keeps_result) || !site.b().is_present() ||
      !is_number(site.c().raw()) || (operation != BinaryOperator::Add && operation != BinaryOperator::Subtract))
    return false;
  const Value& key = site.b().cell().dereferenced();
  const Value* element = state->stored_element(key);
  Value* slot = element != nullptr && is_number(*element) ? state->slot_to_assign(site.vm, key) : nullptr;
  if (slot == nullptr) return false;
  const Value& operand = site.c().raw();
  const bool adds_ints = operation == BinaryOperator::Add && slot->is_int() && operand.is_int();
  slot->initialize(adds_ints ? add_ints(slot->as_int(), operand.as_int())
                             : binary_operation(site.vm, operation, *slot, operand));
  site.b().drop();
  site.a().drop();
  return true;
}

}  // namespace minphp
