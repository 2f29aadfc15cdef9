// PHP's operators on any values, with their diagnostics. Each looks through references.
#pragma once

#include <string_view>

#include "grammar/operators.h"
#include "lang/values/value.h"

namespace minphp {

class Vm;

// Undefined on failure.
Value binary_operation(Vm& vm, BinaryOperator operation, const Value& left, const Value& right);
// `+=` on arrays.
void unite(Heap& heap, Array& target, const Array& added);
Value bitwise_not(Vm& vm, const Value& operand);
// The value after ++ or --.
Value stepped(Vm& vm, const Value& value, bool upward);

// <=>. Values that cannot be compared give 1 either way round.
int compare(Vm& vm, const Value& left, const Value& right);
// ==
bool loosely_equal(Vm& vm, const Value& left, const Value& right);
// ===
bool identical(Vm& vm, const Value& left, const Value& right);
// <=> on two strings, which compares numeric ones as numbers.
int compare_strings_loosely(std::string_view left, std::string_view right);

}  // namespace minphp
