// Generators, from the side of their consumers
//
// Where a site meets one generator function, the generator is tracked and its code is inlined; see state.h. Any other
// is resumed by a jump. A suspended generator knows the door where it goes on, and its driver the one that takes what
// it yields. A value goes either way borrowed, and the driver comes back with it. The tag is undefined at the end.
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

using Status = Generator::Status;

void end_walk_if_shared(Vm& vm, Object* object, int /*unused*/) {
  if (&object->klass() == vm.registry.generator_class && !object->is_unique())
    object->state<Generator>().end_walk(vm.objects);
}

Id state_of(Translator& t, const Datum& generator) {
  return t.compute_with(Code::Subtract, t.current(generator).payload, generator_to_object);
}

Test has_status(Translator& t, Id state, Status status) {
  return t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(state, status), 1), static_cast<int>(status));
}

bool expect_generator(Translator& t, Operand& value) {
  const Class* const generators = t.vm.registry.generator_class;
  if (generators == nullptr ||
      (value.has_exact_class ? value.klass != generators
                             : !t.seen->has(Seen::Unstarted | Seen::Suspended | Seen::Finished)))
    return false;
  if (t.seen->has(Seen::NoGenerator) && !value.has_exact_class) t.foresee_failure();
  expect_class(t, value, *generators);
  return true;
}

// Memory may be out of date for a generator that is tracked, so one that is read there must be none of those.
void expect_untracked(Translator& t, const Datum& generator, const Function* function = nullptr) {
  for (ThingId id = 2; id < t.state.thing_count(); ++id) {
    const Thing thing = t.state.things[id];
    if (thing.kind == Thing::Kind::Generator && !thing.is_virtual() &&
        (function == nullptr || function == thing.function))
      t.expect(t.test(Condition::NotEqual, generator.payload, thing.address));
  }
}

bool can_inline(const Function& function) {
  constexpr std::uint32_t most_instructions = 120;
  const Profile* const profile = function.profile;
  // Each level of a recursion would multiply the states of the loops around it.
  return profile != nullptr && !profile->is_exposed && !profile->is_too_large && !profile->has_delegated &&
         !profile->calls_itself && !profile->runs_destructors && !function.is(modifier::by_reference) &&
         profile->seen_count <= most_instructions;
}

// The instruction at which the generator has stopped, or null if it may be any of many.
Instruction* narrow_stop(Translator& t, Function& function, Id frame, Status status) {
  if (status == Status::Unstarted) return function.entry;
  constexpr std::size_t most_yields = 6;
  absl::InlinedVector<Instruction*, most_yields> yields;
  for (Instruction* pc = function.entry; pc < function.words.get() + function.code->lines.size();
       pc += length_of(*pc)) {
    if (pc->op == Op::Yield && function.profile->at(pc).runs > 0) yields.push_back(pc);
  }
  const Id stop = t.load({frame, MINPHP_OFFSET(Frame, pc), areas::frame_headers});
  for (std::uint32_t index = 0; index < yields.size() && yields.size() <= most_yields; ++index) {
    if (t.takes_case(Question::Yield, index, t.test(Condition::Equal, stop, t.pointer(yields[index])),
                     index + 1 == yields.size()))
      return yields[index];
  }
  return nullptr;
}

// The variable that a walk has been started from has the likeness that the walk lacks.
void pass_on_likenesses(Translator& t, const Thing& generator, const Likeness& likeness) {
  for (std::uint32_t index = 0; index < std::min<std::size_t>(likeness.slots.size(), generator.size); ++index)
    t.state.slots[generator.first + index].likeness = likeness.slots[index];
  for (const Instruction* pc = generator.function->entry; pc < generator.pc; pc += length_of(*pc)) {
    if (pc->op != Op::IterateStart || pc->kind_b() != OperandKind::Local) continue;
    const Likeness*& of_walk = t.state.slots[generator.first + index_of_slot(pc->a)].likeness;
    if (of_walk == nullptr) of_walk = t.state.slots[generator.first + index_of_slot(pc->b)].likeness;
  }
}

