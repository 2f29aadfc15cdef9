// The quick cases of instructions on the properties of objects and of classes. See quick_cases.h.
#pragma once

#include "vm/interpreter/quick_elements.h"
#include "vm/semantics/instances.h"

namespace minphp::quick {

inline constexpr int property_words = 3;

// The declared or dynamic property that the site has met on this class, or null. It may be undefined or a reference.
[[gnu::always_inline]] inline Value* known_property(Vm& vm, Instruction* pc, const Value& holder, const Value& name,
                                                    bool writes) {
  auto& cache = cache_of<PropertyCache>(pc);
  if (Value* slot = cache.slot_in(holder)) return slot;
  if (Value* slot = cache.dynamic_slot_in(holder, name))
    return !writes || holder.as_object().dynamic_properties->is_unique() ? slot : nullptr;
  return recall_property(vm, pc, holder);
}

// A variant says whether it lends its result, and whether B is a temporary.
struct GetProperty {
  static constexpr unsigned variants = 4;
  static unsigned choose(const Site& site) {
    const unsigned lends = lending_variant(site.pc);
    return lends == not_yet ? lends : lends + (site.b().is_local() ? 0 : 2);
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    const Value* const b = &slot_at(frame, pc->b);
    return variant < 2 ? with_lent<variant>(vm, frame, pc, b) : otherwise<false>(vm, frame, pc, b);
  }

  template <unsigned variant>
  [[gnu::always_inline]] static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value* const value = cache_of<PropertyCache>(pc).slot_in(*b);
    if (value == nullptr || !is_plain(*value)) [[unlikely]] {
      return otherwise < variant % 2 == 1 > (vm, frame, pc, b);
    }
    return give_or_lend < variant % 2 == 1 > (vm, frame, pc, *value, property_words);
  }

  // It does not lend from an object that it must consume.
  template <bool lends>
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& holder = value_of_b(pc, b);
    const Value& name = operand_c(frame, pc);
    const Value* const value = pc->kind_c() == OperandKind::Local && name.is_string() && holder.is_object()
                                   ? remembered_slot(&vm, pc, &holder.as_object(), name.as_string().get(), nullptr)
                                   : known_property(vm, pc, holder, name, false);
    const bool is_missing = value == nullptr && pc->mode_as<Access>() == Access::Quiet &&
                            cache_of<PropertyCache>(pc).has_no_other_source(holder);
    if (!is_missing && (value == nullptr || value->is_undefined())) return general_with(vm, frame, pc, b);
    if (!lends && owns_count(frame, pc, b)) {
      if (!let_go(*b)) return general(vm, frame, pc);
      slot_at(frame, pc->b).set_tag(tag::undefined);
    }
    if (is_missing) return give(vm, frame, pc, tag::null, 0, pc + property_words);
    return give_or_lend<lends>(vm, frame, pc, value->dereferenced(), property_words);
  }
};

template <bool negated>
struct HasProperty {
  [[gnu::always_inline]] static Next run(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& holder = value_of_b(pc, b);
    const Value* const value = known_property(vm, pc, holder, operand_c(frame, pc), false);
    if (value != nullptr ? value->is_undefined() : !cache_of<PropertyCache>(pc).has_no_other_source(holder))
      return general_with(vm, frame, pc, b);
    const bool is_present =
        value != nullptr && ((pc->mode & jump_mode::truthy) != 0 ? is_truthy(*value) : value->dereferenced().is_set());
    return consume_and_branch(vm, frame, pc, b, is_present != negated, property_words);
  }
};

// The object whose property is to be changed. A temporary that owns its object is left to the general handler.
[[gnu::always_inline]] inline const Value& holder_in(const Frame* frame, OperandKind kind, std::int32_t offset) {
  Value& slot = slot_at(frame, offset);
  if (kind == OperandKind::Temporary && slot.is_counted()) [[unlikely]] {
    return undefined_value();
  }
  return seen_through(slot, OperandKind::Local);
}

