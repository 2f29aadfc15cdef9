// What unserialize() does to classes and objects, apart from reading the text.
#pragma once

#include <optional>

#include "vm/sdk/builtin.h"

namespace minphp {

bool is_class_name(std::string_view name);

// Asks the autoloaders, and then unserialize_callback_func. Null if the class stays unknown, and on failure.
Class* find_serialized_class(Vm& vm, const String& name);

// "Suit:Hearts". Each is null after a warning.
Class* find_serialized_enum(Vm& vm, std::string_view text);
ObjectRef find_serialized_case(Vm& vm, Class& klass, std::string_view text);

// The declared property that a serialized name stands for, whatever its visibility was then, or null for a dynamic one.
// Nothing if the object cannot take it.
std::optional<const Property*> find_serialized_property(Vm& vm, Object& object, const String& mangled_name);

// Stores past hooks and readonly, and checks the type strictly. False on failure.
bool restore_property(Vm& vm, Object& object, const Property& property, Value value);

}  // namespace minphp
