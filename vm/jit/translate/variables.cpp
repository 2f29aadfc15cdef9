// Copying, binding and freeing variables and temporaries.
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

constexpr Types of_variable = types::undefined | types::plain | types::reference;

// It takes over the value's count.
Reference* make_reference(Vm* vm, Tag tag, std::int64_t payload) {
  return Reference::make(vm->heap, Value::adopt({tag == tag::undefined ? tag::null : tag, payload})).leak();
}

// What is in the variable or the place itself, which may be a reference.
std::optional<Operand> cell_itself(Translator& t, OperandKind kind, std::int32_t offset, std::uint16_t which) {
  // The profile says what lies behind a reference, which does not matter here.
  const Types seen = t.seen_at(which);
  const std::optional<Cell> cell = t.cell_of(offset, seen);
  if (!cell || offset == this_offset || (kind != OperandKind::Local && cell->slot != 0)) return std::nullopt;
  std::optional<Operand> found =
      t.look_at(*cell, ((seen & types::direct) != 0 ? seen : seen & types::reference), which, of_variable);
  if (found && kind != OperandKind::Local) found->temporary = t.slot_index(offset);
  return found;
}

// The same, once it is known whether that is a reference.
std::optional<Operand> cell_to_share(Translator& t, OperandKind kind, std::int32_t offset, std::uint16_t which) {
  std::optional<Operand> target = cell_itself(t, kind, offset, which);
  if (!target) return std::nullopt;
  const bool may_be_direct = (target->seen & types::direct) != 0 && target->may_be(~types::reference);
  const bool is_shared =
      target->may_be(types::reference) &&
      t.takes_case(Question::Reference, which, t.has_type(*target, types::reference), !may_be_direct);
  t.learn_type(*target, is_shared ? types::reference : ~types::reference);
  return target;
}

// A global's cell may be a variable of the region's own frame. Memory must then have that.
bool publish_globals(Translator& t) {
  const ThingId own = t.state.stack[0];
  const bool may_be_cached = t.state.things[own].function->code->kind == FunctionCode::Kind::Script;
  for (std::uint32_t index = 0; may_be_cached && index < t.state.things[own].function->local_count; ++index)
    t.write_back(t.state.things[own].first + first_local_index + index);
  return may_be_cached;
}

Cell global_cell(Translator& t, const Value* cell, bool may_be_in_frame) {
  return {.at = {t.pointer(cell)}, .area = may_be_in_frame ? Area::Unknown : Area::Global, .types = of_variable};
}

}  // namespace

Datum place_of(Translator& t, const Cell& cell) {
  Datum place = t.of_tag(tag::place, t.address_of(cell.at));
  place.area = cell.area;
  return place;
}

std::optional<Operand> variable_to_share(Translator& t, std::size_t position) {
  const ListedOperand listed = listed_operands(t.pc())[position];
  const auto number = static_cast<std::uint16_t>(Operand::first_listed + position);
  if (listed.kind() == OperandKind::Local) return cell_to_share(t, listed.kind(), listed.offset(), number);
  if (listed.kind() == OperandKind::Constant || (t.seen_at(number) & types::direct) != 0) return std::nullopt;
  Operand held = t.in_slot(t.slot_index(listed.offset()), types::reference, number, true);
  return t.narrow(held, types::reference) ? std::optional(held) : std::nullopt;
}

Datum share(Translator& t, const Operand& operand) {
  if (operand.is(types::reference)) return operand.temporary == operand.cell.slot ? t.take(operand) : t.copy(operand);
  // The reference takes over the variable's count.
  const Datum held = operand.cell.slot != 0 ? t.owned(t.state.slots[operand.cell.slot]) : Datum(operand);
  const Datum reference = t.of_tag(
      tag::reference, t.call(make_reference, areas::allocator, {t.engine(), held.tag, t.as_integer(held.payload)}));
  if (operand.cell.slot != 0) {
    t.set_slot(operand.cell.slot, reference);
  } else {
    t.store_datum({operand.cell.at.base, operand.cell.at.offset, areas::of(operand.cell.area)}, reference);
  }
  return t.copy(reference);
}

Outcome translate_copy(Translator& t) {
  const Instruction& pc = t.pc();
  if (pc.op == Op::CopyCached) return t.give(t.literal(cache_of<Value>(&t.pc())));
  std::optional<Operand> value = t.b(pc.op == Op::CopyQuietly ? types::plain | types::undefined : types::plain);
  if (!value) return Outcome::Unsupported;
  if (pc.op == Op::Move) {
    // Its target may hold an earlier value to return, which liveness does not show.
    const std::uint32_t target = t.slot_index(pc.a);
    if (!t.state.slots[target].is_cached()) t.forget_slot(target, types::any & ~types::alias);
    Operand old = t.in_slot(target, 0, Seen::A, false);
    if (value->cell.slot != value->temporary) return Outcome::Unsupported;
    t.expect_type(old, types::junk);
  }
  return t.give(t.defined(t.take(*value)));
}

