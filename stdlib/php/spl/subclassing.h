// Built-in classes that a script may extend
//
// `$list[0]` or a foreach over an SPL container goes straight to its C++ state. But a subclass may override offsetGet()
// or current(), and PHP then calls that, so each such shortcut first asks whether there is an override. The rest of
// this file is what the containers' __debugInfo(), __unserialize() and constructors share.
#pragma once

#include <optional>
#include <string_view>

#include "stdlib/support/arguments.h"
#include "stdlib/support/records.h"
#include "vm/sdk/builtin.h"

namespace minphp::spl {

// The script's own version of a built-in method, or null.
Function* find_override(const Object& object, std::string_view method);
bool overrides_iteration(const Object& object);

inline bool is_overridden(const Function* method) { return !method->is_builtin(); }

// The effects of a method that only reads or changes the container, and releases nothing. One that can fail adds
// effect::may_throw.
inline constexpr Effects on_state = effect::uses_state;

// Looks for the script's own version of a method once, for a state that would ask at each step.
class Override {
 public:
  // Null if there is none. The arguments must be the same each time.
  Function* of(const Object& object, std::string_view method) {
    if (!found_) found_ = find_override(object, method);
    return *found_;
  }

 private:
  std::optional<Function*> found_;
};

// For __debugInfo(): adds a field that is shown as a private property of `owner`.
void show_private(Heap& heap, Array& shown, std::string_view owner, std::string_view name, Value value);

Failed ill_typed_data(Vm& vm);
Failed malformed_text(Vm& vm, std::size_t offset, std::string_view text);

// Applies the rules for a scalar parameter to one that is declared without a type. False on failure.
bool coerce_argument(Call& call, std::size_t number, std::string_view type);
// The class that a string argument names, which must descend from the built-in `base`. Null on failure.
Class* class_argument(Call& call, std::size_t number, std::string_view base, bool nullable = false);
// `new static(...)`, with no check of the constructor's visibility.
Value construct_same_class(Call& call, Arguments arguments);
}  // namespace minphp::spl
