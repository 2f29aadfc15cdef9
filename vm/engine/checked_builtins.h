// Holds built-ins to the effects in their rows (lang/bytecode/effects.h), in builds with assertions. That a pure one's
// result depends on its arguments alone is left to tests/vm/engine/checked_builtins_test.cpp.
#pragma once

#include "vm/model/tables.h"

namespace minphp {

// The row's function or, if the row promises anything and assertions are on, one that calls it and checks the promise.
BuiltinBody checked_body(const Builtin& row);

}  // namespace minphp
