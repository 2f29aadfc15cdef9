#include "stdlib/io/stream_wait.h"

namespace minphp {

bool StreamWait::wait() {
  // A wait that timed out was still followed by one last try.
  if (outcome_ != Wake::Ready) return false;
  Vm& vm = call.vm();
  if (!std::exchange(has_waited_, true)) deadline_ = timeout < 0 ? never : deadline_after(timeout);
  if (!watch(vm, stream_.descriptor(), readiness_)) {
    if (!vm.failed() && vm.tick()) return true;
    outcome_ = Wake::Failed;
    return false;
  }

  Loop& loop = Loop::of(vm);
  // By default every wait on a stream gives way.
  const HookedWait hooked(vm, loop.hooks.chosen ? stream_.hooks() : 0);
  if (is_exclusive) {
    claim_ = {.strand = &loop.current(), .strand_id = loop.current().id, .progress = progress};
    holds_claim_ = true;
  }
  if (waiting == Waiting::Parked && !loop.hooks.holds_thread) {
    if (std::exchange(holds_claim_, false)) {
      claim_.parked_frame = &call.frame();
      claim_.parked_function = call.frame().function;
    }
    stream_.is_parking_ = true;
    loop.suspend(call, call_again, deadline_);
    outcome_ = Wake::Failed;
    return false;
  }
  outcome_ = loop.wait(deadline_);
  if (stream_.is_closed() && outcome_ != Wake::Failed) outcome_ = Wake::Closed;
  return !is_abandoned();
}

Value StreamWait::call_again(Vm& vm, Frame& frame) {
  auto& stream = static_cast<Stream&>(frame.slots()[0].as_resource());
  if (stream.is_closed()) return false;
  stream.is_resuming_ = true;
  return frame.function->body(vm, frame);
}

void StreamWait::resume() {
  const Loop& loop = Loop::of(call.vm());
  stream_.is_resuming_ = false;
  has_waited_ = true;
  outcome_ = loop.wake_reason();
  deadline_ = loop.deadline();
  holds_claim_ = claim_.strand == &loop.current() && claim_.parked_frame == &call.frame();
  if (holds_claim_) progress = claim_.progress;
}

// A parked built-in is not called again when an exception ends its wait, so it can leave its claim behind.
bool StreamWait::claim_is_live() const {
  const Loop& loop = Loop::of(call.vm());
  if (claim_.parked_frame == nullptr) return true;
  const Strand* strand = claim_.strand_id == Strand::main_id ? claim_.strand : loop.strands.find(claim_.strand_id);
  if (strand != nullptr && strand != &loop.current()) {
    const Frame* frame = strand->top_frame();
    if (frame == claim_.parked_frame && frame->function == claim_.parked_function &&
        as_stream(frame->slots()[0]) == &stream_) {
      return true;
    }
  }
  claim_.strand = nullptr;
  return false;
}

bool StreamWait::refuse_reader() const {
  call.vm().throw_error(call.frame().function->name, "(): Another coroutine is already reading from this stream");
  return false;
}

bool Backoff::pause(Vm& vm) {
  constexpr double longest = 0.02;
  const Wake wake = Loop::of(vm).wait(deadline_after(seconds_));
  seconds_ = std::min(seconds_ * 2, longest);
  return wake == Wake::TimedOut || wake == Wake::Ready;
}

}  // namespace minphp
