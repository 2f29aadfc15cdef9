// Calls
//
// A small callee is inlined: its frame is pushed in the state only, and its instructions follow. Any other is entered
// by a jump, once everything is in memory. Its frame says at which door compiled code goes on, so nothing stays on the
// native stack.
#include <numeric>

#include "vm/interpreter/calling.h"
#include "vm/jit/translate/elements.h"
#include "vm/semantics/deprecations.h"
#include "vm/semantics/frameless.h"
#include "vm/semantics/type_checks.h"

namespace minphp::jit {
namespace {

constexpr std::size_t most_arguments = 16;

struct Argument : Operand {
  bool is_shared = false;
  bool is_missing = false;  // a name has skipped it
};
using Arguments = std::vector<Argument>;

bool is_accepted(Vm& /*vm*/, const TypeCheck* type, const Value* value) { return passes_unchanged(*type, *value); }

void copy_defaults(Vm& /*vm*/, Frame* frame, std::uint32_t given) {
  const Function& function = *frame->function;
  std::uninitialized_copy(function.defaults + given, function.defaults + function.fixed_count, frame->slots() + given);
}

void copy_captures(Frame* frame, Object* closure) {
  const Function& function = *frame->function;
  for (std::uint32_t i = 0; i < function.capture_count; ++i)
    new (&frame->slots()[function.fixed_count + i]) Value(closure->slot(i));
}

// Makes sure that it fits the parameter at `position`.
std::optional<Argument> fit_argument(Translator& t, const Function& function, std::uint32_t position,
                                     std::optional<Operand> value) {
  if (!value || (value->temporary != 0 && value->temporary != value->cell.slot)) return std::nullopt;
  if (position >= function.fixed_count && function.stacks_surplus) return Argument{*value};
  const TypeCheck& type = function.parameter_types[std::min(position, function.fixed_count)];
  return fit_type(t, *value, type, function.scope) ? std::optional(Argument{*value}) : std::nullopt;
}

std::optional<Argument> shared_argument(Translator& t, const Function& function, std::uint32_t index,
                                        std::uint32_t position) {
  const std::span<const ListedOperand> list = listed_operands(t.pc());
  const bool is_named_once = std::ranges::count(list, list[index].bits, &ListedOperand::bits) == 1 &&
                             !(t.pc().kind_b() == OperandKind::Local && t.pc().b == list[index].offset());
  const std::optional<Operand> variable = is_named_once ? variable_to_share(t, index) : std::nullopt;
  const TypeCheck& type = function.parameter_types[std::min(position, function.fixed_count)];
  if (variable && type.declaration->is_declared() && !type.declaration->is_mixed()) {
    std::optional<Operand> value = t.listed(index);
    if (!value || !fit_type(t, *value, type, function.scope) || value->is_converted) return std::nullopt;
  }
  return variable ? std::optional(Argument{*variable, true}) : std::nullopt;
}

// Whether the quick way of a call can pass so many; see vm/semantics/frames.h.
bool takes_count(const Function& function, std::size_t count) {
  const FunctionCode& code = *function.code;
  if (!function.is_prepared() || count > most_arguments || (function.is(modifier::by_reference) && !code.is_generator))
    return false;
  if (!code.rest_slot())
    return count >= function.fewest_quick &&
           (count <= function.fixed_count || code.is_variadic() || function.stacks_surplus);
  const auto has_default = [](const Value& each) { return !each.is_undefined(); };
  return !has_call_notices(code) && !function.takes_references &&
         std::all_of(function.defaults + std::min<std::size_t>(count, function.fixed_count),
                     function.defaults + function.fixed_count, has_default);
}

// By position.
std::optional<Arguments> listed_arguments(Translator& t, const Function& function) {
  const Instruction& pc = t.pc();
  ArgumentPositions positions;
  std::iota(positions.begin(), positions.end(), 0);
  const std::uint32_t count = pc.op == Op::CallNamed ? match_arguments(pc, function, positions) : pc.mode;
  if ((pc.op == Op::CallNamed && count == 0) || !takes_count(function, count)) return std::nullopt;
  Arguments arguments(count, Argument{{}, false, true});
  for (std::uint32_t index = 0; index < pc.mode; ++index) {
    const std::uint32_t position = positions[index];
    const std::optional<Argument> argument = function.takes_reference_at(position)
                                                 ? shared_argument(t, function, index, position)
                                                 : fit_argument(t, function, position, t.listed(index));
    if (!argument) return std::nullopt;
    arguments[position] = *argument;
  }
  for (std::uint32_t position = 0; position < count; ++position) {
    if (!arguments[position].is_missing) continue;
    if (function.defaults[position].is_undefined() || function.takes_reference_at(position)) return std::nullopt;
    arguments[position] = {t.constant_operand(function.defaults[position])};
  }
  return arguments;
}

bool is_worth_inlining(Translator& t, Function& function, const Callee& callee, const Arguments& arguments) {
  // All that such a call does is to make the generator.
  if (function.code->is_generator)
    return t.cache.blueprint_of_generator(function) != nullptr &&
           t.cache.profile_of(function).at(function.entry).trouble == Seen::Trouble::None && t.affords(1);
  Profile* const profile = function.profile;
  if (profile == nullptr || profile->is_exposed || profile->is_too_large || profile->runs_destructors ||
      profile->at(function.entry).runs == 0)
    return false;
  const auto recursions =
      std::ranges::count(t.state.stack, &function, [&t](ThingId id) { return t.state.things[id].function; });
  const auto is_virtual = [&t](const Operand& each) { return t.is_virtual(each) || each.likeness != nullptr; };
  const bool saves_allocation = callee.constructed != nullptr || (callee.self && is_virtual(*callee.self)) ||
                                (callee.closure && is_virtual(*callee.closure)) ||
                                std::ranges::any_of(arguments, is_virtual);
  // A site that is seldom reached gains little.
  const std::uint32_t calls_of_caller = t.function().profile->at(t.function().entry).runs;
  const bool is_seldom = t.seen->runs < calls_of_caller / 8 || t.block().is_cold;
  const std::uint32_t most = is_seldom || recursions > 1 ? 4
                             : recursions > 0            ? 24
                             : saves_allocation          ? 100
                             : t.state.loops.empty()     ? 24
                                                         : 60;
  // Its own calls may have to push its frame after all, and its loops gain nothing.
  const std::uint32_t weight = profile->seen_count + (3 * profile->call_count) + (profile->has_loops ? 16 : 0);
  return weight <= most && recursions < 3 && t.affords(weight + (slot_count_of(function) / 8));
}

// What a frame starts with, by the numbers of its slots. Those that are left out have no tag.
std::vector<Datum> take_slots(Translator& t, const Callee& callee, const Arguments& arguments) {
  const Function& function = *callee.function;
  const std::size_t surplus =
      function.stacks_surplus && arguments.size() > function.fixed_count ? arguments.size() - function.fixed_count : 0;
  std::vector<Datum> slots(function.is_builtin()
                               ? first_local_index + std::max<std::size_t>(arguments.size(), function.fixed_count)
                               : slot_count_of(function) + surplus);
  slots[self_index] = take_self(t, callee);
  const std::optional<std::size_t> rest_slot = function.code->rest_slot();
  std::vector<Datum> rest;
  for (std::size_t i = 0; i < std::max<std::size_t>(arguments.size(), function.fixed_count); ++i) {
    const Datum value = i >= arguments.size()    ? t.literal(function.defaults[i])
                        : arguments[i].is_shared ? share(t, arguments[i])
                                                 : take_fitted(t, arguments[i]);
    if (i >= function.fixed_count && rest_slot) {
      rest.push_back(value);
    } else {
      slots[i >= function.fixed_count && surplus > 0 ? slot_count_of(function) + i - function.fixed_count
                                                     : first_local_index + i] = value;
    }
  }
  if (rest_slot)
    slots[first_local_index + *rest_slot] =
        t.copy(slots[first_local_index + function.fixed_count] = make_list(t, rest));
  if (callee.list) {
    // That emits nothing; see unpack().
    t.consume(*callee.list);
    t.release_dropped(Exit::Sequel::GoOn);
  }
  if (!callee.closure) return slots;
  for (std::uint32_t i = 0; i < function.capture_count; ++i)
    slots[first_local_index + function.code->parameters.size() + i] =
        part_of_closure(t, *callee.closure, &function, 1 + i);
  slots[closure_index] = t.take(*callee.closure);
  return slots;
}

Outcome inline_call(Translator& t, Function& function, std::span<const Datum> slots, std::uint32_t flags,
                    std::uint32_t count) {
  t.forget_dead_slots(t.top());
  const ThingId id = t.add_thing({.kind = Thing::Kind::Call,
                                  .unstored = Thing::Unstored::All,
                                  .function = &function,
                                  .pc = function.entry,
                                  .flags = flags,
                                  .argument_count = count},
                                 slots.size(), Tracker::fresh_slot(t.of_tag(tag::undefined)));
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    if (slots[index].tag != 0) t.set_slot(t.state.things[id].first + index, slots[index]);
  }
  t.state.stack.push_back(id);
  t.top().pc = function.entry;
  t.let_profiler_look();
  return t.go_to(function.entry);
}

// Pushes a frame with these slots, and gives its address. The door is where it comes back.
Id push_frame(Translator& t, Id function, Id bytes, std::span<Datum> slots, std::uint32_t flags, std::uint32_t count,
              ir::BlockId door) {
  t.flush();
  for (Datum& each : slots) each = each.tag != 0 ? t.owned(each) : each;
  const Address frame{t.take_stack(bytes), 0, areas::of(Area::Frame) | areas::frame_headers};
  t.store(frame + MINPHP_OFFSET(Frame, function), function);
  t.store(frame + MINPHP_OFFSET(Frame, caller), t.frame_address(t.top()));
  t.store(frame + MINPHP_OFFSET(Frame, flags), t.constant(flags), 4);
  t.store(frame + MINPHP_OFFSET(Frame, argument_count), t.constant(count), 4);
  t.store(frame + MINPHP_OFFSET(Frame, compiled_return), t.address_of_door(door));
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    const Address slot = frame + static_cast<std::int32_t>(this_offset + (index * sizeof(Value)));
    if (slots[index].tag != 0)
      index == closure_index ? t.store(slot, slots[index].payload) : t.store_datum(slot, slots[index]);
  }
  return frame.base;
}

