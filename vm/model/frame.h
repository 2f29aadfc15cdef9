// Frames
//
// A frame is one call in progress: a header, then a slot for each local, then one for each temporary. Instructions name
// a slot by its distance in bytes from the header. A call's frame lies on its coroutine's VmStack, a generator's in the
// generator object, and a script's in a block of the heap.
//
// A temporary that is not in use never has the counted flag, and nor has any slot above the top of the VM stack. So a
// call clears no temporaries, and the unwinder and the collector need no table of which are live. Headers keep to the
// rule too: where a slot would have its tag, they hold aligned pointers or `flags`.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include <absl/functional/function_ref.h>

#include <algorithm>

#include "lang/values/array.h"
#include "vm/model/code_unit.h"
#include "vm/model/function.h"

namespace minphp {

class SymbolTable;

// What few frames need.
struct FrameExtras {
  FrameExtras();
  ~FrameExtras();

  Array extra_arguments;  // unless the function has a slot for them
  SymbolTable* symbols = nullptr;
  std::unique_ptr<SymbolTable> own_symbols;
  // A script's.
  String included_by;  // "include", "eval" and so on
  CodeHold code;
};

struct Frame {
  enum Flag : std::uint32_t {
    IsEntry = 1U << 2,  // returning leaves the dispatch loop
    HasClosure = 1U << 3,
    HasExtras = 1U << 4,
    IsConstructing = 1U << 5,     // called by `new`, whose result is `self`
    HasCompiledCaller = 1U << 6,  // called by compiled code
    IsGenerator = 1U << 7,
    IsScript = 1U << 8,      // top-level code; the frame is not on the VM stack
    IsDynamic = 1U << 9,     // a built-in that was not called by its name
    OwnsSurplus = 1U << 10,  // some of surplus() may be counted
    // Its caller is not at a call with a list of arguments; see vm/interpreter/serving_calls.h.
    ServesInstruction = 1U << 11,
    AsksPresence = 1U << 12,    // it serves the first half of `??` or empty()
    GuardsProperty = 1U << 13,  // it is a magic method's, and its end must call end_magic()
  };

  // While an entry of the instruction's operand list is read, the bits of `flags` from here up count it from 1.
  static constexpr unsigned operand_shift = 20;

  Function* function;
  Frame* caller;
  Instruction* pc;  // up to date whenever other code can look
  std::uint32_t flags;
  std::uint32_t argument_count;  // positional, as passed
  Value self;                    // $this, the class of `static`, or undefined
  Object* closure;               // owned; valid with HasClosure
  union {
    FrameExtras* extras;          // owned; valid with HasExtras
    const void* compiled_return;  // otherwise valid with HasCompiledCaller
  };

  // Every frame starts here. `self`, `pc` and the slots are left to the caller.
  [[gnu::always_inline]] void begin(Function& called, Frame* calling, std::uint32_t count, std::uint32_t first_flags) {
    function = &called;
    caller = calling;
    flags = first_flags;
    argument_count = count;
  }

  [[nodiscard]] bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
  [[nodiscard]] Value* slots() { return reinterpret_cast<Value*>(this + 1); }
  [[nodiscard]] const Value* slots() const { return reinterpret_cast<const Value*>(this + 1); }
  // A built-in's slots are all its arguments. Any other function's end with its surplus.
  [[nodiscard]] std::uint32_t slot_count() const;
  // The arguments that have no parameter, which follow the temporaries. A variadic function has none, and a generator,
  // whose frame moves, has extra_arguments() instead.
  [[nodiscard]] std::span<Value> surplus() const {
    const bool has_any = function->stacks_surplus && argument_count > function->fixed_count;
    return {reinterpret_cast<Value*>(reinterpret_cast<std::uintptr_t>(this) + function->frame_bytes),
            has_any ? argument_count - function->fixed_count : 0};
  }

