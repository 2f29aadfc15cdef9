// The limit in steps
//
// Unlike the budget, which only paces the looks at the clock, this count is exact: the same on every run and in every
// JIT mode. An engine that counts compiles a CountStep instruction at the start of each file and each function, and
// in each round of each loop, so whatever runs the code counts alike. Any other engine has no such instructions.
#pragma once

#include <cstdint>

namespace minphp {

class Vm;

struct StepLimit {
  static constexpr std::int64_t unlimited = INT64_MAX;

  // False, with the fatal error raised, if no step is left.
  bool take(Vm& vm) { return --left >= 0 || refuse(vm); }
  [[gnu::cold]] bool refuse(Vm& vm);

  std::int64_t left = unlimited;
  std::int64_t for_each_entry = unlimited;  // what `left` starts at whenever the host calls in
  bool is_counted = false;                  // chosen before any code is compiled
};

}  // namespace minphp
