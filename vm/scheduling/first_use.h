// Work that must be done once although it may suspend: an autoload, a static variable's initialiser, a file's first
// run.
#pragma once

#include <string>

namespace minphp {

class Value;
class Vm;
struct Frame;

// Marks the work as in progress for as long as it lives. Its constructor waits while another coroutine has the mark.
class FirstUse {
 public:
  FirstUse(Vm& vm, std::string name);
  FirstUse(const FirstUse&) = delete;
  FirstUse& operator=(const FirstUse&) = delete;
  ~FirstUse();

  // False if the work has led back to itself, even through other coroutines, or if the wait has failed.
  [[nodiscard]] bool is_first() const { return is_first_; }

 private:
  Vm& vm_;
  std::string name_;
  bool is_first_;
};

// The same for an initialiser, which is bytecode: the mark lasts until the frame has stored the value, or has failed.
void claim_static(Vm& vm, const Value& cell, const Frame& frame);
void release_static(Vm& vm, const Frame& frame);

}  // namespace minphp
