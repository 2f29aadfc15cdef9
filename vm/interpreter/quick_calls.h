// The quick cases of calls. See quick_cases.h.
#pragma once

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
  if (function.is_hot) [[unlikely]] {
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

// `self` is the callee's receiver, and must outlast the call's start.
[[gnu::noinline]] inline Next call_variadic(Vm& vm, Frame* frame, Instruction* pc, Function* function,
                                            const Value* self) {
  frame->pc = pc;
  if (!enter_variadic_function(vm, frame, pc, *function, *self)) return general(vm, frame, pc);
  return function->body != nullptr ? call_builtin(vm, frame, pc) : go_on(vm, frame, function->entry);
}

// min() or max() of more than two values.
[[gnu::noinline]] inline Next call_extreme(Vm& vm, Frame* frame, Instruction* pc, Function* function) {
  const bool wants_least = function->facts.intrinsic == Intrinsic::Min;
  std::int64_t best = wants_least ? INT64_MAX : INT64_MIN;
  for (const ListedOperand listed : std::span(operand_list(*pc, 1), pc->mode)) {
    const Value& value = seen_through(operand_at(frame, pc, listed.kind(), listed.offset()), listed.kind());
    if (!value.is_int()) return call_variadic(vm, frame, pc, function, &undefined_value());
    best = wants_least ? std::min(best, value.as_int()) : std::max(best, value.as_int());
  }
  return give_if_wanted(vm, frame, pc, tag::integer, best, after_call(pc));
}

struct CallFunction {
  static constexpr unsigned without_frame = counted_variants;
  static constexpr unsigned of_extreme = counted_variants + 1;
  static constexpr unsigned variants = counted_variants + 2;
  static unsigned choose(const Site& site) {
    const Function* const function = site.cache<CallCache>().function;
    if (function == nullptr) return not_yet;
    const Intrinsic intrinsic = function->facts.intrinsic;
    if ((intrinsic == Intrinsic::Min || intrinsic == Intrinsic::Max) && site.pc.mode > 2) return of_extreme;
    return function->needs_no_frame ? without_frame : counted_variant(site);
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    Function& function = *cache_of<CallCache>(pc).function;
    if constexpr (variant == without_frame) return call_without_frame(vm, frame, pc, &function);
    if constexpr (variant == of_extreme) return call_extreme(vm, frame, pc, &function);
    const std::uint32_t count = argument_count<variant>(pc);
    if (!can_call_quickly(vm, function, count)) [[unlikely]] {
      return call_variadic(vm, frame, pc, &function, &undefined_value());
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
    return method != nullptr && pc->kind_b() == OperandKind::Local ? call_variadic(vm, frame, pc, method, &object)
                                                                   : general(vm, frame, pc);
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

// An argument without a name, of a call that has a spread.
inline Next add_argument(Vm& vm, Frame* frame, Instruction* pc) {
  Value& arguments = slot_at(frame, pc->a);
  const Value& target = *(&arguments - 2);
  Value& value = operand_c(frame, pc);
  if (pc->kind_b() != OperandKind::Other || !is_plain(value) || !arguments.as_array()->is_dense() ||
      !takes_only_values(target) || vm.limits.budget <= 0) {
    return general(vm, frame, pc);
  }
  push_null(arguments.edit_array(vm.heap))->set_raw(value);
  acquire(value, pc->kind_c());
  return go_to(vm, frame, pc + 1);
}

inline Next spread_arguments(Vm& vm, Frame* frame, Instruction* pc) {
  return go_on(vm, frame, run_handler(vm, frame, pc, spread_and_call));
}

}  // namespace minphp::quick