// Begins to track a generator that exists, which has this status. False if it is not worth inlining.
bool track(Translator& t, Operand& generator, Status status) {
  const Targets* const targets = t.seen->targets;
  const bool guesses =
      generator.likeness != nullptr && t.may_guess() && (targets == nullptr || !targets->are_at_most(1));
  Function* const function = guesses                                         ? generator.likeness->function
                             : targets != nullptr && targets->are_at_most(1) ? targets->list[0].as<Function>()
                                                                             : nullptr;
  if (function == nullptr || !function->code->is_generator || !can_inline(*function) ||
      (!guesses && t.seen->has(Seen::Chained)) || !t.may_keep_things())
    return false;
  const auto is_running = [&](ThingId id) { return t.state.things[id].function == function; };
  if (!guesses && std::ranges::any_of(t.state.stack, is_running)) return false;

  const Id state = state_of(t, generator);
  const Id frame = t.compute_with(Code::Add, state, generator_to_frame);
  const Test is_it = t.test(Condition::Equal, t.load({frame, MINPHP_OFFSET(Frame, function)}), t.pointer(function));
  t.expect(is_it, guesses ? Exit::Reason::Guess : Exit::Reason::Check);
  expect_untracked(t, generator, function);
  t.expect(t.test(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(state, leaf)), state));
  t.expect(has_status(t, state, status));
  Instruction* const stop = narrow_stop(t, *function, frame, status);
  if (stop == nullptr) return false;

  const ThingId id = t.add_real_frame(*function, generator.payload, stop);
  t.state.things[id].status = status;
  t.state.things[id].stored_pc = stop;
  if (generator.likeness != nullptr && generator.likeness->function == function)
    pass_on_likenesses(t, t.state.things[id], *generator.likeness);
  for (Slot& slot : t.state.slots)
    slot.thing = slot.payload == generator.payload && slot.is(types::object) ? id : slot.thing;
  generator.thing = id;
  return true;
}

// What ends the call of a method once the generator has run. `value` is what it has yielded, or null.
Outcome answer_call(Translator& t, const Datum& value, const Datum& hold, bool has_only_started) {
  const Instruction& pc = t.pc();
  t.drop(hold);
  if (has_only_started) return t.go_again(Question::Status, static_cast<std::uint32_t>(Status::Unstarted));
  const bool sends = pc.op == Op::GeneratorSend;
  if (sends && !is_borrowed(listed_operands(pc)[0].kind()))
    t.drop(t.empty_slot(t.slot_index(listed_operands(pc)[0].offset())));
  if (pc.kind_b() != OperandKind::Local) t.drop(t.empty_slot(t.slot_index(pc.b)));
  return t.give(sends ? t.copy(value) : t.of_tag(tag::null));
}

Outcome inline_resumption(Translator& t, const Operand& holder, const Datum& sent, bool only_starts) {
  const ThingId id = holder.thing;
  const Datum given = t.copy(sent);
  const Thing generator = t.state.things[id];
  if (t.pc().op != Op::IterateNext) t.set_slot(generator.slot_of(Thing::Hold), t.copy(holder));
  const std::uint32_t is_past = generator.slot_of(Thing::IsPastFirstYield);
  if (generator.status == Status::Suspended && t.value_of(t.state.slots[is_past].payload) != 1)
    t.set_slot(is_past, t.integer(t.constant(1)));
  t.forget_dead_slots(t.top());
  t.state.stack.push_back(id);
  t.top().status = Status::Running;
  t.top().is_only_started = only_starts;
  t.top().unstored = std::max(generator.unstored, Thing::Unstored::Status);
  t.seen = &t.function().profile->at(&t.pc());
  return t.give(given);
}

// As enter_generator().
Outcome jump_to_resumption(Translator& t, const Operand& holder, const Datum& sent, Status status) {
  const bool is_loop = t.pc().op == Op::IterateNext;
  t.flush();
  const Id driver = state_of(t, holder);
  const Id running = t.load(MINPHP_GENERATOR_FIELD(driver, leaf));
  t.expect(status == Status::Unstarted ? t.test(Condition::Equal, running, driver)
                                       : t.test_with(Condition::NotEqual, running, 0));
  t.expect(has_status(t, running, status));
  if (!is_loop) t.expect(t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(running, delegate)), 0));
  if (is_loop && t.value_of(t.state.slots[holder.cell.slot].extra) != 1) {
    t.set_extra(holder.cell.slot, t.constant(1));
    t.write_back(holder.cell.slot);
  }
  const Datum given = t.current(sent);
  if (!is_loop) t.owned(t.copy(holder));
  if (status == Status::Suspended) t.store(MINPHP_GENERATOR_FIELD(driver, is_past_first_yield), t.constant(1), 1);
  const ir::BlockId door = t.new_door(t.block().is_cold);
  t.store(MINPHP_GENERATOR_FIELD(driver, consumer_code), t.address_of_door(door));
  const Id code = pass_control(t, running, driver, t.frame_address(t.top()));
  t.transfer(Code::CallCode, code, {t.compute_with(Code::Add, running, generator_to_frame), given.tag, given.payload},
             door);

  const auto passed = t.come_back_at(door);
  const Datum value{.tag = passed[1], .payload = passed[2], .types = types::plain, .is_borrowed = true};
  const Test has_yielded = t.test_with(Condition::NotEqual, value.tag, tag::undefined);
  if (is_loop) return t.fork(has_yielded, [&] { t.give(value, jump_target(t.pc())); }, [&] { t.go_to(t.next()); });
  Datum or_null = value;
  or_null.types |= types::undefined;
  return answer_call(t, t.defined(or_null),
                     t.of_tag(tag::object, t.compute_with(Code::Add, passed[3], generator_to_object)),
                     status == Status::Unstarted);
}

