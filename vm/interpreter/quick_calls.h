// The quick cases of calls and returns. See quick_cases.h.
#pragma once

#include <cmath>

#include "vm/interpreter/listed_calls.h"
#include "vm/interpreter/quick_cases.h"
#include "vm/interpreter/simple_calls.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/frameless.h"
#include "vm/semantics/lifetime.h"

namespace minphp::quick {

// What follows a call, which has one word of cache.
[[gnu::always_inline]] inline Instruction* after_call(Instruction* pc) { return pc + ((pc->mode + 11U) / 4); }

[[gnu::noinline]] inline Next finish_call(Vm& vm, Frame* frame, const Function* function, std::uint32_t copied,
                                          Object* closure) {
  return go_on(vm, frame, finish_listed_call(vm, *function, copied, closure));
}

// A built-in is a step, and a long one leaves the safe point to its caller.
[[gnu::always_inline]] inline Next give_from_builtin(Vm& vm, Frame* frame, Instruction* pc, RawValue result) {
  if (vm.failed() || --vm.limits.budget <= 0) [[unlikely]] {
    return go_on(vm, frame, deliver_result(vm, 0, result));
  }
  return give_if_wanted(vm, frame, pc, result.tag, result.payload, after_call(pc));
}

// For the built-in in the innermost frame, which the instruction has called.
[[gnu::noinline]] inline Next call_builtin(Vm& vm, Frame* frame, Instruction* pc) {
  Frame& callee = *vm.frame;
  const RawValue result = run_body(vm, callee);
  if (callee.flags != 0 || !is_plain(result.tag) || vm.failed() || vm.coroutines.switch_target != nullptr)
      [[unlikely]] {
    return go_on(vm, frame, finish_builtin(vm, callee, result));
  }
  pop_call(vm, callee, callee.slots() + std::max(callee.argument_count, callee.function->fixed_count), 0);
  return give_from_builtin(vm, frame, pc, result);
}

// The variants of a call are its number of arguments, but for the last, which is for any number.
inline constexpr unsigned counted_variants = 5;
inline unsigned counted_variant(const Site& site) { return std::min<unsigned>(site.pc.mode, counted_variants - 1); }
template <unsigned variant>
[[gnu::always_inline]] inline std::uint32_t argument_count(const Instruction* pc) {
  return variant < counted_variants - 1 ? variant : pc->mode;
}

// Given can_call_quickly(). It takes over the count of `self`.
[[gnu::always_inline]] inline Next call(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count, Function& function,
                                        Tag self_tag, std::int64_t self, Object* closure, std::uint32_t flags) {
  frame->pc = pc;
  const QuickCall begun = begin_call(vm, frame, pc, count, function, self_tag, self, closure, flags);
  if (begun.callee == nullptr) [[unlikely]] {
    return finish_call(vm, frame, &function, begun.copied, closure);
  }
  if (function.body != nullptr) [[unlikely]] {
    return call_builtin(vm, frame, pc);
  }
  if (function.jit_records != nullptr) [[unlikely]] {
    return leave_for(Reason::CompiledCallee, function.entry);
  }
  return step_to(vm, begun.callee, function.entry);
}

// As call(), and it is not inlined, for the callees that are seldom hot.
[[gnu::noinline]] inline Next call_plainly(Vm& vm, Frame* frame, Instruction* pc, Function* function,
                                           const Value* self) {
  if (!can_call_quickly(vm, *function, pc->mode)) return general(vm, frame, pc);
  if (self != nullptr) retain(*self);
  return call(vm, frame, pc, pc->mode, *function, self != nullptr ? self->tag() : tag::undefined,
              self != nullptr ? self->as_int() : 0, nullptr, self != nullptr ? Frame::IsDynamic : 0U);
}

[[gnu::noinline]] inline Next call_without_frame(Vm& vm, Frame* frame, Instruction* pc, Function* function) {
  frame->pc = pc;
  const RawValue result = call_listed_without_frame(vm, frame, pc, *function);
  if (result.tag == tag::undefined) [[unlikely]] {
    return vm.failed() ? leave_for(Reason::Failure) : general(vm, frame, pc);
  }
  return give_from_builtin(vm, frame, pc, result);
}

// For an intrinsic's other operands.
[[gnu::noinline]] inline Next call_cached(Vm& vm, Frame* frame, Instruction* pc) {
  Function* const function = cache_of<CallCache>(pc).function;
  return function->needs_no_frame ? call_without_frame(vm, frame, pc, function)
                                  : call_plainly(vm, frame, pc, function, nullptr);
}

// It has one more variant, for a built-in that needs no frame.
struct CallFunction {
  static constexpr unsigned variants = counted_variants + 1;
  static unsigned choose(const Site& site) {
    const Function* const function = site.cache<CallCache>().function;
    if (function == nullptr) return not_yet;
    return function->needs_no_frame ? counted_variants : counted_variant(site);
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    Function& function = *cache_of<CallCache>(pc).function;
    if constexpr (variant == counted_variants) return call_without_frame(vm, frame, pc, &function);
    const std::uint32_t count = argument_count<variant>(pc);
    if (!can_call_quickly(vm, function, count)) [[unlikely]] {
      return general(vm, frame, pc);
    }
    return call(vm, frame, pc, count, function, tag::undefined, 0, nullptr, 0);
  }
};

// The set of cases of a call, given a function of the number of arguments.
template <FedCase<std::uint32_t> with_count>
struct ByCount {
  static constexpr unsigned variants = counted_variants;
  static unsigned choose(const Site& site) { return counted_variant(site); }
  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    return with_count(vm, frame, pc, argument_count<variant>(pc));
  }
};

