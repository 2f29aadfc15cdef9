// Comparing without the engine
//
// Most of what sorts, heaps and searches compare is numbers, short strings, or small tuples of those, such as
// [$distance, $node]. Comparing these raises nothing, runs no PHP code and takes a bounded time, so it needs neither
// the engine nor a guard against recursion. The functions here give what compare() gives, or `undecided` if it must be
// asked.
#pragma once

#include "lang/values/array.h"
#include "vm/semantics/operators.h"

namespace minphp {

inline constexpr int undecided = 2;

// As <=> on floats: 1 if either is NAN.
inline int order_of_floats(double left, double right) { return left < right ? -1 : left != right; }

// Whether the value is a string that is too short for reading it to count against the time limit.
inline bool is_short_string(const Value& value) { return value.is_string() && value.as_string().size() <= 256; }

[[gnu::always_inline]] inline int compare_scalars_quietly(const Value& left, const Value& right) {
  if (left.is_int()) {
    if (right.is_int()) return (left.as_int() > right.as_int()) - (left.as_int() < right.as_int());
    return right.is_float() ? order_of_floats(static_cast<double>(left.as_int()), right.as_float()) : undecided;
  }
  if (left.is_float()) {
    if (right.is_float()) return order_of_floats(left.as_float(), right.as_float());
    return right.is_int() ? order_of_floats(left.as_float(), static_cast<double>(right.as_int())) : undecided;
  }
  if (!is_short_string(left) || !is_short_string(right)) return undecided;
  return left.counted() == right.counted() ? 0 : compare_strings_loosely(left.as_string(), right.as_string());
}

// For arrays of one size that have their keys in one order, if their first few elements decide.
[[gnu::always_inline]] inline int compare_tuples_quietly(const ArrayData& left, const ArrayData& right) {
  constexpr std::uint32_t most_compared = 8;
  if (&left == &right) return 0;
  const std::uint32_t size = left.size();
  if (right.size() != size) return undecided;
  const bool are_lists = left.is_packed() && right.is_packed();
  for (std::uint32_t position = 0; position < size; ++position) {
    if (position == most_compared) return undecided;
    // A hole is no scalar, so it ends the walk before its key is read.
    const int order = compare_scalars_quietly(left.value_at(position), right.value_at(position));
    if (order == undecided) return undecided;
    if (!are_lists) {
      const Key key = left.key_at(position);
      const Key other = right.key_at(position);
      if (key.as_string() != other.as_string() || (key.is_int() && key.as_int() != other.as_int())) return undecided;
    }
    if (order != 0) return order;
  }
  return 0;
}

[[gnu::always_inline]] inline int compare_quietly(const Value& left, const Value& right) {
  if (left.is_array() && right.is_array()) return compare_tuples_quietly(*left.as_array(), *right.as_array());
  return compare_scalars_quietly(left, right);
}

}  // namespace minphp