void enter_frame(Translator& t, Id function, Id frame, ir::BlockId door) {
  const Id code = t.load({function, MINPHP_OFFSET(Function, compiled_entry), areas::tables});
  t.transfer(Code::CallCode, t.select(t.test_with(Condition::Equal, code, 0), t.pointer(t.cache.landings.start), code),
             {frame}, door);
}

Outcome call_known(Translator& t, const Callee& callee, const Arguments& arguments) {
  Function& function = *callee.function;
  const bool inlines = !function.is_builtin() &&
                       !(function.code->is_generator && (callee.flags & Frame::IsConstructing) != 0) &&
                       is_worth_inlining(t, function, callee, arguments);
  const auto count = static_cast<std::uint32_t>(arguments.size());
  std::vector<Datum> slots = take_slots(t, callee, arguments);
  const auto is_counted = [](const Datum& each) { return each.may_be(types::counted); };
  const bool owns_surplus =
      !function.is_builtin() && std::any_of(slots.begin() + slot_count_of(function), slots.end(), is_counted);
  const std::uint32_t flags = callee.flags | (owns_surplus ? Frame::OwnsSurplus : 0U);
  if (inlines) return inline_call(t, function, slots, flags, count);

  const Datum self = slots[self_index];
  const ir::BlockId door = t.new_door(t.block().is_cold);
  const Id bytes = t.constant(static_cast<std::int64_t>(this_offset + (slots.size() * sizeof(Value))));
  const Id frame = push_frame(t, t.pointer(&function), bytes, slots,
                              function.is_builtin() ? flags : flags | Frame::HasCompiledCaller, count, door);
  function.is_builtin() ? void(t.divert(t.cache.services.call_builtin, frame))
                        : enter_frame(t, t.pointer(&function), frame, door);
  const auto passed = t.come_back_at(door);
  if ((flags & Frame::IsConstructing) == 0) return deliver(t, result_of(t, function, passed[1], passed[2]));
  Datum object = t.of_tag(tag::object, passed[2]);
  object.klass = self.klass;
  object.has_exact_class = self.has_exact_class;
  return deliver(t, object);
}