[[gnu::always_inline]] inline Next call_method(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count) {
  Value& source = slot_at(frame, pc->b);
  const Value& object = seen_through(source, pc->kind_b());
  Function* const method = cached_method(pc, object);
  if (method == nullptr || !can_call_quickly(vm, *method, count)) [[unlikely]] {
    return general(vm, frame, pc);
  }
  if (count == 0 && method->simple_body == SimpleBody::ReturnsProperty) {
    const Value* const value = property_for_getter(*method, object);
    if (value != nullptr && !pc->has(Instruction::discards_result) &&
        (pc->kind_b() == OperandKind::Local || let_go(source))) {
      if (pc->kind_b() != OperandKind::Local) source.set_tag(tag::undefined);
      return give_copy(vm, frame, pc, *value, pc + 2);
    }
  }
  acquire_through(source, object, pc->kind_b());
  return call(vm, frame, pc, count, *method, tag::object, object.as_int(), nullptr, 0);
}

// For `static::` and `new`, where the cache is for another class.
[[gnu::noinline]] inline Next with_other_class(Vm& vm, Frame* frame, Instruction* pc) {
  auto& cache = cache_of<CallCache>(pc);
  const MethodCache::Entry* const entry = recall_for_operand(vm, frame, pc);
  if (entry == nullptr || entry->klass == cache.klass) return general(vm, frame, pc);
  cache = {entry->method, {const_cast<Class*>(entry->klass)}};
  return go_to(vm, frame, pc);
}

[[gnu::always_inline]] inline Next call_static(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count) {
  const StaticCallee callee = cached_static_method(frame, pc);
  if (callee.method == nullptr || !can_call_quickly(vm, *callee.method, count)) [[unlikely]] {
    return with_other_class(vm, frame, pc);
  }
  if (callee.self_tag == tag::object) retain(frame->self);
  return call(vm, frame, pc, count, *callee.method, callee.self_tag, payload_of(callee.self), nullptr, 0);
}

[[gnu::always_inline]] inline bool is_closure(const Vm& vm, const Value& value) {
  return value.is_object() && &value.as_object().klass() == vm.registry.closure_class;
}

// For what a hidden function is given in place of a callable; see vm/loading/hidden_functions.h.
[[gnu::noinline]] inline Next call_resolved(Vm& vm, Frame* frame, Instruction* pc, const Value* pair) {
  Function* const function = pair[0].pointer<Function>();
  return function->needs_no_frame ? call_without_frame(vm, frame, pc, function)
                                  : call_plainly(vm, frame, pc, function, &pair[1]);
}

// For a callable that is no closure.
[[gnu::noinline]] inline Next call_other_value(Vm& vm, Frame* frame, Instruction* pc, const Value* value) {
  if (value->type() == Type::Function) return call_resolved(vm, frame, pc, value);
  Function* const function =
      value->is_object() ? value->as_object().klass().magic.invoke : remembered_callable(&vm, pc, value);
  if (function == nullptr || function->is(modifier::is_static)) return general(vm, frame, pc);
  if (function->needs_no_frame && value->is_string()) return call_without_frame(vm, frame, pc, function);
  return call_plainly(vm, frame, pc, function,
                      value->is_object()  ? value
                      : value->is_array() ? value->as_array()->list_values().data()
                                          : &undefined_value());
}

