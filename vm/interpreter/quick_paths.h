// The pieces of instructions' quick cases. None raises anything or runs PHP code, and each says when it does not apply.
#pragma once

#include <bit>

#include "lang/values/numbers.h"
#include "lang/values/truth.h"
#include "vm/interpreter/joining.h"
#include "vm/interpreter/site.h"
#include "vm/model/inline_caches.h"
#include "vm/model/method_cache.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/steps.h"

namespace minphp {

[[gnu::always_inline]] inline Tag bool_tag(bool truth) { return truth ? tag::true_ : tag::false_; }
[[gnu::always_inline]] inline std::int64_t bits_of(double number) { return std::bit_cast<std::int64_t>(number); }

// One branch for both, which the compiler lays out straight.
[[gnu::always_inline]] inline bool have_tag(const Value& left, const Value& right, Tag wanted) {
  return __builtin_expect(((left.tag() ^ wanted) | (right.tag() ^ wanted)) == 0, 1);
}

// What a local or a place stands for. A temporary that owns a reference is left as it is.
[[gnu::always_inline]] inline Value& seen_through(Value& slot, OperandKind kind) {
  if (slot.tag() < tag::of(Type::Reference)) [[likely]] {
    return slot;
  }
  if (slot.is_reference()) return kind == OperandKind::Local ? slot.as_reference().value : slot;
  return cell_of(slot).dereferenced();
}

// Null, a bool or a number.
[[gnu::always_inline]] inline bool is_bare(const Value& value) {
  return value.tag() - tag::null <= tag::real - tag::null;
}

// Whether dropping it frees nothing that could have a destructor.
[[gnu::always_inline]] inline bool drops_quietly(const Value& value) {
  return !value.is_counted() || value.counted()->count > 1 || value.is_string();
}

[[gnu::always_inline]] inline void drop_quietly(const Value& value) {
  if (!value.is_counted()) return;
  if (--value.counted()->count == 0) {
    value.as_string()->free();
  } else {
    suspect_if_watched(*value.counted());
  }
}

[[gnu::always_inline]] inline bool consumes_quietly(const Value& operand, OperandKind kind) {
  return kind != OperandKind::Temporary || drops_quietly(operand);
}

[[gnu::always_inline]] inline void consume(Value& operand, OperandKind kind) {
  if (kind != OperandKind::Temporary || !operand.is_counted()) return;
  drop_quietly(operand);
  operand.set_tag(tag::undefined);
}

// Gives the instruction a count of its operand: a temporary's own, or a new one.
[[gnu::always_inline]] inline void acquire(Value& operand, OperandKind kind) {
  if (!operand.is_counted()) return;
  if (is_borrowed(kind)) {
    ++operand.counted()->count;
  } else {
    operand.set_tag(tag::undefined);
  }
}

[[gnu::always_inline]] inline void retain(const Value& value) {
  if (value.is_counted()) ++value.counted()->count;
}

// As acquire(), for the `value` that seen_through() has found in `operand` or behind it.
[[gnu::always_inline]] inline void acquire_through(Value& operand, const Value& value, OperandKind kind) {
  if (&value == &operand) {
    acquire(operand, kind);
  } else {
    retain(value);
  }
}

// The slot of a list at an index, which may be a hole or a reference. Null for anything else.
[[gnu::always_inline]] inline Value* list_slot(const Value& list, const Value& index) {
  if (!list.is_array() || !index.is_int()) [[unlikely]] {
    return nullptr;
  }
  const ArrayData& array = *list.as_array();
  if (!array.is_packed() || static_cast<std::uint64_t>(index.as_int()) >= array.end_position()) [[unlikely]] {
    return nullptr;
  }
  return &array.list_values()[index.as_int()];
}

// Assigns an owned value to a variable that is not empty.
[[gnu::always_inline]] inline bool replace_quickly(Value& slot, Tag tag, std::int64_t payload) {
  Value* target = slot.tag() == tag::alias ? slot.pointer<Value>() : &slot;
  if (target->is_reference()) {
    if (target->as_reference().sources != nullptr) return false;
    target = &target->as_reference().value;
  }
  if (!drops_quietly(*target)) return false;
  drop_quietly(*target);
  target->set_raw(tag, payload);
  return true;
}

[[gnu::always_inline]] inline bool as_floats(const Value& left, const Value& right, double& x, double& y) {
  if (!(left.is_float() || left.is_int()) || !(right.is_float() || right.is_int())) return false;
  x = left.is_float() ? left.as_float() : static_cast<double>(left.as_int());
  y = right.is_float() ? right.as_float() : static_cast<double>(right.as_int());
  return true;
}

// `target op= operand`, where that keeps the target's type.
inline bool modify_quickly(Value& target, BinaryOperator operation, const Value& operand) {
  if (target.is_int() && operand.is_int()) {
    const std::int64_t left = target.as_int();
    const std::int64_t right = operand.as_int();
    std::int64_t result = 0;
    if (operation == BinaryOperator::Add) {
      if (__builtin_add_overflow(left, right, &result)) return false;
    } else if (operation == BinaryOperator::Subtract) {
      if (__builtin_sub_overflow(left, right, &result)) return false;
    } else if (operation >= BinaryOperator::BitAnd && operation <= BinaryOperator::BitXor) {
      result = operation == BinaryOperator::BitAnd  ? left & right
               : operation == BinaryOperator::BitOr ? left | right
                                                    : left ^ right;
    } else {
      return false;
    }
    target.set_raw(tag::integer, result);
    return true;
  }
  if (operation == BinaryOperator::Concat) return append_in_place(target, operand);
  double x = 0;
  double y = 0;
  if (!target.is_float() || operation > BinaryOperator::Multiply || !as_floats(target, operand, x, y)) return false;
  target.set_raw(tag::real, bits_of(operation == BinaryOperator::Add        ? x + y
                                    : operation == BinaryOperator::Subtract ? x - y
                                                                            : x * y));
  return true;
}

// Inlined, these make GCC keep the dispatch loop's Vm on the stack, which slows every instruction.
[[gnu::noinline]] inline Value* find_hashed(const ArrayData& array, std::int64_t key) { return array.find(key); }
[[gnu::noinline]] inline Value* find_hashed(const ArrayData& array, const String& key) { return array.find(Key(key)); }

// False if the key is neither an int nor a string. Otherwise `element` is null if it is missing.
[[gnu::always_inline]] inline bool find_element(const ArrayData& array, const Value& key, Value*& element) {
  if (key.is_int()) [[likely]] {
    element = array.is_packed() ? array.find(key.as_int()) : find_hashed(array, key.as_int());
    return true;
  }
  if (key.is_string()) element = find_hashed(array, key.as_string());
  return key.is_string();
}

// Null unless it is an array that something besides a temporary holds. A shared one is copied first, unless the memory
// limit is waiting to be served.
[[gnu::always_inline]] inline ArrayData* unique_array(Vm& vm, Value& slot, OperandKind kind) {
  Value& container = seen_through(slot, kind);
  const bool is_held_elsewhere = kind == OperandKind::Local || &container != &slot;
  if (!container.is_array() || !is_held_elsewhere) return nullptr;
  return container.counted()->is_unique() || vm.limits.budget > 0 ? &container.edit_array(vm.heap) : nullptr;
}

// Whether a class operand means the same class each time.
[[gnu::always_inline]] inline bool names_fixed_class(OperandKind kind, std::int32_t operand) {
  return kind == OperandKind::Constant ||
         (kind == OperandKind::Other && operand != static_cast<int>(RelativeClass::Static));
}

[[gnu::always_inline]] inline bool names_cached_class(const Frame* frame, Instruction* pc) {
  const Class* cached = cache_of<CallCache>(pc).klass;
  if (cached == nullptr || names_fixed_class(pc->kind_b(), pc->b)) return cached != nullptr;
  return cached ==
         (pc->kind_b() == OperandKind::Other ? frame->called_class() : slot_at(frame, pc->b).pointer<Class>());
}

[[gnu::always_inline]] inline bool makes_plain_object(const Frame* frame, Instruction* pc) {
  return names_cached_class(frame, pc) && cache_of<CallCache>(pc).klass->has(Class::HasPlainInstances);
}

[[gnu::always_inline]] inline Function* cached_method(Vm& vm, Instruction* pc, const Value& object) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!object.is_object()) return nullptr;
  const Class& klass = object.as_object().klass();
  if (&klass == cache.klass) [[likely]] {
    return cache.function;
  }
  if (cache.klass == nullptr) return nullptr;
  const MethodCache::Entry& entry = vm.registry.method_cache().entry(&klass, pc);
  return entry.klass == &klass && entry.site == pc ? entry.method : nullptr;
}

