// Making the result of an array function
//
// An array is either packed, a plain list of values, or a hash table. A function that knows its result's size and kind
// makes it once, with that room, and fills it without the checks of a general insertion. A size that the script has
// chosen is first admitted against the memory limit, and long work is counted against the time limit with a tick.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "stdlib/support/clamped_range.h"
#include "stdlib/support/elements.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// For a list that was made with enough room.
inline void push(ArrayData& list, Value value) { list.push_slot().initialize(std::move(value)); }

// As copy_for_container, into an unwritten slot.
[[gnu::always_inline]] inline void copy_into(Value& slot, const Value& value) {
  const Value& copied = value.is_reference() && value.counted()->is_unique() ? value.as_reference().value : value;
  if (copied.is_counted()) ++copied.counted()->count;
  slot.set_raw(copied);
}

// An empty array for keys of `model`, in their order.
inline Array array_like(Heap& heap, const ArrayData& model, std::size_t capacity = 0) {
  return model.is_packed() ? Array(heap, capacity) : Array::hash(heap, capacity);
}

// An empty array for the elements of `model` with their integer keys renumbered, judged by its first key.
inline Array renumbering_array(Heap& heap, const ArrayData& model, std::size_t capacity) {
  return model.empty() || (*model.begin()).key.is_int() ? Array(heap, capacity) : Array::hash(heap, capacity);
}

// A string key must be missing; an integer key gives way to the next free one.
inline void add_renumbered(ArrayData& array, Key key, Value value) {
  if (key.is_int()) {
    array.append(std::move(value));
  } else {
    array.add(key, std::move(value));
  }
}

// ArrayData::add, without the call for a key that simply continues a list.
[[gnu::always_inline]] inline void add_in_order(ArrayData& array, Key key, Value value) {
  if (key.is_int() && key.as_int() == array.end_position() && array.has_room_to_push()) {
    push(array, std::move(value));
  } else {
    array.add(key, std::move(value));
  }
}

// ArrayData::set, likewise.
[[gnu::always_inline]] inline void set_in_order(ArrayData& array, Key key, Value value) {
  if (key.is_int() && key.as_int() == array.end_position() && array.has_room_to_push()) {
    push(array, std::move(value));
  } else {
    array.set(key, std::move(value));
  }
}

// Whether renumbering would leave the array as it is, the key that `[]` takes included.
inline bool is_plain_list(const ArrayData& array) {
  return array.is_dense() && (array.next_key() == array.size() || &array == &ArrayData::empty_array);
}

// For a number of elements that a script chose. False, with the fatal error, if they cannot be had.
inline bool admit_elements(Heap& heap, std::uint64_t count) {
  return count < ArrayData::max_size ? heap.admit(count, sizeof(Value)) : heap.refuse(count * sizeof(Value));
}

// As admit_elements(), for a hash table, which can take five times the room of a list.
inline bool admit_table(Heap& heap, std::size_t count) {
  return count <= 64 || heap.admit(std::bit_ceil(count), sizeof(ArrayData::Bucket) + (2 * sizeof(std::uint32_t)));
}

// A copy that has no spare room.
Array compacted(Heap& heap, const ArrayData& array);

// For a result that was given room for `expected` elements, and may have got far fewer.
inline Array without_waste(Heap& heap, Array result, std::size_t expected) {
  return expected > 64 && result.size() < expected / 4 ? compacted(heap, *result) : std::move(result);
}

inline Failed next_key_is_taken(Vm& vm) {
  return vm.throw_error("Cannot add element to the array as the next element is already occupied");
}

// Fills unwritten slots with copies of one value.
inline void fill_slots(std::span<Value> slots, const Value& value) {
  const Value filler = value;  // a local, which the stores cannot change
  if (filler.is_counted()) filler.counted()->count += static_cast<std::uint32_t>(slots.size());
#pragma GCC unroll 4
  for (Value& slot : slots) slot.set_raw(filler);
}

// Adds the values of any array to a list that has the room.
inline void push_values(ArrayData& list, const ArrayData& source) {
  if (source.is_dense()) return list.push_copies(source.list_values());
  Value* slot = list.push_slots(source.size());
  for (const auto [key, value] : Elements(source)) copy_into(*slot++, value);
}

// The effects of a function that runs no PHP code, but is not pure: it reads through the references that an array may
// hold, or changes a variable.
inline constexpr Effects on_elements = effect::uses_state | effect::may_throw;

// Counts work that is linear in `elements` against the time limit.
inline bool tick_for(Vm& vm, std::size_t elements) { return vm.tick(static_cast<std::int32_t>(elements / 8) + 1); }

// After adding to a result that can outgrow its input. The limits are looked at now and then.
inline bool tick_for_growth(Vm& vm, const ArrayData& result) { return result.size() % 1024 != 0 || vm.tick(); }

// The part of an array that an offset and a length name. Either may count from the end.
struct Slice {
  Slice(std::int64_t size, std::int64_t offset, std::optional<std::int64_t> length) {
    const ClampedRange range = clamped_range(size, offset, length);
    start = static_cast<std::uint32_t>(range.start);
    count = static_cast<std::uint32_t>(range.count);
  }

  std::uint32_t start;
  std::uint32_t count;
};

// The position of the element that has `index` others before it.
inline std::uint32_t position_of_index(const ArrayData& array, std::uint32_t index) {
  if (array.size() == array.end_position()) return index;
  std::uint32_t position = array.skip_holes(0);
  for (; index > 0; --index) position = array.skip_holes(position + 1);
  return position;
}

// The number of elements before a position.
inline std::uint32_t index_of_position(const ArrayData& array, std::uint32_t position) {
  position = std::min(position, array.end_position());
  if (array.size() == array.end_position()) return position;
  std::uint32_t index = 0;
  for (std::uint32_t at = array.skip_holes(0); at < position; at = array.skip_holes(at + 1)) ++index;
  return index;
}

// Gives a variable that holds an array other elements. A foreach by reference that had passed `index` of the old ones
// goes on after `moved_to(index)` of the new.
template <typename Move>
void replace_elements(Heap& heap, Value& variable, Array elements, Move moved_to) {
  if (heap.cursor_positions.empty()) {
    variable = std::move(elements);
    return;
  }
  ArrayData& old = elements.edit(heap);
  variable.edit_array(heap).swap_elements(old, [&](std::uint32_t at) { return moved_to(index_of_position(old, at)); });
}

}  // namespace minphp
