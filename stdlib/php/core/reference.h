// The library's reference, written from the built-in tables.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace minphp {

class Vm;

// The signature of a built-in function, or of a method named as Class::method, without a final newline.
// Nothing for an unknown name.
std::optional<std::string> describe_function(Vm& vm, std::string_view name);

// The text of docs/library.md.
std::string describe_library(Vm& vm);

}  // namespace minphp
