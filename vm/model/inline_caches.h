// Inline caches
//
// An instruction that looks something up by name remembers the answer in the words that follow it, together with the
// class for which that holds. Each engine has its own copy of a function's instructions for this, and all caches start
// as zeros. Sites that meet many classes or names share the engine's MethodCache.
#pragma once

#include "vm/model/object.h"
#include "vm/model/operands.h"

namespace minphp {

struct CallCache {
  Function* function;
  union {
    Class* klass;
    TypeMask types;  // of CallIsType
  };
};

struct InstanceCache {
  const Class* wanted;
  union {
    const ClassHeader* last_instance;
    std::size_t classes_when_missing;  // one more than were declared when `wanted` was last found missing
  };
};

struct StaticCache {
  const Class* klass;
  const Property* property;
};

// Filled only if the instruction may use the slot as it is: it is accessible, has no hooks, and may be written if the
// instruction writes.
struct PropertyCache {
  const ClassHeader* klass;
  std::uint32_t offset;  // of the slot from the object
  const Property* property;
  const ClassHeader* dynamic_class;  // one in which the name is not declared

  // Null unless the object keeps the property in the same slot, as the instances of subclasses do.
  [[gnu::always_inline]] Value* slot_in(const Value& object) const {
    if (!object.is_object()) return nullptr;
    const Class& actual = object.as_object().klass();
    if (&actual != klass) [[unlikely]] {
      if (property == nullptr || property->slot >= actual.slots.size() || actual.slots[property->slot] != property)
        return nullptr;
    }
    return reinterpret_cast<Value*>(object.pointer<char>() + offset);
  }
  // Null if the object has no such dynamic property.
  [[nodiscard]] Value* dynamic_slot_in(const Value& object, const Value& name) const {
    if (!object.is_object() || &object.as_object().klass() != dynamic_class) return nullptr;
    const ArrayData* table = object.as_object().dynamic_properties.get();
    return table != nullptr ? table->find_verbatim(name.as_string().get()) : nullptr;
  }
  // These give the slot if `$object->name = $value` is no more than a store into it, and otherwise null.
  [[gnu::always_inline]] Value* slot_to_assign(const Value& object, const Value& value) const {
    Value* slot = slot_in(object);
    return slot != nullptr && property->takes_plainly(*slot, value) ? slot : nullptr;
  }
  [[gnu::always_inline]] Value* dynamic_slot_to_assign(const Value& object, const Value& name,
                                                       const Value& value) const {
    Value* slot = dynamic_slot_in(object, name);
    if (slot == nullptr || slot->is_reference() || !is_plain(value)) return nullptr;
    return object.as_object().dynamic_properties->is_unique() ? slot : nullptr;
  }
};
static_assert(sizeof(PropertyCache) == 2 * sizeof(Instruction));

}  // namespace minphp
