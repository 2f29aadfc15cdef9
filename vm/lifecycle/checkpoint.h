// Checkpoints
//
// A checkpoint notes all that a script can change, so that each of a host's calls can start from the same state:
//
// - the values in objects, references, globals and static properties; see saved_values.h
// - what is declared; see vm/engine/journal.h
// - the handlers, the settings, the working folder and the like, which are copied here
// - the state of each module, which sees to itself; see vm/engine/module_state.h
//
// Going back first ends the call as PHP ends a script, but only for what is newer than the checkpoint: its coroutines
// are dropped, its shutdown functions and destructors run, and its output buffers are flushed. Then no more PHP code
// runs, and everything is put back.
#pragma once

#include <string>

#include "vm/engine/vm.h"

namespace minphp {

// These are for the host's outermost entry.

// It replaces any earlier one. It gives the reason if there can be none now. The earlier one then stays, unless
// that reason only came with the destructors of what it had held.
std::string take_checkpoint(Vm& vm);
[[nodiscard]] bool has_checkpoint(const Vm& vm);
// The first half of going back, for a host that has something to do before the second.
void end_call(Vm& vm);
// What the call's last code leaves uncaught is reported as at the end of a script, and nothing is pending afterwards.
void go_back_to_checkpoint(Vm& vm);

}  // namespace minphp
