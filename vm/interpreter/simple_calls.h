// What a caller does in place of a method with a SimpleBody. It goes by the method's own inline caches, and refuses
// whatever could raise something, so that no script can tell that there was no frame.
#pragma once

#include "vm/interpreter/quick_paths.h"

namespace minphp {

// What the getter would return, or null.
[[gnu::always_inline]] inline const Value* property_for_getter(const Function& getter, const Value& object) {
  const Value* const value = cache_of<PropertyCache>(getter.entry).slot_in(object);
  return value != nullptr && getter.return_type.accepts_quickly(*value) ? value : nullptr;
}

// The cache of the instruction that stores a parameter.
[[gnu::always_inline]] inline const PropertyCache& storing_cache(const Function& constructor, std::size_t position) {
  constexpr std::size_t words = 1 + info_of(Op::AssignProperty).cache_words;
  return cache_of<PropertyCache>(constructor.entry + (position * words));
}

[[gnu::always_inline]] inline bool is_stored_plainly(const Function& constructor, std::size_t position, Object& object,
                                                     const Value& argument) {
  const PropertyCache& cache = storing_cache(constructor, position);
  if (!cache.applies_to(object.klass())) return false;
  // No property of a new object has been unset, and a readonly one has no value.
  return constructor.parameter_types[position].accepts_quickly(argument) &&
         cache.property->type.accepts_quickly(argument) && !cache.slot_of(object).is_counted();
}

// Moves the arguments of the call at `pc` into a new object, given can_call_quickly(). False, with nothing done, if the
// constructor must run.
[[gnu::always_inline]] inline bool store_for_constructor(Frame* frame, const Instruction* pc, std::uint32_t count,
                                                         const Function& constructor, Object& object) {
  const ListedOperand* const list = operand_list(*pc, 1);
#pragma GCC unroll 3
  for (std::uint32_t i = 0; i < count; ++i) {
    if (!is_stored_plainly(constructor, i, object, operand_at(frame, pc, list[i].kind(), list[i].offset())))
      return false;
  }
  if (count < constructor.fixed_count) [[unlikely]] {
    for (std::uint32_t i = count; i < constructor.fixed_count; ++i) {
      if (!is_stored_plainly(constructor, i, object, constructor.defaults[i])) return false;
    }
    for (std::uint32_t i = count; i < constructor.fixed_count; ++i)
      new (&storing_cache(constructor, i).slot_of(object)) Value(constructor.defaults[i]);
  }
#pragma GCC unroll 3
  for (std::uint32_t i = 0; i < count; ++i) {
    const ListedOperand listed = list[i];
    Value& argument = operand_at(frame, pc, listed.kind(), listed.offset());
    storing_cache(constructor, i).slot_of(object).set_raw(argument);
    acquire(argument, listed.kind());
  }
  return true;
}

}  // namespace minphp
