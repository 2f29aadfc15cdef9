// The quick cases of foreach and of generators. See quick_cases.h, and iteration_handlers.cpp for what a walk is.
#pragma once

#include "vm/interpreter/generator_calls.h"
#include "vm/interpreter/quick_returns.h"
#include "vm/semantics/walks.h"

namespace minphp::quick {

[[gnu::always_inline]] inline bool is_generator(const Vm& vm, const Value& value) {
  return value.is_object() && &value.as_object().klass() == vm.registry.generator_class;
}

inline Next iterate_start(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = operand_b(frame, pc);
  const Value& subject = seen_through(source, pc->kind_b());
  if (pc->mode != 0) return general(vm, frame, pc);
  if (!subject.is_array()) {
    if (!is_generator(vm, subject) || subject.as_object().state<Generator>().status != Generator::Status::Unstarted)
      return general(vm, frame, pc);
    subject.as_object().state<Generator>().begin_walk(vm.objects);
  }
  const Tag walk_tag = subject.tag();
  acquire_through(source, subject, pc->kind_b());
  Value& walk = slot_at(frame, pc->a);
  walk.set_raw(walk_tag, subject.as_int());
  walk.set_extra(0);
  return go_to(vm, frame, jump_from(pc, pc->c));
}

// Goes on in the suspended `running`, whose yield gives a plain value that something else holds, or else null.
[[gnu::always_inline]] inline Next resume(Vm& vm, Frame* frame, Instruction* pc, Generator& running, Generator& driver,
                                          const Value* sent) {
  frame->pc = pc;
  frame = &enter_generator(vm, running, driver, frame);
  pc = frame->pc;
  if (pc->has(Instruction::discards_result)) return go_to(vm, frame, pc + 1);
  return sent != nullptr ? give_copy(vm, frame, pc, *sent, pc + 1) : give(vm, frame, pc, tag::null, 0, pc + 1);
}

[[gnu::always_inline]] inline RawValue copy_of_key(const ArrayData& array, std::uint32_t position) {
  const Key key = array.key_at(position);
  return key.is_int() ? RawValue{tag::integer, key.as_int()} : counted_copy(key.as_string());
}

// The second variant is for a loop that starts by putting the key in a variable, which it does too.
struct IterateNext {
  static constexpr unsigned variants = 2;
  static unsigned choose(const Site& site) {
    const Instruction& first = *jump_from(&site.pc, site.pc.c);
    return first.op == Op::IterateKey && first.b == site.pc.b && first.kind_a() == OperandKind::Local ? 1 : 0;
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    Value& walk = slot_at(frame, pc->b);
    // The handler's way leads to the safe point.
    if (--vm.limits.budget <= 0) [[unlikely]] {
      return general(vm, frame, pc);
    }
    if (walk.is_object()) return from_generator(vm, frame, pc, walk);
    if (!walk.is_array()) return from_iteration(vm, frame, pc, &walk);
    const ArrayData& array = *walk.as_array();
    const std::uint32_t position = walk.extra();
    if (position >= array.end_position()) return go_to(vm, frame, pc + 1);
    const Value& item = array.value_at(position);
    if (!is_plain(item)) [[unlikely]] {
      return past_holes(vm, frame, pc);
    }
    walk.set_extra(position + 1);
    Instruction* const body = jump_from(pc, pc->c);
    if constexpr (variant == 1) {
      Value& target = slot_at(frame, pc->a);
      if (target.tag() < tag::of(Type::Reference) && let_go(target)) [[likely]] {
        new (&target) Value(item);
        const RawValue key = copy_of_key(array, position);
        return give(vm, frame, body, key.tag, key.payload, body + 1);
      }
    }
    return give_copy(vm, frame, pc, item, body);
  }

