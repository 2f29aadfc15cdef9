// Where compiled code finds the fields of the engine's structures.
#pragma once

#include "vm/engine/vm.h"
#include "vm/semantics/closure.h"
#include "vm/semantics/generator.h"

#pragma GCC diagnostic ignored "-Winvalid-offsetof"

#define MINPHP_OFFSET(Type, field) static_cast<std::int32_t>(offsetof(Type, field))
// From the header of the object to a field of its state, or of a generator's frame.
#define MINPHP_STATE_OFFSET(State, field) \
  (MINPHP_OFFSET(State, field) - static_cast<std::int32_t>(Heap::rounded(sizeof(State))))

namespace minphp {

// The classes whose private fields are here name it as a friend.
struct MemoryLayout {
  static constexpr int tag = 8;
  static constexpr int extra = 12;

  static constexpr int array_size = offsetof(ArrayData, size_);
  static constexpr int array_used = offsetof(ArrayData, used_);
  static constexpr int array_values = offsetof(ArrayData, values_);
  static constexpr int array_capacity = offsetof(ArrayData, capacity_);
  static constexpr int array_next_key = offsetof(ArrayData, next_key_);
  static constexpr int array_shape_id = offsetof(ArrayData, shape_id_);
  static constexpr int array_shape = offsetof(ArrayData, shape_);
  static constexpr int array_is_hashed = ArrayData::hashed;
  static constexpr int array_is_record = ArrayData::shaped;
  static constexpr int array_is_not_packed = ArrayData::hashed | ArrayData::shaped;
  static constexpr int shape_keys = sizeof(Shape);
  static std::uint32_t& holders_of(Shape& shape) { return shape.holders_; }

  static constexpr int method_slots = offsetof(Class, method_slots) + offsetof(MethodSlots, slots_);
  static constexpr int method_slot_mask = offsetof(Class, method_slots) + offsetof(MethodSlots, mask_);

  static constexpr int heap_used = offsetof(Vm, heap) + offsetof(Heap, used_);
  static constexpr int free_lists = offsetof(Vm, heap) + offsetof(Heap, free_lists_);
  // A std::vector starts with the pointer to its elements.
  static constexpr int object_slots = offsetof(Vm, objects) + offsetof(NumberTable, slots_);
  static constexpr int next_object_id = offsetof(Vm, objects) + offsetof(NumberTable, next_free_);
  static void give_id_to(NumberTable& objects, std::uint32_t id, const void* object) {
    objects.slots_[id - 1] = reinterpret_cast<std::uintptr_t>(object);
  }

  static constexpr int string_hash = offsetof(StringData, hash_);
  static constexpr int string_size = offsetof(StringData, size_);
  static constexpr int string_capacity = offsetof(StringData, capacity_);
};

}  // namespace minphp
