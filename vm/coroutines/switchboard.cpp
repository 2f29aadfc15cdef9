#include "vm/coroutines/switchboard.h"

#include "vm/calls/binding.h"
#include "vm/interpreter/interpreter.h"
#include "vm/interpreter/quick_calls.h"

namespace minphp {
namespace {

constexpr std::size_t most_idle_stacks = 16;
// What a kept stack has typically touched.
constexpr std::size_t charged_bytes = std::size_t{8} << 10;

// Field by field: `top` has just been stored, and a wider load that covers it would stall.
void copy_stack(VmStack& to, const VmStack& from) {
  to.top = from.top;
  to.limit = from.limit;
  to.segment = from.segment;
}

}  // namespace

Switchboard::Switchboard(Vm& vm) : vm_(vm), main_(vm) {
  vm.coroutine_ = &main_;
  main_.started_ = true;
}

Switchboard::~Switchboard() {
  // What the running coroutine holds is as old as its last switch, and may name segments that have been freed since.
  copy_stack(vm_.coroutine_->stack_, vm_.stack);
  for (NativeStack* stack : idle_) delete stack;
}

bool Switchboard::has_no_native_frames() const {
  const Frame* frame = vm_.frame;
  // Each step puts off the next safe point, or else deep recursion would take quadratic time.
  for (; frame != nullptr && !frame->has(Frame::IsEntry); frame = frame->caller) ++vm_.budget;
  return frame != nullptr && frame->is_user_code() &&
         (frame == vm_.coroutine_->first_frame_ || frame->caller == nullptr);
}

bool Switchboard::reserve_carrier() {
  if (kept_.size() >= most_kept_stacks && !has_no_native_frames()) {
    vm_.throw_error("Too many coroutines are suspended inside built-in functions or destructors (the limit is ",
                    most_kept_stacks, ")");
    return false;
  }
  if (!idle_.empty()) return true;
  auto stack = std::make_unique<NativeStack>([](void* self) { static_cast<Switchboard*>(self)->carry(); }, this);
  if (stack->is_usable()) {
    idle_.push_back(stack.release());
  } else {
    vm_.throw_error("The system has no room for another coroutine's native stack");
  }
  return !idle_.empty();
}

[[gnu::always_inline]] inline void Switchboard::become(Coroutine& next) {
  Vm& vm = vm_;  // or else it is loaded again after each store
  Coroutine& current = *std::exchange(vm.coroutine_, &next);
  copy_stack(current.stack_, vm.stack);
  current.frame_ = vm.frame;
  current.error_reporting_ = vm.error_reporting;
  copy_stack(vm.stack, next.stack_);
  vm.frame = next.frame_;
  vm.error_reporting = next.error_reporting_;
}

void Switchboard::jump_to(NativeStack& target) {
  NativeStack& here = *std::exchange(running_, &target);
  here.limit = std::exchange(vm_.native_stack_limit_, target.limit);
  // The entries on a stack stay with it. A fresh carrier runs within the host's outermost one.
  const int entry_depth = std::exchange(vm_.entry_depth_, 1);
  {
    const RecursionGuard::Lifted marks(vm_.heap);
    const Activations::Parked activations(vm_.activations);
    here.jump_to(target);
  }
  vm_.entry_depth_ = entry_depth;
  while (idle_.size() > most_idle_stacks) {
    delete idle_.back();
    idle_.pop_back();
  }
}

void Switchboard::keep_running_stack() {
  kept_.emplace(running_, vm_.coroutine_);
  vm_.heap.charge(charged_bytes);
}

// Leaves this carrier idle, to go on from here when it is next needed.
void Switchboard::hand_over_to(NativeStack& kept) {
  kept_.erase(&kept);
  vm_.heap.refund(charged_bytes);
  idle_.push_back(running_);
  jump_to(kept);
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
  if (coroutine.first_frame_->is_user_code()) return dispatch(vm_, vm_.frame->pc, true);
  run_builtin(vm_, *vm_.frame);
}

// Until it switches, or an entry frame returns.
[[gnu::always_inline]] inline void Switchboard::run_current() {
  Coroutine& current = *vm_.coroutine_;
  if (!current.started_ && current.detached_stacks_.empty()) return begin(current);
  const NativeFunction on_resume = std::exchange(current.on_resume_, nullptr);
  Instruction* pc = on_resume != nullptr ? resume_builtin(vm_, on_resume) : vm_.frame->pc;
  if (pc != nullptr) dispatch(vm_, pc, true);
}

bool Switchboard::switch_in_place(Value& result) {
  Vm& vm = vm_;
  Coroutine& next = *vm.switch_target;
  const Frame* builtin = &next == vm.coroutine_ ? vm.frame : next.frame_;
  if (next.on_resume_ == nullptr || next.blocked_stack_ != nullptr || !builtin->has(Frame::HasNativeCaller) ||
      vm.failed()) {
    return false;
  }
  vm.switch_target = nullptr;
  become(next);
  vm.frame->flags &= ~Frame::HasNativeCaller;
  new (&result) Value(std::exchange(next.on_resume_, nullptr)(vm, *vm.frame));
  return true;
}

void Switchboard::carry() {
  for (;;) {
    if (vm_.coroutine_->blocked_stack_ != nullptr) {
      hand_over_to(*std::exchange(vm_.coroutine_->blocked_stack_, nullptr));
      continue;
    }
    run_current();
    Coroutine& current = *vm_.coroutine_;
    if (vm_.switch_target != nullptr) [[likely]] {
      become(*std::exchange(vm_.switch_target, nullptr));
    } else if (!current.detached_stacks_.empty()) {
      NativeStack& waiting = *current.detached_stacks_.back();
      current.detached_stacks_.pop_back();
      hand_over_to(waiting);
    } else {
      current.first_frame_ = nullptr;
      Value result = std::move(vm_.returned);
      // It counts as finished. If it switches meanwhile it keeps this stack, and so is not begun again.
      current.started_ = false;
      Coroutine& next = is_tearing_down_
                            ? main_
                            : current.finished(result.is_reference() ? result.dereferenced() : std::move(result));
      result = {};
      vm_.frame = nullptr;
      become(next);
      if (&next != &current && !is_tearing_down_) current.retired();
    }
  }
}

void Switchboard::detach() {
  keep_running_stack();
  vm_.coroutine_->detached_stacks_.push_back(running_);
  become(*std::exchange(vm_.switch_target, nullptr));
  NativeStack& carrier = *idle_.back();
  idle_.pop_back();
  jump_to(carrier);
}

void Switchboard::block(Coroutine& next) {
  if (&next == vm_.coroutine_) return;
  keep_running_stack();
  vm_.coroutine_->blocked_stack_ = running_;
  become(next);
  NativeStack& carrier = *idle_.back();
  idle_.pop_back();
  jump_to(carrier);
}

Value Switchboard::wait_natively(Frame& builtin) {
  Value result;
  while (vm_.switch_target != nullptr) {
    const NativeFunction on_resume = std::exchange(vm_.coroutine_->on_resume_, nullptr);
    block(*std::exchange(vm_.switch_target, nullptr));
    result = vm_.failed() ? Value() : on_resume(vm_, builtin);
  }
  return result;
}

void Switchboard::unwind_kept_stacks() {
  is_tearing_down_ = true;
  const Vm::Entry entry(vm_);
  while (!kept_.empty() && reserve_carrier()) {
    vm_.restore_failure({Failure::Fatal});
    block(*kept_.begin()->second);
  }
}

void Vm::switch_to(Coroutine& next) {
  // While the engine is being destroyed, each stack unwinds on its own.
  if (!switchboard_->is_tearing_down_ && switchboard_->reserve_carrier()) switchboard_->block(next);
}

bool Vm::request_switch(Coroutine& next, NativeFunction on_resume) {
  Switchboard& board = *switchboard_;
  const bool has_room = !board.idle_.empty() && board.kept_.size() < Switchboard::most_kept_stacks;
  if (board.is_tearing_down_ || (!has_room && !board.reserve_carrier())) return false;
  switch_target = &next;
  coroutine_->on_resume_ = on_resume;
  return true;
}

}  // namespace minphp
