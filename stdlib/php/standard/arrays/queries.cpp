// Questions about an array: its size, where things are in it, its extremes and its totals.
#include "stdlib/php/standard/arrays/search_indexes.h"
#include "stdlib/support/array_building.h"
#include "stdlib/support/random.h"
#include "stdlib/support/random_keys.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

constexpr std::int64_t count_normal = 0;
constexpr std::int64_t count_recursive = 1;

std::int64_t count_deeply(Call& call, const Array& array) {
  Elements at(*array);
  while (at != nullptr && !(*at).value.dereferenced().is_array()) ++at;
  if (at == nullptr) return tick_for(call.vm(), array.size()) ? array.size() : 0;
  const RecursionGuard guard(*array);
  if (guard.is_recursive()) {
    call.warning("Recursion detected");
    return 0;
  }
  if (call.vm().stack_guard.overflows() || !tick_for(call.vm(), array.size())) return 0;
  std::int64_t total = array.size();
  for (const auto [key, element] : at) {
    if (!element.dereferenced().is_array()) continue;
    // The handler of a warning may assign to a reference.
    total += element.is_reference() ? count_deeply(call, Array(element.dereferenced().as_array()))
                                    : count_deeply(call, element.as_array());
    if (call.failed()) break;
  }
  return total;
}

Result<std::int64_t> count(Call& call, const Value& value, std::int64_t mode) {
  if (mode != count_normal && mode != count_recursive) {
    return call.value_error(2, "must be either COUNT_NORMAL or COUNT_RECURSIVE");
  }
  if (value.is_array()) return mode == count_normal ? value.as_array().size() : count_deeply(call, value.as_array());
  if (const std::int64_t size = stored_count(value.as_object()); size != no_count) return size;
  Function& method = *value.as_object().klass().methods.find("count");
  const Value counted = call_method(call.vm(), value.as_object(), method);
  return counted.is_int() ? counted.as_int() : to_int(call.vm(), counted);
}

template <typename Test>
std::uint32_t find_from(const ArrayData& array, std::uint32_t position, Test test) {
  const std::uint32_t end = array.end_position();
  if (!array.is_hash_table()) {
    const Value* values = array.list_values().data();
    while (position < end && !test(values[position])) ++position;
  } else {
    while (position < end && !test(array.value_at(position))) ++position;
  }
  return position;
}

// True on failure too.
[[gnu::noinline]] bool matches(Vm& vm, const Value& needle, const Value& element, bool strict) {
  if (element.is_undefined()) return false;
  // Arrays that are unequal are not identical either.
  if (const int order = compare_quietly(needle, element); order != undecided && (order != 0 || !strict))
    return order == 0;
  const Value value = element.dereferenced();
  return (strict ? identical(vm, needle, value) : loosely_equal(vm, needle, value)) || vm.failed();
}

// The first position from `start` that holds the needle; end_position() if none does, and anything on failure.
[[gnu::flatten]] std::uint32_t search(Vm& vm, const ArrayData& haystack, const Value& needle, bool strict,
                                      std::uint32_t start = 0) {
  const auto matches_slowly = [&](const Value& element) { return matches(vm, needle, element, strict); };
  const auto may_match = [strict](const Value& other_type) { return !strict || other_type.is_reference(); };
  // Numbers often come as text, such as ids from a query string or a database.
  const auto find_integer = [&](std::int64_t number) {
    return find_from(haystack, start, [&, number](const Value& element) {
      if (element.is_int()) [[likely]] {
        return element.as_int() == number;
      }
      if (!may_match(element)) return false;
      const auto spelled = is_short_string(element) ? parse_integer_key(element.as_string()) : std::nullopt;
      return spelled ? *spelled == number : matches_slowly(element);
    });
  };
  if (needle.is_int()) return find_integer(needle.as_int());
  if (needle.is_float()) {
    return find_from(haystack, start, [&, number = needle.as_float()](const Value& element) {
      return element.is_float() ? element.as_float() == number : may_match(element) && matches_slowly(element);
    });
  }
  if (strict && (needle.is_object() || needle.type() <= Type::True)) {
    return find_from(haystack, start, [&, tag = needle.tag(), object = needle.counted()](const Value& element) {
      if (element.tag() == tag) return tag != tag::object || element.counted() == object;
      return element.is_reference() && matches_slowly(element);
    });
  }
  if (!needle.is_string()) return find_from(haystack, start, matches_slowly);
  const bool may_be_number = !strict && static_cast<unsigned char>(needle.as_string().c_str()[0]) <= '9';
  const ParsedNumber parsed = may_be_number ? parse_number(needle.as_string()) : ParsedNumber{};
  if (!parsed.is_numeric()) {
    // Strings of one length mostly differ at an end, which spares the call to memcmp. Even an empty one has a NUL.
    const std::string_view text = needle.as_string();
    const std::size_t last = text.empty() ? 0 : text.size() - 1;
    return find_from(haystack, start, [&, text, last](const Value& element) {
      if (!element.is_string()) return may_match(element) && matches_slowly(element);
      const String& other = element.as_string();
      return other.size() == text.size() && other.c_str()[last] == text.data()[last] &&
             (!tick_for_text(vm, text.size()) || other == needle.as_string());
    });
  }
  return parsed.number.is_int() ? find_integer(parsed.number.as_int()) : find_from(haystack, start, matches_slowly);
}

