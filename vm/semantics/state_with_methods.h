// The state of an object that has methods which its class lacks, as a PDO has those of its driver.
#pragma once

#include <string_view>

#include "vm/semantics/builtin_state.h"

namespace minphp {

class StateWithMethods : public BuiltinState {
 public:
  // May be null. A call site remembers the method by the class, so it must check that it suits the object.
  virtual Function* own_method(Vm& vm, std::string_view name) = 0;
};

inline Function* own_method_of(Vm& vm, Object& object, std::string_view name) {
  auto* state = dynamic_cast<StateWithMethods*>(object.builtin_state());
  return state != nullptr ? state->own_method(vm, name) : nullptr;
}

}  // namespace minphp
