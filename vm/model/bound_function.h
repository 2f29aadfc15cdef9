// What a Closure object calls. vm/semantics/closure.h has the rest of such an object.
#pragma once

#include "vm/model/object.h"

namespace minphp {

// It is the last part of a Closure's state, and so lies just before the object's header.
struct BoundFunction {
  static BoundFunction& of(Object& closure) { return reinterpret_cast<BoundFunction*>(&closure)[-1]; }

  Function* function = nullptr;
  Value receiver;  // $this, the class of `static`, or undefined
};

}  // namespace minphp
