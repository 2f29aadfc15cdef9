// The quick cases of returns. See quick_cases.h.
#pragma once

#include "vm/interpreter/quick_calls.h"

namespace minphp::quick {

inline Next check_return(Vm& vm, Frame* frame, Instruction* pc) {
  const bool passes =
      pc->kind_b() != OperandKind::Other && frame->function->return_type.accepts_quickly(slot_at(frame, pc->b));
  return passes ? go_to(vm, frame, pc + 1) : general(vm, frame, pc);
}

// Gives the result of a call that had only `usual_flags` to the instruction that made it.
[[gnu::always_inline]] inline Next give_to_caller(Vm& vm, Frame* caller, Tag tag, std::int64_t payload) {
  Instruction* const pc = caller->pc;
  return give_if_wanted(vm, caller, pc, tag, payload, after_call(pc));
}

inline constexpr std::uint32_t usual_flags = Frame::HasClosure | Frame::IsDynamic;

// Gives the result of the frame `popped` to the instruction that it has served.
[[gnu::noinline]] inline Next give_to_served(Vm& vm, const Frame* popped, std::uint32_t flags, Tag tag,
                                             std::int64_t payload) {
  Frame* const frame = vm.frame;
  if (!frame->has_instructions() || frame->function->is_hot ||
      (flags & (Frame::IsEntry | Frame::IsConstructing)) != 0 ||
      (frame->pc->op != Op::GetProperty && frame->pc->op != Op::GetElement && frame->pc->op != Op::CallWithArray)) {
    return go_on(vm, popped, deliver_result(vm, flags, RawValue{tag, payload}));
  }
  return give_if_wanted(vm, frame, frame->pc, tag, payload, frame->pc + length_of(*frame->pc));
}

// Pops the innermost frame, whose result is owned, whatever its variables and its caller are.
[[gnu::noinline]] inline Next pop_and_return(Vm& vm, Frame* frame, Tag tag, std::int64_t payload) {
  const std::uint32_t flags = frame->flags;
  const Value* const end = frame->slots() + frame->function->local_count;
  if ((flags & Frame::GuardsProperty) != 0) [[unlikely]] {
    pop_magic_call(vm, *frame, end);
  } else {
    pop_call(vm, *frame, end, flags & ~Frame::HasExtras);
  }
  if (vm.failed()) return go_on(vm, frame, deliver_result(vm, flags, RawValue{tag, payload}));
  if ((flags & (Frame::ServesInstruction | Frame::HasCompiledCaller)) == Frame::ServesInstruction)
    return give_to_served(vm, frame, flags, tag, payload);
  if ((flags & Frame::IsConstructing) != 0) reinterpret_cast<Object*>(payload)->flags &= ~Object::SkipsDestructor;
  if ((flags & (Frame::HasCompiledCaller | Frame::IsEntry)) == 0) return give_to_caller(vm, vm.frame, tag, payload);
  vm.returned.set_raw(tag, payload);
  return leave_for((flags & Frame::HasCompiledCaller) != 0 ? Reason::CompiledCaller : Reason::GoOn);
}

inline bool passes_as_static(const Frame& frame, const Value& value) {
  return value.is_object() && &value.as_object().klass() == frame.called_class() &&
         frame.function->return_type.declaration->allows(type_mask::static_);
}

[[gnu::noinline]] inline Next return_otherwise(Vm& vm, Frame* frame, Instruction* pc) {
  constexpr std::uint32_t other_flags = Frame::IsEntry | Frame::IsConstructing | Frame::HasCompiledCaller |
                                        Frame::ServesInstruction | Frame::GuardsProperty;
  Value& source = operand_b(frame, pc);
  const Value& value = seen_through(source, pc->kind_b());
  const bool constructs = frame->has(Frame::IsConstructing);
  if (frame->has(~(usual_flags | other_flags)) || (constructs && value.is_counted()) ||
      !(passes_unchanged(frame->function->return_type, value) || passes_as_static(*frame, value))) {
    return general(vm, frame, pc);
  }
  if (constructs) {
    frame->self.set_tag(tag::undefined);
    return pop_and_return(vm, frame, tag::object, frame->self.as_int());
  }
  const Tag result = value.tag();
  acquire_through(source, value, pc->kind_b());
  return pop_and_return(vm, frame, result, value.as_int());
}

// A variant is the kind of B. There is one more for the end of a constructor.
struct Return {
  static constexpr unsigned of_constructor = 3;
  static constexpr unsigned variants = 4;
  static unsigned choose(const Site& site) {
    const bool constructs = site.frame.has(Frame::IsConstructing) && site.b().is_constant() && site.b().raw().is_null();
    return constructs ? of_constructor : static_cast<unsigned>(site.pc.kind_b());
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    constexpr bool constructs = variant == of_constructor;
    constexpr auto kind = constructs ? OperandKind::Constant : static_cast<OperandKind>(variant);
    Value& value = constructs ? frame->self : operand_at(frame, pc, kind, pc->b);
    const Function& function = *frame->function;
    const std::uint32_t flags = frame->flags;
    if (constructs ? flags != Frame::IsConstructing
                   : (flags & ~usual_flags) != 0 || !function.return_type.accepts_quickly(value)) [[unlikely]] {
      return return_otherwise(vm, frame, pc);
    }
    const Tag tag = constructs ? tag::object : value.tag();
    const std::int64_t payload = value.as_int();
    // A variable gives up its own count, since the frame is about to go.
    if (constructs || kind != OperandKind::Constant) {
      value.set_tag(tag::undefined);
    } else {
      retain(value);
    }
    assert(no_temporary_is_counted(*frame) && "each instruction releases what it consumes");
    if (!release_simple_frame(*frame, function.local_count, constructs ? 0 : flags)) [[unlikely]] {
      return pop_and_return(vm, frame, tag, payload);
    }
    if (constructs) reinterpret_cast<Object*>(payload)->flags &= ~Object::SkipsDestructor;
    Frame* const caller = frame->caller;
    leave_released_call(vm, *frame);
    return give_to_caller(vm, caller, tag, payload);
  }
};

}  // namespace minphp::quick
