// What foreach walks besides an array by value and a Traversable.
#pragma once

#include "vm/semantics/iteration.h"

namespace minphp {

// Follows getIterator() as far as it is a script's own. Null on failure.
ObjectRef iterator_behind(Vm& vm, Object& traversable);

// Whether what the aggregate's getIterator() has given can be walked. If not, it throws.
bool check_iterator(Vm& vm, const Object& aggregate, const Value& inner);

// The array in the variable, as it is at each step, giving references to its elements.
Ref<Iteration> walk_by_reference(Vm& vm, Reference& variable);
// A step of such a walk that hands the loop's variable on to the next element, so that no reference stays behind in the
// array. False, with nothing done, for any other walk, or if something else shares the reference.
bool move_reference_on(Counted& walk, Value& variable);
// The properties that `scope` sees.
Ref<Iteration> walk_properties(Vm& vm, Object& object, Class* scope, bool by_reference);

}  // namespace minphp
