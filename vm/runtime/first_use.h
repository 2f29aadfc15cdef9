// Work that must be done once although it may suspend: an autoload, a static variable's initialiser.
#pragma once

#include <string>

namespace minphp {

class Vm;

// Marks the work as in progress for as long as it lives. Its constructor waits while another coroutine has the mark.
class FirstUse {
 public:
  FirstUse(Vm& vm, std::string name);
  FirstUse(const FirstUse&) = delete;
  FirstUse& operator=(const FirstUse&) = delete;
  ~FirstUse();

  // False if the work has led back to itself.
  [[nodiscard]] bool is_first() const { return is_first_; }

 private:
  Vm& vm_;
  std::string name_;
  bool is_first_ = false;
};

}  // namespace minphp
