// The built-ins that an engine does without
//
// A host leaves functions out with the setting disable_functions, or functions and classes with a BuiltinChoice. As in
// PHP, such a function does not exist, so a script may declare its own of that name. Everything finds functions and
// classes through the Registry, which asks here.
//
// A class that is left out still has to be loaded when another extends it, and built-ins know it by its name. So it
// keeps the name, but no script finds it by that, and nothing can make an instance of it.
#pragma once

#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vm/engine/module_state.h"

namespace minphp {

class Vm;
class Class;
struct Function;

// Only a host may set it. The names are parted by commas or spaces, and their case does not matter.
bool apply_disable_functions(Vm& vm, std::string_view list);

// A name stands for the built-in together with its aliases.
struct NameChoice {
  std::span<const std::string> removed;
  const std::vector<std::string>* allowed = nullptr;  // if there is such a list, all others are removed
};
// Before any code runs. It gives what is wrong with a name, or else nothing.
std::string choose_builtins(Vm& vm, const NameChoice& functions, const NameChoice& classes);

// What an engine has chosen, for another with the same modules. It never changes, and is null if there was no choice.
struct BuiltinChoice;
std::shared_ptr<const BuiltinChoice> builtin_choice(const Vm& vm);
void adopt_builtin_choice(Vm& vm, std::shared_ptr<const BuiltinChoice> choice);

// In either way.
bool has_disabled_functions(const Vm& vm);
bool is_disabled(const Vm& vm, std::string_view function_name);

// For the Registry, when it has linked a built-in class.
void hide_if_removed(Vm& vm, Class& klass);
bool is_removed(const Vm& vm, const Class& klass);
bool is_removed_class(Vm& vm, std::string_view name);

// For one built-in that is made of another, which must exist in the tables: that one, even if it is disabled.
Function& builtin_function(Vm& vm, std::string_view name);

// While an engine has this state, it notes each built-in function that the compiler relies on. Code that relies on none
// that an engine does without is right for that engine too.
struct BuiltinsReliedOn final : LastingState {
  std::set<std::string> names;
};

}  // namespace minphp
