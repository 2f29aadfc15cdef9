// Strands that make one call: what go(), a timer's callback and a host's non-blocking call run in.
#pragma once

#include <memory>

#include "vm/scheduling/loop.h"

namespace minphp {

class RoutineObserver {
 public:
  virtual ~RoutineObserver() = default;
  // The call is about to begin. No PHP code may run here.
  virtual void starting() {}
  // The routine has been taken out of the loop before it began.
  virtual void discarded() {}
  // The call has failed. If this takes the failure, what the routine has deferred runs as after a return.
  virtual void unwound(Vm& /*vm*/) {}
  // The call has returned or, if vm.failed(), unwound. This runs as the routine, and may take the failure. One that it
  // leaves pending ends the script. It is not called if the engine is destroyed first.
  virtual void finished(Vm& vm, Value result) = 0;
};

// An idle strand, which frees itself when it ends. Start it with Loop::wake or Loop::hand_over.
Strand& make_routine(Vm& vm, Callable body, Array arguments = {}, std::unique_ptr<RoutineObserver> observer = nullptr);

}  // namespace minphp
