// Looking at an instruction's operands, taking them, and giving its result.
#include "vm/model/operands.h"
#include "vm/jit/translate/translator.h"

namespace minphp::jit {
namespace {

constexpr Types of_variable = types::undefined | types::plain | types::reference;

Cell behind_reference(Id reference) {
  return {.at = {reference, MINPHP_OFFSET(Reference, value)},
          .area = Area::Reference,
          .types = types::plain,
          .reference = reference};
}

}  // namespace

// The payload is loaded only once the type is known, since a float goes to another kind of register.
Datum Translator::peek_tag(const Cell& cell) {
  if (cell.slot != 0 && state.slots[cell.slot].is_cached()) return state.slots[cell.slot];
  Datum datum = cell.slot != 0 ? Datum(state.slots[cell.slot]) : Datum{.types = cell.types};
  datum.tag = types::is_one_tag(datum.types) ? constant(types::first_tag(datum.types))
                                             : load_tag(cell.slot != 0 ? address_of_slot(cell.slot) : cell.at,
                                                        cell.slot != 0 ? Area::Frame : cell.area);
  return datum;
}

// It leaves the datum complete, and a slot cached.
void Translator::learn_cell(Cell& cell, Datum& datum, Types types) {
  const bool is_loaded = cell.slot != 0 && state.slots[cell.slot].is_cached();
  if (is_loaded) return learn_type(datum, types);
  if (!datum.is(types)) datum.proof = static_cast<Id>(graph.nodes.size());
  datum.types = datum.may_be(types) ? datum.types & types : types;
  if (types::is_one_tag(datum.types)) datum.tag = constant(types::first_tag(datum.types));
  if (cell.slot == 0) {
    datum.payload = load_payload(cell.at, cell.area, cell.types = datum.types);
    return;
  }
  datum.payload = datum.thing != 0 ? state.things[datum.thing].address
                                   : load_payload(address_of_slot(cell.slot), Area::Frame, datum.types);
  static_cast<Datum&>(state.slots[cell.slot]) = datum;
}

std::optional<Cell> Translator::cell_of(std::int32_t offset, Types seen_types) {
  Cell cell{.slot = slot_index(offset)};
  constexpr Types pointers = types::alias | types::place;
  const Types known = state.slots[cell.slot].types;
  const Types pointing = types::are_within(known, pointers) ? known : known & seen_types & pointers;
  if (pointing == 0) return cell;
  Datum datum = peek_tag(cell);
  expect(has_type(datum, pointing));
  learn_cell(cell, datum, pointing);
  const Area area = pointing == types::alias ? Area::Global : datum.area;
  // A place that a handler has made may be one of the variables that are cached.
  if (area == Area::Unknown && state.things[state.stack[0]].function->profile->is_exposed) return std::nullopt;
  return Cell{.at = {datum.payload}, .area = area, .types = of_variable};
}

std::optional<Operand> Translator::look_at(Cell cell, Types seen_types, std::uint16_t number, Types allowed) {
  Datum datum = peek_tag(cell);
  if (datum.may_be(types::reference) && (allowed & types::reference) == 0) {
    const bool has_been_direct = (seen_types & types::direct) != 0 && !datum.is(types::reference);
    const bool may_be_shared = datum.is(types::reference) || (seen_types & types::reference) != 0;
    if (may_be_shared && takes_case(Question::Reference, number, has_type(datum, types::reference), !has_been_direct)) {
      learn_cell(cell, datum, types::reference);
      datum = peek_tag(cell = behind_reference(datum.payload));
    }
  }
  if (!datum.may_be(allowed)) return std::nullopt;
  if ((seen_types & datum.types & ~(allowed | types::indirect)) != 0) foresee_failure();
  // An item is often only moved, and then its type does not matter.
  const bool is_any_fine = is_hasty() && number == Seen::Item &&
                           (seen_types & (types::counted | types::string | types::array) & types::plain) != 0;
  const Types expected = datum.is(allowed) ? datum.types
                         : is_any_fine     ? allowed
                                           : worth_checking(seen_types & datum.types, allowed);
  expect(has_type(datum, expected));
  learn_cell(cell, datum, expected);
  return Operand{datum, cell, 0, seen_types, number};
}

Operand Translator::constant_operand(const Value& value) {
  return {literal(value), {}, 0, types::of_tag(value.tag()), 0, &value};
}

Operand Translator::in_slot(std::uint32_t slot, Types seen_types, std::uint16_t number, bool is_consumed) {
  return {load_slot(slot), {.slot = slot}, is_consumed ? slot : 0, seen_types, number};
}

std::optional<Operand> Translator::operand(OperandKind kind, std::int32_t offset, std::uint16_t which, Types allowed) {
  if (kind == OperandKind::Constant) {
    const Operand constant = constant_operand(constant_at(&pc(), offset));
    return constant.is(allowed) ? std::optional(constant) : std::nullopt;
  }
  const Types seen_types = seen_at(which);
  const std::optional<Cell> cell = cell_of(offset, seen_types);
  std::optional<Operand> found = cell ? look_at(*cell, seen_types, which, allowed) : std::nullopt;
  if (found && kind != OperandKind::Local) found->temporary = slot_index(offset);
  return found;
}

std::optional<Operand> Translator::listed(std::size_t position, Types allowed) {
  const ListedOperand entry = listed_operands(pc())[position];
  return operand(entry.kind(), entry.offset(), static_cast<std::uint16_t>(Operand::first_listed + position), allowed);
}

bool Translator::narrow(Operand& operand, Types handled) {
  const Types likely = operand.may_be(grouped(operand.seen)) ? operand.types & grouped(operand.seen) : operand.types;
  if (!types::are_within(likely, handled)) foresee_failure();
  for (Types left = likely & handled; left != 0;) {
    const Types group = first_group(left);
    left &= ~group;
    const auto index = static_cast<std::uint32_t>((operand.number * 32) + std::countr_zero(grouped(group)));
    if (!takes_case(Question::Type, index, has_type(operand, group), left == 0)) continue;
    learn_type(operand, group);
    if (operand.cell.slot == 0) operand.cell.types = operand.types;
    return true;
  }
  return false;
}

Datum Translator::take(const Operand& operand) {
  if (operand.temporary != 0 && operand.temporary == operand.cell.slot) return empty_slot(operand.temporary);
  const Datum copied = copy(operand);
  consume(operand);
  return copied;
}

void Translator::consume(const Operand& operand) {
  if (operand.temporary != 0) drop(empty_slot(operand.temporary));
}

void Translator::expect_untyped(const Cell& cell) {
  if (cell.reference == 0) return;
  expect(
      test_with(Condition::Equal, load({cell.reference, MINPHP_OFFSET(Reference, sources), areas::object_headers}), 0));
}

void Translator::replace(const Operand& old, const Datum& datum) {
  const Cell& cell = old.cell;
  if (cell.slot != 0) {
    const Datum replaced = state.slots[cell.slot];
    set_slot(cell.slot, datum);
    return drop(replaced);
  }
  const Datum stored = owned(datum);
  store_datum({cell.at.base, cell.at.offset, areas::of(cell.area)}, stored, old.types);
  if (cell.reference != 0 && stored.may_be(types::container)) suspect_holder(cell.reference);
  Datum replaced = old;
  replaced.is_borrowed = false;
  drop(replaced);
}

void Translator::set_temporary(std::int32_t offset, const Datum& datum) {
  // It has no count, whatever else is unknown of it.
  Slot& slot = state.slots[slot_index(offset)];
  if (!slot.is_dirty) slot.types = slot.may_be(types::junk) ? slot.types & types::junk : types::junk;
  slot.extra = 0;
  slot.is_extra_dirty = false;
  set_slot(slot_index(offset), datum);
}

Outcome Translator::give(const Datum& datum, Instruction* target) {
  if (target == nullptr) target = next();
  if (pc().has(Instruction::discards_result)) {
    drop(datum);
    return go_to(target);
  }
  const std::uint32_t slot = slot_index(pc().a);
  if (pc().kind_a() != OperandKind::Local) {
    set_temporary(pc().a, datum);
    return go_to(target);
  }
  static_cast<Datum&>(state.slots[State::result]) = current(datum);
  // What the instruction has consumed goes before the variable changes.
  release_dropped(Exit::Sequel::Give, target);
  return give_to({.slot = slot}, seen->types[Seen::A], target);
}

// The instruction cannot be done again, so each check here has an exit that only assigns.
Outcome Translator::give_to(Cell cell, Types seen_types, Instruction* target) {
  const auto check = [&](Test test) {
    if (!test.is_true()) guard_with(test, make_exit(Exit::Reason::Check, Exit::Sequel::Give, target));
  };
  Datum old = peek_tag(cell);
  const auto is_likely = [&](Types way) { return old.is(way) || old.may_be(way & seen_types); };
  const auto follow = [&](Types way) {
    check(has_type(old, way));
    learn_cell(cell, old, way);
    if (way == types::alias)
      return give_to({.at = {old.payload}, .area = Area::Global, .types = of_variable}, seen_types, target);
    check(
        test_with(Condition::Equal, load({old.payload, MINPHP_OFFSET(Reference, sources), areas::object_headers}), 0));
    return give_to(behind_reference(old.payload), seen_types, target);
  };
  if (is_likely(types::alias)) return follow(types::alias);
  if (is_likely(types::reference)) {
    if ((seen_types & types::direct) == 0 || old.is(types::reference)) return follow(types::reference);
    const Datum unknown = old;
    return fork(
        has_type(old, types::reference),
        [&] {
          learn_cell(cell, old, types::reference);
          follow(types::reference);
        },
        [&] {
          give_to(
              cell.slot != 0 ? Cell{.slot = cell.slot} : Cell{.at = cell.at, .area = cell.area, .types = unknown.types},
              seen_types & ~types::reference, target);
        });
  }

  const Types direct = old.types & ~(types::reference | types::alias);
  const bool has_had_count = (seen_types & direct & types::counted) != 0 || (direct & types::junk) == 0;
  const Types same = state.slots[State::result].types;
  Types expected = has_had_count || old.types == direct ? direct : direct & types::junk;
  if (cell.slot == 0 && (seen_types & ~(types::indirect | types::direct)) == same && types::is_one_tag(same) &&
      old.may_be(same))
    expected = same;
  check(has_type(old, expected));
  learn_cell(cell, old, expected);
  const Datum result = std::exchange(static_cast<Datum&>(state.slots[State::result]), of_tag(tag::undefined));
  replace({old, cell}, result);
  return go_to(target);
}

}  // namespace minphp::jit
