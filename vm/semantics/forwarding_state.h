// The state of an object that passes the calls of methods that it lacks to another, as SPL's outer iterators do.
#pragma once

#include "vm/semantics/builtin_state.h"

namespace minphp {

class ForwardingState : public BuiltinState {
 public:
  // May be null.
  [[nodiscard]] virtual Object* forwarding_target() const = 0;
};

}  // namespace minphp
