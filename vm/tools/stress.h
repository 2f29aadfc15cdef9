// Makes rare events common, for test runs. An engine has this state only if its host has set `minphp.stress`.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/engine/module_state.h"
#include "vm/engine/probes.h"

namespace minphp {

class Stress final : public LastingState, public SafePointWatcher {
 public:
  // `modes` is a list such as "collect,refuse,end,7", in which a number is the seed. False if it is malformed.
  static bool begin(Vm& vm, std::string_view modes);

  explicit Stress(Vm& vm) : vm_(vm) {}
  void reach_safe_point() override;
  // One that runs out at the next safe point.
  [[nodiscard]] std::int32_t budget() const override;

 private:
  struct Modes {
    bool collect = false;
    bool refuse = false;
    bool end = false;
    std::uint64_t seed = 0;
  };

  std::uint64_t draw_count(int most_bits);
  void end_at_suspension();

  Vm& vm_;
  Modes modes_;
  std::uint64_t suspensions_until_end_ = 0;
  const void* last_runner_ = nullptr;
};

}  // namespace minphp
