// What the limits ask of the event loop
//
// The limits know nothing of strands. But a host's poll() and a job have limits of their own, which the loop keeps
// (vm/scheduling/polling.cpp and family.h), so each look at the clock or the steps asks the loop too.
#pragma once

#include <cstdint>

#include "vm/engine/vm.h"

namespace minphp {

class TurnKeeper : public LoopInterface {
 public:
  // Null until the engine has a loop.
  static TurnKeeper* of(const Vm& vm) { return static_cast<TurnKeeper*>(vm.coroutines.loop); }

  // The entry's time limit has passed. True if the turn in progress may still go on to its end.
  virtual bool forgives_lateness(std::int64_t now, double limit_seconds) = 0;
  // Whether the running strand's family has used up its time.
  virtual bool family_is_out_of_time(std::int64_t now) = 0;
  virtual void stop_family_for_time() = 0;
  // False, with nothing done, if the steps that have run out are the entry's.
  virtual bool stop_family_for_steps() = 0;

  bool has_budget = false;    // a poll must return by a deadline
  bool times_family = false;  // the running strand's family has a limit on its time

 protected:
  ~TurnKeeper() = default;
};

}  // namespace minphp
