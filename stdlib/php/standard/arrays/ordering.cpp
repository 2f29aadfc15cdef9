#include "stdlib/php/standard/arrays/ordering.h"

#include <cmath>

#include "stdlib/php/standard/arrays/comparison_sort.h"
#include "stdlib/php/standard/arrays/radix_sort.h"
#include "stdlib/support/array_building.h"
#include "stdlib/support/natural_order.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum class Reading : std::uint8_t { AsIs, Number, Bytes, Natural };

Reading reading_of(std::int64_t flags) {
  switch (flags & ~sort_flag::fold_case) {
    case sort_flag::numeric:
      return Reading::Number;
    case sort_flag::string:
    case sort_flag::locale_string:
      return Reading::Bytes;
    case sort_flag::natural:
      return Reading::Natural;
    default:
      return Reading::AsIs;
  }
}

bool folds_case(std::int64_t flags) {
  return flags == (sort_flag::string | sort_flag::fold_case) || flags == (sort_flag::natural | sort_flag::fold_case);
}

template <typename Number>
int three_way(Number left, Number right) {
  return left == right ? 0 : left < right ? -1 : 1;
}

int sign_of(Vm& vm, const Value& answer) {
  if (answer.is_int()) return three_way<std::int64_t>(answer.as_int(), 0);
  return vm.failed() ? 0 : three_way<std::int64_t>(to_int(vm, answer), 0);
}

bool is_enum(const Value& value) { return value.is_object() && value.as_object().klass().is(modifier::is_enum); }

// Enum cases cannot be compared, but array_unique() needs equal ones to end up side by side.
int compare_for_sorting(Vm& vm, const Value& left, const Value& right) {
  const int order = compare(vm, left, right);
  if (order != 1 || !is_enum(right)) return order;
  return left.is_object() ? three_way(left.as_object().id, right.as_object().id) : -1;
}

// What the operands of a sort have in common.
struct Survey {
  static constexpr std::int64_t longest_exact = std::int64_t{1} << 53;

  TypeMask types = 0;
  bool has_nan = false;
  bool has_long_int = false;        // one that a float may not hold exactly
  std::size_t numeric_strings = 0;  // counted as far as 2, at least
  bool has_text = false;            // a string that does not compare as the float that it spells

  void add(std::int64_t number) {
    types |= type_mask::integer;
    has_long_int = has_long_int || number > longest_exact || number < -longest_exact;
  }
  void add(std::string_view text) {
    types |= type_mask::string;
    if (text.empty() || static_cast<unsigned char>(text[0]) > '9') {
      has_text = true;
    } else if (numeric_strings < 2 || !has_text) {
      const ParsedNumber parsed = parse_number(text);
      numeric_strings += parsed.is_numeric() ? 1 : 0;
      has_text = has_text || !parsed.is_numeric() || std::fabs(parsed.as_float()) >= static_cast<double>(longest_exact);
    }
  }
  void add(Key key) {
    if (key.is_int()) {
      add(key.as_int());
    } else {
      add(key.as_string()->view());
    }
  }
  void add(const Value& value) {
    if (value.is_int()) return add(value.as_int());
    if (value.is_string()) return add(value.as_string().view());
    types |= type_mask::of(value.type());
    has_nan = has_nan || (value.is_float() && std::isnan(value.as_float()));
  }

  [[nodiscard]] bool has_only(TypeMask allowed) const { return (types & ~allowed) == 0; }
};

// Fills `items` from the values or the keys at the positions. False at the first that is no integer.
bool rank_integers(const ArrayData& array, const Positions& positions, bool by_key, std::uint64_t flip,
                   std::span<RankedPosition> items) {
  RankedPosition* item = items.data();
  for (const std::uint32_t position : positions) {
    if (by_key ? !array.key_at(position).is_int() : !array.value_at(position).is_int()) return false;
    const std::int64_t number = by_key ? array.key_at(position).as_int() : array.value_at(position).as_int();
    *item++ = {flip ^ rank_of(number), position};
  }
  return true;
}

template <typename Compare>
void sort_with(Vm& vm, Positions& positions, Compare compare) {
  struct Order final : PositionOrder {
    explicit Order(Compare& given) : function(given) {}
    int compare(std::uint32_t left, std::uint32_t right) override { return function(left, right); }
    Compare& function;
  } order(compare);
  sort_by_comparing(vm, positions, order);
}

}  // namespace

