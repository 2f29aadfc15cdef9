// Finding the order of an array's elements, for the sorts and for the functions that sort in order to compare.
#pragma once

#include <cstdint>

#include "stdlib/php/standard/arrays/sorting.h"

namespace minphp {

using Positions = HeapVector<std::uint32_t>;

// Compares two elements as a SortOrder says. After a failure all are equal.
class Comparison {
 public:
  Comparison(Call& call, const SortOrder& order) : call_(call), order_(order) {}

  [[nodiscard]] const SortOrder& order() const { return order_; }
  // Below, at or above 0.
  int operator()(const ArrayData& left, std::uint32_t left_position, const ArrayData& right,
                 std::uint32_t right_position) const;
  // The comparison within a sort, where a callback may answer with a bool.
  int for_sorting(const ArrayData& array, std::uint32_t left, std::uint32_t right);

  // The positions of the array's elements, sorted. The caller holds a count of the array.
  Positions sort(const ArrayData& array);
  // Sorts positions that are in any order, and keeps that order among equals. False, with nothing done, unless the
  // elements have a total order that can be found without a diagnostic.
  bool sort_stably(const ArrayData& array, Positions& positions) const;

 private:
  [[nodiscard]] Value operand(const ArrayData& array, std::uint32_t position) const {
    return order_.by_key ? array.key_at(position).to_value() : array.value_at(position);
  }
  void lend(const ArrayData& array, std::uint32_t position, Value& slot) const {
    if (order_.by_key) {
      slot.set_raw(array.key_at(position).to_value());
    } else {
      slot.set_raw(array.value_at(position));
    }
  }
  [[nodiscard]] int by_flags(const Value& left, const Value& right) const;
  [[nodiscard]] int quietly(const Value& left, const Value& right) const;
  int in_general(const ArrayData& left, std::uint32_t left_position, const ArrayData& right,
                 std::uint32_t right_position) const;
  bool sort_without_comparing(const ArrayData& array, Positions& positions) const;

  Call& call_;
  SortOrder order_;
  bool has_warned_of_bools_ = false;
};

// In the array's own order.
Positions element_positions(Heap& heap, const ArrayData& array);

}  // namespace minphp
