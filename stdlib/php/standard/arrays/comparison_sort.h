// Sorting by comparisons that may contradict each other, as those of mixed types and of careless callbacks do.
// The result then depends on which pairs are compared, so this compares the very pairs that PHP does, in its order.
#pragma once

#include <cstdint>
#include <span>

namespace minphp {

class Vm;

class PositionOrder {
 public:
  // Below, at or above 0. It is still asked after a failure.
  virtual int compare(std::uint32_t left, std::uint32_t right) = 0;

 protected:
  ~PositionOrder() = default;
};

// Of two that compare equal, the lower position comes first.
void sort_by_comparing(Vm& vm, std::span<std::uint32_t> positions, PositionOrder& order);

}  // namespace minphp
