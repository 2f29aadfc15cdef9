// foreach over arrays. resuming.cpp has the same for generators.
#include "vm/jit/translate/elements.h"
#include "vm/semantics/walks.h"

namespace minphp::jit {
namespace {

std::uint32_t skip_holes(Vm& /*vm*/, const ArrayData* array, std::uint32_t position) {
  return array->skip_holes(position);
}

Id flags_of(Translator& t, Id array) { return t.load(in_array(array, MINPHP_OFFSET(Counted, flags)), 1); }

bool is_hash_table(Translator& t, Id array) {
  const Test is_hashed = t.test_with(Condition::HasBits, flags_of(t, array), MemoryLayout::array_is_hashed);
  if (t.seen->has(Seen::HashTable))
    return t.takes_case(Question::Layout, 1, is_hashed, !t.seen->has(Seen::Packed | Seen::Record));
  t.expect(!is_hashed);
  return false;
}

Id address_at(Translator& t, Id array, Id position, bool is_hashed) {
  static_assert(sizeof(Value) == 1 << 4 && sizeof(ArrayData::Bucket) == 1 << 5);
  return t.compute(Code::Add, t.load(in_array(array, MemoryLayout::array_values)),
                   t.compute_with(Code::ShiftLeft, position, is_hashed ? 5 : 4));
}

std::optional<Operand> walk_of(Translator& t) {
  Operand walk = t.in_slot(t.slot_index(t.pc().b), t.seen->types[Seen::B], Seen::B, false);
  return t.narrow(walk, types::array | types::object) ? std::optional(walk) : std::nullopt;
}

std::int64_t move_on(Counted* walk, Reference* shared) {
  Value variable = Value::adopt({tag::reference, reinterpret_cast<std::int64_t>(shared)});
  const bool has_moved = move_reference_on(*walk, variable);
  static_cast<void>(variable.leak());
  return has_moved ? 1 : 0;
}

// The handler does the first round, and ends the loop.
Outcome next_by_reference(Translator& t) {
  Operand walk = t.in_slot(t.slot_index(t.pc().b), t.seen->types[Seen::B], Seen::B, false);
  const Types seen = t.seen->types[Seen::A];
  if (t.pc().kind_a() != OperandKind::Local || (walk.seen & types::managed) == 0 || (seen & types::reference) == 0)
    return Outcome::Unsupported;
  t.foresee_failure();
  t.expect_type(walk, types::managed);
  const std::optional<Cell> cell = t.cell_of(t.pc().a, seen);
  const std::optional<Operand> variable = cell ? t.look_at(*cell, seen, Seen::A, types::reference) : std::nullopt;
  if (!variable) return Outcome::Unsupported;
  t.count_borrowed(types::counted);
  const ir::Areas changed = areas::of(Area::Element) | areas::of(Area::Reference) | areas::counts | areas::allocator;
  t.expect_done(t.call(move_on, changed, {walk.payload, variable->payload}));
  return t.go_to(jump_target(t.pc()));
}

}  // namespace

Outcome translate_iterate_start(Translator& t) {
  std::optional<Operand> source = t.pc().mode == 0 ? t.b() : std::nullopt;
  if (!source || !t.narrow(*source, types::array | types::object)) return Outcome::Unsupported;
  if (source->is(types::object)) return start_walk_of_generator(t, *source);
  t.made_real(*source);
  t.set_temporary(t.pc().a, t.take(*source));
  t.set_extra(t.slot_index(t.pc().a), t.constant(0));
  return t.go_to(jump_target(t.pc()));
}

Outcome translate_iterate_next(Translator& t) {
  if (t.pc().has(Instruction::keeps_result)) return next_by_reference(t);
  const std::optional<Operand> walk = walk_of(t);
  if (!walk) return Outcome::Unsupported;
  if (walk->is(types::object)) return next_of_generator(t, *walk);
  const Id array = walk->payload;
  const Id end = t.load(in_array(array, MemoryLayout::array_used), 4);
  Id position = t.load_extra(walk->cell.slot);
  // What has only ever been empty has no profile of its items.
  if (t.seen->types[Seen::Item] == 0 && !t.seen->has(Seen::Missing)) {
    t.expect(t.test(Condition::AboveOrEqual, position, end), Exit::Reason::Unseen);
    return Outcome::Next;
  }
  if (!t.takes_case(Question::Quick, 0, t.test(Condition::Below, position, end))) return Outcome::Next;
  const bool is_hashed = is_hash_table(t, array);
  if (t.seen->has(Seen::Missing)) {
    const Test is_hole = t.test_with(
        Condition::Equal, t.load_tag({address_at(t, array, position, is_hashed)}, Area::Element), tag::undefined);
    position = t.rarely(is_hole, as_service<skip_holes>, 0, array, position, position);
    if (!t.takes_case(Question::Quick, 1, t.test(Condition::Below, position, end))) return Outcome::Next;
  }
  const std::optional<Operand> item = t.item(element_at({address_at(t, array, position, is_hashed)}));
  if (!item) return Outcome::Unsupported;
  t.set_extra(walk->cell.slot, t.compute_with(Code::Add, position, 1));
  return t.give(t.copy(*item), jump_target(t.pc()));
}

Outcome translate_iterate_key(Translator& t) {
  const std::optional<Operand> walk = walk_of(t);
  if (!walk) return Outcome::Unsupported;
  if (walk->is(types::object)) return key_of_generator(t, *walk);
  const Id array = walk->payload;
  const Id position = t.compute_with(Code::Subtract, t.load_extra(walk->cell.slot), 1);
  if (is_hash_table(t, array)) {
    const Id bucket = address_at(t, array, position, true);
    const Id name = t.load(in_array(bucket, MINPHP_OFFSET(ArrayData::Bucket, string)));
    const Types seen = t.seen->types[Seen::Item];
    const Test has_name = t.test_with(Condition::NotEqual, name, 0);
    if ((seen & types::string) != 0 && t.takes_case(Question::Type, Seen::Item, has_name, (seen & types::integer) == 0))
      return t.give(t.string_at(name));
    if ((seen & types::string) == 0) t.expect(!has_name);
    return t.give(t.integer(t.load(in_array(bucket, MINPHP_OFFSET(ArrayData::Bucket, integer)))));
  }
  const Test is_record = t.test_with(Condition::HasBits, flags_of(t, array), MemoryLayout::array_is_record);
  if (t.seen->has(Seen::Record) && t.takes_case(Question::Layout, 2, is_record, !t.seen->has(Seen::Packed))) {
    const Id keys = t.compute(Code::Add, t.load(in_array(array, MemoryLayout::array_shape)),
                              t.compute_with(Code::ShiftLeft, position, 3));
    return t.give(t.string_at(t.load(in_array(keys, MemoryLayout::shape_keys))));
  }
  if (!t.seen->has(Seen::Record)) t.expect(!is_record);
  return t.give(t.integer(position));
}

}  // namespace minphp::jit
