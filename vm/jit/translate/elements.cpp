// Finding and reading the elements of arrays.
#include "vm/jit/translate/elements.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/semantics/conversions.h"

namespace minphp::jit {
namespace {

const Value* or_undefined(const Value* found) { return found != nullptr ? found : &undefined_value(); }
const Value* find_integer(const ArrayData* array, std::int64_t key) { return or_undefined(array->find(key)); }
const Value* find_string(const ArrayData* array, const StringData* key) {
  return or_undefined(array->find(*reinterpret_cast<const String*>(&key)));
}
const Value* find_name(const ArrayData* array, const Value* name, FieldCache* cache) {
  return or_undefined(cache->find(*array, *name));
}

// The slot of a virtual array that a constant key means, 0 if there is none, or nothing if that is not known.
std::optional<std::uint32_t> virtual_element(Translator& t, const Datum& array, const Operand& key) {
  const std::optional<std::int64_t> bits = t.is_virtual(array) ? t.value_of(key.payload) : std::nullopt;
  if (!bits) return std::nullopt;
  const Thing& thing = t.state.things[array.thing];
  const auto* const text = reinterpret_cast<const StringData*>(*bits);
  const Key index = key.is(types::string) ? Key(*reinterpret_cast<const String*>(&text)) : Key(*bits);
  const std::uint64_t position = index.is_int() == (thing.shape != nullptr) ? UINT64_MAX
                                 : index.is_int()                           ? index.as_int()
                                                  : thing.shape->position_of(index.as_string());
  return position < thing.size ? thing.first + position : 0;
}

std::optional<Operand> look_up(Translator& t, const Operand& array, Operand& key, bool may_be_missing) {
  if (!t.narrow(key, types::integer | types::string)) return std::nullopt;
  if (const std::optional<std::uint32_t> slot = virtual_element(t, array, key)) {
    if (*slot != 0) return t.in_slot(*slot, t.seen->types[Seen::Item], Seen::Item, false);
    return may_be_missing ? std::optional(Operand{t.of_tag(tag::undefined)}) : std::nullopt;
  }
  const bool has_been_missing = t.seen->has(Seen::Missing);
  if (has_been_missing && !may_be_missing) t.foresee_failure();
  const bool is_missing_allowed = may_be_missing && (has_been_missing || !t.seen->has(Seen::Packed));
  const Cell cell = locate_element(t, t.made_real(array).payload, key, is_missing_allowed);
  return t.look_at(
      cell, t.seen->types[Seen::Item] | (has_been_missing && may_be_missing ? types::undefined | types::direct : 0),
      Seen::Item, may_be_missing ? types::plain | types::undefined : types::plain);
}

}  // namespace

Id size_of_array(Translator& t, const Datum& array) {
  if (t.is_virtual(array)) return t.constant(t.state.things[array.thing].size);
  return t.load(in_array(t.current(array).payload, MemoryLayout::array_size), 4);
}

Test is_packed(Translator& t, Id array) {
  return t.test_with(Condition::LacksBits, t.load(in_array(array, MINPHP_OFFSET(Counted, flags)), 1),
                     MemoryLayout::array_is_not_packed);
}

Id find_element(Translator& t, Id array, const Operand& key) {
  return key.is(types::integer) ? t.call(find_integer, 0, {array, key.payload})
                                : t.call(find_string, 0, {array, key.payload});
}

bool is_name(const Operand& key) {
  return key.literal != nullptr && key.literal->is_string() && as_key(*key.literal).is_string();
}

std::optional<Cell> locate_by_shape(Translator& t, Id array, const Operand& key) {
  constexpr std::size_t most_shapes = 3;
  const Seen& seen = *t.seen;
  if (!is_name(key) || !seen.has(Seen::Record) || seen.targets == nullptr || !seen.targets->are_at_most(most_shapes))
    return std::nullopt;
  const Id shape = t.load(in_array(array, MemoryLayout::array_shape_id), 4);
  const auto& shapes = seen.targets->list;
  for (std::uint32_t index = 0; index < shapes.size(); ++index) {
    // A site that has met objects too has their classes among its targets.
    const auto id = static_cast<std::uint32_t>(shapes[index].identity >> 32);
    const auto position = static_cast<std::uint32_t>(shapes[index].identity);
    const bool is_last = index + 1 == shapes.size() && !seen.has(Seen::Packed | Seen::HashTable);
    if (id < Shape::first_id ||
        !t.takes_case(Question::Shape, index, t.test_with(Condition::Equal, shape, id), is_last))
      continue;
    if (position == Shape::missing)
      return Cell{.at = {t.pointer(&undefined_value())}, .area = Area::Element, .types = types::undefined};
    return element_at(
        {t.load(in_array(array, MemoryLayout::array_values)), static_cast<std::int32_t>(position * sizeof(Value))},
        false);
  }
  return std::nullopt;
}

std::optional<Cell> locate_in_list(Translator& t, Id array, const Operand& key, bool may_be_missing) {
  if (!key.is(types::integer) || !t.seen->has(Seen::Packed) ||
      !t.takes_case(Question::Layout, 0, is_packed(t, array), !t.seen->has(Seen::Record | Seen::HashTable))) {
    return std::nullopt;
  }
  const Id values = t.load(in_array(array, MemoryLayout::array_values));
  const Test is_inside = t.test(Condition::Below, key.payload, t.load(in_array(array, MemoryLayout::array_used), 4));
  if (!may_be_missing) t.expect(is_inside);
  const Id element = t.compute(Code::Add, values, t.compute_with(Code::ShiftLeft, key.payload, 4));
  return element_at({may_be_missing ? t.select(is_inside, element, t.pointer(&undefined_value())) : element});
}

Cell locate_element(Translator& t, Id array, const Operand& key, bool may_be_missing) {
  if (const std::optional<Cell> cell = locate_in_list(t, array, key, may_be_missing)) return *cell;
  if (const std::optional<Cell> cell = locate_by_shape(t, array, key)) return *cell;
  if (!is_name(key) || info_of(t.pc().op).cache_words == 0) return element_at({find_element(t, array, key)});
  return element_at({t.call(find_name, 0, {array, t.pointer(key.literal), t.pointer(&cache_of<FieldCache>(&t.pc()))})});
}

Outcome translate_get_element(Translator& t) {
  const bool is_quiet = t.pc().mode_as<Access>() == Access::Quiet;
  std::optional<Operand> container = t.b(is_quiet ? types::plain | types::undefined : types::plain);
  std::optional<Operand> key = container ? t.c() : std::nullopt;
  if (!key ||
      !t.narrow(*container, types::array | types::string | (is_quiet ? types::null | types::undefined : types::object)))
    return Outcome::Unsupported;
  if (container->is(types::string)) return get_byte(t, *container, *key);
  if (container->is(types::object)) return call_for_element(t, *container, &Class::MagicMethods::offset_get, {*key});
  const std::optional<Operand> element =
      container->is(types::array) ? look_up(t, *container, *key, is_quiet) : Operand{t.of_tag(tag::null)};
  if (!element) return Outcome::Unsupported;
  const Datum result = t.defined(t.copy(*element));
  t.consume(*key);
  t.consume(*container);
  return t.give(result);
}

Outcome translate_jump_if_element(Translator& t) {
  const bool asks_truth = (t.pc().mode & jump_mode::truthy) != 0;
  std::optional<Operand> container = t.b(types::plain | types::undefined);
  std::optional<Operand> key = container ? t.c() : std::nullopt;
  if (!key || !t.narrow(*container, types::array | types::null | types::undefined |
                                        (asks_truth ? 0 : types::string | types::object)))
    return Outcome::Unsupported;
  if (container->is(types::object)) return call_for_element(t, *container, &Class::MagicMethods::offset_exists, {*key});
  if (container->is(types::without_payload)) return branch(t, Test::of(false), {*key, *container});
  if (container->is(types::string)) {
    if (!t.narrow(*key, types::integer)) return Outcome::Unsupported;
    t.expect(t.test_with(Condition::GreaterOrEqual, key->payload, 0));
    return branch(t, t.test(Condition::Below, key->payload, size_of_string(t, *container)), {*key, *container});
  }
  const std::optional<Operand> element = look_up(t, *container, *key, true);
  return element ? jump_if_present(t, *element, {*key, *container}) : Outcome::Unsupported;
}

}  // namespace minphp::jit
