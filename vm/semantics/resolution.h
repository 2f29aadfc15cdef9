// Finding what a call in a script means. Each gives an empty Callable, with PHP's Error, if it means nothing.
#pragma once

#include "lang/bytecode/opcode.h"
#include "vm/engine/callable.h"
#include "vm/model/frame.h"

namespace minphp {

// self, parent or static as the code in `frame` means it.
Class* relative_class(Vm& vm, const Frame& frame, RelativeClass relative);
// "scope A" or "global scope".
std::string scope_name(const Class* scope);

// `$object->name()`
Callable find_method(Vm& vm, Object& object, const String& name, Class* scope);
// `klass::name()`. With `forwards`, as for self:: and parent::, the callee keeps the caller's `static`.
Callable find_static_method(Vm& vm, Class& klass, const String& name, const Frame& caller, bool forwards);
// `$value()`
Callable find_callable(Vm& vm, const Value& value, const Frame& caller);
// Null without an Error if the class has none.
Function* find_constructor(Vm& vm, Class& klass, const Class* scope);

// Resolves a PHP callable as the calling script sees it. Without one, `problem` says why, in the words that follow
// "must be a valid callback, ". This can autoload.
Callable resolve_callable(Vm& vm, const Value& value, std::string* problem = nullptr);
// The name that is_callable() reports.
String callable_name(Vm& vm, const Value& value);

}  // namespace minphp
