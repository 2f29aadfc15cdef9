// Inline caches
//
// An instruction that looks something up by name remembers the answer in the words that follow it, together with the
// class for which that holds. Each engine has its own copy of a function's instructions for this, and all caches start
// as zeros. A call that meets many classes uses their method slots. Other such sites share the engine's MethodCache.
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
    std::size_t classes_when_missing;  // 1 + Registry::class_changes() when `wanted` was last found missing
  };
};

struct StaticCache {
  const Class* klass;
  const Property* property;
};

struct ClassConstantCache {
  const Class* klass;
  const ClassConstant* constant;  // which has been evaluated
};

// Where a constant name was last found in a record, and in a hash table. Packing lets it share a word with an offset.
struct [[gnu::packed]] FieldCache {
  // Null unless the name is in one of those places.
  [[nodiscard, gnu::always_inline]] Value* at_hand(const ArrayData& array, const Value& name) const {
    if (array.shape_id() == (shape_number | Shape::first_id)) [[likely]] {
      return array.list_values().data() + in_record;
    }
    const bool is_there =
        array.is_hash_table() && in_table < array.end_position() && array.bucket_at(in_table).string == name.counted();
    return is_there ? &array.bucket_at(in_table).value : nullptr;
  }
  // Null if the array lacks it.
  [[gnu::always_inline]] Value* find(const ArrayData& array, const Value& name) {
    Value* const known = at_hand(array, name);
    return known != nullptr ? known : search(array, name);
  }
  Value* search(const ArrayData& array, const Value& name);

  std::uint32_t shape_number;  // counted from the root, which no array has
  std::uint8_t in_record;
  std::uint8_t in_table;
};

// Filled only if the instruction may use the slot as it is: it is accessible, has no hooks, and may be written if the
// instruction writes.
struct PropertyCache {
  const ClassHeader* klass;
  std::uint16_t offset;  // of the slot from the object
  mutable FieldCache dynamic_field;
  const Property* property;
  const ClassHeader* dynamic_class;  // one in which the name is not declared

  static bool can_hold(const Property& declared) { return offset_of(declared) <= UINT16_MAX; }
  void fill(const Class& met, const Property& declared) {
    klass = &met;
    offset = static_cast<std::uint16_t>(offset_of(declared));
    property = &declared;
  }

  // Whether instances of the class keep the property in the same slot, as those of subclasses do.
  [[nodiscard, gnu::always_inline]] bool applies_to(const Class& actual) const {
    if (&actual == klass) [[likely]] {
      return true;
    }
    return property != nullptr && property->slot < actual.slots.size() && actual.slots[property->slot] == property;
  }
  [[nodiscard, gnu::always_inline]] Value& slot_of(Object& object) const {
    return *reinterpret_cast<Value*>(reinterpret_cast<char*>(&object) + offset);
  }
  // Null unless it applies to the object.
  [[gnu::always_inline]] Value* slot_in(const Value& object) const {
    if (!object.is_object() || !applies_to(object.as_object().klass())) [[unlikely]] {
      return nullptr;
    }
    Value* const slot = &slot_of(object.as_object());
    if (slot == nullptr) __builtin_unreachable();
    return slot;
  }
  // Null if the object has no such dynamic property.
  [[nodiscard, gnu::always_inline]] Value* dynamic_slot_in(const Value& object, const Value& name) const {
    if (!is_dynamic_in(object)) return nullptr;
    const ArrayData* table = object.as_object().dynamic_properties.get();
    return table != nullptr ? dynamic_field.find(*table, name) : nullptr;
  }
  // Whether the name means a dynamic property of the object, and no magic method can stand in for that.
  [[nodiscard]] bool has_no_other_source(const Value& object) const {
    if (!is_dynamic_in(object)) return false;
    const Class::MagicMethods& magic = object.as_object().klass().magic;
    return magic.get == nullptr && magic.isset == nullptr;
  }
  // Whether assigning to the name is no more than adding a dynamic property.
  [[nodiscard]] bool may_add(const Value& object, const Value& name) const {
    return is_dynamic_in(object) && object.as_object().klass().has(Class::AllowsDynamicProperties) &&
           object.as_object().klass().magic.set == nullptr && dynamic_slot_in(object, name) == nullptr;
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

 private:
  static std::size_t offset_of(const Property& declared) { return sizeof(Object) + (declared.slot * sizeof(Value)); }
  [[nodiscard]] bool is_dynamic_in(const Value& object) const {
    return object.is_object() && &object.as_object().klass() == dynamic_class && !object.as_object().is_lazy();
  }
};
static_assert(sizeof(PropertyCache) == 2 * sizeof(Instruction));

// The instruction that calls what a FindFunction has found, if it was compiled as a Call. Otherwise null.
Instruction* plain_call_after(const Function& function, const Instruction& find);

}  // namespace minphp