// As search(), by the array's index if it has one.
std::uint32_t first_position(Vm& vm, const Array& haystack, const Value& needle, bool strict) {
  if (haystack.size() < SearchIndexes::fewest_elements) return search(vm, *haystack, needle, strict);
  SearchIndexes& indexes = vm.state<SearchIndexes>();
  if (const std::optional<std::uint32_t> position = indexes.find(haystack, needle, strict)) return *position;
  if (!tick_for(vm, haystack.size())) return haystack->end_position();
  const std::uint32_t position = search(vm, *haystack, needle, strict);
  indexes.count_search(haystack, position);
  return position;
}

bool in_array(Call& call, const Value& needle, const Array& haystack, bool strict) {
  return first_position(call.vm(), haystack, needle, strict) < haystack->end_position();
}

Value array_search(Call& call, const Value& needle, const Array& haystack, bool strict) {
  const std::uint32_t position = first_position(call.vm(), haystack, needle, strict);
  return position < haystack->end_position() ? haystack->key_at(position).to_value() : Value(false);
}

Array array_keys(Call& call, const Array& array, const Value& wanted, bool strict) {
  if (array.empty()) return array;
  Array keys(call.heap(), wanted.is_undefined() ? array.size() : 0);
  if (wanted.is_undefined()) {
    Value* slot = keys->push_slots(array.size());
    if (array->is_dense()) {
      for (std::uint32_t index = 0, size = array.size(); index < size; ++index)
        slot[index].set_raw(tag::integer, index);
    } else {
      for (const auto [key, value] : Elements(*array)) new (slot++) Value(key.to_value());
    }
    return keys;
  }
  for (std::uint32_t position = 0; !call.failed(); ++position) {
    position = search(call.vm(), *array, wanted, strict, position);
    if (position >= array->end_position()) break;
    keys->append(array->key_at(position).to_value());
  }
  return keys;
}

Result<bool> array_key_exists(Call& call, const Value& key, const Array& array) {
  if (key.is_int() || key.is_string()) return array->find(as_key(key)) != nullptr;
  // PHP words this error as for indexing when it compiles the call to an instruction.
  const bool is_instruction =
      !call.frame().has(Frame::IsDynamic) && call.frame().function->facts.intrinsic == Intrinsic::ArrayKeyExists;
  if ((key.is_array() || key.is_object()) && !is_instruction) {
    return call.type_error(1, "must be a valid array offset type");
  }
  if (key.is_null()) {
    call.vm().deprecated(
        "Using null as the key parameter for array_key_exists() is deprecated, use an empty string instead");
    return array->find_text("") != nullptr;
  }
  const Value converted = to_key_value(call.vm(), key);
  return !call.failed() && array->find(as_key(converted)) != nullptr;
}

enum class End : std::uint8_t { First, Last };

template <End end, bool gives_key>
Value element_at_end(Call& /*call*/, const Array& array) {
  if (array.empty()) return nullptr;
  const std::uint32_t position = end == End::First ? array->skip_holes(0) : array->end_position() - 1;
  return gives_key ? array->key_at(position).to_value() : array->value_at(position).dereferenced();
}

