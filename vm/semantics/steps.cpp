#include "vm/semantics/steps.h"

#include "vm/engine/vm.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/references.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

bool refuses_overflow(Vm& vm, const Property& property, std::string_view holder, bool upward) {
  if (!property.is_typed() || property.code->type.allows(type_mask::real)) return false;
  vm.type_error(upward ? "Cannot increment " : "Cannot decrement ", holder, describe(property), " past its ",
                upward ? "maximal" : "minimal", " value");
  return true;
}

}  // namespace

Value step_slot(Vm& vm, Value& slot, StepKind kind, const Property* property) {
  const Value held = slot;
  const Value old = held.dereferenced();
  const bool upward = steps_up(kind);
  Value next = stepped(vm, old, upward);
  if (vm.failed()) return {};
  if (old.is_int() && next.is_float()) {
    for (auto* source = held.is_reference() ? held.as_reference().sources : nullptr; source; source = source->next) {
      if (refuses_overflow(vm, *source->property, "a reference held by ", upward)) return {};
    }
    if (property != nullptr && refuses_overflow(vm, *property, "", upward)) return {};
  }
  if (held.is_reference()) {
    assign_checked(vm, held.as_reference(), next);
  } else if (property != nullptr) {
    assign_to_slot(vm, *property, slot, next);
  } else {
    assign(vm, slot, next);
  }
  return gives_old_value(kind) ? old : next;
}

}  // namespace minphp