// As TypeCheck::accepts_quickly(), with passes_unchanged() for the rest.
void expect_accepted(Translator& t, const Operand& value, Id function, std::size_t position) {
  const Address type{t.load({function, MINPHP_OFFSET(Function, parameter_types), areas::tables}),
                     static_cast<std::int32_t>(position * sizeof(TypeCheck)), areas::tables};
  Id passes = t.compute_with(
      Code::And, t.compute(Code::ShiftRightUnsigned, t.load(type + MINPHP_OFFSET(TypeCheck, tags)), value.tag), 1);
  if (value.is(types::object))
    passes =
        t.select(t.test(Condition::Equal, t.load(type + MINPHP_OFFSET(TypeCheck, last_accepted)), class_of(t, value)),
                 t.constant(1), passes);
  if (value.may_be(types::object)) {
    t.store_datum(Tracker::staged(0), t.made_real(value));
    passes = t.rarely(t.test_with(Condition::Equal, passes, 0), as_service<is_accepted>, 0, t.address_of(type),
                      t.address_of(Tracker::staged(0)), passes);
  }
  t.expect(t.test_with(Condition::NotEqual, passes, 0));
}

// It reads from the Function what other calls know when they are compiled.
Outcome call_unknown(Translator& t, const Callee& callee) {
  const std::uint32_t count = t.pc().mode;
  if (t.pc().op == Op::CallNamed || count > most_arguments) return Outcome::Unsupported;
  const Id function = callee.unknown;
  const auto field = [&](std::int32_t offset, std::uint8_t width) {
    return t.load({function, offset, areas::tables}, width);
  };
  std::vector<Operand> arguments;
  for (std::uint32_t index = 0; index < count; ++index) {
    const std::optional<Operand> argument = t.listed(index);
    if (!argument || (argument->temporary != 0 && argument->temporary != argument->cell.slot))
      return Outcome::Unsupported;
    arguments.push_back(*argument);
  }
  constexpr std::uint32_t most_defaults = 255;
  const auto takes_others = [&](const Targets::Target& each) {
    return each.as<Function>()->plain_count - count > most_defaults;
  };
  if (t.pc().op != Op::CallMethod && t.seen->targets != nullptr &&
      std::ranges::any_of(t.seen->targets->list, takes_others))
    t.foresee_failure();
  const Id missing = t.compute_with(Code::Subtract, field(MINPHP_OFFSET(Function, plain_count), 4), count);
  t.expect(t.test_with(Condition::BelowOrEqual, missing, most_defaults));
  t.expect(t.test_with(Condition::BelowOrEqual, field(MINPHP_OFFSET(Function, fewest_quick), 4), count));
  for (std::uint32_t index = 0; index < count; ++index) expect_accepted(t, arguments[index], function, index);

  std::vector<Datum> slots{take_self(t, callee), callee.closure ? t.take(*callee.closure) : Datum()};
  for (const Operand& each : arguments) slots.push_back(t.take(each));
  const ir::BlockId door = t.new_door(t.block().is_cold);
  const Id frame = push_frame(t, function, field(MINPHP_OFFSET(Function, frame_bytes), 4), slots,
                              callee.flags | Frame::HasCompiledCaller, count, door);
  t.call_if(t.test_with(Condition::NotEqual, missing, 0), as_service<copy_defaults>, areas::counts, frame,
            t.constant(count));
  if (callee.closure) t.call(copy_captures, areas::counts, {frame, slots[closure_index].payload});
  enter_frame(t, function, frame, door);
  const auto passed = t.come_back_at(door);
  return deliver(t, {.tag = passed[1], .payload = passed[2], .types = types::plain});
}

}  // namespace