[[gnu::always_inline]] inline Next call_value(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count) {
  if (pc->kind_b() != OperandKind::Local) return general(vm, frame, pc);
  const Value& value = seen_through(slot_at(frame, pc->b), OperandKind::Local);
  if (!is_closure(vm, value)) [[unlikely]] {
    return call_other_value(vm, frame, pc, &value);
  }
  const Closure& closure = value.as_object().state<Closure>();
  if (!can_call_quickly(vm, *closure.function, count)) [[unlikely]] {
    return general(vm, frame, pc);
  }
  retain(closure.receiver);
  return call(vm, frame, pc, count, *closure.function, closure.receiver.tag(), closure.receiver.as_int(),
              &value.as_object(), Frame::IsDynamic);
}

// Given can_call_quickly(), and a new object whose count it takes over.
[[gnu::always_inline]] inline Next call_constructor(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count,
                                                    Function& constructor, Object* object) {
  if (constructor.simple_body == SimpleBody::StoresParameters &&
      store_for_constructor(frame, pc, count, constructor, *object)) {
    object->flags &= ~Object::SkipsDestructor;
    return give_if_wanted(vm, frame, pc, tag::object, payload_of(object), pc + ((count + 11) / 4));
  }
  object->flags |= Object::SkipsDestructor;
  return call(vm, frame, pc, count, constructor, tag::object, payload_of(object), nullptr, Frame::IsConstructing);
}

[[gnu::always_inline]] inline Next construct(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!makes_plain_object(frame, pc) ||
      (cache.function != nullptr ? !can_call_quickly(vm, *cache.function, count) : count != 0)) {
    return with_other_class(vm, frame, pc);
  }
  Object* const object = allocate_with_defaults(vm, *cache.klass, 0);
  if (cache.function == nullptr) return give(vm, frame, pc, tag::object, payload_of(object), pc + 2);
  return call_constructor(vm, frame, pc, count, *cache.function, object);
}

[[gnu::noinline]] inline Next call_kept_closure(Vm& vm, Frame* frame, Instruction* pc) {
  Value& target = slot_at(frame, pc->b);
  if (!target.is_object()) return general(vm, frame, pc);
  const Closure& closure = target.as_object().state<Closure>();
  if (!can_call_quickly(vm, *closure.function, pc->mode) || !let_go(target)) return general(vm, frame, pc);
  target.set_tag(tag::undefined);
  retain(closure.receiver);
  return call(vm, frame, pc, pc->mode, *closure.function, closure.receiver.tag(), closure.receiver.as_int(),
              &target.as_object(), Frame::IsDynamic);
}

[[gnu::always_inline]] inline Next call_kept(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count) {
  Value* const pair = &slot_at(frame, pc->b);
  if (pair[0].type() != Type::Function) return call_kept_closure(vm, frame, pc);
  Function& function = *pair[0].pointer<Function>();
  if (!can_call_quickly(vm, function, count)) [[unlikely]] {
    return general(vm, frame, pc);
  }
  const Tag self_tag = pair[1].tag();
  pair[1].set_tag(tag::undefined);
  return call(vm, frame, pc, count, function, self_tag, pair[1].as_int(), nullptr, pair[0].extra());
}

[[gnu::always_inline]] inline Next construct_kept(Vm& vm, Frame* frame, Instruction* pc, std::uint32_t count) {
  Value* const pair = &slot_at(frame, pc->b);
  if (pair[0].type() != Type::Function || !can_call_quickly(vm, *pair[0].pointer<Function>(), count)) [[unlikely]] {
    return general(vm, frame, pc);
  }
  pair[1].set_tag(tag::undefined);
  return call_constructor(vm, frame, pc, count, *pair[0].pointer<Function>(), &pair[1].as_object());
}

// Ends an instruction that finds a callee and is `words` long. It also takes the jump that may follow, which leads to
// the first argument by value.
[[gnu::always_inline]] inline Next go_to_arguments(Vm& vm, Frame* frame, Instruction* pc, const Function& function,
                                                   int words) {
  Instruction* const next = pc + words;
  const bool jumps = next->op == Op::JumpIfByValue && next->b == pc->a && !function.takes_references;
  return go_to(vm, frame, jumps ? jump_from(next, next->a) : next);
}

