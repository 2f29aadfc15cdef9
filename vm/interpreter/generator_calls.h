// Going into a generator's frame and coming back out, within one dispatch loop.
#pragma once

#include "vm/interpreter/site.h"
#include "vm/semantics/generator.h"

namespace minphp {

// Moves from one frame of a chain to another, for the same consumer.
[[gnu::always_inline]] inline Frame& pass_to(Vm& vm, Generator& next, Generator& driver, Frame* consumer,
                                             std::uint32_t entry_flag = 0) {
  const void* const consumer_code = driver.consumer_code;
  Frame& frame = enter_generator(vm, next, driver, consumer);
  driver.consumer_code = consumer_code;
  frame.flags |= entry_flag;
  return frame;
}

// Goes on in the consumer, once `running` has yielded or the whole chain has finished. Null if that is C++.
Instruction* leave_to_consumer(Vm& vm, Frame& running, Generator& driver);
// Ends the running generator, which has returned or failed. It goes on in the one that delegated to it, or else in the
// consumer; null if that is C++.
Instruction* end_generator(Vm& vm, Generator& generator);
// The rest of that, once the generator with this frame has been closed.
Instruction* go_on_after_generator(Vm& vm, Frame& frame, Generator& driver);

}  // namespace minphp