// For a generator that has this status, or else will fail a check.
Outcome resume(Translator& t, Operand holder, const Datum& sent, Status status) {
  const bool is_loop = t.pc().op == Op::IterateNext;
  if (holder.thing != 0 && t.state.things[holder.thing].status != status) return Outcome::Unsupported;
  if (holder.thing == 0) track(t, holder, status);
  const Function* const function = holder.thing != 0 ? t.state.things[holder.thing].function : nullptr;
  const bool inlines = function != nullptr && can_inline(*function) && t.affords(function->profile->seen_count / 2);
  if (!inlines) return jump_to_resumption(t, holder, sent, status);
  if (is_loop && t.value_of(t.state.slots[holder.cell.slot].extra) != 1) t.set_extra(holder.cell.slot, t.constant(1));
  return inline_resumption(t, holder, sent, !is_loop && status == Status::Unstarted);
}

// The status that the generator has, or must have.
Status narrow_status(Translator& t, const Operand& holder) {
  if (holder.thing != 0) return t.state.things[holder.thing].status;
  expect_untracked(t, holder);
  const Id state = state_of(t, holder);
  for (const auto& [event, status] :
       {std::pair(Seen::Unstarted, Status::Unstarted), std::pair(Seen::Finished, Status::Finished)}) {
    if (t.seen->has(event) &&
        t.takes_case(Question::Status, static_cast<std::uint32_t>(status), has_status(t, state, status)))
      return status;
  }
  return Status::Suspended;
}

// The value or the key of a generator that is suspended.
std::optional<Operand> yielded_by(Translator& t, const Operand& holder, Thing::GeneratorSlot which) {
  if (holder.thing != 0) {
    const Thing& generator = t.state.things[holder.thing];
    return generator.status == Status::Suspended
               ? t.look_at({.slot = generator.slot_of(which)}, 0, Seen::Item, types::plain)
               : std::nullopt;
  }
  const Id last = t.load(MINPHP_GENERATOR_FIELD(state_of(t, holder), leaf));
  t.expect(t.test_with(Condition::NotEqual, last, 0));
  t.expect(has_status(t, last, Status::Suspended));
  t.expect(t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(last, delegate)), 0));
  const Address at =
      which == Thing::Key ? MINPHP_GENERATOR_FIELD(last, current_key) : MINPHP_GENERATOR_FIELD(last, value);
  return t.look_at(
      {.at = {at.base, at.offset}, .area = Area::Frame, .types = types::undefined | types::plain | types::reference}, 0,
      Seen::Item, types::plain);
}

}  // namespace

Id pass_control(Translator& t, Id running, Id driver, Id consumer) {
  const Id code = t.load(MINPHP_GENERATOR_FIELD(running, resume_code));
  t.store(MINPHP_GENERATOR_FIELD(running, resume_code), t.constant(0));
  t.store(MINPHP_GENERATOR_FIELD(running, driver), driver);
  t.store(MINPHP_GENERATOR_FIELD(running, status), t.constant(static_cast<int>(Status::Running)), 1);
  t.store({running, generator_to_frame + MINPHP_OFFSET(Frame, caller), areas::frame_headers}, consumer);
  return t.select(t.test_with(Condition::Equal, code, 0), t.pointer(t.cache.landings.resume), code);
}

Outcome start_walk_of_generator(Translator& t, Operand generator) {
  if (!expect_generator(t, generator)) return Outcome::Unsupported;
  if (generator.thing != 0 &&
      (t.state.things[generator.thing].status != Status::Unstarted || t.state.things[generator.thing].walk_id != 0))
    return Outcome::Unsupported;
  if (t.is_virtual(generator)) {
    const Id id = t.take_id();
    t.state.things[generator.thing].walk_id = id;
  } else {
    const Id state = state_of(t, generator);
    if (t.seen->has(Seen::Suspended | Seen::Finished)) t.foresee_failure();
    if (generator.thing == 0) {
      expect_untracked(t, generator);
      t.expect(has_status(t, state, Status::Unstarted));
    }
    t.expect(t.test_with(Condition::Equal, t.load(MINPHP_GENERATOR_FIELD(state, walk_id), 4), 0));
    t.store(MINPHP_GENERATOR_FIELD(state, walk_id), t.take_id(), 4);
  }
  t.set_temporary(t.pc().a, t.take(generator));
  t.set_extra(t.slot_index(t.pc().a), t.constant(0));
  return t.go_to(jump_target(t.pc()));
}

