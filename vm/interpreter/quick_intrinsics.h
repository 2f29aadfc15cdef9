// The quick cases of calls that have become intrinsics, such as strlen(). See quick_cases.h.
#pragma once

#include <cmath>

#include "vm/interpreter/quick_calls.h"

namespace minphp::quick {

// count() of a built-in container.
[[gnu::noinline]] inline Next count_stored(Vm& vm, Frame* frame, Instruction* pc) {
  const ListedOperand listed = *operand_list(*pc, 1);
  Value& source = operand_at(frame, pc, listed.kind(), listed.offset());
  const Value& value = seen_through(source, listed.kind());
  const OperandKind kind = is_borrowed(listed.kind()) ? listed.kind() : OperandKind::Temporary;
  const std::int64_t size =
      value.is_object() && consumes_quietly(source, kind) ? stored_count(value.as_object()) : no_count;
  if (size == no_count) return call_cached(vm, frame, pc);
  consume(source, kind);
  return give(vm, frame, pc, tag::integer, size, pc + 3);
}

// An intrinsic of one argument, which is the only operand that can be lent without being B. `Intrinsic` has
// applies(value) and answer(pc, value).
template <typename Intrinsic, Case otherwise = call_cached>
struct UnaryIntrinsic {
  static constexpr unsigned variants = 1;
  static unsigned choose(const Site& /*site*/) { return 0; }

  template <unsigned>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    const ListedOperand listed = *operand_list(*pc, 1);
    Value& source = operand_at(frame, pc, listed.kind(), listed.offset());
    const Value& value = seen_through(source, listed.kind());
    if (!Intrinsic::applies(value)) return otherwise(vm, frame, pc);
    const RawValue answer = Intrinsic::answer(pc, value);
    if (source.is_counted() && !is_borrowed(listed.kind())) {
      if (!let_go(source)) return call_cached(vm, frame, pc);
      source.set_tag(tag::undefined);
    }
    return give(vm, frame, pc, answer.tag, answer.payload, pc + 3);
  }

  template <unsigned>
  static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* value) {
    if (!Intrinsic::applies(*value)) {
      new (&slot_at(frame, operand_list(*pc, 1)->offset())) Value(*value);
      return otherwise(vm, frame, pc);
    }
    const RawValue answer = Intrinsic::answer(pc, *value);
    return give(vm, frame, pc, answer.tag, answer.payload, pc + 3);
  }
};

struct Strlen {
  static bool applies(const Value& value) { return value.is_string(); }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::integer, static_cast<std::int64_t>(value.as_string().size())};
  }
};
struct Count {
  static bool applies(const Value& value) { return value.is_array(); }
  static RawValue answer(Instruction* /*pc*/, const Value& value) { return {tag::integer, value.as_array().size()}; }
};
struct Ord {
  static bool applies(const Value& value) { return value.is_string() && value.as_string().size() == 1; }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::integer, static_cast<unsigned char>(value.as_string().c_str()[0])};
  }
};
struct Chr {
  static bool applies(const Value& value) { return value.is_int() && static_cast<std::uint64_t>(value.as_int()) < 256; }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::of(Type::String), payload_of(&static_strings.bytes[value.as_int()])};
  }
};
struct Abs {
  static bool applies(const Value& value) {
    return value.is_float() || (value.is_int() && value.as_int() != INT64_MIN);
  }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {value.tag(), value.is_int() ? std::abs(value.as_int()) : bits_of(std::fabs(value.as_float()))};
  }
};
struct Sqrt {
  static bool applies(const Value& value) { return value.is_float() && value.as_float() >= 0; }
  static RawValue answer(Instruction* /*pc*/, const Value& value) {
    return {tag::real, bits_of(std::sqrt(value.as_float()))};
  }
};
struct IsType {
  static bool applies(const Value& value) { return is_plain(value); }
  static RawValue answer(Instruction* pc, const Value& value) {
    return {bool_tag((cache_of<CallCache>(pc).types & type_mask::of(value.type())) != 0), 0};
  }
};

// intdiv(), min() and max().
template <Intrinsic intrinsic>
Next binary_intrinsic(Vm& vm, Frame* frame, Instruction* pc) {
  const ListedOperand* const list = operand_list(*pc, 1);
  const Value& left = seen_through(operand_at(frame, pc, list[0].kind(), list[0].offset()), list[0].kind());
  const Value& right = seen_through(operand_at(frame, pc, list[1].kind(), list[1].offset()), list[1].kind());
  constexpr bool divides = intrinsic == Intrinsic::Intdiv;
  if (have_tag(left, right, tag::integer) && (!divides || right.as_int() > 0)) {
    const std::int64_t x = left.as_int();
    const std::int64_t y = right.as_int();
    return give(vm, frame, pc, tag::integer,
                divides                       ? x / y
                : intrinsic == Intrinsic::Min ? std::min(x, y)
                                              : std::max(x, y),
                pc + 3);
  }
  // Equal ones may differ in sign, and a NAN is neither less nor greater.
  double x = 0;
  double y = 0;
  if (!divides && as_floats(left, right, x, y) && std::islessgreater(x, y)) {
    const Value& taken = (x < y) == (intrinsic == Intrinsic::Min) ? left : right;
    return give(vm, frame, pc, taken.tag(), taken.as_int(), pc + 3);
  }
  return call_cached(vm, frame, pc);
}

}  // namespace minphp::quick
