// PHP's conversions, with their diagnostics. Each looks through a reference, and gives something harmless on failure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lang/values/array.h"
#include "lang/values/numbers.h"
#include "lang/values/truth.h"
#include "vm/model/object.h"

namespace minphp {

// The casts.
bool to_bool(Vm& vm, const Value& value);
std::int64_t to_int(Vm& vm, const Value& value);
double to_float(Vm& vm, const Value& value);
String convert_to_string(Vm& vm, const Value& value);
inline String to_string(Vm& vm, const Value& value) {
  return value.is_string() ? value.as_string() : convert_to_string(vm, value);
}
Array to_array(Vm& vm, const Value& value);
ObjectRef to_object(Vm& vm, const Value& value);

// A float where an integer is needed, with the deprecation if that loses something.
std::int64_t narrow_to_int(Vm& vm, double number);

// An int or a string that serves as the key for `$array[$value]`, with its diagnostics. Undefined on failure.
// `access` chooses the wording of the TypeError: Quiet for isset, Unset for unset.
Value to_key_value(Vm& vm, const Value& value, Access access = Access::Read);
// Borrows from an int or a string.
inline Key as_key(const Value& int_or_string) {
  return int_or_string.is_int() ? Key(int_or_string.as_int()) : Key(int_or_string.as_string());
}

// Applies the rules for a scalar parameter when strict_types is off. False if no type in the mask takes the value.
bool coerce_scalar(Vm& vm, Value& value, TypeMask mask);

// "int", "bool", "null", "resource", or the name of the class.
std::string_view type_name(const Value& value);
// As type_name(), but "true" or "false" for a bool, as in "must be of type int, false given".
std::string_view value_name(const Value& value);

}  // namespace minphp
