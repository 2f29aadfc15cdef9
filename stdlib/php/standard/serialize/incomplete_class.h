// __PHP_Incomplete_Class, which keeps the data of an object whose class is unknown or not allowed.
#pragma once

#include "vm/sdk/builtin.h"

namespace minphp {

inline constexpr std::string_view original_class_property = "__PHP_Incomplete_Class_Name";

ObjectRef make_incomplete_object(Vm& vm, const String& class_name);
// Null unless the object is incomplete and knows its class.
String original_class_name(Object& object);

}  // namespace minphp
