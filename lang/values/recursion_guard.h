// Finds cycles in a recursive walk over values, by a mark on each container that the walk is inside.
//
// A walk can call PHP code, which can give way to a coroutine that walks the same values. So the marks belong to one
// native stack: they are lifted when the engine leaves that stack, and put back when it returns.
#pragma once

#include <cstdint>

#include "lang/values/value.h"

namespace minphp {

class RecursionGuard {
 public:
  // Walks that may nest inside one another use different bits.
  enum Walk : std::uint8_t { General = 1, Compare = 2, Dump = 4, Export = 8, Json = 16 };

  // `visited` is an array, an object or a reference.
  explicit RecursionGuard(Counted& visited, Walk walk = General) : walk_(walk) {
    if (visited.is_immortal()) return;  // A literal cannot hold itself.
    recursive_ = (visited.visits & walk) != 0;
    if (recursive_) return;
    visited.visits |= walk;
    held_ = Ref<Counted>(&visited);
    heap_ = &heap_of(visited);
    outer_ = std::exchange(heap_->innermost_guard, this);
  }
  RecursionGuard(const RecursionGuard&) = delete;
  RecursionGuard& operator=(const RecursionGuard&) = delete;
  ~RecursionGuard() {
    if (!held_) return;
    assert(heap_->innermost_guard == this && "guards end in the reverse of the order in which they began");
    heap_->innermost_guard = outer_;
    held_->visits ^= walk_;
  }

  [[nodiscard]] bool is_recursive() const { return recursive_; }

  // Takes the marks of the running stack's walks away for as long as it lives.
  class Lifted {
   public:
    explicit Lifted(Heap& heap) : heap_(heap), innermost_(std::exchange(heap.innermost_guard, nullptr)) { toggle(); }
    Lifted(const Lifted&) = delete;
    Lifted& operator=(const Lifted&) = delete;
    ~Lifted() {
      toggle();
      heap_.innermost_guard = innermost_;
    }

   private:
    void toggle() const {
      for (const RecursionGuard* guard = innermost_; guard != nullptr; guard = guard->outer_)
        guard->held_->visits ^= guard->walk_;
    }

    Heap& heap_;
    const RecursionGuard* innermost_;
  };

 private:
  Ref<Counted> held_;
  Heap* heap_ = nullptr;
  const RecursionGuard* outer_ = nullptr;
  Walk walk_;
  bool recursive_ = false;
};

}  // namespace minphp
