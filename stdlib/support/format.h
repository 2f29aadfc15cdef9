// The engine of the printf family
//
// It writes the values as the format's %-directives say, into one String. sprintf(), printf() and fprintf() differ only
// in where that goes.
#pragma once

#include <span>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// A NUL must follow the format, as in any String. Null on failure.
// `leading_arguments` stand before the values in the call: 1 for sprintf, 2 for fprintf.
String format_values(Call& call, std::string_view format, std::span<const Value> values, int leading_arguments);
// For vsprintf and its like, whose values come in an array. Null on failure.
String format_array(Call& call, std::string_view format, const Array& values);

}  // namespace minphp
