// What built-in classes need because a script may extend them: finding overrides, and keeping a subclass's properties.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "vm/sdk/builtin.h"

namespace minphp::spl {

// The script's own version of a built-in method, or null.
Function* find_override(const Object& object, std::string_view method);
bool overrides_iteration(const Object& object);

inline bool is_overridden(const Function* method) { return !method->is_builtin(); }

// An array with these string keys.
Array make_record(Heap& heap, std::initializer_list<std::pair<std::string_view, Value>> fields);

// For __debugInfo(): adds a field that is shown as a private property of `owner`.
void show_private(Heap& heap, Array& shown, std::string_view owner, std::string_view name, Value value);

// The object's properties as a true array, for __serialize(); and back, for __unserialize().
Array saved_properties(Vm& vm, Object& object);
void restore_property(Vm& vm, Object& object, Key mangled_name, const Value& value);
void restore_properties(Vm& vm, Object& object, const Array& saved);

// The element, not a reference, or undefined.
Value saved_field(const Array& data, std::int64_t index);
Value saved_field(const Array& data, std::string_view name);
Failed ill_typed_data(Vm& vm);
Failed malformed_text(Vm& vm, std::size_t offset, std::string_view text);

// Applies the rules for a scalar parameter to one that is declared without a type. False on failure.
bool coerce_argument(Call& call, std::size_t number, std::string_view type);
// The class that a string argument names, which must descend from the built-in `base`. Null on failure.
Class* class_argument(Call& call, std::size_t number, std::string_view base, bool nullable = false);
// `new static(...)`, with no check of the constructor's visibility.
Value construct_same_class(Call& call, Arguments arguments);
// Calls a built-in function by its name.
Value call_function(Vm& vm, std::string_view name, Arguments arguments);

}  // namespace minphp::spl
