// The quick way of a call (see vm/semantics/frames.h) for the arguments in an instruction's list, and returning.
#pragma once

#include "vm/interpreter/site.h"
#include "vm/semantics/binding.h"

namespace minphp {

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
// Returns from the built-in in the innermost frame, which has given `result`. Null if it has suspended instead.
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
Instruction* deliver_result(Vm& vm, std::uint32_t flags, Value result);
// Pops the innermost frame, which has given `result`, and goes on in its caller.
Instruction* return_from(Vm& vm, Frame& frame, Value result);

}  // namespace minphp