Positions element_positions(Heap& heap, const ArrayData& array) {
  Positions positions(array.size(), heap);
  const bool has_holes = array.size() != array.end_position();
  std::uint32_t next = 0;
  for (std::uint32_t& position : positions) {
    position = has_holes ? array.skip_holes(next) : next;
    next = position + 1;
  }
  return positions;
}

int Comparison::by_flags(const Value& left, const Value& right) const {
  Vm& vm = call_.vm();
  const Reading reading = reading_of(order_.flags);
  if (reading == Reading::AsIs) return compare_for_sorting(vm, left, right);
  if (reading == Reading::Number) {
    const double first = to_float(vm, left);
    return three_way(first, to_float(vm, right));
  }
  const String first = to_string(vm, left);
  const String second = to_string(vm, right);
  if (first.get() == second.get()) return 0;
  if (!tick_for_text(vm, first.size()) || !tick_for_text(vm, second.size())) return 0;
  if (reading == Reading::Natural) return compare_naturally(first, second, folds_case(order_.flags));
  return three_way(
      folds_case(order_.flags) ? lowercase(first).compare(lowercase(second)) : first.view().compare(second), 0);
}

// What by_flags() gives, or `undecided`.
[[gnu::always_inline]] inline int Comparison::quietly(const Value& left, const Value& right) const {
  if (order_.flags == sort_flag::regular) return compare_quietly(left, right);
  if (order_.flags == sort_flag::string && is_short_string(left) && is_short_string(right))
    return three_way(left.as_string().view().compare(right.as_string()), 0);
  return undecided;
}

int Comparison::operator()(const ArrayData& left, std::uint32_t left_position, const ArrayData& right,
                           std::uint32_t right_position) const {
  if (call_.failed()) return 0;
  if (order_.comparator == nullptr && !order_.by_key) {
    const int order = quietly(left.value_at(left_position), right.value_at(right_position));
    if (order != undecided) return order_.descending ? -order : order;
  }
  return in_general(left, left_position, right, right_position);
}

[[gnu::noinline]] int Comparison::in_general(const ArrayData& left, std::uint32_t left_position, const ArrayData& right,
                                             std::uint32_t right_position) const {
  Vm& vm = call_.vm();
  std::array<Value, 2> operands{operand(left, left_position), operand(right, right_position)};
  const ShownToCollector shown(vm.coroutine(), operands);
  if (order_.comparator != nullptr) return sign_of(vm, order_.comparator->call(vm, std::span<Value>(operands)));
  // Code that runs meanwhile may assign to a reference.
  for (Value& each : operands) {
    if (each.is_reference()) each = Value(each.dereferenced());
  }
  const int order = by_flags(operands[0], operands[1]);
  return order_.descending ? -order : order;
}

int Comparison::for_sorting(const ArrayData& array, std::uint32_t left, std::uint32_t right) {
  if (order_.comparator == nullptr) return (*this)(array, left, array, right);
  Vm& vm = call_.vm();
  // The array keeps the operands alive, so they are lent without counting.
  std::array<Value, 2> operands;
  lend(array, left, operands[0]);
  lend(array, right, operands[1]);
  const Value answer = order_.comparator->call(vm, std::span<Value>(operands));
  for (Value& lent : operands) lent.set_tag(tag::undefined);
  if (!answer.is_bool()) [[likely]] {
    return sign_of(vm, answer);
  }
  if (!std::exchange(has_warned_of_bools_, true)) {
    call_.deprecated(
        "Returning bool from comparison function is deprecated, return an integer less than, equal to, or greater than "
        "zero");
  }
  // False stands for both "less" and "equal".
  return answer.is_true() ? 1 : -(*this)(array, right, array, left);
}

