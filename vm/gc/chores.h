// The work that Housekeeping::ask() has put off: postponed destructors, idle code, the modules' own chores and the
// collection of cycles. Any of it may run PHP code.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// At a safe point. It does nothing unless something is due.
void do_chores(Vm& vm);
// At the end of the host's call, since an idle engine reaches no safe point. `was_stopped` is for a fatal error.
void do_chores_after_entry(Vm& vm, bool was_stopped);

}  // namespace minphp
