// What a built-in IteratorAggregate's getIterator() returns. The class's methods are in the topic core.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

struct InternalIterator : BuiltinState {
  void trace(Tracer& tracer) const override { tracer(iteration); }

  Ref<Iteration> iteration;
  bool is_rewound = false;
};

// An InternalIterator over the iteration, which it rewinds on first use.
inline ObjectRef make_internal_iterator(Vm& vm, Ref<Iteration> iteration) {
  ObjectRef iterator = instantiate(vm, "InternalIterator");
  if (iterator) iterator->state<InternalIterator>().iteration = std::move(iteration);
  return iterator;
}

}  // namespace minphp
