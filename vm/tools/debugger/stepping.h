// Stepping
//
// A step belongs to one frame, and ends at the next line that starts there, however much else runs meanwhile. So a
// step over a `yield`, a Fiber::suspend() or a wait ends when that same code goes on.
//
// When the frame is about to end, the step notes its callers, and ends at the first instruction that one of them runs.
// A step out waits only for that, and takes a `yield` for an end. A step in also ends at any line that starts in the
// same strand, or in one that this has just started. If no caller is left, any line ends the step.
//
// Frames are known by their addresses, which are compared and never followed.
#pragma once

#include <cstdint>
#include <vector>

#include "vm/tools/debugger/stacks.h"

namespace minphp::debugging {

class Stepper {
 public:
  enum class Kind : std::uint8_t { None, In, Over, Out, Anywhere };

  explicit Stepper(Vm& vm) : vm_(vm) {}

  // For the innermost frame of a script's own code on that stack.
  void begin(Kind kind, StackId stack);
  void cancel() { kind_ = Kind::None; }
  [[nodiscard]] bool is_active() const { return kind_ != Kind::None; }

  // These three are for a step that is active. The first two are about the innermost frame's next instruction.
  [[nodiscard]] bool ends_before(const Instruction& pc, bool starts_line) const;
  void pass(const Instruction& pc);
  void unwinding();

 private:
  struct FrameId {
    explicit FrameId(const Frame* frame = nullptr)
        : address(reinterpret_cast<std::uintptr_t>(frame)),
          code(frame != nullptr ? reinterpret_cast<std::uintptr_t>(frame->function->code) : 0) {}
    bool operator==(const FrameId&) const = default;

    std::uintptr_t address;
    std::uintptr_t code;
  };

  void note_callers();
  [[nodiscard]] bool is_in_own_strand() const;

  Vm& vm_;
  Kind kind_ = Kind::None;
  FrameId frame_;
  std::vector<FrameId> callers_;  // empty unless the frame may have been left
  bool has_no_caller_ = false;
  StackId stack_ = main_stack;
  std::int64_t last_strand_ = 0;  // the newest when the step began
};

}  // namespace minphp::debugging
