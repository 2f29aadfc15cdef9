// Generators, from their own side. resuming.cpp explains how control passes.
#include "vm/jit/translate/elements.h"

namespace minphp::jit {
namespace {

using Status = Generator::Status;

Id own_state(Translator& t) { return t.compute_with(Code::Subtract, t.top().address, generator_to_object); }
Address in_own_frame(Translator& t, std::int32_t offset) {
  return {t.frame_address(t.top()), offset, areas::frame_headers};
}

void set_status(Translator& t, Status status) {
  t.top().status = status;
  t.top().unstored = std::max(t.top().unstored, Thing::Unstored::Status);
}

void expect_not_being_destroyed(Translator& t) {
  if (t.is_in_own_frame() && !t.function().code->regions.empty())
    t.expect(t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(own_state(t), is_being_destroyed), 1), 0));
}

void expect_plain_frame(Translator& t) {
  t.expect(t.test_with(Condition::LacksBits, t.load(in_own_frame(t, MINPHP_OFFSET(Frame, flags)), 4),
                       Frame::IsEntry | Frame::HasExtras));
}

// Releases the value and the key that were yielded last, as PHP does first. The instruction can still be done again.
void clear_yielded(Translator& t) {
  for (const auto which : {Thing::Value, Thing::Key}) {
    const std::uint32_t slot = t.top().slot_of(which);
    if (!t.state.slots[slot].may_be(types::counted)) continue;
    const Datum old = t.load_slot(slot);
    t.set_slot(slot, t.of_tag(tag::null));
    t.drop(old);
    t.release_dropped(Exit::Sequel::GoOn, &t.pc());
  }
}

void set_yielded(Translator& t, Thing::GeneratorSlot which, const Datum& datum) {
  t.set_slot(t.top().slot_of(which), datum);
}

// For a consumer that has no door. If that is C++, this does as leave_to_consumer().
void leave_generator(Translator& t, Id frame) {
  const Address flags_at = in_own_frame(t, MINPHP_OFFSET(Frame, flags));
  const Id flags = t.load(flags_at, 4);
  t.fork(
      t.test_with(Condition::HasBits, flags, Frame::IsEntry),
      [&] {
        // C++ resumes it by this door, and the landing sees to it that there will be a better one.
        const Address door_at = MINPHP_GENERATOR_FIELD(own_state(t), resume_code);
        const Id door = t.load(door_at);
        t.store(door_at, t.select(t.test_with(Condition::Equal, door, 0), t.pointer(t.cache.landings.resume), door));
        t.store(flags_at, t.compute_with(Code::Subtract, flags, Frame::IsEntry), 4);
        t.store(Tracker::in_engine(MINPHP_OFFSET(Vm, frame), areas::stack),
                t.load(in_own_frame(t, MINPHP_OFFSET(Frame, caller))));
        t.transfer(Code::JumpToCode, t.pointer(t.cache.trampolines.leave), {t.constant(0)});
      },
      [&] { t.divert(t.cache.services.leave_generator, frame); });
}

// The generator goes on after `stop` when it is next resumed.
Outcome suspend(Translator& t, Instruction& stop) {
  t.forget_dead_slots(t.top());
  t.top().pc = &stop;
  set_status(t, Status::Suspended);
  if (!t.is_in_own_frame()) {
    const ThingId generator = t.state.stack.back();
    t.state.stack.pop_back();
    return finish_resuming(t, generator);
  }
  t.flush();
  const Datum value = t.load_slot(t.top().slot_of(Thing::Value));
  const Id frame = t.frame_address(t.top());
  const Id driver = t.load(MINPHP_GENERATOR_FIELD(own_state(t), driver));
  const Id door = t.load(MINPHP_GENERATOR_FIELD(driver, consumer_code));
  return t.fork(
      t.test_with(Condition::NotEqual, door, 0),
      [&] {
        t.transfer(Code::ReturnToCode, door,
                   {t.load(in_own_frame(t, MINPHP_OFFSET(Frame, caller))), value.tag, value.payload, driver});
      },
      [&] { leave_generator(t, frame); });
}