[[gnu::always_inline]] inline Next keep_callee(Vm& vm, Frame* frame, Instruction* pc, const Function& function,
                                               Tag self_tag, std::int64_t self, std::uint32_t flags, int words = 2) {
  Value* const pair = &slot_at(frame, pc->a);
  pair[1].set_raw(self_tag, self);
  pair[0].set_raw(tag::of(Type::Function), payload_of(&function));
  pair[0].set_extra(flags);
  return go_to_arguments(vm, frame, pc, function, words);
}

inline Next find_function(Vm& vm, Frame* frame, Instruction* pc) {
  const Function* const function = cache_of<CallCache>(pc).function;
  return function != nullptr ? keep_callee(vm, frame, pc, *function, tag::undefined, 0, 0) : general(vm, frame, pc);
}

inline Next find_method(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = slot_at(frame, pc->b);
  const Value& object = seen_through(source, pc->kind_b());
  const Function* const method = cached_method(pc, object);
  if (method == nullptr) [[unlikely]] {
    return general(vm, frame, pc);
  }
  acquire_through(source, object, pc->kind_b());
  return keep_callee(vm, frame, pc, *method, tag::object, object.as_int(), 0);
}

inline Next find_static(Vm& vm, Frame* frame, Instruction* pc) {
  const StaticCallee callee = cached_static_method(frame, pc);
  if (callee.method == nullptr) return with_other_class(vm, frame, pc);
  if (callee.self_tag == tag::object) retain(frame->self);
  return keep_callee(vm, frame, pc, *callee.method, callee.self_tag, payload_of(callee.self), 0);
}

inline Next find_constructor(Vm& vm, Frame* frame, Instruction* pc) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!makes_plain_object(frame, pc) || cache.function == nullptr) return with_other_class(vm, frame, pc);
  Object* const object = allocate_with_defaults(vm, *cache.klass, 0);
  object->flags = Object::SkipsDestructor;
  return keep_callee(vm, frame, pc, *cache.function, tag::object, payload_of(object), Frame::IsConstructing);
}

inline Next find_value(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = operand_b(frame, pc);
  if (source.type() == Type::Function) {
    const Value& self = (&source)[1];
    retain(self);
    return keep_callee(vm, frame, pc, *source.pointer<Function>(), self.tag(), self.as_int(), Frame::IsDynamic, 1);
  }
  const Value& value = seen_through(source, pc->kind_b());
  if (!is_closure(vm, value)) return general(vm, frame, pc);
  acquire_through(source, value, pc->kind_b());
  Value* const pair = &slot_at(frame, pc->a);
  pair[0].set_raw(tag::object, value.as_int());
  pair[0].set_extra(Frame::IsDynamic);
  pair[1].set_tag(tag::undefined);
  return go_to_arguments(vm, frame, pc, *pair[0].as_object().state<Closure>().function, 1);
}

inline Next jump_if_by_value(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& target = slot_at(frame, pc->b);
  if (target.type() != Type::Function && !target.is_object()) return general(vm, frame, pc);
  const Function& function =
      target.is_object() ? *target.as_object().state<Closure>().function : *target.pointer<Function>();
  if (!function.takes_references) [[likely]] {
    return go_to(vm, frame, jump_from(pc, pc->a));
  }
  const auto position = static_cast<std::uint32_t>(pc->c);
  if (pc->kind_c() == OperandKind::Constant || position >= function.fixed_count) return general(vm, frame, pc);
  return branch(vm, frame, pc, !function.code->parameters[position].is(modifier::by_reference));
}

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
  if (!frame->has_instructions() || frame->function->jit_records != nullptr || (flags & Frame::IsEntry) != 0 ||
      (frame->pc->op != Op::GetProperty && frame->pc->op != Op::GetElement)) {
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

// count() of a built-in container.
[[gnu::noinline]] inline Next count_stored(Vm& vm, Frame* frame, Instruction* pc) {
  const ListedOperand listed = *operand_list(*pc, 1);
  Value& source = operand_at(frame, pc, listed.kind(), listed.offset());
  const Value& value = seen_through(source, listed.kind());
  const OperandKind kind = is_borrowed(listed.kind()) ? listed.kind() : OperandKind::Temporary;
  const std::int64_t size =
      value.is_object() && consumes_quietly(source, kind) ? stored_count(value.as_object()) : no_count;
  if (size == no_count) return call_cached(vm, frame, pc);
  consume(source, kind);
  return give(vm, frame, pc, tag::integer, size, pc + 3);
}

// An intrinsic of one argument, which is the only operand that can be lent without being B. `Intrinsic` has
// applies(value) and answer(pc, value).
template <typename Intrinsic, Case otherwise = call_cached>
struct UnaryIntrinsic {
  static constexpr unsigned variants = 1;
  static unsigned choose(const Site& /*site*/) { return 0; }

  template <unsigned>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    const ListedOperand listed = *operand_list(*pc, 1);
    Value& source = operand_at(frame, pc, listed.kind(), listed.offset());
    const Value& value = seen_through(source, listed.kind());
    if (!Intrinsic::applies(value)) return otherwise(vm, frame, pc);
    const RawValue answer = Intrinsic::answer(pc, value);
    if (source.is_counted() && !is_borrowed(listed.kind())) {
      if (!let_go(source)) return call_cached(vm, frame, pc);
      source.set_tag(tag::undefined);
    }
    return give(vm, frame, pc, answer.tag, answer.payload, pc + 3);
  }

  template <unsigned>
  static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* value) {
    if (!Intrinsic::applies(*value)) {
      new (&slot_at(frame, operand_list(*pc, 1)->offset())) Value(*value);
      return otherwise(vm, frame, pc);
    }
    const RawValue answer = Intrinsic::answer(pc, *value);
    return give(vm, frame, pc, answer.tag, answer.payload, pc + 3);
  }
};

