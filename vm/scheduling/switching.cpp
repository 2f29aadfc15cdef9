// The part of Loop that parks, wakes and switches strands.
#include "vm/scheduling/loop.h"
#include "vm/scheduling/running_files.h"
#include "vm/scheduling/switchboard.h"

namespace minphp {

void Loop::enrol(Strand& strand, Family* family) {
  if (strand.id == 0) strand.id = ++last_id_;
  strand.within = innermost_file_run(vm_);
  strand.is_enrolled_ = true;
  strands.add(strand);
  if (family != nullptr) join_family(strand, *family);
}

void Loop::remove(Strand& strand) {
  unschedule(strand);
  if (std::exchange(strand.is_enrolled_, false)) strands.remove(strand);
  if (strand.family_ != nullptr) leave_family(strand);
}

void Loop::discard(Strand& strand) {
  remove(strand);
  strand.discarded();
}

void Loop::enlist(WaitList& list) {
  Strand& self = *current_;
  if (!self.is_enlisted_) [[likely]] {
    self.is_enlisted_ = true;
    list.push_back(self.waiter_);
    return;
  }
  auto* further = new (vm_.heap.allocate(sizeof(Strand::FurtherWaiter))) Strand::FurtherWaiter;
  further->waiter.strand = &self;
  further->next = std::exchange(self.further_waiters_, further);
  list.push_back(further->waiter);
}

void Loop::expect_outside() {
  if (!std::exchange(current_->awaits_outside_, true)) ++outside_waits_;
}

void Loop::end_wait(Strand& strand) {
  if (std::exchange(strand.is_enlisted_, false)) strand.waiter_.unlink();
  while (Strand::FurtherWaiter* further = strand.further_waiters_) {
    strand.further_waiters_ = further->next;
    further->waiter.unlink();
    vm_.heap.free(further, sizeof(Strand::FurtherWaiter));
  }
  if (std::exchange(strand.awaits_outside_, false)) --outside_waits_;
  timers.disarm(strand);
  strand.awaited = nullptr;
  strand.is_reported_ = false;
}

void Loop::unschedule(Strand& strand) {
  if (strand.state_ == Strand::State::Ready) {
    strand.waiter_.unlink();
  } else {
    end_wait(strand);
  }
  strand.state_ = Strand::State::Idle;
  strand.is_woken_ = false;
}

[[gnu::noinline]] bool Loop::raise_interruption(Strand& strand) {
  if (!strand.is_interrupted() || strand.is_shielded) return false;
  vm_.restore_failure(std::exchange(strand.extras_->interruption, {}));
  return true;
}

bool Loop::park(Deadline deadline) {
  Strand& self = *current_;
  if (vm_.failed() || (self.extras_ && refuses_wait(self))) [[unlikely]] {
    end_wait(self);
    return false;
  }
  self.state_ = Strand::State::Waiting;
  self.deadline_ = deadline;
  if (deadline != never) timers.arm(self, deadline);
  return true;
}

void Loop::wake(Strand& strand, Wake reason) {
  end_wait(strand);
  strand.is_woken_ = strand.state_ == Strand::State::Waiting;
  strand.state_ = Strand::State::Ready;
  strand.wake_reason_ = reason;
  ready_.push_back(strand.waiter_);
  --turns_until_poll_;
}

void Loop::put_first(Strand& strand, Wake reason) {
  const bool is_woken = strand.is_woken_ || strand.state_ == Strand::State::Waiting;
  unschedule(strand);
  strand.is_woken_ = is_woken;
  strand.state_ = Strand::State::Ready;
  strand.wake_reason_ = reason;
  ready_.push_front(strand.waiter_);
}

void Loop::interrupt(Strand& strand, PendingFailure failure) {
  if (strand.is_ending()) return;
  // What it replaces goes last, because freeing that can run PHP code.
  const PendingFailure replaced = std::exchange(strand.extras().interruption, std::move(failure));
  if (!strand.is_cancellable()) return;
  if (strand.state_ == Strand::State::Waiting) wake(strand);
  strand.wake_reason_ = Wake::Failed;
}

void Loop::step_aside() {
  Strand& self = *current_;
  self.coroutine_ = &vm_.coroutine();
  self.state_ = Strand::State::Ready;
  self.wake_reason_ = Wake::Ready;
  ready_.push_front(self.waiter_);
}

Strand& Loop::choose() {
  Strand& next = vm_.failed() ? main_ : next_in_line();
  if (vm_.failed()) [[unlikely]] {
    put_first(main_, Wake::Ready);
  }
  return next;
}

Coroutine& Loop::resume(Strand& strand) {
  begin_turn(strand);
  Coroutine* suspended = std::exchange(strand.coroutine_, nullptr);
  if (suspended == nullptr) return strand.obtain_coroutine();
  if (strand.wake_reason_ == Wake::Failed) [[unlikely]] {
    strand.wake_reason_ = Wake::Cancelled;
    raise_interruption(strand);
  }
  return *suspended;
}

[[gnu::flatten]] Coroutine& Loop::pass_on() { return resume(choose()); }

// The engine keeps too many native stacks. The strand that could not leave goes on, with the Error.
[[gnu::noinline]] void Loop::undo_switch(Strand& stayed, Coroutine& refused) {
  Strand& other = *current_;
  other.coroutine_ = &refused;
  put_first(other, other.wake_reason_);
  unschedule(stayed);
  stayed.coroutine_ = nullptr;
  stayed.state_ = Strand::State::Running;
  current_ = &stayed;
  change_family(stayed.family_);
}

void Loop::switch_to(Strand& next) {
  Strand& self = *current_;
  Coroutine& coroutine = resume(next);
  if (&next == &self) return;
  const std::string_view warnings_throw = std::exchange(vm_.diagnostics.warnings_throw, {});
  vm_.coroutines.switchboard->switch_to(coroutine);
  vm_.diagnostics.warnings_throw = warnings_throw;
  if (current_ == &next && vm_.failed()) undo_switch(self, coroutine);
}

Failed Loop::suspend_for(const Call& call, BuiltinBody then, Strand& next) {
  Strand& self = *current_;
  Coroutine& coroutine = resume(next);
  if (!call.vm().coroutines.switchboard->request_switch(coroutine, then)) [[unlikely]] {
    if (&next != &self) undo_switch(self, coroutine);
  }
  return {};
}

Wake Loop::wait(Deadline deadline) {
  if (hooks.holds_thread) [[unlikely]] {
    return wait_holding_thread(*this, deadline);
  }
  Strand& self = *current_;
  if (!park(deadline)) return Wake::Failed;
  self.coroutine_ = &vm_.coroutine();
  switch_to(choose());
  return vm_.failed() ? Wake::Failed : self.wake_reason_;
}

[[gnu::flatten]] Failed Loop::suspend(const Call& call, BuiltinBody then, Deadline deadline) {
  if (!park(deadline)) return {};
  current_->coroutine_ = &vm_.coroutine();
  return suspend_for(call, then, choose());
}

void Loop::hand_over(Strand& strand, Wake reason) {
  step_aside();
  put_first(strand, reason);
  switch_to(strand);
}

[[gnu::flatten]] Failed Loop::hand_over(const Call& call, BuiltinBody then, Strand& strand, Wake reason) {
  step_aside();
  unschedule(strand);
  strand.waiter_.previous = strand.waiter_.next = &strand.waiter_;  // It skips the queue.
  strand.wake_reason_ = reason;
  return suspend_for(call, then, strand);
}

Failed Loop::hand_over(const Call& call, BuiltinBody then, WaitList& list, Wake reason) {
  step_aside();
  while (Strand* strand = list.last()) put_first(*strand, reason);
  return suspend_for(call, then, *ready_.first());
}

}  // namespace minphp