// To a generator that has not started, from the end of a chain.
Outcome delegate(Translator& t, Operand source) {
  const Class* const generators = t.vm.registry.generator_class;
  if (!t.seen->has(Seen::Unstarted) || (source.temporary != 0 && source.temporary != source.cell.slot))
    return Outcome::Unsupported;
  if (t.seen->has(Seen::Suspended | Seen::Finished | Seen::NoGenerator)) t.foresee_failure();
  expect_class(t, source, *generators);
  const bool is_new = t.is_virtual(source) && t.state.things[source.thing].status == Status::Unstarted;
  if (!is_new) t.flush();
  const Id outer = own_state(t);
  const Id driver = t.load(MINPHP_GENERATOR_FIELD(outer, driver));
  t.expect(t.test(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(driver, leaf)), outer));
  expect_plain_frame(t);
  const Id inner = t.compute_with(Code::Subtract, t.made_real(source).payload, generator_to_object);
  if (!is_new) {
    t.expect(t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(inner, status), 1),
                         static_cast<int>(Status::Unstarted)));
    t.expect(t.test(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(inner, leaf)), inner));
  }
  t.set_temporary(t.pc().c, t.take(source));
  t.set_extra(t.slot_index(t.pc().c), t.constant(0));
  set_status(t, Status::Suspended);
  t.flush();
  // As Generator::extend_chain().
  t.store(MINPHP_GENERATOR_FIELD(outer, delegate), inner);
  t.store(MINPHP_GENERATOR_FIELD(inner, leaf), t.constant(0));
  t.store(MINPHP_GENERATOR_FIELD(inner, claimant), driver);
  t.store(MINPHP_GENERATOR_FIELD(inner, outer), outer);
  t.store(MINPHP_GENERATOR_FIELD(driver, leaf), inner);
  t.store(MINPHP_GENERATOR_FIELD(inner, is_past_first_yield), t.constant(1), 1);
  const Id code = pass_control(t, inner, driver, t.load(in_own_frame(t, MINPHP_OFFSET(Frame, caller))));
  t.transfer(Code::JumpToCode, code, {t.compute_with(Code::Add, inner, generator_to_frame), t.constant(tag::null)});
  return Outcome::Ended;
}

Outcome yield_next_element(Translator& t, const Operand& walk) {
  const Id array = t.made_real(walk).payload;
  const Id position = t.load_extra(walk.cell.slot);
  if (t.seen->has(Seen::Record | Seen::HashTable | Seen::Missing)) t.foresee_failure();
  if (!t.takes_case(Question::Quick, 0,
                    t.test(Condition::Below, position, t.load(in_array(array, MemoryLayout::array_used), 4)))) {
    t.consume(walk);
    return t.give(t.of_tag(tag::null));
  }
  t.expect(is_packed(t, array));
  clear_yielded(t);
  const Id element = t.compute(Code::Add, t.load(in_array(array, MemoryLayout::array_values)),
                               t.compute_with(Code::ShiftLeft, position, 4));
  const std::optional<Operand> item = t.item(element_at({element}));
  if (!item) return Outcome::Unsupported;
  t.set_extra(walk.cell.slot, t.compute_with(Code::Add, position, 1));
  set_yielded(t, Thing::Value, t.copy(*item));
  set_yielded(t, Thing::Key, t.integer(position));
  return suspend(t, *(&t.pc() - 1));
}

}  // namespace

Outcome translate_yield(Translator& t) {
  if (t.pc().mode != 0) return Outcome::Unsupported;
  t.let_profiler_look();
  expect_not_being_destroyed(t);
  clear_yielded(t);
  const std::optional<Operand> value = t.b();
  const bool has_key = t.pc().kind_c() != OperandKind::Other;
  const std::optional<Operand> key = has_key ? t.c() : std::nullopt;
  const auto is_indirect = [](const Operand& each) { return each.temporary != 0 && each.temporary != each.cell.slot; };
  if (!value || is_indirect(*value) || (has_key && (!key || is_indirect(*key)))) return Outcome::Unsupported;

  if (!has_key || key->may_be(types::integer)) {
    const Id last = t.load_slot(t.top().slot_of(Thing::LastKey)).payload;
    const Id given = has_key ? t.select(t.has_type(*key, types::integer), t.as_integer(key->payload), last) : 0;
    const Id latest =
        has_key ? t.select(t.test(Condition::Greater, given, last), given, last) : t.compute_with(Code::Add, last, 1);
    set_yielded(t, Thing::LastKey, t.integer(latest));
    if (!has_key) set_yielded(t, Thing::Key, t.integer(latest));
  }
  set_yielded(t, Thing::Value, t.take(*value));
  if (has_key) set_yielded(t, Thing::Key, t.take(*key));
  return suspend(t, t.pc());
}

