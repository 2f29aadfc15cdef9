#include "vm/tools/debugger/stepping.h"

#include <algorithm>

#include "vm/scheduling/loop.h"

namespace minphp::debugging {

void Stepper::begin(Kind kind, StackId stack) {
  const std::vector<Frame*> frames = frames_of(vm_, stack);
  const auto own = std::ranges::find_if(frames, &Frame::is_user_code);
  kind_ = own != frames.end() ? kind : Kind::Anywhere;
  frame_ = FrameId(own != frames.end() ? *own : nullptr);
  callers_.clear();
  has_no_caller_ = false;
  stack_ = stack;
  const Loop* const loop = Loop::existing(vm_);
  last_strand_ = loop != nullptr ? loop->last_id() : 0;
}

bool Stepper::is_in_own_strand() const {
  if (running_stack(vm_) == stack_) return true;
  const Loop* const loop = Loop::existing(vm_);
  if (loop == nullptr || loop->current().id <= last_strand_) return false;
  const std::int64_t parent = loop->current().parent_id;
  return parent == Strand::main_id ? stack_ == main_stack : stack_ == 2 * parent;
}

bool Stepper::ends_before(const Instruction& pc, bool starts_line) const {
  const FrameId running(vm_.frame);
  if (kind_ == Kind::Anywhere) return starts_line;
  if (running == frame_) return starts_line && kind_ != Kind::Out;
  if (starts_line && (has_no_caller_ || (kind_ == Kind::In && is_in_own_strand()))) return true;
  // These only tidy up after a statement, and may have the line of a branch that was not taken.
  const bool shows_nothing = !starts_line && (pc.op == Op::Jump || pc.op == Op::Free);
  return !shows_nothing && std::ranges::find(callers_, running) != callers_.end();
}

void Stepper::pass(const Instruction& pc) {
  if (FrameId(vm_.frame) != frame_) return;
  callers_.clear();
  has_no_caller_ = false;
  const OpInfo& info = info_of(pc.op);
  if (!info.has(kind_ == Kind::Out ? effect::returns | effect::yields : effect::returns)) return;
  note_callers();
  // A built-in may call the same function again, in the same place.
  if (kind_ == Kind::Out && info.has(effect::returns)) frame_ = FrameId();
}

void Stepper::unwinding() {
  if (vm_.failures.kind >= Failure::Exit) {
    kind_ = Kind::Anywhere;
  } else {
    note_callers();
  }
}

void Stepper::note_callers() {
  const std::vector<Frame*> frames = frames_of(vm_, running_stack(vm_));
  const auto own = std::ranges::find_if(frames, [this](const Frame* frame) { return FrameId(frame) == frame_; });
  if (own == frames.end()) return;
  callers_.clear();
  for (const Frame* caller : std::span(own + 1, frames.end())) {
    if (caller->is_user_code()) callers_.emplace_back(caller);
  }
  // An exception may yet be caught in the frame, or pass all of its callers.
  has_no_caller_ =
      vm_.failures.kind == Failure::Exception ? !will_be_caught(vm_, *vm_.failures.exception) : callers_.empty();
}

}  // namespace minphp::debugging
