// The calling thread
//
// An engine runs on whichever thread its host calls it from, so it has to ask what that thread has: how much stack, and
// which processors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <optional>

namespace minphp::platform {

// How many processors the thread may run on, which can be fewer than the machine has. At least 1.
std::size_t usable_processors();
// The lowest address of the thread's own stack, or of about `most_bytes` of it. `here` is the caller's place on the
// stack. Null if that is not on the thread's own stack, as in a fiber.
char* bottom_of_stack(char* here, std::size_t most_bytes);
// The processor time that the thread has used. It is slower to read than the monotonic clock.
std::int64_t processor_nanoseconds();
// As timer_create(), for a timer that counts this thread's processor time, and sends its signal to this thread alone.
// The handler finds `data` in si_value.
std::optional<timer_t> make_processor_timer(int signal, void* data);

}  // namespace minphp::platform