// False unless every operand can be read once, without a diagnostic, as a number or as a string.
bool Comparison::sort_without_comparing(const ArrayData& array, Positions& positions) const {
  Vm& vm = call_.vm();
  // This way is quicker, but needs twice the room of a list for a while.
  const std::size_t scratch_bytes = positions.size() * 2 * sizeof(RankedPosition);
  if (vm.heap.used() + scratch_bytes > vm.heap.limit() + (vm.heap.limit() / 2)) return false;
  HeapVector<RankedPosition> items(positions.size(), vm.heap);
  const std::uint64_t flip = order_.descending ? UINT64_MAX : 0;
  const auto take_order_of_items = [&] {
    for (std::size_t index = 0; index < items.size(); ++index) positions[index] = items[index].position;
  };
  // Integers, the usual case, need no survey.
  if (order_.flags == sort_flag::regular && rank_integers(array, positions, order_.by_key, flip, items)) {
    sort_by_rank(vm.heap, items);
    take_order_of_items();
    return true;
  }

  Survey survey;
  for (const std::uint32_t position : positions) {
    if (!tick_for_text(vm, array.value_at(position).dereferenced())) return true;
    if (order_.by_key) {
      survey.add(array.key_at(position));
    } else {
      survey.add(array.value_at(position).dereferenced());
    }
  }
  if (survey.has_nan || !survey.has_only(type_mask::scalar | type_mask::null)) return false;
  const bool only_ints = survey.has_only(type_mask::integer);
  Reading reading = reading_of(order_.flags);
  const bool as_ints = only_ints && (reading == Reading::AsIs || order_.by_key || !survey.has_long_int);
  if (reading == Reading::AsIs) {
    const bool only_numbers =
        survey.has_only(type_mask::integer | type_mask::real | type_mask::string) && !survey.has_text;
    if (only_ints || (only_numbers && !survey.has_long_int)) {
      reading = Reading::Number;
    } else if (survey.has_only(type_mask::string) && survey.numeric_strings < 2) {
      reading = Reading::Bytes;
    } else {
      return false;
    }
  }

  HeapVector<String> strings(reading == Reading::Number ? 0 : array.end_position(), vm.heap);
  if (!strings.empty()) {
    const bool lowers = reading == Reading::Bytes && folds_case(order_.flags);
    for (const std::uint32_t position : positions) {
      strings[position] =
          order_.by_key ? array.key_at(position).to_string(vm.heap) : to_string(vm, array.value_at(position));
      if (lowers && !tick_for_text(vm, strings[position].size())) return true;
      if (!lowers ||
          std::ranges::none_of(strings[position].view(), [](char byte) { return byte >= 'A' && byte <= 'Z'; }))
        continue;
      if (!vm.heap.admit(strings[position].size())) return true;
      strings[position] = String(vm.heap, lowercase(strings[position]));
    }
  }
  if (reading == Reading::Natural) {
    sort_with(vm, positions, [&](std::uint32_t left, std::uint32_t right) {
      if (!tick_for_text(vm, strings[left].size()) || !tick_for_text(vm, strings[right].size())) return 0;
      return compare_naturally(strings[left], strings[right], folds_case(order_.flags)) * (order_.descending ? -1 : 1);
    });
    return true;
  }

  for (std::size_t index = 0; index < items.size(); ++index) items[index].position = positions[index];
  if (reading == Reading::Bytes) {
    sort_by_bytes(vm, items, strings, order_.descending);
  } else {
    for (RankedPosition& item : items) {
      const Value number = operand(array, item.position);
      item.rank = flip ^ (as_ints ? rank_of(number.dereferenced().as_int())
                                  : rank_of(number.is_float() ? number.as_float() : to_float(vm, number)));
    }
    sort_by_rank(vm.heap, items);
  }
  take_order_of_items();
  return true;
}

bool Comparison::sort_stably(const ArrayData& array, Positions& positions) const {
  // The natural order is found by comparing, where equals go by their positions.
  return reading_of(order_.flags) != Reading::Natural && sort_without_comparing(array, positions);
}

Positions Comparison::sort(const ArrayData& array) {
  Vm& vm = call_.vm();
  Positions positions = element_positions(vm.heap, array);
  if (positions.size() < 2 || !tick_for(vm, positions.size())) return positions;
  if (order_.comparator == nullptr && sort_without_comparing(array, positions)) return positions;
  sort_with(vm, positions, [&](std::uint32_t left, std::uint32_t right) { return for_sorting(array, left, right); });
  return positions;
}

}  // namespace minphp
