// What an engine knows of the freeing of its values: the cycle collector's figures, and when destructors may run.
#pragma once

#include <cstdint>
#include <utility>

#include "vm/model/birth_order.h"

namespace minphp {

// vm/gc/collector.h explains the collector.
struct CollectorStatus {
  static constexpr std::size_t least_allowance = std::size_t{2} << 20;
  static constexpr std::size_t most_allowance = std::size_t{8} << 20;  // It bounds a young collection's pause.

  bool enabled = true;
  bool running = false;
  std::int64_t runs = 0;
  std::int64_t collected = 0;
  std::size_t allowance = least_allowance;  // how far the heap may grow between collections
  std::size_t next_full_at = 0;             // in bytes in use
  std::size_t suspects_for_full = 0;        // so many would pay for as much work as the last full collection did
  BirthOrder births;
};

struct Destructors {
  bool are_enabled = true;     // not after a fatal error, nor while the engine is destroyed
  bool are_postponed = false;  // see PostponedDestructors
  bool have_backlog = false;   // some wait for run_postponed_destructors()
  std::uint64_t run_count = 0;
};

// While it lives, releasing a value runs no PHP code: destructors wait for the next safe point.
class PostponedDestructors {
 public:
  explicit PostponedDestructors(Destructors& destructors)
      : destructors_(destructors), before_(std::exchange(destructors.are_postponed, true)) {}
  PostponedDestructors(const PostponedDestructors&) = delete;
  PostponedDestructors& operator=(const PostponedDestructors&) = delete;
  ~PostponedDestructors() { destructors_.are_postponed = before_; }

 private:
  Destructors& destructors_;
  bool before_;
};

}  // namespace minphp