  [[nodiscard]] bool has_instructions() const { return !function->is_builtin(); }
  [[nodiscard]] bool is_user_code() const { return has_instructions() && !function->is_hidden; }
  // The caller that scripts see, which is not a hidden function.
  [[nodiscard]] Frame* visible_caller() const {
    return caller != nullptr && caller->function->is_hidden ? caller->caller : caller;
  }
  [[nodiscard]] Value& static_variable(std::size_t number) const;
  [[nodiscard]] Class* scope() const { return function->scope; }
  [[nodiscard]] Class* called_class() const {
    if (self.is_object()) return reinterpret_cast<Class*>(self.pointer<ObjectHeader>()->class_header);
    return self.type() == Type::Class ? self.pointer<Class>() : nullptr;
  }
  [[nodiscard]] Object* this_object() const { return self.is_object() ? &self.as_object() : nullptr; }
  [[nodiscard]] std::uint32_t line() const;
  // As func_get_arg() and func_get_args() give them. `position` is below `argument_count`.
  [[nodiscard]] Value argument(std::uint32_t position) const;
  [[nodiscard]] Array arguments(Heap& heap) const;
  // A built-in's arguments from position `first` on, followed by the named ones that it has no parameter for.
  [[nodiscard]] Array variadic_arguments(Heap& heap, std::size_t first) const;
  // Those past the fixed parameters that are not surplus(). Unknown named ones have string keys.
  [[nodiscard]] const ArrayData& extra_arguments() const;
  ArrayData& edit_extra_arguments(Heap& heap);
  FrameExtras& ensure_extras();
};
static_assert(sizeof(Frame) == first_slot_offset);

// Leaves no slot with the counted flag. Destructors can run.
[[gnu::always_inline]] inline void release_slots(Value* slot, const Value* end) {
  for (; slot != end; ++slot) {
    if (!slot->is_counted()) continue;
    slot->set_tag(tag::undefined);
    release(slot->counted());
  }
}

// As release_slots(), up to the first slot that needs more than a decrement, which it gives. It makes no call, and so
// spills no register.
[[gnu::always_inline]] inline Value* release_simple_slots(Value* slot, const Value* end) {
  for (; slot != end; ++slot) {
    if (!slot->is_counted()) continue;
    if (slot->counted()->is_unique() || slot->counted()->may_become_suspect()) break;
    --slot->counted()->count;
    slot->set_tag(tag::undefined);
  }
  return slot;
}

// As release_frame(), for a frame without extras, if that takes only decrements. If not it gives false, and
// release_frame() can do the rest.
[[gnu::always_inline]] inline bool release_simple_frame(Frame& frame, std::size_t slot_count, std::uint32_t flags) {
  const Value* const end = frame.slots() + slot_count;
  if (release_simple_slots(frame.slots(), end) != end ||
      release_simple_slots(&frame.self, &frame.self + 1) == &frame.self)
    return false;
  if ((flags & Frame::HasClosure) == 0) return true;
  auto& closure = *reinterpret_cast<Counted*>(frame.closure);
  if (closure.is_unique() || closure.may_become_suspect()) return false;
  --closure.count;
  return true;
}

// Every frame ends here. It releases the slots up to `end`, the extras, `self` and the closure, which is the order in
// which PHP runs their destructors. `flags` are the frame's own, less HasClosure if that is to stay.
[[gnu::always_inline]] inline void release_frame(Frame& frame, const Value* end, std::uint32_t flags) {
  if (Value* const rest = release_simple_slots(frame.slots(), end); rest != end) [[unlikely]] {
    release_slots(rest, end);
  }
  if ((flags & Frame::HasExtras) != 0) [[unlikely]] {
    frame.flags &= ~Frame::HasExtras;
    delete frame.extras;
  }
  release_slots(&frame.self, &frame.self + 1);
  if ((flags & Frame::HasClosure) != 0) [[unlikely]] {
    frame.flags &= ~Frame::HasClosure;
    release(reinterpret_cast<Counted*>(frame.closure));
  }
}

// A script's frame shares its variables with a scope, so it releases only its temporaries and its header. It is then
// freed, unless the cells of globals lie in it.
void release_script(Heap& heap, Frame& frame);

// For assertions. A frame of PHP code that returns must have consumed its temporaries, since nothing releases them.
inline bool no_temporary_is_counted(const Frame& frame) {
  const std::span<const Value> slots(frame.slots(), (frame.function->frame_bytes - sizeof(Frame)) / sizeof(Value));
  return std::ranges::none_of(slots.subspan(frame.function->local_count), &Value::is_counted);
}

// Shows the collector all that the frame holds.
void trace_frame(const Frame& frame, Tracer& tracer);
// Shows it only the closure and the extras.
void trace_frame_header(const Frame& frame, Tracer& tracer);

// The frames of all of an engine's coroutines, those of running generators among them.
class LiveFrames {
 public:
  virtual void for_each_frame(absl::FunctionRef<void(Frame&)> visit) const = 0;

 protected:
  ~LiveFrames() = default;
};

}  // namespace minphp