// A callee whose receiver is borrowed.
struct StaticCallee {
  Function* method = nullptr;
  Tag self_tag = tag::of(Type::Class);
  void* self = nullptr;
};

[[gnu::always_inline]] inline StaticCallee cached_static_method(const Frame* frame, Instruction* pc) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!names_cached_class(frame, pc)) return {};
  if (!cache.function->is(modifier::is_static)) return {cache.function, tag::object, frame->self.counted()};
  return {.method = cache.function, .self = pc->kind_b() == OperandKind::Other ? frame->called_class() : cache.klass};
}

// -1 if it takes more than a glance.
[[gnu::always_inline]] inline int identical_quickly(const Value& left, const Value& right) {
  if (!is_plain(left) || !is_plain(right)) return -1;
  if (left.type() != right.type()) return 0;
  if (left.is_string()) return left.as_string() == right.as_string() ? 1 : 0;
  if (left.is_float() || left.is_array()) return left.is_float() ? (left.as_float() == right.as_float() ? 1 : 0) : -1;
  return left.type() <= Type::True || left.as_int() == right.as_int() ? 1 : 0;
}

[[gnu::always_inline]] inline int equal_quickly(const Value& left, const Value& right) {
  if (left.is_object() && right.is_object()) {
    return left.counted() == right.counted() ? 1 : left.as_object().klass().is(modifier::is_enum) ? 0 : -1;
  }
  // A numeric string starts with nothing above '9'.
  if (left.is_string() && right.is_string() &&
      (left.as_string().c_str()[0] > '9' || right.as_string().c_str()[0] > '9')) {
    return left.as_string() == right.as_string() ? 1 : 0;
  }
  if (left.is_int() && right.is_int()) return left.as_int() == right.as_int() ? 1 : 0;
  double x = 0;
  double y = 0;
  return as_floats(left, right, x, y) ? (x == y ? 1 : 0) : -1;
}

}  // namespace minphp
