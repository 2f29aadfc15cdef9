#include "vm/scheduling/switchboard.h"

#include <algorithm>

#include "vm/engine/host_entry.h"
#include "vm/model/operands.h"
#include "vm/semantics/calls.h"

namespace minphp {
namespace {

constexpr std::size_t most_idle_stacks = 16;
// An idle carrier keeps what it has touched, up to this much.
constexpr std::size_t most_stale_bytes_when_idle = std::size_t{128} << 10;

// Dropping a stack's stale pages costs a system call, and a fault for each that is needed again. So some may stay.
std::size_t stale_bytes_allowed(const Heap& heap) {
  constexpr std::size_t least = std::size_t{1} << 20;
  constexpr std::size_t most = std::size_t{256} << 20;
  return std::clamp(heap.limit() / 4, least, most);
}

// Field by field: `top` has just been stored, and a wider load that covers it would stall.
void copy_stack(VmStack& to, const VmStack& from) {
  to.top = from.top;
  to.limit = from.limit;
  to.segment = from.segment;
}

}  // namespace

Switchboard::Switchboard(Vm& vm) : vm_(vm), main_(vm) {
  vm.coroutines.switchboard = this;
  vm.coroutines.current = vm.coroutines.main = &main_;
  main_.started_ = true;
}

Switchboard::~Switchboard() {
  // What the running coroutine holds is as old as its last switch, and may name segments that have been freed since.
  copy_stack(vm_.coroutines.current->stack_, vm_.stack);
  for (NativeStack* stack : idle_) NativeStack::give_back(*stack);
}

bool Switchboard::has_no_native_frames() const {
  const Frame* frame = vm_.frame;
  // Each step puts off the next safe point, or else deep recursion would take quadratic time.
  for (; frame != nullptr && !frame->has(Frame::IsEntry); frame = frame->caller) ++vm_.limits.budget;
  return frame != nullptr && frame->is_user_code() &&
         (frame == vm_.coroutines.current->first_frame_ || frame->caller == nullptr);
}

// The host's stack can always give way while any other is kept, or else nothing could end those: keeping it does not
// count, and the carrier that last handed over to it is still idle.
bool Switchboard::reserve_carrier() {
  const auto refuse = [this](const auto&... limit) {
    if (is_on_host_stack() || has_no_native_frames()) return false;
    vm_.throw_error("Too many coroutines are suspended inside built-in functions or destructors (the limit is ",
                    limit..., ")");
    return true;
  };
  if (kept_.size() >= most_kept_stacks && refuse(most_kept_stacks)) return false;
  if (!idle_.empty()) return true;
  if (NativeStack::count() >= most_stacks_in_process && refuse(most_stacks_in_process, " in a process")) return false;
  NativeStack* carrier = NativeStack::take(serve_engines);
  if (carrier == nullptr) {
    vm_.throw_error("The system has no room for another coroutine's native stack");
    return false;
  }
  carrier->owner = this;
  idle_.push_back(carrier);
  vm_.housekeeping.has_leftovers = true;
  return true;
}

void Switchboard::give_back_idle_stacks() {
  const std::size_t needed = kept_.empty() ? 0 : 1;
  for (; idle_.size() > needed; idle_.pop_back()) NativeStack::give_back(*idle_.back());
}

[[gnu::always_inline]] inline void Switchboard::become(Coroutine& next) {
  Vm& vm = vm_;  // or else it is loaded again after each store
  Coroutine& current = *std::exchange(vm.coroutines.current, &next);
  copy_stack(current.stack_, vm.stack);
  current.frame_ = vm.frame;
  current.error_reporting_ = vm.diagnostics.error_reporting;
  copy_stack(vm.stack, next.stack_);
  vm.frame = next.frame_;
  vm.diagnostics.error_reporting = next.error_reporting_;
}

void Switchboard::make_running(NativeStack& target) {
  running_ = &target;
  vm_.stack_guard.carrier = is_on_host_stack() ? nullptr : &target;
  vm_.stack_guard.limit = target.limit;
}

void Switchboard::keep_running_stack() {
  NativeStack& stack = *running_;
  stack.limit = vm_.stack_guard.limit;
  vm_.housekeeping.has_leftovers = true;
  Kept& kept = kept_.emplace(&stack, Kept{vm_.coroutines.current}).first->second;
  if (is_on_host_stack()) return;
  const auto* here = static_cast<const char*>(__builtin_frame_address(0));
  if (stale_bytes_ + stack.stale_bytes(here) > stale_bytes_allowed(vm_.heap)) {
    stack.drop_stale_pages(here);
  } else {
    kept.stale_bytes = stack.stale_bytes(here);
    stale_bytes_ += kept.stale_bytes;
  }
  kept.charged_bytes = stack.bytes_in_use(here);
  vm_.heap.charge(kept.charged_bytes);
}

// From a stack that is kept. It returns when a carrier hands back.
void Switchboard::jump_to_carrier() {
  NativeStack& here = *running_;
  make_running(*idle_.back());
  idle_.pop_back();
  // The entries on a stack stay with it. A carrier runs within the host's outermost one.
  const int entry_depth = std::exchange(vm_.entries.depth, 1);
  {
    const RecursionGuard::Lifted marks(vm_.heap);
    const Activations::Parked activations(vm_.machine_code.activations);
    here.jump_to(*running_);
  }
  vm_.entries.depth = entry_depth;
  for (; idle_.size() > most_idle_stacks; idle_.pop_back()) NativeStack::give_back(*idle_.back());
}

void Switchboard::retire_carrier_for(NativeStack& kept) {
  const Kept account = kept_.extract(&kept).mapped();
  vm_.heap.refund(account.charged_bytes);
  stale_bytes_ -= account.stale_bytes;
  NativeStack& carrier = *running_;
  carrier.limit = vm_.stack_guard.limit;
  const auto* here = static_cast<const char*>(__builtin_frame_address(0));
  if (carrier.stale_bytes(here) > most_stale_bytes_when_idle) carrier.drop_stale_pages(here);
  idle_.push_back(&carrier);
  make_running(kept);
}

// An idle carrier waits in the jump, where it holds nothing of any engine's.
void Switchboard::serve_engines(NativeStack& carrier) {
  for (;;) {
    NativeStack& kept = carrier.owner->carry();
    carrier.owner->retire_carrier_for(kept);
    carrier.jump_to(kept);
  }
}

void Switchboard::begin(Coroutine& coroutine) {
  coroutine.started_ = true;
  vm_.frame = coroutine.resumer_frame_;
  {
    const Callable body = std::exchange(coroutine.body_, {});
    const Array arguments = std::exchange(coroutine.arguments_, {});
    coroutine.first_frame_ = vm_.failed() ? nullptr : enter(vm_, body, arguments, Frame::IsDynamic | Frame::IsEntry);
  }
  if (coroutine.first_frame_ == nullptr) return;
  // A built-in may go on in a hidden function.
  if (!coroutine.first_frame_->has_instructions() && run_builtin(vm_, *vm_.frame) == nullptr) return;
  // Coroutines can start one another without end, and with no jump or call between, so a start is a step too.
  Instruction* pc = --vm_.limits.budget > 0 ? vm_.frame->pc : serve_safe_point(vm_, vm_.frame->pc);
  if (pc != nullptr) dispatch(vm_, pc, true);
}

// Until it switches, or an entry frame returns.
[[gnu::always_inline]] inline void Switchboard::run_current() {
  Coroutine& current = *vm_.coroutines.current;
  if (!current.started_ && current.detached_stacks_.empty()) return begin(current);
  const BuiltinBody on_resume = std::exchange(current.on_resume_, nullptr);
  Instruction* pc = on_resume != nullptr ? resume_builtin(vm_, on_resume) : vm_.frame->pc;
  if (pc != nullptr) dispatch(vm_, pc, true);
}

bool Switchboard::switch_in_place(Value& result) {
  Vm& vm = vm_;
  Coroutine& next = *vm.coroutines.switch_target;
  const Frame* builtin = &next == vm.coroutines.current ? vm.frame : next.frame_;
  if (next.on_resume_ == nullptr || next.blocked_stack_ != nullptr || !builtin->has(Frame::HasCompiledCaller) ||
      vm.failed()) {
    return false;
  }
  vm.coroutines.switch_target = nullptr;
  become(next);
  vm.frame->flags &= ~Frame::HasCompiledCaller;
  new (&result) Value(std::exchange(next.on_resume_, nullptr)(vm, *vm.frame));
  return true;
}

// Runs coroutines until one needs its own stack back, and gives that.
NativeStack& Switchboard::carry() {
  for (;;) {
    if (vm_.coroutines.current->blocked_stack_ != nullptr)
      return *std::exchange(vm_.coroutines.current->blocked_stack_, nullptr);
    run_current();
    Coroutine& current = *vm_.coroutines.current;
    if (vm_.coroutines.switch_target != nullptr) [[likely]] {
      become(*std::exchange(vm_.coroutines.switch_target, nullptr));
    } else if (!current.detached_stacks_.empty()) {
      NativeStack& waiting = *current.detached_stacks_.back();
      current.detached_stacks_.pop_back();
      return waiting;
    } else {
      current.first_frame_ = nullptr;
      Value result = std::move(vm_.returned);
      // It counts as finished. If it switches meanwhile it keeps this stack, and so is not begun again.
      current.started_ = false;
      Coroutine& next = is_tearing_down_ ? main_ : current.finished(by_value(std::move(result)));
      result = {};
      vm_.frame = nullptr;
      become(next);
      if (&next != &current && !is_tearing_down_) current.retired();
    }
  }
}

void Switchboard::detach() {
  keep_running_stack();
  vm_.coroutines.current->detached_stacks_.push_back(running_);
  become(*std::exchange(vm_.coroutines.switch_target, nullptr));
  jump_to_carrier();
}

void Switchboard::block(Coroutine& next) {
  if (&next == vm_.coroutines.current) return;
  keep_running_stack();
  vm_.coroutines.current->blocked_stack_ = running_;
  become(next);
  jump_to_carrier();
}

Value Switchboard::await(Frame& builtin) {
  Value result;
  while (vm_.coroutines.switch_target != nullptr) {
    const BuiltinBody on_resume = std::exchange(vm_.coroutines.current->on_resume_, nullptr);
    block(*std::exchange(vm_.coroutines.switch_target, nullptr));
    result = vm_.failed() ? Value() : on_resume(vm_, builtin);
  }
  return result;
}

void Switchboard::unwind_kept_stacks() {
  is_tearing_down_ = true;
  const HostEntry entry(vm_);
  while (!kept_.empty() && reserve_carrier()) {
    vm_.restore_failure({Failure::Fatal});
    block(*kept_.begin()->second.coroutine);
  }
}

void Switchboard::switch_to(Coroutine& next) {
  // While the engine is being destroyed, each stack unwinds on its own.
  if (!is_tearing_down_ && reserve_carrier()) block(next);
}

bool Switchboard::request_switch(Coroutine& next, BuiltinBody on_resume) {
  const bool has_room = !idle_.empty() && kept_.size() < most_kept_stacks;
  if (is_tearing_down_ || (!has_room && !reserve_carrier())) return false;
  Coroutines& coroutines = vm_.coroutines;
  coroutines.switch_target = &next;
  coroutines.current->on_resume_ = on_resume;
  return true;
}

Value await_builtin(Vm& vm, Frame& builtin) { return vm.coroutines.switchboard->await(builtin); }

}  // namespace minphp
