// Lists whose values become arguments.
#include "vm/jit/translate/elements.h"
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

// It is a list without holes.
void expect_dense(Translator& t, const Datum& list) {
  if (t.is_virtual(list)) return;
  t.expect(is_packed(t, list.payload));
  t.expect(
      t.test(Condition::Equal, t.load(in_array(list.payload, MemoryLayout::array_used), 4), size_of_array(t, list)));
}

bool is_record(Translator& t, const Datum& array) {
  return t.is_virtual(array) && t.state.things[array.thing].shape != nullptr;
}

}  // namespace

// The list can then be consumed without a release: either another owner keeps it, or it is virtual and its values are
// consumed too.
std::optional<std::vector<Operand>> unpack(Translator& t, const Operand& list) {
  constexpr int most_sizes = 3;
  if (is_record(t, list) || (list.temporary != 0 && list.temporary != list.cell.slot)) return std::nullopt;
  std::vector<Operand> values;
  const auto next_number = [&] { return static_cast<std::uint16_t>(Operand::first_listed + values.size()); };
  const Types seen = t.seen->types[Seen::Item];
  if (t.is_virtual(list)) {
    const Thing thing = t.state.things[list.thing];
    for (std::uint32_t slot = thing.first; slot < thing.first + thing.size; ++slot) {
      if (!t.state.slots[slot].is(types::plain)) return std::nullopt;
      values.push_back(t.in_slot(slot, seen, next_number(), list.temporary != 0 && thing.count == 1));
    }
    return values;
  }
  const unsigned sizes = t.seen->sizes;
  if ((list.temporary != 0 && list.is_owner()) || sizes == 0 || sizes >> Seen::other_size != 0 ||
      std::popcount(sizes) > most_sizes)
    return std::nullopt;
  expect_dense(t, list);
  std::uint32_t size = 0;
  while ((sizes >> size & 1) == 0 ||
         !t.takes_case(Question::Layout, size, t.test_with(Condition::Equal, size_of_array(t, list), size),
                       sizes >> size == 1))
    ++size;
  while (values.size() < size) {
    const Address at{t.load(in_array(list.payload, MemoryLayout::array_values)),
                     static_cast<std::int32_t>(values.size() * sizeof(Value))};
    values.push_back(*t.look_at(element_at(at, false), seen, next_number(), types::plain));
  }
  return values;
}

Outcome translate_spread(Translator& t) {
  const Id function = kept_function(t);
  const std::optional<Operand> source = function != 0 ? t.c(types::array) : std::nullopt;
  if (!source || is_record(t, *source)) return Outcome::Unsupported;
  const Operand before = t.in_slot(t.slot_index(t.pc().a), types::array, Seen::A, true);
  const bool is_first = before.payload == t.pointer(&ArrayData::empty_array);
  if (!is_first && !t.is_virtual(before)) return Outcome::Unsupported;
  t.expect(t.test_with(Condition::Equal, t.load({function, MINPHP_OFFSET(Function, takes_references)}, 1), 0));
  // The callee gets copies of the values, so the list itself can serve.
  if (is_first && t.next()->op == Op::CallWithArray) {
    expect_dense(t, *source);
    t.set_slot(before.cell.slot, t.take(*source));
    return Outcome::Next;
  }
  const std::optional<std::vector<Operand>> first = is_first ? std::vector<Operand>() : unpack(t, before);
  const std::optional<std::vector<Operand>> rest = first ? unpack(t, *source) : std::nullopt;
  if (!rest) return Outcome::Unsupported;
  std::vector<Datum> values;
  for (const Operand& each : *first) values.push_back(t.take(each));
  for (const Operand& each : *rest) values.push_back(t.take(each));
  t.consume(before);
  t.consume(*source);
  t.set_temporary(t.pc().a, make_list(t, values));
  return Outcome::Next;
}

}  // namespace minphp::jit
