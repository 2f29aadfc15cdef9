// The methods of ReflectionClass for lazy objects, which vm/semantics/lazy_objects.h explains.
#pragma once

#include "stdlib/php/reflection/reflection.h"

namespace minphp::reflection {

Result<ObjectRef> new_lazy_ghost(Call& call, const ReflectedClass& self, const Callable& initializer,
                                 std::int64_t options);
Result<ObjectRef> new_lazy_proxy(Call& call, const ReflectedClass& self, const Callable& factory, std::int64_t options);
Result<void> reset_as_lazy_ghost(Call& call, const ReflectedClass& self, Object& object, const Callable& initializer,
                                 std::int64_t options);
Result<void> reset_as_lazy_proxy(Call& call, const ReflectedClass& self, Object& object, const Callable& factory,
                                 std::int64_t options);
ObjectRef initialize_lazy_object(Call& call, const ReflectedClass& self, Object& object);
bool is_uninitialized_lazy_object(Call& call, const ReflectedClass& self, Object& object);
ObjectRef mark_lazy_object_as_initialized(Call& call, const ReflectedClass& self, Object& object);
Value get_lazy_initializer(Call& call, const ReflectedClass& self, Object& object);

// False, with a TypeError for the first argument, unless the object is an instance of the class.
bool check_instance(Call& call, const Class& klass, const Object& object);

}  // namespace minphp::reflection