// The cases of an instruction that changes a property where it is. `at` does the rest, and may still give up.
template <FedCase<Value*> at, bool has_result>
struct ChangeProperty {
  [[gnu::always_inline]] static const Value& holder(const Frame* frame, const Instruction* pc) {
    return has_result ? holder_in(frame, pc->kind_b(), pc->b) : holder_in(frame, pc->kind_a(), pc->a);
  }
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    Value* const slot = cache_of<PropertyCache>(pc).slot_in(holder(frame, pc));
    return slot != nullptr ? at(vm, frame, pc, slot) : otherwise(vm, frame, pc);
  }
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc) {
    const Value& name = has_result ? operand_c(frame, pc) : operand_b(frame, pc);
    Value* const slot = known_property(vm, pc, holder(frame, pc), name, true);
    return slot != nullptr ? at(vm, frame, pc, slot) : general(vm, frame, pc);
  }
};

// The place of a slot that has a value. One that is to be shared must have been before, so that a type is listed in it.
template <int words>
[[gnu::always_inline]] inline Next give_place_of(Vm& vm, Frame* frame, Instruction* pc, Value* slot) {
  if (slot->dereferenced().type() <= Type::False) return general(vm, frame, pc);
  if (pc->mode_as<Access>() == Access::Reference && (!slot->is_reference() || slot->as_reference().sources == nullptr))
      [[unlikely]] {
    const Property* property =
        words == property_words ? cache_of<PropertyCache>(pc).property : cache_of<StaticCache>(pc).property;
    if (property != nullptr && property->is_typed()) return general(vm, frame, pc);
  }
  slot_at(frame, pc->a).set_raw(tag::place, payload_of(slot));
  return go_to(vm, frame, pc + words);
}

template <int words>
[[gnu::always_inline]] inline Next modify_at(Vm& vm, Frame* frame, Instruction* pc, Value* slot) {
  return modify_in(vm, frame, pc, slot->dereferenced(), pc + words);
}

using PropertyPlace = ChangeProperty<give_place_of<property_words>, true>;
using ModifyProperty = ChangeProperty<modify_at<property_words>, false>;
using StepProperty = ChangeProperty<step_at<property_words>, true>;

[[gnu::noinline]] inline Next assign_property_otherwise(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& holder = holder_in(frame, pc->kind_a(), pc->a);
  Value* const value = assigned_value(frame, pc);
  if (value == nullptr || pc->kind_b() != OperandKind::Constant) return general(vm, frame, pc);
  auto& cache = cache_of<PropertyCache>(pc);
  const Value& name = constant_at(pc, pc->b);
  Value* slot = known_property(vm, pc, holder, name, true);
  if (slot == nullptr) {
    if (!cache.may_add(holder, name)) return general(vm, frame, pc);
    slot = add_named(holder.as_object().edit_dynamic_properties(vm.heap), name);
  } else if (cache.slot_in(holder) == slot) {
    if (!cache.property->takes(*slot) || !passes_unchanged(cache.property->type, *value)) return general(vm, frame, pc);
  } else if (slot->is_reference()) {
    return general(vm, frame, pc);
  }
  return put_c(vm, frame, pc, *slot, *value, pc + property_words);
}

// A variant is the kind of C, where A is a variable and the value is not wanted. The last is for any other.
struct AssignProperty {
  static constexpr unsigned any = 3;
  static constexpr unsigned variants = 4;
  static unsigned choose(const Site& site) {
    return site.a().is_local() && !site.pc.has(Instruction::keeps_result) ? static_cast<unsigned>(site.pc.kind_c())
                                                                          : any;
  }

