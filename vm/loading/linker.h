// Linking a class
//
// Linking turns a declaration into a Class. It loads the parent, the interfaces and the traits, which can autoload;
// copies their members in; checks each override; and numbers the slots. A check of types may need a class that is not
// loaded yet. It then stays open until the class has its name, so that two classes can mention each other.
// class_linker.h lists the steps.
#pragma once

#include "vm/model/class.h"
#include "vm/model/tables.h"

namespace minphp {

// Links the class and gives it its name. This can autoload. Null on failure.
Class* declare_class(Vm& vm, const ClassCode& code);
// The one class for the declaration of an anonymous one.
Class* declare_anonymous_class(Vm& vm, const ClassCode& code);
// Declares the class before its file runs, as PHP does if all that it needs is there already.
void hoist_class(Vm& vm, const ClassCode& code);
// Whether a declaration of the name is waiting for its ancestors or its checks.
bool is_being_declared(Vm& vm, const String& name);

// "Cannot redeclare class A (previously declared in ...)"
std::string redeclaration_message(const Class& existing, std::string_view name);

}  // namespace minphp