Outcome next_of_generator(Translator& t, Operand walk) {
  t.learn_class(walk, *t.vm.registry.generator_class, true);
  const Test is_first = t.test_with(Condition::Equal, t.load_extra(walk.cell.slot), 0);
  bool starts = is_first.is_true();
  if (!starts && t.seen->has(Seen::Unstarted) && t.region.entry->pc == &t.pc()) {
    starts = t.takes_case(Question::Status, 0, is_first);
  } else if (!starts) {
    t.expect(!is_first);
  }
  // The extra is 0 before the first item, and then 1.
  Slot& slot = t.state.slots[walk.cell.slot];
  if (!starts) slot.extra = t.constant(1);
  return resume(t, walk, t.of_tag(tag::null), starts ? Status::Unstarted : Status::Suspended);
}

Outcome key_of_generator(Translator& t, const Operand& walk) {
  if (walk.thing == 0) expect_untracked(t, walk);
  const std::optional<Operand> key = yielded_by(t, walk, Thing::Key);
  return key ? t.give(t.copy(*key)) : Outcome::Unsupported;
}

// As the handler of Free: a generator that lives on gives back the id of its walk.
void end_walk_of_generator(Translator& t, Operand& walk) {
  const Class* const generators = t.vm.registry.generator_class;
  if (walk.klass != nullptr && walk.klass != generators && !walk.klass->is(modifier::is_interface)) return;
  if (t.is_virtual(walk)) {
    Thing& generator = t.state.things[walk.thing];
    if (generator.count > 1 && generator.walk_id != 0) t.state.spare_ids.push_back(std::exchange(generator.walk_id, 0));
    return;
  }
  Test is_object = t.has_type(walk, types::object);
  if (!t.seen->has(Seen::Unstarted | Seen::Suspended | Seen::Finished) && walk.is(types::object) &&
      !walk.has_exact_class) {
    t.expect(t.test(Condition::NotEqual, class_of(t, walk),
                    t.load(Tracker::in_engine(MINPHP_OFFSET(Vm, registry.generator_class), areas::tables))));
    return;
  }
  t.count_borrowed(types::object);
  t.give_back_ids();
  if (walk.is(types::object))
    is_object = t.test_with(Condition::NotEqual, t.load({walk.payload, 0, areas::counts}, 4), 1);
  t.call_if(is_object, as_service<end_walk_if_shared>, areas::allocator | areas::frame_headers,
            t.as_integer(walk.payload));
}

Outcome translate_generator_method(Translator& t) {
  const Op op = t.pc().op;
  std::optional<Operand> holder = t.b(types::object);
  const std::optional<Operand> sent = op == Op::GeneratorSend ? t.listed(0) : Operand{t.of_tag(tag::null)};
  if (!holder || !sent || !expect_generator(t, *holder)) return Outcome::Unsupported;
  const Status status = narrow_status(t, *holder);
  const bool resumes = op == Op::GeneratorNext || op == Op::GeneratorSend;
  if (status == Status::Running) return Outcome::Unsupported;
  // One that has not started runs to its first yield, and the call is then made again.
  if (status == Status::Unstarted) return resume(t, *holder, t.of_tag(tag::null), status);
  if (status == Status::Suspended && resumes) return resume(t, *holder, *sent, status);
  Datum result = t.of_tag(op == Op::GeneratorValid ? tag::false_ : tag::null);
  if (status == Status::Finished && resumes) return Outcome::Unsupported;
  if (status == Status::Suspended) {
    const std::optional<Operand> yielded =
        yielded_by(t, *holder, op == Op::GeneratorCurrent ? Thing::Value : Thing::Key);
    if (!yielded) return Outcome::Unsupported;
    result = op == Op::GeneratorValid ? t.of_tag(tag::true_) : t.copy(*yielded);
  }
  t.consume(*holder);
  return t.give(result);
}

Outcome finish_resuming(Translator& t, ThingId id) {
  const Thing generator = t.state.things[id];
  t.state.things[id].is_only_started = false;
  t.seen = &t.function().profile->at(&t.pc());
  const bool has_finished = generator.status == Status::Finished;
  const Datum value = has_finished ? t.of_tag(tag::null) : Datum(t.load_slot(generator.slot_of(Thing::Value)));
  if (t.pc().op == Op::IterateNext)
    return has_finished ? t.go_to(t.next()) : t.give(t.copy(value), jump_target(t.pc()));
  return answer_call(t, value, t.empty_slot(generator.slot_of(Thing::Hold)), generator.is_only_started);
}

}  // namespace minphp::jit
