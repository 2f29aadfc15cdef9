// Machine code lies in shared pages, so a plain fork() would have two processes compile over each other.
#pragma once

#include <sys/types.h>

#include "vm/vm.h"

namespace minphp {

// As fork(), but the child has a copy of the engine's code, at the same addresses.
pid_t fork_with_own_code(Vm& vm);

}  // namespace minphp
