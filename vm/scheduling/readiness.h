// Waiting for descriptors, and for child processes. Readiness is level-triggered, and can be spurious.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "vm/scheduling/loop.h"

namespace minphp {

enum class Readiness : std::uint8_t { Readable, Writable, Urgent };

// The first step of a wait (see loop.h); an error or a hang-up on the descriptor counts as ready. Steady use of one
// descriptor costs no system call here. False if there is nothing to wait for: the descriptor is known to be always
// ready, as a file is, or an Error is pending. Earlier steps then still stand: wait, or call Loop::withdraw().
bool watch(Vm& vm, int descriptor, Readiness readiness);
// Both steps, keeping the native stack.
Wake wait_for(Vm& vm, int descriptor, Readiness readiness, Deadline deadline = never);
// Whether a strand is waiting for it now.
bool is_watched(Vm& vm, int descriptor, Readiness readiness);
// Call it before closing any descriptor that may ever have been watched. Its waiters wake with Wake::Closed.
// It is cheap, makes no loop, and may be called while the engine is being destroyed.
void forget_descriptor(Vm& vm, int descriptor);

// Waits until waitpid() would not block. It does not reap the child.
Wake wait_for_exit(Vm& vm, pid_t child, Deadline deadline = never);

}  // namespace minphp
