// The order in which an object's properties are listed.
#pragma once

#include <vector>

#include "vm/model/class.h"

namespace minphp {

// The declared properties of instances, virtual ones included, ancestors first.
std::vector<const Property*> instance_properties(const Class& klass);
// Whether `$object->name` in `scope` means this property.
bool is_seen_from(const Class& klass, const Property& property, const Class* scope);

}  // namespace minphp
