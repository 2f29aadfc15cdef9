// The operators of operators.h that compare.
#include <algorithm>
#include <cmath>

#include "vm/engine/text_work.h"
#include "vm/engine/vm.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/lazy_objects.h"
#include "vm/semantics/operators.h"
#include "vm/semantics/properties.h"
#include "vm/semantics/quiet_comparison.h"

namespace minphp {
namespace {

constexpr int uncomparable = 1;

template <typename T>
int order(T left, T right) {
  return left == right ? 0 : left < right ? -1 : 1;
}

int order_bytes(std::string_view left, std::string_view right) { return order(left.compare(right), 0); }

int order_numbers(const Value& left, const Value& right) {
  if (left.is_int() && right.is_int()) return order(left.as_int(), right.as_int());
  return order(left.is_int() ? static_cast<double>(left.as_int()) : left.as_float(),
               right.is_int() ? static_cast<double>(right.as_int()) : right.as_float());
}

bool is_number(const Value& value) { return value.is_int() || value.is_float(); }
bool is_nan(const Value& value) { return value.is_float() && std::isnan(value.as_float()); }

int order_number_and_string(Vm& vm, const Value& number, const String& text) {
  const ParsedNumber parsed = parse_number(text);
  return parsed.is_numeric() ? order_numbers(number, parsed.number) : order_bytes(to_string(vm, number), text);
}

// False, with an Error, if the walk must not go into this container.
bool may_descend(Vm& vm, const RecursionGuard& guard) {
  if (guard.is_recursive()) vm.throw_error("Nesting level too deep - recursive dependency?");
  return !vm.failed() && !vm.stack_guard.overflows();
}

bool tick_for_element(Vm& vm, Key key) {
  return vm.tick() && (key.is_int() || tick_for_text(vm, key.as_string()->size()));
}

// True is certain, for `==` and `===` alike.
bool is_plainly_same(const Value& left, const Value& right) {
  if (left.tag() != right.tag() || left.is_float() || left.is_reference()) return false;
  return left.type() <= Type::True || left.as_int() == right.as_int();
}

int order_arrays(Vm& vm, const Array& left_given, const Array& right_given) {
  if (const int result = compare_tuples_quietly(*left_given, *right_given); result != undecided) return result;
  const Array left = left_given;
  const Array right = right_given;
  const RecursionGuard guard(*left, RecursionGuard::Compare);
  if (!may_descend(vm, guard)) return uncomparable;
  if (left.size() != right.size()) return order(left.size(), right.size());
  for (const auto [key, value] : left) {
    const Value* other = right->find(key);
    if (other == nullptr || !tick_for_element(vm, key)) return uncomparable;
    if (const int result = compare(vm, value, *other); result != 0) return result;
  }
  return 0;
}

int order_objects(Vm& vm, Object& left, Object& right) {
  if (&left == &right) return 0;
  const ObjectRef held_left(&left);
  const ObjectRef held_right(&right);
  if (BuiltinState* state = left.builtin_state()) {
    if (const auto result = state->compare(vm, left, right)) return *result;
  }
  if (&left.klass() != &right.klass() || left.klass().is(modifier::is_enum)) return uncomparable;
  const RecursionGuard guard(left, RecursionGuard::Compare);
  if (!may_descend(vm, guard)) return uncomparable;
  if (left.dynamic_properties || right.dynamic_properties) {
    if (realize(vm, left) == nullptr || realize(vm, right) == nullptr) return uncomparable;
    return order_arrays(vm, mangled_properties(vm, left), mangled_properties(vm, right));
  }
  unfold_any_trace(left);
  unfold_any_trace(right);
  for (std::size_t i = 0; i < left.klass().slots.size(); ++i) {
    if (is_plainly_same(left.slot(i), right.slot(i))) continue;
    const Value x = left.slot(i);
    const Value y = right.slot(i);
    if (x.is_undefined() != y.is_undefined() || !vm.tick()) return uncomparable;
    if (const int result = compare(vm, x, y); result != 0) return result;
  }
  return 0;
}

// `other` is not an object, null or a bool.
int order_object_and_value(Vm& vm, const Value& object, const Value& other_given, bool object_is_left) {
  const Value other = other_given;
  Value converted;
  if (object.as_object().klass().is(modifier::is_enum)) return uncomparable;
  if (is_number(other) || other.is_string()) {
    const bool has_text = other.is_string() && object.as_object().klass().magic.to_string != nullptr;
    const CastTarget target = other.is_string() ? CastTarget::Text
                              : other.is_int()  ? CastTarget::Int
                                                : CastTarget::Float;
    converted = has_text ? Value(to_string(vm, object)) : cast_by_state(vm, object.as_object(), target);
  }
  if (converted.is_undefined()) {
    if (!is_number(other)) return object_is_left ? 1 : -1;
    vm.notice("Object of class ", type_name(object), " could not be converted to ", type_name(other));
    converted = 1;
  }
  return object_is_left ? compare(vm, converted, other) : compare(vm, other, converted);
}

// Nothing unless an operand's class defines comparison with values of any type.
[[gnu::noinline]] std::optional<int> overloaded_order(Vm& vm, const Value& left_given, const Value& right_given) {
  const Value left = left_given.is_undefined() ? Value(nullptr) : left_given;
  const Value right = right_given.is_undefined() ? Value(nullptr) : right_given;
  for (const Value* operand : {&left, &right}) {
    BuiltinState* const state = builtin_state_of(*operand);
    if (const auto result = state != nullptr ? state->compare_with(vm, left, right) : std::nullopt) return result;
  }
  return std::nullopt;
}

bool identical_arrays(Vm& vm, const Array& left, const Array& right) {
  if (left.get() == right.get()) return true;
  const RecursionGuard guard(*left, RecursionGuard::Compare);
  if (!may_descend(vm, guard) || left.size() != right.size()) return false;
  const bool have_same_keys = (left->is_dense() && right->is_dense()) ||
                              (left->is_record() && right->is_record() && left->shape_id() == right->shape_id());
  if (have_same_keys) {
    const auto is_same = [&vm](const Value& x, const Value& y) { return is_plainly_same(x, y) || identical(vm, x, y); };
    constexpr std::uint32_t elements_per_step = 8;
    return vm.tick(static_cast<std::int32_t>(1 + (left.size() / elements_per_step))) &&
           std::ranges::equal(left->list_values(), right->list_values(), is_same);
  }
  auto other = right.begin();
  for (const auto [key, value] : left) {
    if (!(key == (*other).key) || !tick_for_element(vm, key) || !identical(vm, value, (*other).value)) return false;
    ++other;
  }
  return true;
}

}  // namespace

int compare_strings_loosely(std::string_view left, std::string_view right) {
  if (left.data() == right.data() && left.size() == right.size()) return 0;
  if (left.empty() || right.empty() || left[0] > '9' || right[0] > '9') return order_bytes(left, right);
  const ParsedNumber x = parse_number(left);
  if (!x.is_numeric()) return order_bytes(left, right);
  const ParsedNumber y = parse_number(right);
  if (!y.is_numeric()) return order_bytes(left, right);
  // Numbers too large to be told apart as floats are told apart as text.
  const bool look_equal = x.number.is_float() && y.number.is_float() && x.as_float() == y.as_float();
  if (look_equal && ((x.overflowed && y.overflowed) || std::isinf(x.as_float()))) return order_bytes(left, right);
  if (x.overflowed && y.number.is_int()) return x.as_float() > 0 ? 1 : -1;
  if (y.overflowed && x.number.is_int()) return y.as_float() > 0 ? -1 : 1;
  return order_numbers(x.number, y.number);
}

int compare(Vm& vm, const Value& left_given, const Value& right_given) {
  const Value& left = left_given.dereferenced();
  const Value& right = right_given.dereferenced();
  if (is_number(left) && is_number(right)) return order_numbers(left, right);
  if (!tick_for_text(vm, left) || !tick_for_text(vm, right)) return uncomparable;
  if (left.is_string() && right.is_string()) return compare_strings_loosely(left.as_string(), right.as_string());
  if (!left.is_set() && right.is_string()) return right.as_string().empty() ? 0 : -1;
  if (left.is_string() && !right.is_set()) return left.as_string().empty() ? 0 : 1;
  if (builtin_state_of(left) != nullptr || builtin_state_of(right) != nullptr) {
    if (const std::optional<int> result = overloaded_order(vm, left, right)) return *result;
  }
  if (left.type() <= Type::True || right.type() <= Type::True) return order(is_truthy(left), is_truthy(right));
  if (left.is_object() && right.is_object()) return order_objects(vm, left.as_object(), right.as_object());
  if (left.is_object()) return order_object_and_value(vm, left, right, true);
  if (right.is_object()) return order_object_and_value(vm, right, left, false);
  if (left.is_array() && right.is_array()) return order_arrays(vm, left.as_array(), right.as_array());
  if (left.is_array() || right.is_array()) return left.is_array() ? 1 : -1;
  if (left.is_resource() || right.is_resource()) return order(to_float(vm, left), to_float(vm, right));
  if (is_nan(left) || is_nan(right)) return uncomparable;
  return left.is_string() ? -order_number_and_string(vm, right, left.as_string())
                          : order_number_and_string(vm, left, right.as_string());
}

bool loosely_equal(Vm& vm, const Value& left, const Value& right) { return compare(vm, left, right) == 0; }

bool identical(Vm& vm, const Value& left_given, const Value& right_given) {
  const Value& left = left_given.dereferenced();
  const Value& right = right_given.dereferenced();
  if (left.type() != right.type()) return !left.is_set() && !right.is_set();
  switch (left.type()) {
    case Type::Float:
      return left.as_float() == right.as_float();
    case Type::String:
      return tick_for_text(vm, left) && left.as_string() == right.as_string();
    case Type::Array:
      return identical_arrays(vm, left.as_array(), right.as_array());
    default:
      return left.type() <= Type::True || left.as_int() == right.as_int();
  }
}

}  // namespace minphp
