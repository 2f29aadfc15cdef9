// What a built-in IteratorAggregate's getIterator() returns.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

// An InternalIterator over the iteration, which it rewinds on first use.
ObjectRef make_internal_iterator(Vm& vm, Ref<Iteration> iteration);

}  // namespace minphp
