// The stacks that a debugger shows
//
// There is one for the main script, for each strand, for each suspended fiber and for each suspended generator. A
// fiber or a generator that is running lies on the stack of whatever resumed it. Unlike the chain of Frame::caller,
// such a stack lacks hidden functions, and has the generators that wait in a `yield from`.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vm/semantics/generator.h"

namespace minphp::debugging {

// It stays the same for as long as the strand or the object lives.
using StackId = std::int64_t;
inline constexpr StackId main_stack = 1;

struct StackName {
  enum class Kind : std::uint8_t { Main, Strand, Fiber, Generator };

  StackId id;
  Kind kind;
  std::string text;
};

std::vector<StackName> all_stacks(Vm& vm);
StackId running_stack(const Vm& vm);
bool has_stack(Vm& vm, StackId id);
// The innermost comes first. There are none for an unknown id.
std::vector<Frame*> frames_of(Vm& vm, StackId id);

// As people know it: "Class::method", "{closure:file:3}" or "{main}".
std::string name_of(const Function& function);
// Whether a catch block on the running stack will take the exception.
bool will_be_caught(Vm& vm, const Object& exception);
// Whether the frame throws only what a finally block has held up, or what none of its catch blocks has wanted.
bool is_passing_on(const Frame& frame);

// A frame that other code may end while this is held.
class FrameHandle {
 public:
  FrameHandle(Vm& vm, Frame& frame);
  // Null once it has ended.
  [[nodiscard]] Frame* get() const;

 private:
  Vm* vm_;
  Frame* frame_;
  const FunctionCode* code_;
  ObjectRef generator_;
};

}  // namespace minphp::debugging
