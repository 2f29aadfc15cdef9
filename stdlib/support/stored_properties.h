// The properties of a plain object, without a table
//
// properties_for() builds a hash table for each object that is written as text, only for it to be walked once. Most
// objects show just what is in their slots, and for those a copy of the slots does as well. It is a copy because
// writing one property can run PHP code that changes the next.
#pragma once

#include <cstdint>

#include "stdlib/support/elements.h"
#include "vm/sdk/builtin.h"

namespace minphp {

class StoredProperties {
 public:
  // Whether these are what properties_for() gives, for any purpose but Debug.
  static bool are_all_of(const Object& object) {
    const Class& klass = object.klass();
    return klass.state_bytes == 0 && !klass.has(Class::HasHooks | Class::IsThrowable) && !object.dynamic_properties;
  }

  StoredProperties(Heap& heap, Object& object) : klass_(object.klass()), values_(heap) {
    assert(are_all_of(object));
    values_.reserve(klass_.slots.size());
    for (const Property* property : klass_.slots) {
      values_.push_back(object.slot(property->slot).copy_for_container());
      if (!values_.back().is_undefined()) ++size_;
    }
  }

  // Of those that are initialised.
  [[nodiscard]] std::uint32_t size() const { return size_; }

  // Calls `visit` with each one's mangled name and its value, for as long as that gives true.
  template <typename Visit>
  [[gnu::always_inline]] bool all_of(Visit visit) const {
    for (std::size_t index = 0; index < values_.size(); ++index) {
      const Key name = Key::verbatim(klass_.slots[index]->mangled_name.get());
      if (!values_[index].is_undefined() && !visit(name, values_[index])) return false;
    }
    return true;
  }

 private:
  const Class& klass_;  // the caller holds the object
  HeapVector<Value> values_;
  std::uint32_t size_ = 0;
};

// The same walk over an array, so that one loop can serve both.
class ArrayMembers {
 public:
  explicit ArrayMembers(const Array& array) : array_(*array) {}

  [[nodiscard]] std::uint32_t size() const { return array_.size(); }

  template <typename Visit>
  [[gnu::always_inline]] bool all_of(Visit visit) const {
    for (const auto [key, value] : Elements(array_)) {
      if (!visit(key, value)) return false;
    }
    return true;
  }

 private:
  const ArrayData& array_;
};

}  // namespace minphp