bool array_is_list(Call& /*call*/, const Array& array) { return array->is_list(); }

[[gnu::always_inline]] inline int compare_quickly(Vm& vm, const Value& left, const Value& right) {
  const int order = compare_scalars_quietly(left, right);
  return order != undecided ? order : compare(vm, Value(left), right);
}

// The three forms agree but for ties and for values that cannot be compared, where each follows PHP.
template <bool greatest>
[[gnu::noinline]] Result<Value> extreme_of_any(Call& call, const Value& first, Variadic rest) {
  Vm& vm = call.vm();
  const auto is_nan = [](const Value& value) { return value.is_float() && value.as_float() != value.as_float(); };
  if (rest.size() == 1 && !call.frame().has(Frame::IsDynamic)) {
    const int order = compare_quickly(vm, first, rest[0]);
    const bool has_nan = order == 1 && (is_nan(first) || is_nan(rest[0]));
    return (greatest ? order >= 0 && !has_nan : order < 0) ? first : rest[0];
  }
  if (!rest.empty()) {
    const Value* best = &first;
    for (const Value& value : rest) {
      if (greatest ? compare_quickly(vm, *best, value) < 0 : compare_quickly(vm, value, *best) < 0) best = &value;
      if (vm.failed()) break;
    }
    return *best;
  }
  if (!first.is_array()) return call.type_error(1, "must be of type array, ", value_name(first), " given");
  const Array& array = first.as_array();
  if (array.empty()) return call.value_error(1, "must contain at least one element");
  Elements at(*array);
  const Value* best = &(*at).value;
  if (best->is_int()) {
    std::int64_t number = best->as_int();
    for (; at != nullptr && (*at).value.is_int(); ++at) {
      number = greatest ? std::max(number, (*at).value.as_int()) : std::min(number, (*at).value.as_int());
    }
    if (at == nullptr) return number;
    at = Elements(*array);
  }
  if (best->is_float()) {
    // As below, where a comparison with NAN gives 1.
    double number = best->as_float();
    for (++at; at != nullptr && (*at).value.is_float(); ++at) {
      const double next = (*at).value.as_float();
      if (greatest ? number < next : !(number <= next)) number = next;
    }
    if (at == nullptr) return number;
    at = Elements(*array);
  }
  for (++at; at != nullptr && !vm.failed(); ++at) {
    const int order = compare_quickly(vm, *best, (*at).value);
    if (greatest ? order < 0 : order > 0) best = &(*at).value;
  }
  return best->dereferenced();
}

// Several integers, as in min($left + 1, $above + 1, $diagonal), are decided without a branch on their order.
template <bool greatest>
Result<Value> extreme(Call& call, const Value& first, Variadic rest) {
  if (rest.empty() || !first.is_int()) return extreme_of_any<greatest>(call, first, rest);
  std::int64_t best = first.as_int();
  for (const Value& value : rest) {
    if (!value.is_int()) return extreme_of_any<greatest>(call, first, rest);
    best = greatest ? std::max(best, value.as_int()) : std::min(best, value.as_int());
  }
  return best;
}

// What stands in for an operand that arithmetic refuses, after a warning; undefined if it is left out.
Value arithmetic_operand(Call& call, Value operand, std::string_view operation) {
  if (!tick_for_text(call.vm(), operand)) return {};
  if (operand.is_object()) {
    if (Value number = cast_by_state(call.vm(), operand.as_object(), CastTarget::Number); number.is_set())
      return number;
  }
  const bool is_refused = operand.is_string() ? parse_number(operand.as_string()).form == ParsedNumber::Form::NotNumeric
                                              : !operand.is_scalar() && !operand.is_null();
  if (!is_refused) return operand;
  call.warning(operation, " is not supported on type ", type_name(operand));
  if (operand.is_array() || operand.is_object()) return {};
  return operand.is_resource() ? operand.as_resource().id() : 0;
}