Outcome translate_free(Translator& t) {
  Operand value = t.in_slot(t.slot_index(t.pc().b), t.seen->types[Seen::B], Seen::B, true);
  const Types seen = grouped(value.seen);
  if (value.may_be(types::object) && (seen & types::object) == 0) t.expect_type(value, value.types & ~types::object);
  if (value.may_be(types::object)) end_walk_of_generator(t, value);
  t.consume(value);
  return Outcome::Next;
}

Outcome translate_assign(Translator& t) {
  const std::optional<Operand> value = t.c();
  const std::optional<Operand> old = value ? t.a(types::plain | types::undefined) : std::nullopt;
  if (!old || (old->temporary != 0 && old->cell.slot != 0)) return Outcome::Unsupported;
  t.expect_untyped(old->cell);
  t.replace(*old, t.take_assigned(*value));
  t.consume(*old);
  return Outcome::Next;
}

Outcome translate_make_reference(Translator& t) {
  const std::optional<Operand> target = cell_to_share(t, t.pc().kind_b(), t.pc().b, Seen::B);
  if (!target) return Outcome::Unsupported;
  const Datum reference = share(t, *target);
  t.consume(*target);
  return t.give(reference);
}

// These replace the variable, and not what it refers to.
Outcome translate_bind(Translator& t) {
  const Instruction& pc = t.pc();
  if (pc.has(Instruction::keeps_result) || (pc.op == Op::Bind && pc.kind_c() != OperandKind::Temporary))
    return Outcome::Unsupported;
  const std::optional<Operand> old = cell_itself(t, pc.kind_a(), pc.a, Seen::A);
  if (!old || old->temporary != 0) return Outcome::Unsupported;
  Datum bound = t.of_tag(tag::undefined);
  if (pc.op == Op::Bind) {
    Operand shared = t.in_slot(t.slot_index(pc.c), 0, Seen::C, true);
    if (!shared.may_be(types::reference)) return Outcome::Unsupported;
    t.expect_type(shared, types::reference);
    bound = t.take(shared);
  }
  t.replace(*old, bound);
  return Outcome::Next;
}

Outcome translate_bind_lasting(Translator& t) {
  Instruction& pc = t.pc();
  Function& function = t.function();
  const bool is_static = pc.op == Op::BindStatic;
  if (function.profile->is_exposed || (!is_static && cache_of<Value*>(&pc) == nullptr)) return Outcome::Unsupported;
  Cell cell;
  if (is_static && function.is_closure()) {
    const Id closure = t.made_real(t.load_slot(t.top().first + closure_index)).payload;
    cell = {
        .at = {closure, static_cast<std::int32_t>(sizeof(Object) + (sizeof(Value) * (function.capture_count + pc.b)))},
        .area = Area::Global};
  } else {
    cell = is_static ? global_cell(t, &function.statics[pc.b], false)
                     : global_cell(t, cache_of<Value*>(&pc), publish_globals(t));
  }
  const std::optional<Operand> shared = t.look_at(cell, types::reference, Seen::Item, types::reference);
  const std::optional<Operand> old = cell_itself(t, pc.kind_a(), pc.a, Seen::A);
  if (!shared || !old) return Outcome::Unsupported;
  t.replace(*old, t.copy(*shared));
  return is_static ? t.go_to(jump_target(pc)) : Outcome::Next;
}

// `$GLOBALS['name']` and the superglobals.
Outcome translate_global(Translator& t) {
  const Value* const global = cache_of<const Value*>(&t.pc());
  if (global == nullptr) return Outcome::Unsupported;
  const bool may_be_cached = publish_globals(t);
  const Cell cell = global_cell(t, global, may_be_cached);
  const bool gives_place = t.pc().op == Op::VariablePlace;
  if (gives_place && may_be_cached) return Outcome::Unsupported;
  const std::optional<Operand> value = t.item(cell);
  if (!value) return Outcome::Unsupported;
  return t.give(gives_place ? place_of(t, cell) : t.copy(*value));
}

Outcome translate_catch(Translator& t) {
  const std::optional<Operand> old =
      t.pc().kind_a() == OperandKind::Local ? t.a(types::plain | types::undefined) : std::nullopt;
  const std::optional<Operand> exception = old ? t.c(types::object) : std::nullopt;
  if (!exception) return Outcome::Unsupported;
  t.expect_untyped(old->cell);
  t.replace(*old, t.take(*exception));
  return Outcome::Next;
}

}  // namespace minphp::jit