struct Strlen {
  static bool applies(const Value& value) { return value.is_string(); }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::integer, static_cast<std::int64_t>(value.as_string().size())};
  }
};
struct Count {
  static bool applies(const Value& value) { return value.is_array(); }
  static RawValue answer(Instruction* /*pc*/, const Value& value) { return {tag::integer, value.as_array().size()}; }
};
struct Ord {
  static bool applies(const Value& value) { return value.is_string() && value.as_string().size() == 1; }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::integer, static_cast<unsigned char>(value.as_string().c_str()[0])};
  }
};
struct Chr {
  static bool applies(const Value& value) { return value.is_int() && static_cast<std::uint64_t>(value.as_int()) < 256; }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::of(Type::String), payload_of(&static_strings.bytes[value.as_int()])};
  }
};
struct Abs {
  static bool applies(const Value& value) {
    return value.is_float() || (value.is_int() && value.as_int() != INT64_MIN);
  }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {value.tag(), value.is_int() ? std::abs(value.as_int()) : bits_of(std::fabs(value.as_float()))};
  }
};
struct Sqrt {
  static bool applies(const Value& value) { return value.is_float() && value.as_float() >= 0; }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::real, bits_of(std::sqrt(value.as_float()))};
  }
};
struct IsType {
  static bool applies(const Value& value) { return is_plain(value); }
  static RawValue answer(Instruction* pc, const Value& value) {
    return {bool_tag((cache_of<CallCache>(pc).types & type_mask::of(value.type())) != 0), 0};
  }
};

// intdiv(), min() and max().
template <Intrinsic intrinsic>
Next binary_intrinsic(Vm& vm, Frame* frame, Instruction* pc) {
  const ListedOperand* const list = operand_list(*pc, 1);
  const Value& left = seen_through(operand_at(frame, pc, list[0].kind(), list[0].offset()), list[0].kind());
  const Value& right = seen_through(operand_at(frame, pc, list[1].kind(), list[1].offset()), list[1].kind());
  constexpr bool divides = intrinsic == Intrinsic::Intdiv;
  if (have_tag(left, right, tag::integer) && (!divides || right.as_int() > 0)) {
    const std::int64_t x = left.as_int();
    const std::int64_t y = right.as_int();
    return give(vm, frame, pc, tag::integer,
                divides                       ? x / y
                : intrinsic == Intrinsic::Min ? std::min(x, y)
                                              : std::max(x, y),
                pc + 3);
  }
  // Equal ones may differ in sign, and a NAN is neither less nor greater.
  if (!divides && have_tag(left, right, tag::real) && std::islessgreater(left.as_float(), right.as_float())) {
    const bool takes_left = (left.as_float() < right.as_float()) == (intrinsic == Intrinsic::Min);
    return give(vm, frame, pc, tag::real, (takes_left ? left : right).as_int(), pc + 3);
  }
  return call_cached(vm, frame, pc);
}

}  // namespace minphp::quick