  [[gnu::noinline]] static Next past_holes(Vm& vm, Frame* frame, Instruction* pc) {
    Value& walk = slot_at(frame, pc->b);
    const ArrayData& array = *walk.as_array();
    const std::uint32_t position = array.skip_holes(walk.extra());
    if (position >= array.end_position()) return go_to(vm, frame, pc + 1);
    walk.set_extra(position + 1);
    return give_copy(vm, frame, pc, array.value_at(position).dereferenced(), jump_from(pc, pc->c));
  }

  [[gnu::noinline]] static Next from_iteration(Vm& vm, Frame* frame, Instruction* pc, Value* walk) {
    if (pc->has(Instruction::keeps_result)) {
      const bool has_moved = walk->is_counted() && move_reference_on(*walk->counted(), slot_at(frame, pc->a));
      return has_moved ? go_to(vm, frame, jump_from(pc, pc->c)) : general(vm, frame, pc);
    }
    frame->pc = pc;
    const RawValue item = next_item(vm, *walk);
    if (item.tag == tag::undefined) return go_on_unless_failed(vm, frame, pc + 1);
    return give(vm, frame, pc, item.tag, item.payload, jump_from(pc, pc->c));
  }

  [[gnu::always_inline]] static Next from_generator(Vm& vm, Frame* frame, Instruction* pc, Value& walk) {
    Generator& driver = walk.as_object().state<Generator>();
    Generator* const running = driver.leaf;
    // The extra is 0 before the first item, and then 1.
    static_assert(Generator::Status::Unstarted == Generator::Status{0} &&
                  Generator::Status::Suspended == Generator::Status{1});
    if (running == nullptr || static_cast<std::uint32_t>(running->status) != walk.extra()) [[unlikely]] {
      return general(vm, frame, pc);
    }
    driver.is_past_first_yield = walk.extra() != 0;
    walk.set_extra(1);
    return resume(vm, frame, pc, *running, driver, nullptr);
  }
};

[[gnu::noinline]] inline Next key_of_iteration(Vm& vm, Frame* frame, Instruction* pc, const Value* walk) {
  frame->pc = pc;
  const RawValue key = item_key(vm, *walk);
  return vm.failed() ? leave_for(Reason::Failure) : give(vm, frame, pc, key.tag, key.payload, pc + 1);
}

inline Next iterate_key(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& walk = slot_at(frame, pc->b);
  if (walk.is_array()) {
    const RawValue key = copy_of_key(*walk.as_array(), walk.extra() - 1);
    return give(vm, frame, pc, key.tag, key.payload, pc + 1);
  }
  if (!walk.is_object()) return key_of_iteration(vm, frame, pc, &walk);
  const Generator* const last = walk.as_object().state<Generator>().leaf;
  if (last == nullptr || last->delegate != nullptr || !is_plain(last->current_key)) return general(vm, frame, pc);
  return give_copy(vm, frame, pc, last->current_key, pc + 1);
}

[[gnu::noinline]] inline Next leave_generator(Vm& vm, Frame* frame) {
  return go_on(vm, frame, leave_to_consumer(vm, *frame, *Generator::of(*frame).driver));
}

// Goes on in a consumer that has called a method of the driver.
[[gnu::always_inline]] inline Next answer_consumer(Vm& vm, Frame* frame, Generator& generator) {
  Frame* const consumer = frame->caller;
  Instruction* const pc = consumer->pc;
  Generator& driver = *generator.driver;
  Object& object = driver.object();
  const bool owns_holder = pc->kind_b() != OperandKind::Local;
  if (object.count <= (owns_holder ? 2U : 1U) || object.may_become_suspect()) return leave_generator(vm, frame);
  // If the call has only started the generator, it is now made again.
  if (!driver.is_past_first_yield) {
    --object.count;
    return go_to(vm, vm.frame = consumer, pc);
  }
  const bool sends = pc->op == Op::GeneratorSend;
  if (sends) {
    const ListedOperand sent = *operand_list(*pc, 1);
    if (!is_borrowed(sent.kind())) {
      Value& value = slot_at(consumer, sent.offset());
      if (value.counted() == &object || !let_go(value)) return leave_generator(vm, frame);
      value.set_tag(tag::undefined);
    }
  } else if (pc->op != Op::GeneratorNext) {
    return leave_generator(vm, frame);
  }
  vm.frame = consumer;
  object.count -= owns_holder ? 2 : 1;
  if (owns_holder) slot_at(consumer, pc->b).set_tag(tag::undefined);
  Instruction* const next = pc + (sends ? 3 : 2);
  if (pc->has(Instruction::discards_result)) return go_to(vm, consumer, next);
  return sends ? give_copy(vm, consumer, pc, generator.value, next) : give(vm, consumer, pc, tag::null, 0, next);
}

// For a generator that has its next value and key, both plain, and goes on after `stopped_at`.
[[gnu::always_inline]] inline Next suspend(Vm& vm, Frame* frame, Instruction* stopped_at, Tag tag,
                                           std::int64_t payload) {
  Generator& generator = Generator::of(*frame);
  generator.status = Generator::Status::Suspended;
  frame->pc = stopped_at;
  if (frame->has(Frame::IsEntry)) [[unlikely]] {
    return leave_generator(vm, frame);
  }
  Frame* const consumer = frame->caller;
  Instruction* const pc = consumer->pc;
  if (pc->op != Op::IterateNext) return answer_consumer(vm, frame, generator);
  vm.frame = consumer;
  if ((tag & tag::counted) != 0) ++reinterpret_cast<Counted*>(payload)->count;
  return give(vm, consumer, pc, tag, payload, jump_from(pc, pc->c));
}

// Releases the value and the key that were yielded last, as PHP does first, and has the instruction start again.
[[gnu::noinline]] inline Next clear_and_yield(Vm& vm, Frame* frame, Instruction* pc) {
  Generator& generator = Generator::of(*frame);
  frame->pc = pc;
  const auto clear = [](Value& old) {
    if (!old.is_counted()) return;
    old.set_tag(tag::null);
    release(old.counted());
  };
  clear(generator.value);
  clear(generator.current_key);
  return go_on_unless_failed(vm, frame, pc);
}

// A variant is the kind of B, and whether there is a key.
struct Yield {
  static constexpr unsigned variants = 6;
  static unsigned choose(const Site& site) {
    return site.pc.mode != 0 ? not_yet : static_cast<unsigned>(site.pc.kind_b()) + (site.c().is_present() ? 3 : 0);
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    constexpr auto kind = static_cast<OperandKind>(variant % 3);
    constexpr bool has_key = variant >= 3;
    Generator& generator = Generator::of(*frame);
    Value* value = &operand_at(frame, pc, kind, pc->b);
    if (kind == OperandKind::Local && !is_plain(*value)) [[unlikely]] {
      value = &seen_through(*value, kind);
    }
    if (!is_plain(*value) || generator.is_being_destroyed || (has_key && !is_plain(operand_c(frame, pc))))
        [[unlikely]] {
      return general(vm, frame, pc);
    }
    if (generator.current_key.is_counted()) [[unlikely]] {
      if (!let_go(generator.current_key)) return clear_and_yield(vm, frame, pc);
      generator.current_key.set_tag(tag::null);
    }
    if (!let_go(generator.value)) [[unlikely]] {
      return clear_and_yield(vm, frame, pc);
    }
    const Tag tag = value->tag();
    const std::int64_t payload = value->as_int();
    generator.value.set_raw(tag, payload);
    acquire(*value, kind);
    if constexpr (has_key) {
      Value& key = operand_c(frame, pc);
      if (key.is_int()) generator.last_integer_key = std::max(generator.last_integer_key, key.as_int());
      generator.current_key.set_raw(key);
      acquire(key, pc->kind_c());
    } else {
      generator.current_key.set_raw(tag::integer, generator.next_integer_key());
    }
    return suspend(vm, frame, pc, tag, payload);
  }
};

inline Next make_generator(Vm& vm, Frame* frame, Instruction* pc) {
  if (frame->has(~usual_flags) || frame->caller->pc->has(Instruction::discards_result)) return general(vm, frame, pc);
  frame->pc = pc;
  const Object* const generator = Generator::make(vm, *frame);
  // The generator has taken all that the frame held.
  leave_released_call(vm, *frame);
  return give_to_caller(vm, frame->caller, tag::object, payload_of(generator));
}

// To an array, or else only to a generator that has not started, from the end of a chain.
inline Next yield_from(Vm& vm, Frame* frame, Instruction* pc) {
  Value& source = operand_b(frame, pc);
  Generator& outer = Generator::of(*frame);
  if (source.is_array() && !outer.is_being_destroyed) {
    const Tag walk_tag = source.tag();
    acquire(source, pc->kind_b());
    slot_at(frame, pc->c).set_raw(walk_tag, source.as_int());
    slot_at(frame, pc->c).set_extra(0);
    return go_to(vm, frame, pc + 1);
  }
  Generator& driver = *outer.driver;
  if (!is_generator(vm, source) || outer.is_being_destroyed || driver.leaf != &outer || frame->has(Frame::IsEntry))
    return general(vm, frame, pc);
  Generator& inner = source.as_object().state<Generator>();
  if (inner.status != Generator::Status::Unstarted || inner.leaf != &inner) return general(vm, frame, pc);
  acquire(source, pc->kind_b());
  Value& walk = slot_at(frame, pc->c);
  walk.set_raw(tag::object, source.as_int());
  walk.set_extra(0);
  outer.extend_chain(inner);
  outer.status = Generator::Status::Suspended;
  frame->pc = pc;
  inner.is_past_first_yield = true;
  Frame& entered = pass_to(vm, inner, driver, frame->caller);
  if (entered.function->is_hot) return leave_for(Reason::CompiledCallee, entered.pc + 1);
  return step_to(vm, &entered, entered.pc + 1);
}

// The end of a delegation, or the next item of a list.
inline Next yield_next(Vm& vm, Frame* frame, Instruction* pc) {
  Value& walk = slot_at(frame, pc->b);
  Generator& generator = Generator::of(*frame);
  if (walk.is_array()) {
    const ArrayData& array = *walk.as_array();
    const std::uint32_t position = walk.extra();
    if (position >= array.end_position() && pc->has(Instruction::discards_result))
      return replace(vm, frame, pc, walk, tag::undefined, 0, pc + 1);
    if (position >= array.end_position() || !array.is_packed() || !is_plain(array.value_at(position)) ||
        generator.current_key.is_counted() || !let_go(generator.value)) {
      return general(vm, frame, pc);
    }
    walk.set_extra(position + 1);
    new (&generator.value) Value(array.value_at(position));
    generator.current_key.set_raw(tag::integer, position);
    return suspend(vm, frame, pc - 1, generator.value.tag(), generator.value.as_int());
  }
  if (!walk.is_object()) return general(vm, frame, pc);
  const Generator& inner = walk.as_object().state<Generator>();
  const bool is_wanted = !pc->has(Instruction::discards_result);
  if (!inner.is_finished() || !is_plain(inner.result) || (is_wanted && inner.result.is_counted()))
    return general(vm, frame, pc);
  generator.delegate = nullptr;
  const RawValue result{inner.result.tag(), inner.result.as_int()};
  frame->pc = pc;
  release_slots(&walk, &walk + 1);
  if (vm.failed()) return leave_for(Reason::Failure);
  return is_wanted ? give(vm, frame, pc, result.tag, result.payload, pc + 1) : go_to(vm, frame, pc + 1);
}

// It goes on in the generator that delegated to this one, or else after the consumer's foreach. A release that could
// run a destructor is left to the handler, which does not mind that others have been done.
inline Next generator_return(Vm& vm, Frame* frame, Instruction* pc) {
  Generator& generator = Generator::of(*frame);
  Generator& driver = *generator.driver;
  Value& result = operand_b(frame, pc);
  Frame* const consumer = frame->caller;
  if (!is_plain(result) || frame->has(Frame::IsEntry | Frame::HasExtras) || driver.leaf != &generator ||
      (&driver == &generator && consumer->pc->op != Op::IterateNext)) {
    return general(vm, frame, pc);
  }
  for (Value& slot : std::span(frame->slots(), frame->function->local_count)) {
    if (!slot.is_counted() || &slot == &result) continue;
    if (!let_go(slot)) return general(vm, frame, pc);
    slot.set_tag(tag::undefined);
  }
  if (&result == &frame->self || !let_go(frame->self)) return general(vm, frame, pc);
  frame->self.set_tag(tag::undefined);
  generator.result.set_raw(result);
  acquire(result, pc->kind_b() == OperandKind::Constant ? OperandKind::Constant : OperandKind::Temporary);
  assert(no_temporary_is_counted(*frame) && "each instruction releases what it consumes");
  generator.finish();
  if (&driver == &generator) return go_to(vm, vm.frame = consumer, consumer->pc + 1);
  Frame& outer = pass_to(vm, *driver.leaf, driver, consumer);
  if (outer.function->is_hot) return leave_for(Reason::CompiledCallee, outer.pc + 1);
  return go_to(vm, &outer, outer.pc + 1);
}

// The call of a method of the generator in B. `Method` is for one that is suspended, and is also given the generator
// that holds its value. One that has not started first runs to its first yield.
template <typename Method>
Next call_generator(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& holder = seen_through(slot_at(frame, pc->b), pc->kind_b());
  if (!is_generator(vm, holder)) [[unlikely]] {
    return general(vm, frame, pc);
  }
  Generator& driver = holder.as_object().state<Generator>();
  Generator* const running = driver.leaf;
  if (running != nullptr && running->status == Generator::Status::Suspended && running->delegate == nullptr)
      [[likely]] {
    return Method::run(vm, frame, pc, driver, *running);
  }
  if (running != &driver || driver.status != Generator::Status::Unstarted) return general(vm, frame, pc);
  ++driver.object().count;  // until it has yielded
  return resume(vm, frame, pc, driver, driver, nullptr);
}

// current(), key() and valid(), which have no field.
template <Value Generator::* field>
struct AskGenerator {
  [[gnu::always_inline]] static Next run(Vm& vm, Frame* frame, Instruction* pc, Generator& /*driver*/,
                                         const Generator& running) {
    if (pc->has(Instruction::discards_result) || (field != nullptr && !is_plain(running.*field)))
      return general(vm, frame, pc);
    if (pc->kind_b() != OperandKind::Local) {
      Value& holder = slot_at(frame, pc->b);
      if (!let_go(holder)) return general(vm, frame, pc);
      holder.set_tag(tag::undefined);
    }
    if constexpr (field == nullptr) {
      return give(vm, frame, pc, tag::true_, 0, pc + 2);
    } else {
      return give_copy(vm, frame, pc, running.*field, pc + 2);
    }
  }
};

// next() and send().
template <bool sends>
struct AdvanceGenerator {
  [[gnu::always_inline]] static Next run(Vm& vm, Frame* frame, Instruction* pc, Generator& driver, Generator& running) {
    const ListedOperand listed = sends ? *operand_list(*pc, 1) : ListedOperand{};
    const Value* const sent = sends ? &operand_at(frame, pc, listed.kind(), listed.offset()) : nullptr;
    if (sends && !is_plain(*sent)) return general(vm, frame, pc);
    driver.is_past_first_yield = true;
    ++driver.object().count;  // until it has yielded
    return resume(vm, frame, pc, running, driver, sent);
  }
};

}  // namespace minphp::quick
