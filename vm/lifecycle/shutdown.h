// The end of a script: what it left uncaught, and the order in which things are then closed.
#pragma once

#include "vm/engine/vm.h"

namespace minphp {

// Deals with what is pending as PHP does at the top level: the exception handler, or the "Uncaught" error.
// It sets Failures::exit_status, and nothing is pending afterwards.
void settle_failure(Vm& vm);
// Those of all objects that are still due one.
void run_destructors(Vm& vm);
// Ends the script: the ShutdownPhase steps, with the destructors among them. Output is flushed.
void shut_down(Vm& vm);

}  // namespace minphp
