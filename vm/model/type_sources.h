// A reference that typed properties hold takes only what suits them all, so it lists them.
#pragma once

#include <cstddef>

#include "vm/model/class.h"

namespace minphp {

struct TypeSource {
  const Property* property;
  TypeSource* next;
  std::size_t count;  // objects that hold the reference in this property
};

void add_type_source(Heap& heap, Reference& reference, const Property& property);
void remove_type_source(Heap& heap, Reference& reference, const Property& property);

// Stores into the property's slot itself, unchecked, where either value may be a reference. The property may be null.
void overwrite_slot(Heap& heap, const Property* property, Value& slot, const Value& value);

}  // namespace minphp
