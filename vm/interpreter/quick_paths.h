// The pieces of instructions' quick cases. None raises anything or runs PHP code, and each says when it does not apply.
#pragma once

#include <bit>

#include "lang/values/numbers.h"
#include "lang/values/truth.h"
#include "vm/interpreter/joining.h"
#include "vm/interpreter/site.h"
#include "vm/interpreter/variable_names.h"
#include "vm/model/inline_caches.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/elements.h"
#include "vm/semantics/steps.h"
#include "vm/semantics/type_checks.h"

namespace minphp {

[[gnu::always_inline]] inline Tag bool_tag(bool truth) { return truth ? tag::true_ : tag::false_; }
[[gnu::always_inline]] inline std::int64_t bits_of(double number) { return std::bit_cast<std::int64_t>(number); }

// One branch for both, which the compiler lays out straight.
[[gnu::always_inline]] inline bool have_tag(const Value& left, const Value& right, Tag wanted) {
  return __builtin_expect(((left.tag() ^ wanted) | (right.tag() ^ wanted)) == 0, 1);
}

[[gnu::always_inline]] inline const Value& undefined_value() {
  static constexpr std::array<std::uint64_t, 2> zeros{};
  return *reinterpret_cast<const Value*>(zeros.data());
}

// What a local or a place stands for. A temporary that owns a reference is left as it is.
[[gnu::always_inline]] inline Value& seen_through(Value& slot, OperandKind kind) {
  if (slot.tag() < tag::of(Type::Reference)) [[likely]] {
    return slot;
  }
  if (slot.is_reference()) return kind == OperandKind::Local ? slot.as_reference().value : slot;
  return cell_of(slot).dereferenced();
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

[[gnu::always_inline]] inline bool as_floats(const Value& left, const Value& right, double& x, double& y) {
  if (!(left.is_float() || left.is_int()) || !(right.is_float() || right.is_int())) return false;
  x = left.is_float() ? left.as_float() : static_cast<double>(left.as_int());
  y = right.is_float() ? right.as_float() : static_cast<double>(right.as_int());
  return true;
}

// False if the result is of another type, or if there is an error to raise.
[[gnu::always_inline]] inline bool calculate_quickly(BinaryOperator operation, std::int64_t x, std::int64_t y,
                                                     std::int64_t& result) {
  const auto gives = [&result](std::int64_t answer) {
    result = answer;
    return true;
  };
  const bool can_shift = static_cast<std::uint64_t>(y) < 64;
  switch (operation) {
    case BinaryOperator::Add:
      return !__builtin_add_overflow(x, y, &result);
    case BinaryOperator::Subtract:
      return !__builtin_sub_overflow(x, y, &result);
    case BinaryOperator::Multiply:
      return !__builtin_mul_overflow(x, y, &result);
    case BinaryOperator::Modulo:
      return (y > 0 || y < -1) && gives(x % y);
    case BinaryOperator::ShiftLeft:
      return can_shift && gives(static_cast<std::int64_t>(static_cast<std::uint64_t>(x) << y));
    case BinaryOperator::ShiftRight:
      return can_shift && gives(x >> y);
    case BinaryOperator::BitAnd:
      return gives(x & y);
    case BinaryOperator::BitOr:
      return gives(x | y);
    case BinaryOperator::BitXor:
      return gives(x ^ y);
    default:
      return false;
  }
}

[[gnu::always_inline]] inline bool calculate_quickly(BinaryOperator operation, double x, double y, double& result) {
  if (operation > BinaryOperator::Divide || (operation == BinaryOperator::Divide && y == 0)) return false;
  result = operation == BinaryOperator::Add        ? x + y
           : operation == BinaryOperator::Subtract ? x - y
           : operation == BinaryOperator::Multiply ? x * y
                                                   : x / y;
  return true;
}

// `target op= operand` on numbers, where that keeps the target's type.
[[gnu::always_inline]] inline bool modify_number(Value& target, BinaryOperator operation, const Value& operand) {
  if (have_tag(target, operand, tag::integer)) {
    std::int64_t result = 0;
    if (!calculate_quickly(operation, target.as_int(), operand.as_int(), result)) return false;
    target.set_int(result);
    return true;
  }
  double x = 0;
  double y = 0;
  double result = 0;
  if (!target.is_float() || !as_floats(target, operand, x, y) || !calculate_quickly(operation, x, y, result))
    return false;
  target.set_int(bits_of(result));
  return true;
}

// `target .= tail`, for a string and a string or an int. False, with nothing done, otherwise.
[[gnu::always_inline]] inline bool append_quickly(Vm& vm, Value& target, const Value& tail) {
  return append_in_place(target, tail) ||
         (target.is_string() && (tail.is_string() || tail.is_int()) && append_values(&vm, &tail, 1, &target));
}

// For a plain value that is no float.
[[gnu::always_inline]] inline bool is_truthy_quickly(const Value& value) {
  if (value.is_array()) return !value.as_array().empty();
  if (value.is_object()) return value.as_object().klass().is_true == nullptr || is_truthy(value);
  if (!value.is_string()) return value.is_int() ? value.as_int() != 0 : value.tag() >= tag::true_;
  const String& text = value.as_string();
  return text.size() > 1 || (text.size() == 1 && text.c_str()[0] != '0');
}

// These are apart so that their callers keep no Value on the native stack. A key is an int or a string, and is missing.
Value* find_by_digits(const ArrayData& array, const String& key);
Value* add_named(ArrayData& array, const Value& name);
Value* add_keyed(ArrayData& array, const Value& key);
// Null if there is no next key.
Value* push_null(ArrayData& array);
// The key may be there. Destructors can run.
void remove_keyed(ArrayData& array, const Value& key);
// `left op right` for `<=>` and `**`, if that raises nothing and takes little time. Otherwise undefined.
RawValue operate_quietly(BinaryOperator operation, const Value& left, const Value& right);
// For a walk that is an Iteration. Each gives a plain value, but for the end and a failure.
RawValue next_item(Vm& vm, Value& walk);
RawValue item_key(Vm& vm, const Value& walk);
RawValue text_of_int(Heap& heap, std::int64_t number);
// Makes the slot a reference, and gives a count of that.
Reference* share_slot(Heap& heap, Value& slot);
// Gives an instruction's constant name the engine's string for it, where that needs no count.
void intern_constant(Heap& heap, Value& name);

// Null unless it is an array that something besides a temporary holds. A shared one is copied first, unless the memory
// limit is waiting to be served.
[[gnu::always_inline]] inline ArrayData* unique_array(Vm& vm, Value& slot, OperandKind kind) {
  Value& container = seen_through(slot, kind);
  const bool is_held_elsewhere = kind == OperandKind::Local || &container != &slot;
  if (!container.is_array() || !is_held_elsewhere) return nullptr;
  return container.counted()->is_unique() || vm.limits.budget > 0 ? &container.edit_array(vm.heap) : nullptr;
}

// As `$nothing[$key] = $value` does first, for a variable or a place that is null. False if it is anything else.
[[gnu::always_inline]] inline bool become_array(Value& slot, OperandKind kind, const Value& assigned) {
  Value& container = cell_of(slot);
  if (container.is_set() || &container == &assigned || (kind != OperandKind::Local && &container == &slot))
    return false;
  container.set_raw(tag::of(Type::Array), reinterpret_cast<std::int64_t>(&ArrayData::empty_array));
  return true;
}

// Whether a class operand means the same class each time.
[[gnu::always_inline]] inline bool names_fixed_class(OperandKind kind, std::int32_t operand) {
  return kind == OperandKind::Constant ||
         (kind == OperandKind::Other && operand != static_cast<int>(RelativeClass::Static));
}

// The class that an operand means, unless it names a fixed one.
[[gnu::always_inline]] inline Class* varying_class(const Frame* frame, OperandKind kind, std::int32_t operand) {
  return kind == OperandKind::Other ? frame->called_class() : slot_at(frame, operand).pointer<Class>();
}

// Whether a class operand means the class that an instruction has cached, which may be null.
[[gnu::always_inline]] inline bool names_class(const Frame* frame, OperandKind kind, std::int32_t operand,
                                               const Class* cached) {
  if (cached == nullptr || names_fixed_class(kind, operand)) return cached != nullptr;
  return cached == varying_class(frame, kind, operand);
}

// What the instruction has remembered for the class that its B means now, or null.
inline const MethodCache::Entry* recall_for_operand(Vm& vm, const Frame* frame, const Instruction* pc) {
  const Class* const klass =
      names_fixed_class(pc->kind_b(), pc->b) ? nullptr : varying_class(frame, pc->kind_b(), pc->b);
  return klass != nullptr ? recall_for_class(vm, pc, *klass) : nullptr;
}

[[gnu::always_inline]] inline bool names_cached_class(const Frame* frame, Instruction* pc) {
  return names_class(frame, pc->kind_b(), pc->b, cache_of<CallCache>(pc).klass);
}

[[gnu::always_inline]] inline bool makes_plain_object(const Frame* frame, Instruction* pc) {
  return names_cached_class(frame, pc) && cache_of<CallCache>(pc).klass->has(Class::HasPlainInstances);
}

[[gnu::always_inline]] inline Function* cached_method(Instruction* pc, const Value& object) {
  const auto& cache = cache_of<CallCache>(pc);
  if (!object.is_object()) return nullptr;
  const Class& klass = object.as_object().klass();
  if (&klass == cache.klass) [[likely]] {
    return cache.function;
  }
  return cache.function != nullptr ? klass.method_slots.find(cache.function->selector) : nullptr;
}

[[gnu::always_inline]] inline RawValue counted_copy(const StringData* string) {
  auto* const shared = const_cast<StringData*>(string);
  if (shared->is_immortal()) return {tag::of(Type::String), reinterpret_cast<std::int64_t>(shared)};
  ++shared->count;
  return {tag::string, reinterpret_cast<std::int64_t>(shared)};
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

template <typename Number>
[[gnu::always_inline]] inline bool compare_numbers(BinaryOperator operation, Number x, Number y) {
  return operation == BinaryOperator::Less             ? x < y
         : operation == BinaryOperator::LessOrEqual    ? x <= y
         : operation == BinaryOperator::Greater        ? x > y
         : operation == BinaryOperator::GreaterOrEqual ? x >= y
                                                       : x == y;
}

// A numeric string is not empty, and starts with nothing above '9'.
[[gnu::always_inline]] inline bool is_surely_no_number(const String& text) {
  return static_cast<unsigned char>(text.c_str()[0] - 1) >= '9';
}

// As compare_quickly().
[[gnu::always_inline]] inline int compare_strings_quickly(BinaryOperator operation, const String& x, const String& y) {
  constexpr std::size_t longest_at_a_glance = 128;
  if (operation != BinaryOperator::Identical) {
    // Digits have the same order as bytes and as numbers.
    const auto first_byte = [](const String& text) { return static_cast<unsigned char>(text.c_str()[0]); };
    if (x.size() == 1 && y.size() == 1) return compare_numbers(operation, first_byte(x), first_byte(y)) ? 1 : 0;
    if (!is_surely_no_number(x) && !is_surely_no_number(y)) return -1;
    if (operation != BinaryOperator::Equal) return compare_numbers(operation, x.view().compare(y), 0) ? 1 : 0;
  }
  if (x.get() == y.get()) return 1;
  if (x.size() != y.size()) return 0;
  return x.size() > longest_at_a_glance ? -1 : x->has_bytes_of(*y) ? 1 : 0;
}

// Whether `left op right`, for `==`, `===` or an operator that orders. -1 if it takes more than a glance.
[[gnu::always_inline]] inline int compare_quickly(BinaryOperator operation, const Value& left, const Value& right) {
  const bool is_identity = operation == BinaryOperator::Identical;
  const bool is_equality = is_identity || operation == BinaryOperator::Equal;
  const auto answer = [](bool truth) { return truth ? 1 : 0; };
  if (!is_plain(left) || !is_plain(right)) return -1;
  if (is_identity && left.type() != right.type()) return 0;
  if (is_equality && have_tag(left, right, tag::object)) {
    const bool is_same = left.counted() == right.counted();
    return is_same || is_identity || left.as_object().klass().is(modifier::is_enum) ? answer(is_same) : -1;
  }
  if (left.is_string() && right.is_string())
    return compare_strings_quickly(operation, left.as_string(), right.as_string());
  if (left.is_int() && right.is_int()) return answer(compare_numbers(operation, left.as_int(), right.as_int()));
  double x = 0;
  double y = 0;
  if (as_floats(left, right, x, y)) return answer(compare_numbers(operation, x, y));
  if (!is_equality) return -1;
  if (left.is_array() && right.is_array() && (left.as_array().empty() || right.as_array().empty()))
    return answer(left.as_array().size() == right.as_array().size());
  if (is_identity) return left.type() <= Type::True ? 1 : -1;
  // Null and the bools compare as bools, but for null with a string.
  const auto compares_as_bool = [](const Value& one, const Value& other) {
    return one.type() <= Type::True && !other.is_float() && !(one.is_null() && other.is_string());
  };
  if (!compares_as_bool(left, right) && !compares_as_bool(right, left)) return -1;
  return answer(is_truthy_quickly(left) == is_truthy_quickly(right));
}

}  // namespace minphp
