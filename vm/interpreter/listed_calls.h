// The quick way of a call (see vm/semantics/frames.h) for the arguments in an instruction's list, and returning.
#pragma once

#include "vm/interpreter/site.h"
#include "vm/semantics/binding.h"

namespace minphp {

// Copies arguments for as long as they pass as they are, and gives how many did.
[[gnu::always_inline]] inline std::uint32_t copy_arguments(Frame* caller, const Instruction* pc,
                                                           const ListedOperand* list, std::uint32_t count,
                                                           const Function& function, Value* slots) {
  const TypeCheck* const types = function.parameter_types;
#pragma GCC unroll 3
  for (std::uint32_t i = 0; i < count; ++i) {
    const ListedOperand listed = list[i];
    Value& value = operand_at(caller, pc, listed.kind(), listed.offset());
    if (!types[i].accepts_quickly(value)) [[unlikely]] {
      return i;
    }
    const bool is_counted = value.is_counted();
    slots[i].set_raw(value);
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
// The quick way of the call at `pc`, for a variadic function that is given all its fixed arguments. It makes the frame
// the innermost. False, with nothing done, if it does not apply.
bool enter_variadic(Vm& vm, Frame* caller, Instruction* pc, const CallTarget& target, std::uint32_t flags);
// As that, for a function or a method that is called by its name.
bool enter_variadic_function(Vm& vm, Frame* caller, Instruction* pc, Function& function, const Value& self);
// As the handler of SpreadArguments. Where a short list ends the arguments, it also makes the call that follows,
// without first putting them all into one array.
Instruction* spread_and_call(const Site& site);
// Runs the body of the built-in in the innermost frame.
RawValue run_body(Vm& vm, Frame& frame);
// Returns from the built-in whose body has given `result`, unless it has suspended or goes on in a hidden function.
Instruction* finish_builtin(Vm& vm, Frame& frame, RawValue result);
// Makes the call at `pc`, of a function that needs no frame, and consumes its arguments. It gives undefined, with
// nothing consumed, if the call needs a frame after all or a fatal error has ended it.
RawValue call_listed_without_frame(Vm& vm, Frame* frame, const Instruction* pc, Function& function);

// For the first temporary of a callee that has been found. False for __call and for a class without a constructor.
[[gnu::always_inline]] inline bool takes_only_values(const Value& target) {
  if (target.is_object()) return !BoundFunction::of(target.as_object()).function->takes_references;
  return target.type() == Type::Function && !target.pointer<Function>()->takes_references;
}

struct QuickCall {
  Frame* callee;  // null unless every argument was copied
  std::uint32_t copied;
};

// Begins the call at `pc`, given can_call_quickly(). It takes over the count of `self`. The frame that it gives is
// complete and innermost. Without one, finish_listed_call() must follow.
[[gnu::always_inline]] inline QuickCall begin_call(Vm& vm, Frame* caller, Instruction* pc, std::uint32_t count,
                                                   Function& function, Tag self_tag, std::int64_t self, Object* closure,
                                                   std::uint32_t flags) {
  assert(count == pc->mode);
  Frame* callee = push_frame(vm, caller, function, function.frame_bytes, count, closure, flags);
  callee->self.set_raw(self_tag, self);
  const std::uint32_t copied = copy_arguments(caller, pc, operand_list(*pc, 1), count, function, callee->slots());
  if (copied != count) [[unlikely]] {
    return {nullptr, copied};
  }
  complete_quickly(vm, *callee, function, count, closure);
  return {callee, copied};
}

// The second half of a return: hands over the result of a frame that had `flags`, and has been popped. It gives what a
// handler does.
Instruction* deliver_result(Vm& vm, std::uint32_t flags, RawValue owned);
// Pops the innermost frame, which has given `result`, and goes on in its caller.
Instruction* return_from(Vm& vm, Frame& frame, Value result);

}  // namespace minphp
