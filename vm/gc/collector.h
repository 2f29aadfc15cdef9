// The cycle collector.
#pragma once

#include <cstddef>
#include <cstdint>

namespace minphp {

class Vm;

struct CollectorStatus {
  bool enabled = true;
  bool running = false;
  std::int64_t runs = 0;
  std::int64_t collected = 0;
};

// Frees what only cycles keep alive, after running its destructors. Gives the number of objects and arrays freed.
std::size_t collect_cycles(Vm& vm);

}  // namespace minphp
