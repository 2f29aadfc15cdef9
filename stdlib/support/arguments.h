// Steps that the built-ins of many topics begin or end with: checking an argument, warning about one, and giving false
// for a failure.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

// For text that goes on as a C string, as a path does. False, with PHP's ValueError, if it holds a NUL byte.
bool path_argument(Call& call, std::size_t number, std::string_view path);

// Raises "name(subject): " and the message.
void warn_about(Call& call, std::string_view subject, TextPieces message);

// Calls another built-in function by its name, so its topic need not be linked to the caller's. It throws an Error
// if the engine lacks it.
Value call_function(Vm& vm, std::string_view name, Arguments arguments);

inline Value or_false(String text) { return text ? Value(std::move(text)) : Value(false); }
inline Value or_false(std::optional<std::size_t> count) { return count ? Value(*count) : Value(false); }

}  // namespace minphp
