// One round of trial deletion; see collector.h. It frees nothing, and runs no PHP code.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/engine/vm.h"

namespace minphp {

enum class Reach : std::uint8_t {
  Young,
  Suspects,    // and the young
  Slice,       // as many of those, and of what they reach, as `most_values` allows; the rest stay or become suspects
  Everything,  // only to check the others
};

struct Findings {
  std::vector<Counted*> garbage;     // with their counts as they were
  std::size_t bytes_seen_again = 0;  // roughly, of what an earlier collection had found alive already
  bool is_cut_short = false;         // a slice has not followed every edge
};

// With `spares_destructors`, an object whose destructor is due counts as alive, and stays a suspect.
Findings find_garbage(Vm& vm, Reach reach, bool spares_destructors, std::size_t most_values = 0);

}  // namespace minphp
