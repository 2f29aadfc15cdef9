// Leaving the frame of a call.
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

// Compiled code treats a frame the same with these or without.
constexpr std::uint32_t ignored_flags = Frame::IsDynamic | Frame::ServesInstruction | Frame::HasCompiledCaller;

Address in_header(Translator& t, std::int32_t offset) { return {t.top().address, offset, areas::frame_headers}; }

// The flags of the innermost frame, which it makes sure of. Nothing if the frame needs its handler.
std::optional<std::uint32_t> narrow_flags(Translator& t) {
  if (t.function().profile->is_exposed) return std::nullopt;
  if (!t.is_in_own_frame()) return t.top().flags;
  constexpr std::uint32_t handled = Frame::IsEntry | Frame::IsConstructing | Frame::HasClosure;
  absl::InlinedVector<std::uint32_t, Targets::most> cases;
  for (const Targets::Target& target :
       t.seen->targets != nullptr ? std::span(t.seen->targets->list) : std::span<Targets::Target>()) {
    (target.identity & ~handled) == 0 ? cases.push_back(target.identity) : t.foresee_failure();
  }
  const Id flags =
      t.compute_with(Code::And, t.load(in_header(t, MINPHP_OFFSET(Frame, flags)), 4), INT32_MAX & ~ignored_flags);
  for (std::uint32_t index = 0; index < cases.size(); ++index) {
    if (!t.takes_case(Question::Flags, index, t.test_with(Condition::Equal, flags, cases[index]),
                      index + 1 == cases.size()))
      continue;
    // One that is made from a callable calls a function that is no closure.
    const std::uint32_t closure = t.top().first + closure_index;
    if ((cases[index] & Frame::HasClosure) != 0 && !t.state.slots[closure].is(types::object))
      t.forget_slot(closure, types::object);
    return cases[index];
  }
  return std::nullopt;
}

Outcome return_to_caller(Translator& t, std::uint32_t flags) {
  const Datum result =
      t.owned(std::exchange(static_cast<Datum&>(t.state.slots[State::result]), t.of_tag(tag::undefined)));
  // What is left is in cycles, or is a generator that lives on.
  t.give_up_unreachable_things();
  t.give_back_ids();
  const Id caller = t.load(in_header(t, MINPHP_OFFSET(Frame, caller)));
  const Id door = t.load(in_header(t, MINPHP_OFFSET(Frame, compiled_return)));
  const Test has_door =
      t.test_with(Condition::HasBits, t.load(in_header(t, MINPHP_OFFSET(Frame, flags)), 4), Frame::HasCompiledCaller);
  t.pop_frame();
  if ((flags & Frame::IsEntry) != 0) {
    t.store_datum(Tracker::in_engine(MINPHP_OFFSET(Vm, returned), areas::tables), result);
    t.store(Tracker::in_engine(MINPHP_OFFSET(Vm, frame), areas::stack), caller);
    t.transfer(Code::JumpToCode, t.pointer(t.cache.trampolines.leave), {t.constant(0)});
    return Outcome::Ended;
  }
  return t.fork(
      has_door, [&] { t.transfer(Code::ReturnToCode, door, {caller, result.tag, result.payload}); },
      [&] {
        t.block().is_cold = true;
        t.transfer(Code::JumpToCode, t.pointer(t.cache.landings.come_back), {caller, result.tag, result.payload});
      });
}

Outcome leave_frame(Translator& t, const Datum& result, std::uint32_t flags) {
  static_cast<Datum&>(t.state.slots[State::result]) = t.current(result);
  t.release_dropped(Exit::Sequel::Return);
  release_variables(t, Exit::Sequel::Return);
  t.drop(t.empty_slot(t.top().first + closure_index));
  t.release_dropped(Exit::Sequel::ReturnEmptied);

  // Only now, since the destructor of one of its variables could have made the constructor fail.
  const Datum object = t.state.slots[State::result];
  const bool lacks_destructor =
      t.is_virtual(object) ||
      (object.has_exact_class && object.klass->magic.destructor == nullptr && object.klass->state_type == nullptr);
  if ((flags & Frame::IsConstructing) != 0 && !lacks_destructor) {
    const Address object_flags{object.payload, MINPHP_OFFSET(Counted, flags), areas::object_headers};
    t.store(object_flags, t.compute_with(Code::And, t.load(object_flags, 1), ~Object::SkipsDestructor), 1);
  }
  if (t.is_in_own_frame()) return return_to_caller(t, flags);
  t.pop_frame();
  return deliver(t, std::exchange(static_cast<Datum&>(t.state.slots[State::result]), t.of_tag(tag::undefined)));
}

}  // namespace

