// range and array_fill.
#include <cmath>

#include "stdlib/support/array_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

Result<Array> array_fill(Call& call, std::int64_t start, std::int64_t count, const Value& value) {
  if (count < 0) return call.value_error(2, "must be greater than or equal to 0");
  if (count > INT32_MAX) return call.value_error(2, "is too large");
  if (count >= ArrayData::max_size) {
    return call.vm().fatal("Possible integer overflow in memory allocation (", count, " * ", sizeof(Value), " + 0)");
  }
  if (count == 0) return Array();
  if (start > INT64_MAX - (count - 1)) return next_key_is_taken(call.vm());
  if (!admit_elements(call.heap(), count) || !tick_for(call.vm(), count)) return Failed{};
  // A few holes at the front cost less than a hash table.
  if (start >= 0 && start < count) {
    if (start > 0 && !call.heap().admit(start + count, sizeof(Value))) return Failed{};
    Array list(call.heap(), start + count);
    if (start > 0) list->add(start, value);
    const std::size_t missing = count - list.size();
    fill_slots({list->push_slots(missing), missing}, value);
    return list;
  }
  if (!admit_table(call.heap(), count)) return Failed{};
  Array filled = Array::hash(call.heap(), count);
  for (std::int64_t index = 0; index < count; ++index) filled->add(start + index, value);
  return filled;
}

// One end of a range. A digit can be read both as a number and as a byte.
struct Bound {
  Value number = 0;
  std::optional<unsigned char> byte;
  bool is_numeric = true;

  [[nodiscard]] double as_float() const {
    return number.is_int() ? static_cast<double>(number.as_int()) : number.as_float();
  }
};

void require_finite(Call& call, std::size_t argument, const Value& number) {
  if (!number.is_float() || std::isfinite(number.as_float())) return;
  call.value_error(argument, "must be a finite number, ", std::isnan(number.as_float()) ? "NAN" : "INF", " provided");
}

constexpr std::string_view bound_name(std::size_t argument) { return argument == 1 ? "#1 ($start)" : "#2 ($end)"; }

Bound read_bound(Call& call, std::size_t argument, const Value& value) {
  Bound bound;
  if (call.failed()) return bound;
  if (!value.is_string()) {
    bound.number = value;
  } else if (const std::string_view text = value.as_string(); text.empty()) {
    call.warning("Argument ", bound_name(argument), " must not be empty, casted to 0");
  } else {
    const ParsedNumber parsed = parse_number(text);
    bound.is_numeric = parsed.is_numeric();
    if (bound.is_numeric) bound.number = parsed.number;
    if (!bound.is_numeric || text.size() == 1) bound.byte = text[0];
    if (!bound.is_numeric && text.size() > 1) {
      call.warning("Argument ", bound_name(argument), " must be a single byte, subsequent bytes are ignored");
    }
  }
  require_finite(call, argument, bound.number);
  return bound;
}

template <typename Number>
bool check_step(Call& call, bool ascends, Number span, Number step, bool is_negative) {
  if (ascends && is_negative) {
    call.value_error(3, "must be greater than 0 for increasing ranges");
  } else if (span != 0 && span < step) {
    call.value_error(3, "must be less than the range spanned by argument #1 ($start) and argument #2 ($end)");
  }
  return !call.failed();
}

constexpr std::string_view too_long = "The supplied range exceeds the maximum array size by ";

template <typename Make>
Result<Array> integer_range(Call& call, std::int64_t start, std::int64_t end, std::uint64_t step, bool is_negative,
                            Make make) {
  const std::uint64_t span = static_cast<std::uint64_t>(std::max(start, end)) - std::min(start, end);
  if (!check_step(call, start < end, span, step, is_negative)) return Failed{};
  const std::uint64_t steps = span / step;
  if (steps >= ArrayData::max_size - 1) {
    return call.vm().throw_new("ValueError", too_long, std::to_string(steps - (ArrayData::max_size - 1)),
                               " elements: start=", std::min(start, end), ", end=", std::max(start, end),
                               ", step=", step, ". Calculated size: ", std::to_string(steps),
                               ". Maximum size: ", ArrayData::max_size, ".");
  }
  if (!admit_elements(call.heap(), steps + 1) || !tick_for(call.vm(), steps)) return Failed{};
  Array list(call.heap(), steps + 1);
  const std::uint64_t stride = start < end ? step : 0 - step;
  Value* const slots = list->push_slots(steps + 1);
#pragma GCC unroll 4
  for (std::uint64_t index = 0; index <= steps; ++index) new (&slots[index]) Value(make(start + (index * stride)));
  return list;
}

