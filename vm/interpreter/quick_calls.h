// The common case of a call: the right number of arguments, each of a type that needs no coercion.
#pragma once

#include "vm/interpreter/site.h"
#include "vm/semantics/binding.h"

namespace minphp {

// Whether the function is prepared, needs nothing special, and has room on the stack.
[[gnu::always_inline]] inline bool can_call_quickly(const Vm& vm, const Function& function, std::uint32_t count) {
  return count >= function.fewest_quick && count <= function.fixed_count && vm.stack.has_room(function.frame_bytes);
}

// Only `self` and the slots are left to be filled.
[[gnu::always_inline]] inline Frame* push_header(Vm& vm, Frame* caller, Function& function, std::uint32_t count,
                                                 std::uint32_t flags) {
  assert(is_prepared(function) && vm.stack.has_room(function.frame_bytes) && "can_call_quickly() has been asked");
  auto* frame = reinterpret_cast<Frame*>(std::exchange(vm.stack.top, vm.stack.top + function.frame_bytes));
  frame->function = &function;
  frame->caller = caller;
  frame->flags = flags;
  frame->argument_count = count;
  return frame;
}

// The parameters from `count` on, and the other locals.
[[gnu::always_inline]] inline void fill_locals(Frame& frame, const Function& function, std::uint32_t count,
                                               Object* closure) {
  Value* slots = frame.slots();
  std::size_t i = count;
  if (i < function.fixed_count) [[unlikely]] {
    for (; i < function.fixed_count; ++i) new (&slots[i]) Value(function.defaults[i]);
  }
  if (closure != nullptr) {
    ++closure->count;
    frame.closure = closure;
    for (std::size_t captured = 0; captured < function.capture_count; ++captured)
      new (&slots[i++]) Value(closure->slot(captured));
  }
  for (const std::size_t end = function.local_count; i < end; ++i) slots[i].set_tag(tag::undefined);
}

// Copies arguments for as long as they pass as they are, and gives how many did.
[[gnu::always_inline]] inline std::uint32_t copy_arguments(Frame* caller, const Instruction* pc,
                                                           const ListedOperand* list, std::uint32_t count,
                                                           const Function& function, Value* slots) {
  const TypeCheck* type = function.parameter_types;
  for (const ListedOperand* const end = list + count; list != end; ++list, ++type, ++slots) {
    const ListedOperand listed = *list;
    Value& value = operand_at(caller, pc, listed.kind(), listed.offset());
    if (!type->accepts_quickly(value)) [[unlikely]] {
      return count - static_cast<std::uint32_t>(end - list);
    }
    const bool is_counted = value.is_counted();
    slots->set_raw(value);
    if (!is_counted) continue;
    if (is_borrowed(listed.kind())) {
      ++value.counted()->count;
    } else {
      value.set_tag(tag::undefined);
    }
  }
  return count;
}

// Goes on with a call whose frame is the last on the stack, with its header and its first `done` arguments in place.
Instruction* finish_listed_call(Vm& vm, const Function& function, std::uint32_t done, Object* closure);
// Runs the built-in in the innermost frame, and gives its caller's next instruction, or null if it suspended.
Instruction* run_builtin(Vm& vm, Frame& frame);
// The same once the built-in has returned.
Instruction* finish_builtin(Vm& vm, Frame& frame, Value result);

struct QuickCall {
  Frame* callee;  // null unless every argument was copied
  std::uint32_t copied;
};

// Begins the call at `pc`, given can_call_quickly(). It takes over the count of `self`. The frame that it gives is
// complete and innermost. Without one, finish_listed_call() must follow.
[[gnu::always_inline]] inline QuickCall begin_call(Vm& vm, Frame* caller, Instruction* pc, Function& function,
                                                   Tag self_tag, std::int64_t self, Object* closure,
                                                   std::uint32_t flags) {
  const std::uint32_t count = pc->mode;
  Frame* callee = push_header(vm, caller, function, count, flags | (closure != nullptr ? Frame::HasClosure : 0U));
  callee->self.set_raw(self_tag, self);
  const std::uint32_t copied = copy_arguments(caller, pc, operand_list(*pc, 1), count, function, callee->slots());
  if (copied != count) [[unlikely]] {
    return {nullptr, copied};
  }
  fill_locals(*callee, function, count, closure);
  return {vm.frame = callee, copied};
}

// A call from C++. False, with nothing done, if it is not the common case.
[[gnu::always_inline]] inline bool enter_quickly(Vm& vm, Function& function, const Value& self, Object* closure,
                                                 Arguments arguments, std::uint32_t flags = Frame::IsDynamic) {
  const auto count = static_cast<std::uint32_t>(arguments.size());
  if (!can_call_quickly(vm, function, count)) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!function.parameter_types[i].accepts_quickly(arguments[i])) return false;
  }
  Frame* frame = push_header(vm, vm.frame, function, count, flags | (closure != nullptr ? Frame::HasClosure : 0U));
  frame->pc = function.entry;
  new (&frame->self) Value(self);
  for (std::uint32_t i = 0; i < count; ++i) new (&frame->slots()[i]) Value(arguments[i]);
  fill_locals(*frame, function, count, closure);
  vm.frame = frame;
  return true;
}

// The same with more arguments than parameters: for a callback that ignores a key, or for a variadic built-in.
bool enter_with_more(Vm& vm, Function& function, const Value& self, Object* closure, Arguments arguments,
                     std::uint32_t flags = Frame::IsDynamic);

// Pops the innermost frame, which has given `result`, and goes on in its caller.
Instruction* return_from(Vm& vm, Frame& frame, Value result);

}  // namespace minphp