void release_variables(Translator& t, Exit::Sequel sequel) {
  const Thing frame = t.top();
  const auto release = [&](std::uint32_t index) {
    const std::uint32_t slot = frame.first + index;
    if (!t.state.slots[slot].may_be(types::counted)) return;
    t.drop(t.empty_slot(slot));
    if (frame.address != 0 && (t.state.slots[slot].stored & types::counted) != 0) t.write_back(slot);
    t.release_dropped(sequel);
  };
  for (std::uint32_t index = 0; index < frame.function->local_count; ++index) release(first_local_index + index);
  for (std::uint32_t index = slot_count_of(*frame.function); frame.kind == Thing::Kind::Call && index < frame.size;
       ++index)
    release(index);
  release(self_index);
}

Outcome translate_check_return(Translator& t) {
  std::optional<Operand> value = t.pc().kind_b() != OperandKind::Other ? t.b() : std::nullopt;
  const bool fits = value && fit_type(t, *value, t.function().return_type, t.function().scope) && !value->is_converted;
  return fits ? Outcome::Next : Outcome::Unsupported;
}

Outcome translate_return(Translator& t) {
  t.let_profiler_look();
  const std::optional<std::uint32_t> flags = narrow_flags(t);
  std::optional<Operand> value = flags ? t.b() : std::nullopt;
  if (!value || !fit_type(t, *value, t.function().return_type, t.function().scope)) return Outcome::Unsupported;
  if ((*flags & Frame::IsConstructing) == 0) return leave_frame(t, take_fitted(t, *value), *flags);
  if (value->may_be(types::counted)) return Outcome::Unsupported;
  t.consume(*value);
  return leave_frame(t, t.copy(t.load_slot(t.top().first + self_index)), *flags);
}

Outcome translate_make_generator(Translator& t) {
  Function& function = t.function();
  const Blueprint* const blueprint = t.cache.blueprint_of_generator(function);
  const std::optional<std::uint32_t> flags = t.is_in_own_frame() ? narrow_flags(t) : t.top().flags;
  if (blueprint == nullptr || !flags || (*flags & Frame::IsConstructing) != 0) return Outcome::Unsupported;
  if (t.is_in_own_frame())
    t.expect(t.test_with(Condition::Equal, t.load(in_header(t, MINPHP_OFFSET(Frame, argument_count)), 4),
                         function.fixed_count));

  Datum generator =
      t.make_thing({.kind = Thing::Kind::Generator,
                    .unstored = Thing::Unstored::All,
                    .blueprint = blueprint,
                    .function = &function,
                    .pc = &t.pc(),
                    .flags = (*flags & Frame::HasClosure) | Frame::IsGenerator,
                    .argument_count = t.is_in_own_frame() ? function.fixed_count : t.top().argument_count},
                   slot_count_of(function) + Thing::GeneratorSlotCount);
  generator.klass = t.vm.registry.generator_class;
  generator.has_exact_class = true;
  const Thing made = t.state.things[generator.thing];
  for (std::uint32_t index = 0; index < first_local_index + function.local_count; ++index) {
    const std::uint32_t slot = t.top().first + index;
    if (!t.state.slots[slot].is_cached()) t.load_slot(slot);
    t.set_slot(made.first + index, t.empty_slot(slot));
  }
  t.set_slot(made.slot_of(Thing::LastKey), t.integer(t.constant(-1)));
  t.set_slot(made.slot_of(Thing::IsPastFirstYield), t.integer(t.constant(0)));
  return leave_frame(t, generator, *flags);
}

}  // namespace minphp::jit
