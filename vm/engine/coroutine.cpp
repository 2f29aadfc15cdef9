#include "vm/engine/coroutine.h"

#include "vm/engine/vm.h"

namespace minphp {

Coroutine::Coroutine(Vm& vm)
    : vm_(vm),
      error_reporting_(vm.settings.error_reporting),
      next_(std::exchange(vm.coroutines.newest, this)),
      link_(&vm.coroutines.newest) {
  if (next_ != nullptr) next_->link_ = &next_;
}

Coroutine::~Coroutine() {
  *link_ = next_;
  if (next_ != nullptr) next_->link_ = link_;
  // A generator's frame goes with its object.
  for (Frame* frame = first_frame_ != nullptr ? frame_ : nullptr; frame != nullptr;) {
    Frame& dead = *std::exchange(frame, frame == first_frame_ ? nullptr : frame->caller);
    if (dead.has(Frame::IsScript)) {
      release_script(vm_.heap, dead);
    } else if (!dead.has(Frame::IsGenerator)) {
      release_frame(dead, dead.slots() + dead.slot_count(), dead.flags);
    }
  }
  if (own_context_) own_context_->states.clear();
  stack_.free(vm_.heap);
}

void Coroutine::start(Callable body, Array arguments) {
  body_ = std::move(body);
  arguments_ = std::move(arguments);
  error_reporting_ = vm_.settings.error_reporting;
}

Frame* Coroutine::top_frame() const { return &vm_.coroutine() == this ? vm_.frame : frame_; }

void Coroutine::set_resumer_frame(Frame* resumer_frame) {
  resumer_frame_ = resumer_frame;
  if (first_frame_ != nullptr) first_frame_->caller = resumer_frame;
}

CallContext& Coroutine::make_context() {
  own_context_ = std::make_unique<CallContext>();
  return *(context_ = own_context_.get());
}

void Coroutine::trace(Tracer& tracer) const {
  body_.trace(tracer);
  tracer(arguments_);
  if (first_frame_ == nullptr || &vm_.coroutine() == this) return;
  for (const Frame* frame = frame_; frame != nullptr; frame = frame == first_frame_ ? nullptr : frame->caller) {
    if (!frame->has(Frame::IsGenerator)) trace_frame(*frame, tracer);
  }
  for (const ShownValues* each = shown_; each != nullptr; each = each->outer_) each->trace(tracer);
}

void Coroutines::for_each_frame(absl::FunctionRef<void(Frame&)> visit) const {
  for (const Coroutine* each = newest; each != nullptr; each = each->next_) {
    for (Frame* frame = each->top_frame(); frame != nullptr;
         frame = frame == each->first_frame_ ? nullptr : frame->caller)
      visit(*frame);
  }
}

}  // namespace minphp
