// Records, and saved objects
//
// A record is a small array with fixed string keys, as getdate() returns. A built-in class also saves itself as one in
// __serialize(), together with the properties that a script's subclass has added. What comes back to __unserialize()
// may have been forged, so a field can be missing or of any type, and properties are checked as an assignment would
// check them.
#pragma once

#include <initializer_list>
#include <string_view>
#include <utility>

#include "vm/sdk/builtin.h"

namespace minphp {

// An array with these string keys.
Array make_record(Heap& heap, std::initializer_list<std::pair<std::string_view, Value>> fields);

// The object's properties as a true array, for __serialize(); and back, for __unserialize().
Array saved_properties(Vm& vm, Object& object);
void restore_saved_property(Vm& vm, Object& object, Key mangled_name, const Value& value);
void restore_properties(Vm& vm, Object& object, const Array& saved);

// The element, not a reference, or undefined.
Value saved_field(const Array& data, std::int64_t index);
Value saved_field(const Array& data, std::string_view name);

}  // namespace minphp