std::string with_one_decimal(double number) {
  constexpr std::size_t longest = 320;
  std::array<char, longest> text;
  return {text.data(), static_cast<std::size_t>(std::snprintf(text.data(), text.size(), "%.1f", number))};
}

Result<Array> float_range(Call& call, double start, double end, double step, bool is_negative) {
  const double span = std::fabs(end - start);
  if (!check_step(call, start < end, span, step, is_negative)) return Failed{};
  const double size = (span / step) + 1;
  if (size >= ArrayData::max_size) {
    return call.vm().throw_new("ValueError", too_long, with_one_decimal(size - ArrayData::max_size),
                               " elements: start=", with_one_decimal(std::min(start, end)),
                               ", end=", with_one_decimal(std::max(start, end)), ", step=", with_one_decimal(step),
                               ". Max size: ", ArrayData::max_size);
  }
  auto count = static_cast<std::size_t>(std::lround(size));
  if (!admit_elements(call.heap(), count) || !tick_for(call.vm(), count)) return Failed{};
  const double stride = start < end ? step : -step;
  const auto number_at = [=](std::size_t index) { return start + (static_cast<double>(index) * stride); };
  // Rounding may take the last past the end.
  while (count > 0 && (start < end ? number_at(count - 1) > end : number_at(count - 1) < end)) --count;
  Array list(call.heap(), count);
  Value* const slots = list->push_slots(count);
  for (std::size_t index = 0; index < count; ++index) new (&slots[index]) Value(number_at(index));
  return list;
}

// Says why a letter is read as 0.
void warn_of_letters(Call& call, const Bound& start, const Bound& end) {
  if (start.is_numeric && end.is_numeric) return;
  if (start.byte && end.byte) {
    call.warning(
        "Argument #3 ($step) must be of type int when generating an array of characters, inputs converted to 0");
    return;
  }
  const std::string_view letter = bound_name(start.byte ? 1 : 2);
  call.warning("Argument ", bound_name(start.byte ? 2 : 1), " must be a single byte string if argument ", letter,
               " is a single byte string, argument ", letter, " converted to 0");
}

Result<Array> range(Call& call, const Value& from, const Value& to, const Value& given_step) {
  require_finite(call, 3, given_step);
  if (call.failed()) return Failed{};
  if (given_step.is_int() && given_step.as_int() == INT64_MIN) {
    return call.value_error(3, "must be greater than ", INT64_MIN);
  }
  const double signed_step = Bound{given_step}.as_float();
  if (signed_step == 0) return call.value_error(3, "cannot be 0");
  const bool is_negative = signed_step < 0;
  const double step = std::fabs(signed_step);
  const bool is_whole = given_step.is_int() || is_exact_int(step);
  const std::int64_t whole_step = given_step.is_int() ? std::abs(given_step.as_int()) : float_to_int(step);

  const Bound start = read_bound(call, 1, from);
  const Bound end = read_bound(call, 2, to);
  if (call.failed()) return Failed{};
  if (start.byte && end.byte && is_whole) {
    return integer_range(call, *start.byte, *end.byte, whole_step, is_negative,
                         [](std::uint64_t byte) { return String::of_byte(static_cast<char>(byte)); });
  }
  warn_of_letters(call, start, end);
  if (call.failed()) return Failed{};
  if (start.number.is_int() && end.number.is_int() && is_whole) {
    return integer_range(call, start.number.as_int(), end.number.as_int(), whole_step, is_negative,
                         [](std::uint64_t number) { return number; });
  }
  return float_range(call, start.as_float(), end.as_float(), step, is_negative);
}

constexpr auto functions =
    builtin_table(builtin<array_fill>("array_fill(int $start_index, int $count, mixed $value): array").pure(),
                  builtin<range>("range(string|int|float $start, string|int|float $end, int|float $step = 1): array")
                      .pure_but_warns());

}  // namespace

extern constexpr Builtins array_filling_builtins{.functions = functions};

}  // namespace minphp
