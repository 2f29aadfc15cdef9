// Waking a thread that sleeps in a Poller
//
// A bell is a descriptor that is readable from the moment that any thread rings it until it is silenced, however often
// it was rung meanwhile. The sleeper watches it beside its other descriptors. None of these calls waits.
#pragma once

namespace minphp::platform {

// A silent one, closed on exec. -1, with errno set, on failure.
int open_bell();
// The thread cannot be cancelled here, so the caller may hold a lock.
void ring_bell(int bell);
void silence_bell(int bell);

}  // namespace minphp::platform
