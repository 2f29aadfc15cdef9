// The beginning and end of a call: its frame on the VM stack, and its arguments bound to the parameters.
#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <string>

#include "vm/engine/vm.h"
#include "vm/model/frame.h"

namespace minphp {

// The one run-time function for code that has no name: a script, a constant expression, a closure.
Function& function_in_scope(Vm& vm, const FunctionCode& code, Class* scope);
// For any function that is about to be freed.
void forget_function_in_scope(Vm& vm, const Function& function);

// Makes the function's own copy of its code, and its checks.
void prepare(Vm& vm, Function& function);
inline bool is_prepared(const Function& function) { return function.defaults != nullptr; }

// Arguments past the fixed parameters make a frame longer, unless they go into an array.
inline std::size_t frame_bytes_for(const Function& function, std::size_t argument_count) {
  const bool is_longer = argument_count > function.fixed_count && (function.stacks_surplus || function.is_builtin());
  return function.frame_bytes + (is_longer ? (argument_count - function.fixed_count) * sizeof(Value) : 0);
}

// Room on the VM stack. Only `flags` is set.
[[gnu::always_inline]] inline Frame* allocate_frame(Vm& vm, std::size_t bytes) {
  assert(bytes >= sizeof(Frame) && bytes % sizeof(Value) == 0 && "a frame is a header and whole slots");
  VmStack& stack = vm.stack;
  if (!stack.has_room(bytes)) [[unlikely]] {
    stack.make_room(vm.heap, bytes);
  }
  auto* frame = reinterpret_cast<Frame*>(std::exchange(stack.top, stack.top + bytes));
  frame->flags = 0;
  return frame;
}

// Leaves no slot with the counted flag. Destructors can run.
[[gnu::always_inline]] inline void release_slots(Value* slot, const Value* end) {
  for (; slot != end; ++slot) {
    if (!slot->is_counted()) continue;
    slot->set_tag(tag::undefined);
    release(slot->counted());
  }
}

// For assertions. A frame of PHP code that returns must have consumed its temporaries, since nothing releases them.
inline bool no_temporary_is_counted(const Frame& frame) {
  const std::span<const Value> slots(frame.slots(), (frame.function->frame_bytes - sizeof(Frame)) / sizeof(Value));
  return std::ranges::none_of(slots.subspan(frame.function->local_count), &Value::is_counted);
}

// The first `slot_count` slots, and all that the header owns.
void release_contents(Frame& frame, std::uint32_t slot_count);
void trace_frame(const Frame& frame, Tracer& tracer);
// Only the closure and the extras.
void trace_frame_header(const Frame& frame, Tracer& tracer);
// Makes the caller the innermost frame, releases the contents and gives the room back.
void pop_frame(Vm& vm, Frame& frame);

// A frame whose locals are undefined and which has room for the arguments. It is not yet the innermost.
// It takes over the count of `self`. `closure` may be null.
Frame* open_frame(Vm& vm, Function& function, Value self, Object* closure, std::uint32_t argument_count);
// Stores the positional argument, from 0, where the frame keeps it.
void place_argument(Vm& vm, Frame& frame, std::uint32_t position, Value value);
// Makes the frame the innermost, checks its arguments and fills in the rest. On failure it pops the frame.
bool bind_arguments(Vm& vm, Frame& frame, bool result_is_discarded = false);

// All three steps. String keys are named arguments. Null on failure.
Frame* enter(Vm& vm, const Callable& callable, Arguments arguments, std::uint32_t flags);
Frame* enter(Vm& vm, const Callable& callable, const Array& arguments, std::uint32_t flags,
             bool result_is_discarded = false);
// Runs the innermost frame, a built-in's too, to its end. What the function returns may be a reference.
Value run_entered(Vm& vm);
// Calls a method, keeping a reference that it returns.
Value call_for_reference(Vm& vm, Object& object, Function& method, Arguments arguments = {});

// The position of the parameter that takes a named argument, which is `fixed_count` if none has the name.
std::uint32_t position_of_name(const Function& function, std::string_view name);
// "f(): Argument #1 ($name)", for a position from 0.
std::string argument_label(const Function& function, std::size_t position);
// The same without the function's name.
std::string argument_suffix(const Function& function, std::size_t position);

}  // namespace minphp
