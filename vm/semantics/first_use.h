// Work that must be done once although it may suspend: an autoload, a constant's evaluation, a file's first run. While
// one coroutine is in the middle of it, another that needs its result must wait rather than start it again.
#pragma once

#include <string>

#include "vm/engine/upcalls.h"

namespace minphp {

// Marks the work as in progress for as long as it lives. Its constructor waits while another coroutine has the mark.
class FirstUse {
 public:
  FirstUse(Vm& vm, std::string name) : vm_(vm), name_(std::move(name)), is_first_(claim_first_use(vm, name_)) {}
  FirstUse(const FirstUse&) = delete;
  FirstUse& operator=(const FirstUse&) = delete;
  ~FirstUse() {
    if (is_first_) release_first_use(vm_, name_);
  }

  // False if the work has led back to itself, even through other coroutines, or if the wait has failed.
  [[nodiscard]] bool is_first() const { return is_first_; }

 private:
  Vm& vm_;
  std::string name_;
  bool is_first_;
};

}  // namespace minphp
