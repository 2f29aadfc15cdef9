// The setting disable_functions. As in PHP, a built-in function that it names does not exist, so a script may declare
// its own of that name. Everything finds functions through the Registry, which asks here.
#pragma once

#include <string_view>

namespace minphp {

class Vm;
struct Function;

// Only a host may set it. The names are parted by commas or spaces, and their case does not matter.
bool apply_disable_functions(Vm& vm, std::string_view list);

bool has_disabled_functions(const Vm& vm);
bool is_disabled(const Vm& vm, std::string_view function_name);

// For one built-in that is made of another, which must exist in the tables: that one, even if it is disabled.
Function& builtin_function(Vm& vm, std::string_view name);

}  // namespace minphp
