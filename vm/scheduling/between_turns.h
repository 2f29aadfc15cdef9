// Taking a job off the clock in the middle of its turn; see family.h.
#pragma once

#include "vm/scheduling/loop.h"

namespace minphp {

// While it lives, the running strand's family does not count as running. So its limits stand still, and can be changed.
class BetweenTurns {
 public:
  explicit BetweenTurns(Loop& loop) : loop_(loop), family_(loop.running_family()) { loop.change_family(nullptr); }
  BetweenTurns(const BetweenTurns&) = delete;
  BetweenTurns& operator=(const BetweenTurns&) = delete;
  ~BetweenTurns() { loop_.change_family(family_); }

 private:
  Loop& loop_;
  Family* family_;
};

}  // namespace minphp
