// Quick look-ups for names that are only known at run time: `$object->$name`, `$function()`, `new $class`.
// Each gives null unless the site has remembered the same name, spelled as it was declared.
#pragma once

#include "vm/engine/vm.h"
#include "vm/model/method_cache.h"

namespace minphp {

// The two elements of a callable that is an object and a string, if neither is behind a reference. Otherwise null.
const Value* method_pair(const Value& callable);

// Without a class, it is a function. With one, it is a method that is not static.
Function* remembered_callee(Vm* vm, const Instruction* site, const Class* klass, const StringData* name);
// The callee of a function's name, or of a plain list of an object and a method's name.
Function* remembered_callable(Vm* vm, const Instruction* site, const Value* callable);
Class* remembered_class(Vm* vm, const Instruction* site, const StringData* name);
// The property's slot, if it has a value. With `assigned`, if it takes that value plainly instead.
Value* remembered_slot(Vm* vm, const Instruction* site, Object* object, const StringData* name, const Value* assigned);

// For a constant name at a site that meets it in several classes. The caller of remember_for_class() fills in the
// member.
const MethodCache::Entry* recall_for_class(Vm& vm, const Instruction* site, const Class& klass);
MethodCache::Entry& remember_for_class(Vm& vm, const Instruction* site, const Class& klass);
// If the site has met the object's class before, this fills its inline cache for that, and gives the slot.
Value* recall_property(Vm& vm, Instruction* site, const Value& holder);

// These keep only what the look-ups above can give.
void remember_callee(Vm& vm, const Instruction* site, const Object* object, const String& name, const Callable& callee);
void remember_callable(Vm& vm, const Instruction* site, const Value& callable, const Callable& callee);
void remember_class(Vm& vm, const Instruction* site, const String& name, Class& klass);
void remember_property(Vm& vm, const Instruction* site, const Class& klass, const Property& property);

}  // namespace minphp