Datum result_of(Translator& t, const Function& function, Id tag, Id payload) {
  const FunctionCode& code = *function.code;
  const bool is_trusted = !code.has_tentative_return_type;
  Datum result{.tag = tag,
               .payload = payload,
               .types = code.is_generator ? types::object
                        : is_trusted      ? types::of_declaration(code.return_type)
                                          : types::plain};
  if (types::is_one_tag(result.types)) result.tag = t.constant(types::first_tag(result.types));
  if (result.is(types::without_payload)) result.payload = t.constant(0);
  if (is_trusted && !code.is_generator) know_declared_class(t, result, function.return_type);
  return result;
}

Outcome deliver(Translator& t, const Datum& result) {
  t.seen = &t.function().profile->at(&t.pc());
  const OperandRole role = info_of(t.pc().op).a;
  if (role == OperandRole::Write) return t.give(result);
  if (role != OperandRole::Target) {
    t.drop(result);
    return t.go_to(t.next());
  }
  Instruction* const target = jump_target(t.pc());
  const Test is_true = t.has_type(result, types::true_);
  return t.fork((t.pc().mode & jump_mode::negated) != 0 ? !is_true : is_true, [&] { t.go_to(target); },
                [&] { t.go_to(t.next()); });
}

Outcome translate_call(Translator& t) {
  const std::optional<Callee> callee = find_callee(t);
  if (!callee) return Outcome::Unsupported;
  if (callee->unknown != 0) return call_unknown(t, *callee);
  if (callee->function == nullptr)
    return t.pc().mode == 0 ? t.give(instantiate(t, *callee->constructed, true)) : Outcome::Unsupported;
  const Function& function = *callee->function;
  const bool is_plain_builtin = function.is_builtin() && !callee->closure && function.scope == nullptr;
  if (is_plain_builtin && t.pc().op != Op::CallNamed && compute_intrinsic(t, function) == Outcome::Ended)
    return Outcome::Ended;
  const std::optional<Arguments> arguments = listed_arguments(t, function);
  if (!arguments) return Outcome::Unsupported;
  if (is_plain_builtin && function.needs_no_frame && takes_frameless_call(function, arguments->size()) &&
      t.seen->trouble == Seen::Trouble::None)
    return call_pure_builtin(t, function, std::vector<Operand>(arguments->begin(), arguments->end()));
  return call_known(t, *callee, *arguments);
}

