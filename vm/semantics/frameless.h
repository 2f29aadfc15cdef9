// Calls without a frame
//
// A pure built-in (see BuiltinFacts) runs no PHP code, so nothing can look at the stack while it runs. Its call
// therefore pushes nothing. The arguments are only borrowed, and lie on the native stack, behind as much of a frame's
// header as a body reads.
//
// Only an exception needs the real frame, for its trace, and a diagnostic, for its handler. Without a frame both end
// the body with an exception. Since the built-in is pure, the caller drops that and makes the call again, with a frame.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

inline bool takes_frameless_call(const Function& function, std::uint32_t count) {
  return count >= function.fewest_quick &&
         (count <= function.fixed_count || (count <= most_frameless_arguments && function.code->is_variadic()));
}

// For a body that has failed. Anything graver than an exception stays.
inline void drop_exception_of_frameless_call(Vm& vm) {
  if (vm.failures.kind == Failure::Exception) vm.take_failure();
}

}  // namespace minphp
