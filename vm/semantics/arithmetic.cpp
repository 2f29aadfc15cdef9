// The operators of operators.h that compute rather than compare.
#include <algorithm>
#include <cmath>

#include "grammar/spelling.h"
#include "vm/engine/host.h"
#include "vm/engine/vm.h"
#include "vm/semantics/builtin_state.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/operators.h"

namespace minphp {
namespace {

// Undefined if arithmetic cannot use the value.
Value as_number(Vm& vm, const Value& value) {
  if (value.is_int() || value.is_float()) return value;
  if (value.type() <= Type::True) return value.is_true() ? 1 : 0;
  if (value.is_object()) return cast_by_state(vm, value.as_object(), CastTarget::Number);
  if (!value.is_string()) return {};
  ParsedNumber parsed = parse_number(value.as_string());
  if (parsed.form == ParsedNumber::Form::NotNumeric) return {};
  if (!parsed.is_numeric()) vm.warning("A non-numeric value encountered");
  return std::move(parsed.number);
}

Value as_integer(Vm& vm, const Value& value) {
  if (value.is_object()) return cast_by_state(vm, value.as_object(), CastTarget::Int);
  Value number = as_number(vm, value);
  if (!number.is_float()) return number;
  if (value.is_float()) return narrow_to_int(vm, number.as_float());
  if (!is_exact_int(number.as_float())) {
    vm.deprecated("Implicit conversion from float-string \"", value.as_string(), "\" to int loses precision");
  }
  return string_to_int(value.as_string());
}

double float_of(const Value& number) {
  return number.is_int() ? static_cast<double>(number.as_int()) : number.as_float();
}

Value fail_to_divide(Vm& vm, std::string_view message) {
  vm.throw_new("DivisionByZeroError", message);
  return {};
}

Value compute_numbers(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) {
  const bool are_ints = left.is_int() && right.is_int();
  const double x = float_of(left);
  const double y = float_of(right);
  switch (operation) {
    case BinaryOperator::Add:
      return are_ints ? add_ints(left.as_int(), right.as_int()) : x + y;
    case BinaryOperator::Subtract:
      return are_ints ? subtract_ints(left.as_int(), right.as_int()) : x - y;
    case BinaryOperator::Multiply:
      return are_ints ? multiply_ints(left.as_int(), right.as_int()) : x * y;
    case BinaryOperator::Divide:
      if (y == 0) return fail_to_divide(vm, "Division by zero");
      return are_ints ? divide_ints(left.as_int(), right.as_int()) : x / y;
    default:
      if (x == 0 && y < 0) vm.deprecated("Power of base 0 and negative exponent is deprecated");
      return are_ints && y >= 0 ? raise_ints(left.as_int(), right.as_int()) : std::pow(x, y);
  }
}

std::int64_t combine_bits(BinaryOperator operation, std::int64_t left, std::int64_t right) {
  return operation == BinaryOperator::BitAnd  ? left & right
         : operation == BinaryOperator::BitOr ? left | right
                                              : left ^ right;
}

Value compute_integers(Vm& vm, BinaryOperator operation, std::int64_t left, std::int64_t right) {
  if (operation == BinaryOperator::Modulo) {
    if (right == 0) return fail_to_divide(vm, "Modulo by zero");
    return right == -1 ? 0 : left % right;
  }
  if (operation >= BinaryOperator::BitAnd) return combine_bits(operation, left, right);
  if (right < 0) {
    vm.throw_new("ArithmeticError", "Bit shift by negative number");
    return {};
  }
  if (operation == BinaryOperator::ShiftRight) return left >> std::min<std::int64_t>(right, 63);
  return right < 64 ? static_cast<std::uint64_t>(left) << right : 0;
}

Value combine_bytes(Vm& vm, BinaryOperator operation, std::string_view left, std::string_view right) {
  if (left.size() < right.size()) std::swap(left, right);
  String result(vm.heap, operation == BinaryOperator::BitOr ? left : left.substr(0, right.size()));
  if (result.size() == 1 && !right.empty())
    return String::of_byte(static_cast<char>(combine_bits(operation, left[0], right[0])));
  for (std::size_t i = 0; i < right.size(); ++i) {
    result->data()[i] = static_cast<char>(combine_bits(operation, left[i], right[i]));
  }
  return result;
}

Value concatenate(Vm& vm, const Value& left, const Value& right) {
  String head = to_string(vm, left);
  const String tail = to_string(vm, right);
  if (head.empty()) return tail;
  return head.append(vm.heap, tail) ? Value(std::move(head)) : Value();
}

// Undefined unless an operand's class defines the operator. The caller holds both.
Value overloaded(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) {
  for (const Value* operand : {&left, &right}) {
    BuiltinState* const state = builtin_state_of(*operand);
    Value result = state != nullptr ? state->operate(vm, operation, left, right) : Value();
    if (!result.is_undefined() || vm.failed()) return result;
  }
  return {};
}

Value compute(Vm& vm, BinaryOperator operation, const Value& left, const Value& right) {
  if (operation == BinaryOperator::Add && left.is_array() && right.is_array()) {
    Array sum = left.as_array();
    unite(vm.heap, sum, right.as_array());
    return sum;
  }
  if (operation >= BinaryOperator::BitAnd && left.is_string() && right.is_string()) {
    return combine_bytes(vm, operation, left.as_string(), right.as_string());
  }
  if (left.is_object() || right.is_object()) {
    Value result = overloaded(vm, operation, left.is_undefined() ? Value(nullptr) : left,
                              right.is_undefined() ? Value(nullptr) : right);
    if (result.is_undefined() && !vm.failed() && vm.host.api != nullptr)
      result = vm.host.api->operate(operation, left, right);
    if (!result.is_undefined() || vm.failed()) return result;
  }
  const bool takes_floats = operation <= BinaryOperator::Divide || operation == BinaryOperator::Power;
  const auto convert = takes_floats ? as_number : as_integer;
  const Value x = convert(vm, left);
  const Value y = x.is_undefined() || vm.failed() ? Value() : convert(vm, right);
  if (vm.failed()) return {};
  if (y.is_undefined()) {
    vm.type_error("Unsupported operand types: ", type_name(left), " ", spelling(operation), " ", type_name(right));
    return {};
  }
  return takes_floats ? compute_numbers(vm, operation, x, y) : compute_integers(vm, operation, x.as_int(), y.as_int());
}

// "Az" becomes "Ba", and "zz" "aaa".
String next_in_sequence(Heap& heap, std::string_view text) {
  std::string next(text);
  for (std::size_t i = next.size(); i-- > 0;) {
    const char byte = next[i];
    if (!is_digit(byte) && (to_lower(byte) < 'a' || to_lower(byte) > 'z')) break;
    if (byte != '9' && to_lower(byte) != 'z') {
      ++next[i];
      break;
    }
    next[i] = byte == '9' ? '0' : static_cast<char>(byte - ('z' - 'a'));
    if (i == 0) next.insert(0, 1, byte == '9' ? '1' : next[0]);
  }
  return {heap, next.empty() ? "1" : next};
}

Value stepped_string(Vm& vm, const String& text, bool upward) {
  const ParsedNumber parsed = parse_number(text);
  if (parsed.is_numeric()) return stepped(vm, parsed.number, upward);
  if (upward) {
    vm.deprecated("Increment on non-numeric string is deprecated, use str_increment() instead");
    return next_in_sequence(vm.heap, text);
  }
  vm.deprecated(text.empty() ? "Decrement on empty string is deprecated as non-numeric"
                             : "Decrement on non-numeric string has no effect and is deprecated");
  return text.empty() ? Value(-1) : Value(text);
}

}  // namespace

void unite(Heap& heap, Array& target, const Array& added) {
  if (added.empty() || added.get() == target.get()) return;
  ArrayData& array = target.edit(heap);
  for (const auto [key, value] : added) {
    if (array.find(key) != nullptr) continue;
    if (added->is_record() || (added->is_immortal() && key.is_string())) {
      array.add_field(key.as_string(), value.copy_for_container(), Founding::IfRepeated);
    } else {
      array.add(key, value.copy_for_container());
    }
  }
}

Value binary_operation(Vm& vm, BinaryOperator operation, const Value& left_given, const Value& right_given) {
  const Value left = left_given.dereferenced();
  const Value right = right_given.dereferenced();
  switch (operation) {
    case BinaryOperator::Concat:
      return concatenate(vm, left, right);
    case BinaryOperator::LogicalXor: {
      const bool first = to_bool(vm, left);
      return first != to_bool(vm, right);
    }
    case BinaryOperator::Identical:
    case BinaryOperator::NotIdentical:
      return identical(vm, left, right) == (operation == BinaryOperator::Identical);
    case BinaryOperator::Equal:
    case BinaryOperator::NotEqual:
      return loosely_equal(vm, left, right) == (operation == BinaryOperator::Equal);
    case BinaryOperator::Less:
      return compare(vm, left, right) < 0;
    case BinaryOperator::LessOrEqual:
      return compare(vm, left, right) <= 0;
    case BinaryOperator::Greater:
      return compare(vm, right, left) < 0;
    case BinaryOperator::GreaterOrEqual:
      return compare(vm, right, left) <= 0;
    case BinaryOperator::Spaceship:
      return compare(vm, left, right);
    default:
      return compute(vm, operation, left, right);
  }
}

Value bitwise_not(Vm& vm, const Value& given) {
  const Value& operand = given.dereferenced();
  if (operand.is_int()) return ~operand.as_int();
  if (operand.is_float()) return ~narrow_to_int(vm, operand.as_float());
  if (operand.is_string()) {
    const std::string ones(operand.as_string().size(), '\xff');
    return combine_bytes(vm, BinaryOperator::BitXor, operand.as_string(), ones);
  }
  if (Value result = overloaded(vm, BinaryOperator::BitXor, Value(operand), {}); !result.is_undefined() || vm.failed())
    return result;
  vm.type_error("Cannot perform bitwise not on ", value_name(operand));
  return {};
}

Value stepped(Vm& vm, const Value& given, bool upward) {
  Value value = given.dereferenced();
  if (value.is_int()) return add_ints(value.as_int(), upward ? 1 : -1);
  if (value.is_float()) return value.as_float() + (upward ? 1 : -1);
  if (value.is_string()) return stepped_string(vm, value.as_string(), upward);
  if (!value.is_set() && upward) return 1;
  if (value.is_object()) {
    Value result = overloaded(vm, upward ? BinaryOperator::Add : BinaryOperator::Subtract, value, 1);
    if (!result.is_undefined() || vm.failed()) return result;
    const Value number = as_number(vm, value);
    if (!number.is_undefined()) return stepped(vm, number, upward);
  }
  if (value.type() > Type::True) {
    vm.type_error(upward ? "Cannot increment " : "Cannot decrement ", type_name(value));
    return {};
  }
  vm.warning(upward ? "Increment" : "Decrement", " on type ", type_name(value),
             " has no effect, this will change in the next major version of PHP");
  return value.is_undefined() ? Value(nullptr) : value;
}

}  // namespace minphp
