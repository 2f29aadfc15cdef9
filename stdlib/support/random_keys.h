// Picking keys of an array at random, with the very draws that PHP makes.
//
// `draw(highest, misses)` gives a number from 0 to `highest`, or nothing to give up, and the result is then undefined.
// `misses` counts the draws in a row that were of no use.
#pragma once

#include <optional>
#include <vector>

#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// For a built-in whose arguments are the array and the count. False, with a ValueError.
inline bool check_pick(Call& call, const Array& array, std::int64_t wanted) {
  if (array.empty()) {
    call.value_error(1, "must not be empty");
  } else if (wanted < 1 || wanted > std::int64_t{array.size()}) {
    call.value_error(2, "must be between 1 and the number of elements in argument #1 ($array)");
  }
  return !call.failed();
}

template <typename Draw>
Value pick_key(const ArrayData& array, Draw draw) {
  const bool is_sparse = 2 * array.size() < array.end_position();
  for (int misses = 0;; ++misses) {
    const std::optional<std::int64_t> drawn = draw((is_sparse ? array.size() : array.end_position()) - 1, misses);
    if (!drawn) return {};
    const auto number = static_cast<std::uint32_t>(*drawn);
    const std::uint32_t position = is_sparse ? position_of_index(array, number) : number;
    if (!array.value_at(position).is_undefined()) return array.key_at(position).to_value();
  }
}

template <typename Draw>
Value pick_keys(Heap& heap, const Array& array, std::int64_t wanted, Draw draw) {
  const std::int64_t size = array.size();
  // To pick most of the keys, it draws those to leave out.
  const bool draws_unwanted = wanted > size / 2;
  std::vector<bool> is_drawn(size);
  int misses = 0;
  for (std::int64_t missing = draws_unwanted ? size - wanted : wanted; missing > 0;) {
    const std::optional<std::int64_t> drawn = draw(size - 1, misses);
    if (!drawn) return {};
    misses = is_drawn[*drawn] ? misses + 1 : 0;
    if (misses == 0) --missing;
    is_drawn[*drawn] = true;
  }
  Array keys(heap, wanted);
  std::size_t index = 0;
  for (const auto [key, value] : array) {
    if (is_drawn[index++] != draws_unwanted) push(*keys, key.to_value());
  }
  return keys;
}

}  // namespace minphp
