// Whether a value fits a declared type. `scope` is the class in which the declaration stands.
#pragma once

#include <string>

#include "vm/model/class.h"
#include "vm/model/frame.h"
#include "vm/model/object.h"

namespace minphp {

// As the whole of TypeCheck::tags, it sends every value to the slow check. No value has this tag.
inline constexpr std::uint64_t never_quick = std::uint64_t{1} << 63;

// As TypeCheck::accepts_quickly(), and it also knows the subclasses of the first class that the type names.
[[gnu::always_inline]] inline bool passes_unchanged(const TypeCheck& type, const Value& value) {
  return type.accepts_quickly(value) ||
         (value.is_object() && type.first_class != nullptr && type.tags != never_quick &&
          type.declaration->classes[0].size() == 1 && value.as_object().is_instance_of(*type.first_class));
}

// Whether the parameter takes a reference, and the value is one that certainly fits it.
inline bool is_shared_as_it_is(const TypeCheck& type, const Value& value) {
  return type.tags == never_quick && value.is_reference() &&
         (!type.declaration->is_declared() || type.declaration->allows(type_mask::of(value.dereferenced().type())));
}

// Without coercion. `called` is the class that `static` means.
bool matches_type(Vm& vm, const TypeCheck& type, const Value& value, Class* scope, const Class* called = nullptr);
// Whether every instance of the class fits, now and later.
bool accepts_class(Vm& vm, const TypeCheck& type, const Class& klass, Class* scope);
// False, with the value unchanged, if it does not fit. A coercion can raise a diagnostic or call __toString.
bool coerce_to_type(Vm& vm, const TypeCheck& type, Value& value, Class* scope, bool strict,
                    const Class* called = nullptr);
// As coerce_to_type(), for an argument or a return value, which may be a reference. A reference that a typed property
// holds is not coerced.
bool coerce_in_place(Vm& vm, const TypeCheck& type, Value& slot, Class* scope, bool strict,
                     const Class* called = nullptr);

// Whether the frame, which may be null, runs a file with strict_types.
inline bool runs_strictly(const Frame* frame) {
  return frame != nullptr && frame->is_user_code() && frame->function->code->file->strict_types;
}

// The type with self, parent and static replaced by the names of the classes, where those are given.
std::string resolved_type_name(const TypeDeclaration& type, const Class* scope, const Class* called = nullptr);
// "A::$b"
std::string qualified_name(const Property& property);
// "property A::$b of type int"
std::string describe(const Property& property);

}  // namespace minphp