template <bool multiplies>
Value total(Call& call, const Array& array) {
  Elements at(*array);
  std::int64_t sum = 0;
  for (std::int64_t next = 0; !multiplies && at != nullptr && (*at).value.is_int(); ++at, sum = next) {
    if (__builtin_add_overflow(sum, (*at).value.as_int(), &next)) break;
  }
  Value result = multiplies ? 1 : sum;
  if (at != nullptr && (*at).value.is_float()) {
    auto number = static_cast<double>(result.as_int());
    for (; at != nullptr && ((*at).value.is_float() || (*at).value.is_int()); ++at) {
      const double next = (*at).value.is_float() ? (*at).value.as_float() : static_cast<double>((*at).value.as_int());
      number = multiplies ? number * next : number + next;
    }
    result = number;
  }
  for (const auto [key, element] : at) {
    if (result.is_int() && element.is_int()) {
      result.initialize((multiplies ? multiply_ints : add_ints)(result.as_int(), element.as_int()));
    } else if (result.is_float() && (element.is_float() || element.is_int())) {
      const double number = element.is_float() ? element.as_float() : static_cast<double>(element.as_int());
      result.initialize(multiplies ? result.as_float() * number : result.as_float() + number);
    } else {
      const Value operand =
          arithmetic_operand(call, element.dereferenced(), multiplies ? "Multiplication" : "Addition");
      if (!operand.is_undefined() && !call.failed()) {
        result =
            binary_operation(call.vm(), multiplies ? BinaryOperator::Multiply : BinaryOperator::Add, result, operand);
      }
      if (call.failed()) break;
    }
  }
  return result;
}

Result<Value> array_rand(Call& call, const Array& array, std::int64_t wanted) {
  if (!check_pick(call, array, wanted)) return Failed{};
  RandomGenerator& random = call.vm().state<RandomGenerator>();
  const auto draw = [&random](std::int64_t highest, int /*misses*/) {
    return std::optional(random.between(0, highest));
  };
  return wanted == 1 ? pick_key(*array, draw) : pick_keys(call.heap(), array, wanted, draw);
}

constexpr auto functions = builtin_table(
    builtin<count>("count(Countable|array $value, int $mode = COUNT_NORMAL): int")
        .is(Intrinsic::Count)
        .php_inlines(1, 1),
    builtin<count>("sizeof(Countable|array $value, int $mode = COUNT_NORMAL): int")
        .is(Intrinsic::Count)
        .php_inlines(1, 1),
    builtin<in_array>("in_array(mixed $needle, array $haystack, bool $strict = false): bool")
        .is(Intrinsic::InArray)
        .php_inlines(2, 3)
        .php_frameless(2, 3),
    builtin<array_search>("array_search(mixed $needle, array $haystack, bool $strict = false): string|int|false"),
    builtin<array_keys>("array_keys(array $array, mixed $filter_value = UNKNOWN, bool $strict = false): array"),
    builtin<array_key_exists>("array_key_exists($key, array $array): bool")
        .is(Intrinsic::ArrayKeyExists)
        .php_inlines(2, 2),
    builtin<array_key_exists>("key_exists($key, array $array): bool"),
    builtin<element_at_end<End::First, true>>("array_key_first(array $array): string|int|null").pure(),
    builtin<element_at_end<End::Last, true>>("array_key_last(array $array): string|int|null").pure(),
    builtin<element_at_end<End::First, false>>("array_first(array $array): mixed").only(on_elements),
    builtin<element_at_end<End::Last, false>>("array_last(array $array): mixed").only(on_elements),
    builtin<array_is_list>("array_is_list(array $array): bool").pure(),
    builtin<extreme<false>>("min(mixed $value, mixed ...$values): mixed").is(Intrinsic::Min).php_frameless(2, 2),
    builtin<extreme<true>>("max(mixed $value, mixed ...$values): mixed").is(Intrinsic::Max).php_frameless(2, 2),
    builtin<total<false>>("array_sum(array $array): int|float").only(on_elements | effect::may_warn),
    builtin<total<true>>("array_product(array $array): int|float").only(on_elements | effect::may_warn),
    builtin<array_rand>("array_rand(array $array, int $num = 1): array|string|int").only(on_elements));

constexpr auto constants =
    builtin_table(constant("COUNT_NORMAL", count_normal), constant("COUNT_RECURSIVE", count_recursive));

}  // namespace

extern constexpr Builtins array_query_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
