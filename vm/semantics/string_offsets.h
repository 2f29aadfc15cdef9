// The bytes of a string as its elements. See elements.h for the conventions.
#pragma once

#include "vm/semantics/builtin_state.h"

namespace minphp {

Value read_string_offset(Vm& vm, const String& text, const Value& key, Access access);
bool has_string_offset(Vm& vm, const String& text, const Value& key, Presence presence);
Value write_string_offset(Vm& vm, Value& slot, const Value& key, const Value& value);
// Throws for any other use of a byte, with `message` unless the key itself is wrong.
void refuse_string_offset(Vm& vm, const Value& key, std::string_view message);

// Only raises what the key would as an offset.
void check_string_offset(Vm& vm, const Value& key);

}  // namespace minphp
