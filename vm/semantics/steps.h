// ++ and -- on a slot, which a type may hold to integers.
#pragma once

#include "grammar/operators.h"
#include "vm/model/class.h"

namespace minphp {

inline bool steps_up(StepKind kind) { return kind == StepKind::PreIncrement || kind == StepKind::PostIncrement; }
inline bool gives_old_value(StepKind kind) { return kind >= StepKind::PostIncrement; }

// `slot` stays where it is, or holds a reference. `property` is the slot's, or null. It gives the expression's value.
Value step_slot(Vm& vm, Value& slot, StepKind kind, const Property* property);

}  // namespace minphp
