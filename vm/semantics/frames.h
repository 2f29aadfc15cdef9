// Pushing and popping the frames of calls
//
// Every call, from bytecode or from C++, gets its frame from push_frame() and its locals from fill_locals(), and ends
// in pop_call(). What differs between callers is only where the arguments come from and where the result goes.
//
// Most calls pass the right number of arguments, each of a type that needs no coercion, and so can neither fail nor run
// PHP code before the callee starts. That is the quick way, which can_call_quickly() admits. binding.h has the rest.
#pragma once

#include <cassert>

#include "vm/engine/callable.h"
#include "vm/engine/vm.h"
#include "vm/semantics/type_checks.h"

namespace minphp {

// Makes the function's own copy of its code, and its type checks. The first call does.
void prepare(Vm& vm, Function& function);

// Arguments past the fixed parameters make a frame longer, unless they go into an array.
inline std::size_t frame_bytes_for(const Function& function, std::size_t argument_count) {
  const bool is_longer = argument_count > function.fixed_count && (function.stacks_surplus || function.is_builtin());
  return function.frame_bytes + (is_longer ? (argument_count - function.fixed_count) * sizeof(Value) : 0);
}

// Takes `bytes` of the VM stack, which has the room, and fills in the header but for `self` and `pc`.
[[gnu::always_inline]] inline Frame* push_frame(Vm& vm, Frame* caller, Function& function, std::size_t bytes,
                                                std::uint32_t count, Object* closure, std::uint32_t flags) {
  assert(function.is_prepared() && vm.stack.has_room(bytes) && "the caller has made the function and the stack ready");
  auto* frame = reinterpret_cast<Frame*>(std::exchange(vm.stack.top, vm.stack.top + bytes));
  frame->begin(function, caller, count, flags | (closure != nullptr ? Frame::HasClosure : 0U));
  return frame;
}

// Fills the locals that follow the parameters, from slot `first` on: a closure's captures, and then undefined ones.
[[gnu::always_inline]] inline void fill_locals(Frame& frame, const Function& function, std::size_t first,
                                               Object* closure) {
  Value* slots = frame.slots();
  std::size_t i = first;
  if (closure != nullptr) {
    ++closure->count;
    frame.closure = closure;
    for (std::size_t captured = 0; captured < function.capture_count; ++captured)
      new (&slots[i++]) Value(closure->slot(captured));
  }
  for (const std::size_t end = function.local_count; i < end; ++i) slots[i].set_tag(tag::undefined);
}

// Pops the innermost frame, a call's, whose slots end at `end` and whose flags are `flags`. Destructors can run.
[[gnu::always_inline]] inline void pop_call(Vm& vm, Frame& frame, const Value* end, std::uint32_t flags) {
  assert(&frame == vm.frame && "only the innermost frame can be popped");
  assert(!frame.has(Frame::IsGenerator | Frame::IsScript) && "the frame is on the VM stack");
  vm.frame = frame.caller;
  release_frame(frame, end, flags);
  vm.stack.top = reinterpret_cast<char*>(&frame);
}

// As pop_call(), for a frame that holds nothing any more.
[[gnu::always_inline]] inline void leave_released_call(Vm& vm, Frame& frame) {
  assert(&frame == vm.frame && "only the innermost frame can be popped");
  vm.frame = frame.caller;
  vm.stack.top = reinterpret_cast<char*>(&frame);
}

// As pop_call(), for a frame with Frame::GuardsProperty.
void pop_magic_call(Vm& vm, Frame& frame, const Value* end);
// Pops the innermost frame, a call's or a script's, in whatever state it is.
void pop_frame(Vm& vm, Frame& frame);

// A frame whose parameters are undefined, and which has room for the arguments. It is not yet the innermost.
Frame& open_frame(Vm& vm, const CallTarget& target, std::uint32_t argument_count, std::uint32_t flags);

// Whether the function is prepared, needs nothing special for so many arguments, and has room on the stack.
[[gnu::always_inline]] inline bool can_call_quickly(const Vm& vm, const Function& function, std::uint32_t count) {
  return count >= function.fewest_quick && count <= function.fixed_count && vm.stack.has_room(function.frame_bytes);
}

// The last step of the quick way, once `count` arguments are in place. It makes the frame the innermost.
[[gnu::always_inline]] inline void complete_quickly(Vm& vm, Frame& frame, const Function& function, std::uint32_t count,
                                                    Object* closure) {
  std::size_t i = count;
  if (i < function.fixed_count) [[unlikely]] {
    for (; i < function.fixed_count; ++i) new (&frame.slots()[i]) Value(function.defaults[i]);
  }
  fill_locals(frame, function, i, closure);
  vm.frame = &frame;
}

// The quick way for arguments that C++ has. False, with nothing done, if it does not apply.
[[gnu::always_inline]] inline bool enter_quickly(Vm& vm, const CallTarget& target, Arguments arguments,
                                                 std::uint32_t flags = Frame::IsDynamic) {
  Function& function = target.function;
  const auto count = static_cast<std::uint32_t>(arguments.size());
  if (!can_call_quickly(vm, function, count)) return false;
  for (std::uint32_t i = 0; i < count; ++i) {
    const TypeCheck& type = function.parameter_types[i];
    if (!type.accepts_quickly(arguments[i]) && !is_shared_as_it_is(type, arguments[i])) return false;
  }
  Frame* frame = push_frame(vm, vm.frame, function, function.frame_bytes, count, target.closure, flags);
  frame->pc = function.entry;
  new (&frame->self) Value(target.self);
  for (std::uint32_t i = 0; i < count; ++i) new (&frame->slots()[i]) Value(arguments[i]);
  complete_quickly(vm, *frame, function, count, target.closure);
  return true;
}

// As enter_quickly, with more arguments than parameters: for a callback that ignores a key, or a variadic built-in.
bool enter_with_more(Vm& vm, const CallTarget& target, Arguments arguments, std::uint32_t flags = Frame::IsDynamic);

// The variables of the code running in `frame`, which is user code, by name.
SymbolTable& symbols_of(Vm& vm, Frame& frame);

}  // namespace minphp