  template <unsigned variant>
  [[gnu::noinline]] static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    const OperandKind kind = variant == any ? pc->kind_c() : static_cast<OperandKind>(variant);
    Value& value = operand_at(frame, pc, kind, pc->c);
    const Value& holder = variant == any ? holder_in(frame, pc->kind_a(), pc->a) : slot_at(frame, pc->a);
    Value* const slot = cache_of<PropertyCache>(pc).slot_to_assign(holder, value);
    if (slot == nullptr) [[unlikely]] {
      return variant == any ? assign_property_otherwise(vm, frame, pc) : run<any>(vm, frame, pc);
    }
    if constexpr (variant == any) return put_c(vm, frame, pc, *slot, value, pc + property_words);
    const Tag stored = value.tag();
    acquire(value, kind);
    return replace(vm, frame, pc, *slot, stored, value.as_int(), pc + property_words);
  }
};

inline constexpr int static_words = 2;

// The case of an instruction on a static property, whose class is its B or else its A.
template <FedCase<Value*> at, bool has_result>
Next use_static(Vm& vm, Frame* frame, Instruction* pc) {
  const auto& cache = cache_of<StaticCache>(pc);
  const bool is_known = has_result ? names_class(frame, pc->kind_b(), pc->b, cache.klass)
                                   : names_class(frame, pc->kind_a(), pc->a, cache.klass);
  return is_known ? at(vm, frame, pc, &cache.property->static_value) : general(vm, frame, pc);
}

[[gnu::always_inline]] inline Next read_static(Vm& vm, Frame* frame, Instruction* pc, Value* slot) {
  const Value& value = slot->dereferenced();
  return is_plain(value) ? give_copy(vm, frame, pc, value, pc + static_words) : general(vm, frame, pc);
}

[[gnu::always_inline]] inline Next assign_static(Vm& vm, Frame* frame, Instruction* pc, Value* slot) {
  Value& value = operand_c(frame, pc);
  return cache_of<StaticCache>(pc).property->takes_plainly(*slot, value)
             ? put_c(vm, frame, pc, *slot, value, pc + static_words)
             : general(vm, frame, pc);
}

[[gnu::noinline]] inline Next get_constant_of_other_class(Vm& vm, Frame* frame, Instruction* pc) {
  const MethodCache::Entry* const entry = recall_for_operand(vm, frame, pc);
  return entry != nullptr ? give_copy(vm, frame, pc, entry->constant->value, pc + 2) : general(vm, frame, pc);
}

// static::NAME. Other constants have made their instructions into CopyCached.
inline Next get_class_constant(Vm& vm, Frame* frame, Instruction* pc) {
  const auto& cache = cache_of<ClassConstantCache>(pc);
  if (!names_class(frame, pc->kind_b(), pc->b, cache.klass)) return get_constant_of_other_class(vm, frame, pc);
  return give_copy(vm, frame, pc, cache.constant->value, pc + 2);
}

// `$object::class` and `static::class`.
inline Next class_name(Vm& vm, Frame* frame, Instruction* pc) {
  const Class* klass = nullptr;
  if (pc->kind_b() == OperandKind::Other) {
    if (pc->b == static_cast<int>(RelativeClass::Static)) klass = frame->called_class();
  } else if (const Value& value = seen_through(operand_b(frame, pc), pc->kind_b());
             value.is_object() && pc->kind_b() == OperandKind::Local) {
    klass = &value.as_object().klass();
  }
  if (klass == nullptr || (pc->kind_b() == OperandKind::Other && frame->scope() == nullptr))
    return general(vm, frame, pc);
  const RawValue name = counted_copy(klass->name.get());
  return give(vm, frame, pc, name.tag, name.payload, pc + 1);
}

inline Next clone(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& value = operand_b(frame, pc);
  if (pc->kind_b() != OperandKind::Local || !value.is_object() || !is_cloned_plainly(value.as_object().klass()) ||
      value.as_object().is_lazy())
    return general(vm, frame, pc);
  return give_if_wanted(vm, frame, pc, tag::object, payload_of(copy_plain_object(vm, value.as_object())), pc + 1);
}

}  // namespace minphp::quick