Outcome translate_yield_from(Translator& t) {
  std::optional<Operand> source = t.is_in_own_frame() ? t.b() : std::nullopt;
  if (!source || !t.narrow(*source, types::array | types::object)) return Outcome::Unsupported;
  expect_not_being_destroyed(t);
  if (source->is(types::object)) return delegate(t, *source);
  t.set_temporary(t.pc().c, t.take(*source));
  t.set_extra(t.slot_index(t.pc().c), t.constant(0));
  return Outcome::Next;
}

Outcome translate_yield_next(Translator& t) {
  Operand walk = t.in_slot(t.slot_index(t.pc().b), t.seen->types[Seen::B], Seen::B, true);
  if (!t.is_in_own_frame() || !t.narrow(walk, types::array | types::object)) return Outcome::Unsupported;
  if (walk.is(types::array)) return yield_next_element(t, walk);
  // The delegate has returned.
  const Id inner = t.compute_with(Code::Subtract, walk.payload, generator_to_object);
  t.expect(t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(inner, status), 1),
                       static_cast<int>(Status::Finished)));
  const Cell cell{
      .at = {inner, MINPHP_OFFSET(Generator, result)}, .area = Area::Frame, .types = types::undefined | types::plain};
  const Datum result = t.copy(*t.look_at(cell, 0, Seen::Item, types::plain));
  t.store(MINPHP_GENERATOR_FIELD(own_state(t), delegate), t.constant(0));
  t.consume(walk);
  return t.give(result);
}

// It goes on in the generator that delegated to this one, or else in the consumer.
Outcome translate_generator_return(Translator& t) {
  const std::optional<Operand> result = t.function().profile->is_exposed ? std::nullopt : t.b();
  if (!result || (result->temporary != 0 && result->temporary != result->cell.slot)) return Outcome::Unsupported;
  const bool is_real = !t.top().is_virtual();
  const Id self = is_real ? own_state(t) : 0;
  const Id driver = t.is_in_own_frame() ? t.load(MINPHP_GENERATOR_FIELD(self, driver)) : self;
  const Test is_driver = is_real ? t.test(Condition::Equal, driver, self) : Test();
  const bool is_delegate = t.is_in_own_frame() && t.seen->has(Seen::Chained) &&
                           t.takes_case(Question::Status, 0, !is_driver, !t.seen->has(Seen::Suspended));
  if (!t.seen->has(Seen::Chained)) t.expect(is_driver);
  if (is_real) {
    expect_plain_frame(t);
    t.expect(t.test(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(driver, leaf)), self));
  }
  const Id onward = !t.is_in_own_frame() ? 0
                                         : t.load(is_delegate ? MINPHP_GENERATOR_FIELD(self, outer)
                                                              : MINPHP_GENERATOR_FIELD(self, consumer_code));
  if (onward != 0) t.expect(t.test_with(Condition::NotEqual, onward, 0));

  // As Generator::finish().
  t.state.slots[t.top().slot_of(Thing::Result)].types = types::undefined;
  set_yielded(t, Thing::Result, t.take(*result));
  if (t.is_in_own_frame()) {
    t.store(MINPHP_GENERATOR_FIELD(self, status), t.constant(static_cast<int>(Status::Finished)), 1);
  } else {
    set_status(t, Status::Finished);
  }
  if (const Address flags{t.top().address, MINPHP_OFFSET(Counted, flags), areas::object_headers};
      is_real && !t.function().code->regions.empty())
    t.store(flags, t.compute_with(Code::Or, t.load(flags, 1), Object::SkipsDestructor), 1);
  if (is_delegate) {
    t.store(MINPHP_GENERATOR_FIELD(driver, leaf), onward);
    t.store(MINPHP_GENERATOR_FIELD(self, outer), t.constant(0));
    t.store(MINPHP_GENERATOR_FIELD(self, claimant), t.constant(0));
  }
  release_variables(t, Exit::Sequel::EndGenerator);
  t.forget_dead_slots(t.top());
  if (!t.is_in_own_frame()) {
    const ThingId generator = t.state.stack.back();
    t.state.stack.pop_back();
    return finish_resuming(t, generator);
  }
  t.flush();
  const Id consumer = t.load(in_own_frame(t, MINPHP_OFFSET(Frame, caller)));
  if (is_delegate) {
    const Id code = pass_control(t, onward, driver, consumer);
    t.transfer(Code::JumpToCode, code, {t.compute_with(Code::Add, onward, generator_to_frame), t.constant(tag::null)});
  } else {
    t.transfer(Code::ReturnToCode, onward, {consumer, t.constant(tag::undefined), 0, driver});
  }
  return Outcome::Ended;
}

}  // namespace minphp::jit
