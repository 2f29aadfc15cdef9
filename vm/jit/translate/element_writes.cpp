// Making arrays, and changing their elements.
#include "vm/interpreter/quick_paths.h"
#include "vm/jit/translate/elements.h"
#include "vm/semantics/conversions.h"

namespace minphp::jit {
namespace {

constexpr ir::Areas changed_by_growth =
    areas::array_headers | areas::of(Area::Element) | areas::allocator | areas::counts;

// A copy for the owner of one count. Null if the memory limit may be waiting to be served.
ArrayData* separate(Vm& vm, ArrayData* shared, std::uint32_t room) {
  if (vm.limits.budget <= 0) return nullptr;
  ArrayData* const copy =
      shared == &ArrayData::empty_array ? ArrayData::make_packed(vm.heap, room) : shared->copy(vm.heap);
  if (!shared->is_immortal()) release_shared(*shared);
  return copy;
}

// As separate(), for the array in a cell.
ArrayData* separate_in(Vm& vm, Value* cell, std::uint32_t room) {
  ArrayData* const copy = separate(vm, cell->as_array().get(), room);
  if (copy != nullptr) cell->set_raw(tag::array, reinterpret_cast<std::int64_t>(copy));
  return copy;
}

void make_room_to_push(Vm& vm, ArrayData* array, int /*unused*/) {
  if (array->is_packed() && vm.limits.budget > 0)
    array->reserve(std::max<std::size_t>(std::size_t{2} * array->end_position(), 4));
}

// These add a null if the key is missing.
Value* reach_integer(ArrayData* array, std::int64_t key) { return &array->find_or_add(key); }
Value* reach_string(ArrayData* array, const StringData* text) {
  Value* const found = array->find(*reinterpret_cast<const String*>(&text));
  const Value key = Value::pointing(tag::of(Type::String), text);
  return found != nullptr ? found : add_keyed(*array, key);
}
Value* reach_name(ArrayData* array, const Value* name, FieldCache* cache) {
  Value* const found = cache->find(*array, *name);
  return found != nullptr ? found : add_named(*array, *name);
}
Value* push_slot(ArrayData* array) { return push_null(*array); }

// The element is in the native frame afterwards, with its count.
void take_element(ArrayData* array, Tag tag, std::int64_t payload, Value* removed) {
  const Value key = Value::adopt({tag & ~tag::counted, payload});
  new (removed) Value(array->remove(as_key(key)));
}

ArrayData* allocate_list(Vm* vm, std::uint32_t size) {
  ArrayData* list = ArrayData::make_packed(vm->heap, size);
  list->push_slots(size);
  return list;
}

// Stores into a slot that holds nothing.
void fill(Translator& t, Address slot, const Datum& value) { t.store_datum(slot, t.owned(value)); }

// The array in the variable or the place, which is first copied if it is shared. Null becomes an array.
Id make_unique(Translator& t, const Operand& container, std::uint32_t room) {
  const Cell& cell = container.cell;
  Datum array = container;
  if (container.is(types::without_payload)) {
    t.expect_untyped(cell);
    t.replace(container, array = t.literal(Array()));
  }
  const bool is_new = t.is_virtual(array);
  const bool is_sole = is_new && t.state.things[array.thing].count == 1;
  array = t.made_real(array);
  if (is_sole) return array.payload;
  if (cell.slot != 0) t.count_slot(t.state.slots[cell.slot]);
  t.count_borrowed(types::array);
  const Test is_shared = t.value_of(array.payload)
                             ? Test()
                             : t.test_with(Condition::NotEqual, t.load({array.payload, 0, areas::counts}, 4), 1);
  // A loop that writes to an array mostly copies it only in its first round, if at all. With an exit for that, it has
  // nothing in it that could keep the array's fields from being hoisted.
  const bool may_copy =
      t.seen->has(Seen::Shared) || (t.seen->copies > 0 && (t.is_hasty() || t.state.loops.empty() ||
                                                           t.pc().op == Op::PushElement || t.seen->has(Seen::Missing)));
  if (!is_shared.is_true() && !is_new && !may_copy) {
    t.expect(!is_shared);
    t.learn_type(array, types::of_tag(tag::array));
    return array.payload;
  }
  constexpr ir::Areas changed = areas::counts | areas::allocator;
  const Id unique = cell.slot != 0 ? t.rarely(is_shared, as_service<separate>, changed, array.payload, t.constant(room),
                                              array.payload)
                                   : t.rarely(is_shared, as_service<separate_in>, changed | areas::of(cell.area),
                                              t.address_of(cell.at), t.constant(room), array.payload);
  t.expect_done(unique);
  if (cell.slot != 0) t.set_slot(cell.slot, t.of_tag(tag::array, unique));
  return unique;
}

// The container of a write. It is held by a variable, or by what a place points at.
std::optional<Operand> container_to_change(Translator& t, bool is_b, Types handled) {
  std::optional<Operand> container = is_b ? t.b(types::plain | types::undefined) : t.a(types::plain | types::undefined);
  if (!container || !t.narrow(*container, handled)) return std::nullopt;
  const bool is_temporary = container->temporary != 0 && (container->cell.slot == container->temporary ||
                                                          t.state.slots[container->temporary].is(types::reference));
  return is_temporary && !container->is(types::object) ? std::nullopt : container;
}

// `$a[] = $a` needs the old array, which is no longer there once that has been changed in place.
void expect_other_array(Translator& t, const Operand& value, Id array) {
  if (value.may_be(types::array) && value.temporary == 0 && value.literal == nullptr && !t.is_virtual(value))
    t.expect(t.test(Condition::NotEqual, t.as_integer(t.current(value).payload), array));
}

// The cell of the element, which is added if it is missing. C++ does it all.
Cell add_element(Translator& t, Id array, const Operand& key) {
  const Id element = key.is(types::integer) ? t.call(reach_integer, changed_by_growth, {array, key.payload})
                     : !is_name(key)
                         ? t.call(reach_string, changed_by_growth, {array, key.payload})
                         : t.call(reach_name, changed_by_growth,
                                  {array, t.pointer(key.literal), t.pointer(&cache_of<FieldCache>(&t.pc()))});
  return element_at({element}, false);
}

// The slot after the last of a list that has the room, which holds nothing.
Address take_next_slot(Translator& t, Id array, Id used) {
  const Address size = in_array(array, MemoryLayout::array_size);
  t.store(size, t.compute_with(Code::Add, t.load(size, 4), 1), 4);
  t.store(in_array(array, MemoryLayout::array_used), t.compute_with(Code::Add, used, 1), 4);
  return {t.compute(Code::Add, t.load(in_array(array, MemoryLayout::array_values)),
                    t.compute_with(Code::ShiftLeft, used, 4)),
          0, areas::of(Area::Element)};
}

// As add_element(), with no call for the key that comes next in a list.
Cell add_to_list(Translator& t, Id array, const Operand& key) {
  const Id used = t.load(in_array(array, MemoryLayout::array_used), 4);
  const Test has_room = t.test(Condition::Below, used, t.load(in_array(array, MemoryLayout::array_capacity), 4));
  const Id mismatch = t.select(has_room, t.compute(Code::Xor, key.payload, used), t.constant(1));
  if (!t.takes_case(Question::Quick, 2, t.test_with(Condition::Equal, mismatch, 0))) return add_element(t, array, key);
  const Address slot = take_next_slot(t, array, used);
  t.store_datum(slot, t.of_tag(tag::null));
  t.store(in_array(array, MemoryLayout::array_next_key), t.compute_with(Code::Add, used, 1));
  return {.at = {slot.base}, .area = Area::Element, .types = types::null};
}

// The same, with no call for an element that is where it has been.
Cell reach_element(Translator& t, Id array, const Operand& key) {
  const bool has_been_missing =
      t.seen->has(Seen::Missing) || !t.seen->has(Seen::Packed | Seen::Record | Seen::HashTable);
  std::optional<Cell> cell = locate_in_list(t, array, key, has_been_missing);
  const bool is_list = cell.has_value();
  if (!cell) cell = locate_by_shape(t, array, key);
  if (cell && !has_been_missing) return *cell;
  if (cell && cell->types != types::undefined) {
    const Test is_there = (cell->types & types::undefined) == 0
                              ? Test()
                              : t.test_with(Condition::NotEqual, t.load_tag(cell->at, Area::Element), tag::undefined);
    if (t.takes_case(Question::Quick, 1, is_there)) return element_at(cell->at, false);
  }
  return is_list && !t.is_hasty() ? add_to_list(t, array, key) : add_element(t, array, key);
}

// The slot at the end of the array, which holds nothing.
Address push_element(Translator& t, Id array) {
  if (t.seen->has(Seen::Record | Seen::HashTable)) {
    const Id slot = t.call(push_slot, changed_by_growth, {array});
    t.expect_done(slot);
    return {slot, 0, areas::of(Area::Element)};
  }
  const auto field = [&](std::int32_t offset) { return t.load(in_array(array, offset), 4); };
  t.expect(is_packed(t, array));
  const Id used = field(MemoryLayout::array_used);
  t.expect(t.test(Condition::LessOrEqual, t.load(in_array(array, MemoryLayout::array_next_key)), used));
  t.call_if(t.test(Condition::AboveOrEqual, used, field(MemoryLayout::array_capacity)), as_service<make_room_to_push>,
            changed_by_growth, array);
  t.expect(t.test(Condition::Below, used, field(MemoryLayout::array_capacity)));
  return take_next_slot(t, array, used);
}

Outcome give_element_place(Translator& t, const Cell& cell, const Operand& container, const Operand& key) {
  const Types seen =
      t.seen->types[Seen::Item] | (t.seen->has(Seen::Missing) || t.seen->types[Seen::Item] == 0 ? types::null : 0);
  const std::optional<Operand> element =
      t.look_at(cell, (seen & types::reference) != 0 ? types::plain | types::reference : seen, Seen::Item,
                types::plain | types::reference);
  if (!element) return Outcome::Unsupported;
  // As suspect_before_writing().
  if (element->may_be(types::object | types::reference))
    t.suspect_holder(t.as_integer(element->payload), t.has_type(*element, types::object | types::reference));
  t.consume(key);
  t.consume(container);
  return t.give(place_of(t, cell));
}

}  // namespace

Outcome translate_change_element(Translator& t) {
  const Instruction& pc = t.pc();
  const bool is_place = pc.op == Op::ElementPlace;
  const bool assigns = pc.op == Op::AssignElement;
  const auto access = static_cast<Access>(pc.mode & place_mode::access);
  const bool adds = assigns || (is_place && (access == Access::Write || access == Access::Reference));
  if ((is_place ? pc.kind_c() : pc.kind_b()) == OperandKind::Other) return Outcome::Unsupported;
  const std::optional<Operand> container = container_to_change(
      t, is_place,
      types::array | (adds ? types::null | types::undefined : 0) | (assigns ? types::string | types::object : 0));
  if (!container) return Outcome::Unsupported;
  if (container->is(types::string)) return set_byte(t, *container);
  std::optional<Operand> key = is_place ? t.c() : t.b();
  const std::optional<Operand> value = assigns ? t.c() : Operand{t.of_tag(tag::null)};
  if (!key || !value) return Outcome::Unsupported;
  if (container->is(types::object))
    return call_for_element(t, *container, &Class::MagicMethods::offset_set, {*key, *value});
  if (!t.narrow(*key, types::integer | types::string)) return Outcome::Unsupported;
  // A variable that is null now would be an array by the time that it is read again.
  if (container->is(types::without_payload) && value->temporary == 0 && value->literal == nullptr && assigns &&
      value->may_be(types::null))
    return Outcome::Unsupported;
  if (value->thing != 0 && value->thing == container->thing) return Outcome::Unsupported;
  if (container->is(types::array) && !t.is_virtual(*container)) expect_other_array(t, *value, container->payload);

  const Id array = make_unique(t, *container, 0);
  if (!adds && t.seen->has(Seen::Missing)) t.foresee_failure();
  // Where null has become an array there must be no more cases, since each would make that array again.
  const bool was_null = container->is(types::without_payload);
  Cell cell = was_null ? add_element(t, array, *key)
              : adds   ? reach_element(t, array, *key)
                       : locate_element(t, array, *key, false);
  if (was_null) cell.types = types::null;
  if (is_place) return give_element_place(t, cell, *container, *key);
  const std::optional<Operand> old = t.look_at(
      cell,
      t.seen->types[Seen::Item] |
          (assigns && (t.seen->has(Seen::Missing) || t.seen->types[Seen::Item] == 0) ? types::null | types::direct : 0),
      Seen::Item, types::plain);
  if (!old) return Outcome::Unsupported;
  if (!assigns) return modify(t, *old, false, {*key, *container});
  t.expect_untyped(old->cell);
  t.replace(*old, t.take_assigned(*value));
  t.consume(*key);
  t.consume(*container);
  return Outcome::Next;
}

Outcome translate_push_element(Translator& t) {
  const std::optional<Operand> container =
      container_to_change(t, false, types::array | types::null | types::undefined | types::object);
  const std::optional<Operand> value = container ? t.c() : std::nullopt;
  if (!value) return Outcome::Unsupported;
  if (container->is(types::object))
    return call_for_element(t, *container, &Class::MagicMethods::offset_set, {Operand{t.of_tag(tag::null)}, *value});
  if (container->is(types::without_payload) && value->temporary == 0 && value->literal == nullptr &&
      value->may_be(types::null))
    return Outcome::Unsupported;
  if (value->thing != 0 && value->thing == container->thing) return Outcome::Unsupported;
  if (container->is(types::array) && !t.is_virtual(*container)) expect_other_array(t, *value, container->payload);
  constexpr std::uint32_t first_room = 4;
  const Address slot = push_element(t, make_unique(t, *container, first_room));
  fill(t, slot, t.take_assigned(*value));
  t.consume(*container);
  return Outcome::Next;
}

Outcome translate_unset_element(Translator& t) {
  const std::optional<Operand> container = container_to_change(t, false, types::array);
  const std::optional<Operand> key = container ? t.b(types::integer | types::string) : std::nullopt;
  if (!key) return Outcome::Unsupported;
  const Address removed = Tracker::staged(0);
  t.call(take_element, changed_by_growth,
         {make_unique(t, *container, 0), key->tag, key->payload, t.address_of(removed)});
  t.drop({.tag = t.load_tag(removed, Area::Frame),
          .payload = t.load(removed),
          .types = types::undefined | types::plain | types::reference});
  t.consume(*key);
  t.consume(*container);
  return Outcome::Next;
}

Datum make_list(Translator& t, std::span<const Datum> values) {
  if (values.empty()) return t.literal(Array());
  const auto size = static_cast<std::uint32_t>(values.size());
  if (const Blueprint* blueprint = t.cache.blueprint_of_array(size, nullptr)) {
    const Datum list = t.make_thing({.kind = Thing::Kind::Array, .blueprint = blueprint}, size);
    for (std::uint32_t i = 0; i < size; ++i) t.set_slot(t.state.things[list.thing].first + i, values[i]);
    return list;
  }
  const Id list = t.call(allocate_list, areas::allocator, {t.engine(), t.constant(size)});
  const Id slots = t.load(in_array(list, MemoryLayout::array_values));
  for (std::uint32_t i = 0; i < size; ++i) fill(t, {slots, static_cast<std::int32_t>(i * sizeof(Value))}, values[i]);
  return t.of_tag(tag::array, list);
}

Outcome translate_new_array(Translator& t) {
  constexpr std::size_t most_values = 48;
  const Instruction& pc = t.pc();
  Shape* const shape = pc.op == Op::NewRecord ? constant_at(&pc, pc.b).as_array()->shape_for_copy(t.vm.heap) : nullptr;
  const Blueprint* const of_record = shape != nullptr ? t.cache.blueprint_of_array(pc.mode, shape) : nullptr;
  if (pc.mode > most_values || (pc.op == Op::NewRecord && of_record == nullptr)) return Outcome::Unsupported;
  std::vector<Operand> operands;
  for (std::size_t i = 0; i < pc.mode; ++i) {
    const std::optional<Operand> operand = t.listed(i);
    if (!operand) return Outcome::Unsupported;
    operands.push_back(*operand);
  }
  std::vector<Datum> values;
  for (const Operand& each : operands) values.push_back(t.take(each));
  if (pc.op == Op::NewList) return t.give(make_list(t, values));
  const Datum record = t.make_thing({.kind = Thing::Kind::Array, .blueprint = of_record, .shape = shape}, pc.mode);
  for (std::uint32_t i = 0; i < pc.mode; ++i) t.set_slot(t.state.things[record.thing].first + i, values[i]);
  return t.give(record);
}

}  // namespace minphp::jit