Outcome translate_call_with_array(Translator& t) {
  std::optional<Callee> callee = find_callee(t);
  const Function* const function = callee ? callee->function : nullptr;
  if (function == nullptr || function->is_builtin() || function->takes_references) return Outcome::Unsupported;
  callee->list = t.c(types::array);
  const std::optional<std::vector<Operand>> values = callee->list ? unpack(t, *callee->list) : std::nullopt;
  if (!values || !takes_count(*function, values->size())) return Outcome::Unsupported;
  Arguments arguments;
  for (const Operand& each : *values) {
    const std::optional<Argument> argument = fit_argument(t, *function, arguments.size(), each);
    if (!argument) return Outcome::Unsupported;
    arguments.push_back(*argument);
  }
  callee->flags |= Frame::ServesInstruction;
  return call_known(t, *callee, arguments);
}

Outcome call_for_element(Translator& t, Operand object, Function* Class::MagicMethods::* which,
                         std::initializer_list<Operand> given) {
  constexpr std::size_t most_classes = 2;
  if (!narrow_class(t, object, most_classes) ||
      (object.temporary != 0 && t.state.slots[object.temporary].is(types::reference)))
    return Outcome::Unsupported;
  Function* const method = object.klass->magic.*which;
  if (method == nullptr || object.klass->state_type != nullptr || method->is_builtin() ||
      method->fixed_count != given.size() || method->takes_references || method->code->is_generator ||
      !takes_count(*method, given.size()) || t.pc().has(Instruction::keeps_result) ||
      t.function().code->kind == FunctionCode::Kind::Initializer ||
      (t.pc().op == Op::JumpIfElement && types::of_declaration(method->code->return_type) != types::boolean)) {
    return Outcome::Unsupported;
  }
  t.cache.hold(method->unit);
  Arguments arguments;
  for (const Operand& each : given) {
    // The general handler knows when the order of destructors could show.
    const std::optional<Argument> argument = each.temporary != 0 && each.may_be(types::object & each.seen)
                                                 ? std::nullopt
                                                 : fit_argument(t, *method, arguments.size(), each);
    if (!argument) return Outcome::Unsupported;
    if (each.temporary != 0) t.expect_type(arguments.emplace_back(*argument), ~types::object);
    if (each.temporary == 0) arguments.push_back(*argument);
  }
  // Deep down the handler calls from C++, so that endless recursion is an Error as on PHP.
  const Id segment = t.load(Tracker::in_engine(MINPHP_OFFSET(Vm, stack.segment), areas::stack));
  t.expect(t.test_with(Condition::NotEqual, segment, 0));
  t.expect(t.test_with(Condition::Below, t.load({segment, MINPHP_OFFSET(VmStack::Segment, bytes), areas::stack}),
                       VmStack::largest_segment_bytes));
  return call_known(t, {.function = method, .self = object, .flags = Frame::ServesInstruction}, arguments);
}

}  // namespace minphp::jit
