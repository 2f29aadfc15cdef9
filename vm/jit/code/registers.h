// Register allocation
//
// The blocks are laid out in a line, and each value gets the stretches of that line in which it is alive. A parameter
// and its arguments are joined where those do not overlap, so that most jumps move nothing. Then the values take turns,
// those with the most uses for their length first, and each gets one register or one spill for its whole life.
//
// A scan from left to right would let a value that merely passes through a loop take a register from one that is used
// in it, unless it also split lives. With one place for each value, no jump and no exit needs anything repaired.
#pragma once

#include <optional>

#include "vm/jit/code/machine.h"
#include "vm/jit/ir/flow.h"

namespace minphp::jit {

struct Allocation {
  struct Occupied {
    std::uint32_t integers = 0;
    std::uint32_t floats = 0;
  };

  std::vector<ir::BlockId> layout;    // the cold blocks are last
  std::vector<Location> locations;    // by node; none for a value that nothing uses
  std::vector<std::uint32_t> uses;    // by node
  std::vector<Occupied> kept_across;  // by node that calls C++: the registers whose values it needs, or that outlive it
};

// Nothing if the native frame has too few spills.
std::optional<Allocation> allocate_registers(const ir::Graph& graph, const ir::Flow& flow, const Registers& registers);

}  // namespace minphp::jit
