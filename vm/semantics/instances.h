// Making objects as `new` and `clone` do.
#pragma once

#include "vm/model/object.h"

namespace minphp {

// An instance with default properties, on which no constructor has run. Null on failure, as for an abstract class.
ObjectRef instantiate(Vm& vm, Class& klass);
ObjectRef instantiate(Vm& vm, std::string_view builtin_name);
// `new`, without the check of the constructor's visibility. String keys are named arguments.
ObjectRef construct(Vm& vm, Class& klass, const Array& arguments);
// `clone`, as code in `scope` does it. `changes` are the properties to set afterwards.
ObjectRef clone_object(Vm& vm, Object& original, Class* scope, const Array& changes = {});
// Whether copy_plain_object() is all there is to a clone.
inline bool is_cloned_plainly(const Class& klass) {
  return klass.has(Class::HasPlainInstances) && !klass.has(Class::IsThrowable) && klass.magic.clone == nullptr;
}
// For a class with plain instances. The caller gets the count.
Object* copy_plain_object(Vm& vm, Object& original);

}  // namespace minphp
