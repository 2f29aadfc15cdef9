// Runs pieces of PHP, each in a new engine with limits and no grants, and prints those that get out of hand.
#pragma once

#include <minphp/engine.h>

#include <span>
#include <string>

#include "tools/edge_calls/system_calls.h"

namespace edge_calls {

class Trials {
 public:
  // `stage` runs first in each engine, and declares perform(). With `prints_results`, a line is printed for each piece
  // that returns a string.
  Trials(minphp::api::Options options, minphp::api::Script stage, bool prints_results);

  [[nodiscard]] bool can_watch() const { return can_watch_; }
  // Gives the number of faults. The pieces run in child processes, so all are tried whatever happens.
  std::size_t run(std::span<const std::string> pieces);

 private:
  struct Shared {
    Watch watch;
    std::size_t position = 0;
    std::array<char, 300> fault{};
  };

  [[noreturn]] void run_rest(std::span<const std::string> pieces);
  void run_one(const std::string& piece);

  minphp::api::Options options_;
  minphp::api::Script stage_;
  bool prints_results_;
  Shared& shared_;
  bool can_watch_;
};

}  // namespace edge_calls
