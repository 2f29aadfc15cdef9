// The quick cases of jumps. In each set, the lowest bit of a variant says whether the jump is negated. See
// quick_cases.h.
#pragma once

#include <cmath>

#include "vm/interpreter/quick_arithmetic.h"

namespace minphp::quick {

// Ends a conditional jump of one word whose B is at `b`, once it has consumed that.
[[gnu::always_inline]] inline Next consume_and_branch(Vm& vm, Frame* frame, Instruction* pc, const Value* b, bool jumps,
                                                      int words = 1) {
  if (owns_count(frame, pc, b)) {
    if (!let_go(*b)) return general(vm, frame, pc);
    slot_at(frame, pc->b).set_tag(tag::undefined);
  }
  return branch(vm, frame, pc, jumps, words);
}

// The cases of a jump that tests B alone, given a function of B's address.
template <template <bool> typename Test>
struct TestOfB {
  static constexpr unsigned variants = 2;
  static unsigned choose(const Site& site) { return is_negated(site.pc) ? 1 : 0; }
  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    return Test < variant == 1 > ::run(vm, frame, pc, &slot_at(frame, pc->b));
  }
  template <unsigned variant>
  static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    return Test < variant == 1 > ::run(vm, frame, pc, b);
  }
};

[[gnu::noinline]] inline Next jump_if_truthy(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
  const Value& value = value_of_b(pc, b);
  if (!is_plain(value) || (value.is_float() && std::isnan(value.as_float()))) return general_with(vm, frame, pc, b);
  const bool is_true = value.is_float() ? value.as_float() != 0 : is_truthy_quickly(value);
  return consume_and_branch(vm, frame, pc, b, is_true != is_negated(*pc));
}

template <bool negated>
struct IsTruthy {
  [[gnu::always_inline]] static Next run(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    if (b->is_true()) return branch(vm, frame, pc, !negated);
    if (b->is_false()) return branch(vm, frame, pc, negated);
    if (b->is_int()) return branch(vm, frame, pc, (b->as_int() != 0) != negated);
    return jump_if_truthy(vm, frame, pc, b);
  }
};

inline bool is_among(const Value& value, std::int32_t types) {
  return ((types >> static_cast<int>(value.type())) & 1) != 0;
}

[[gnu::noinline]] inline Next jump_if_variable_has_type(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& value = seen_through(slot_at(frame, pc->b), pc->kind_b());
  if (value.is_undefined() && (pc->mode & jump_mode::quiet) != 0)
    return branch(vm, frame, pc, ((pc->c & type_mask::null) != 0) != is_negated(*pc));
  return is_plain(value) ? branch(vm, frame, pc, is_among(value, pc->c) != is_negated(*pc)) : general(vm, frame, pc);
}

template <bool negated>
struct HasType {
  [[gnu::always_inline]] static Next run(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    if (!is_plain(*b)) [[unlikely]] {
      return jump_if_variable_has_type(vm, frame, pc);
    }
    return consume_and_branch(vm, frame, pc, b, is_among(*b, pc->c) != negated);
  }
};

template <bool negated>
struct IsInstance {
  [[gnu::always_inline]] static Next run(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const auto& cache = cache_of<InstanceCache>(pc);
    const Value& value = value_of_b(pc, b);
    if (!is_plain(value) || (value.is_object() && cache.wanted == nullptr)) return general_with(vm, frame, pc, b);
    const bool is_instance = value.is_object() && (value.pointer<ObjectHeader>()->class_header == cache.last_instance ||
                                                   value.as_object().is_instance_of(*cache.wanted));
    return consume_and_branch(vm, frame, pc, b, is_instance != negated, 2);
  }
};

// Ends a comparison that holds the last count of an operand.
[[gnu::noinline]] inline Next free_and_branch(Vm& vm, Frame* frame, Instruction* pc, const Value* b, bool holds) {
  Value& c = operand_c(frame, pc);
  const bool owns_b = owns_count(frame, pc, b);
  // Two temporaries may hold the last two counts of one object.
  if ((owns_b && (!drops_quietly(*b) || (b->counted() == c.counted() && b->counted()->count == 2))) ||
      !consumes_quietly(c, pc->kind_c())) {
    return general_with(vm, frame, pc, b);
  }
  if (owns_b) consume(slot_at(frame, pc->b), OperandKind::Temporary);
  consume(c, pc->kind_c());
  return branch(vm, frame, pc, holds != is_negated(*pc));
}

// Ends a comparison, given what compare_quickly() does.
template <bool negated>
[[gnu::always_inline]] inline Next conclude(Vm& vm, Frame* frame, Instruction* pc, const Value* b, Value& c,
                                            int answer) {
  if (answer < 0) return general_with(vm, frame, pc, b);
  if (!let_go_of_operands(frame, pc, b, c)) return free_and_branch(vm, frame, pc, b, answer != 0);
  return branch(vm, frame, pc, (answer != 0) != negated);
}

template <BinaryOperator operation, bool negated>
[[gnu::noinline]] Next compare_any(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
  Value& c = operand_c(frame, pc);
  return conclude<negated>(vm, frame, pc, b, c,
                           compare_quickly(operation, value_of_b(pc, b), seen_through(c, pc->kind_c())));
}

template <BinaryOperator operation, bool negated>
[[gnu::noinline]] Next compare_strings(Vm& vm, Frame* frame, Instruction* pc, const Value* b, Value* c) {
  return conclude<negated>(vm, frame, pc, b, *c, compare_strings_quickly(operation, b->as_string(), c->as_string()));
}

template <bool negated>
[[gnu::noinline]] Next compare_identities(Vm& vm, Frame* frame, Instruction* pc, const Value* b, Value* c) {
  return conclude<negated>(vm, frame, pc, b, *c, b->counted() == c->counted() ? 1 : 0);
}

template <BinaryOperator operation, bool negated, Right right>
struct Comparison {
  [[gnu::always_inline]] static Next on_ints(Vm& vm, Frame* frame, Instruction* pc, std::int64_t x, std::int64_t y) {
    return branch(vm, frame, pc, compare_numbers(operation, x, y) != negated);
  }
  [[gnu::always_inline]] static Next on_floats(Vm& vm, Frame* frame, Instruction* pc, double x, double y,
                                               const Value* b) {
    // One of them may have been an int.
    if constexpr (operation == BinaryOperator::Identical) {
      if (b == nullptr) slot_at(frame, pc->b).set_raw(tag::real, bits_of(x));
      return compare_any<operation, negated>(vm, frame, pc, b != nullptr ? b : &slot_at(frame, pc->b));
    }
    return branch(vm, frame, pc, compare_numbers(operation, x, y) != negated);
  }
  [[gnu::always_inline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    if constexpr (right == Right::Slot || right == Right::Other) {
      Value* const c = right == Right::Slot ? &slot_at(frame, pc->c) : &constant_at(pc, pc->c);
      if (b->is_string() && c->is_string()) return compare_strings<operation, negated>(vm, frame, pc, b, c);
      if (operation == BinaryOperator::Identical && right == Right::Slot && b->is_object() && c->is_object())
        return compare_identities<negated>(vm, frame, pc, b, c);
    }
    return compare_any<operation, negated>(vm, frame, pc, b);
  }
};

template <Op op>
struct ComparisonVariants {
  static constexpr bool has_constant = info_of(op).types[2] == OperandType::Literal;
  static constexpr Right right_in(unsigned variant) {
    return static_cast<Right>((variant / 2) + (has_constant ? 1 : 0));
  }
  template <unsigned variant>
  using Variant = OnNumbers<Comparison<info_of(op).operation, variant % 2 == 1, right_in(variant)>, right_in(variant)>;
};

template <Op op>
struct JumpIfCompared : NumberCases<ComparisonVariants<op>::template Variant> {
  static constexpr unsigned variants = ComparisonVariants<op>::has_constant ? 6 : 2;
  static unsigned choose(const Site& site) {
    const unsigned right = std::max(static_cast<unsigned>(right_of(site.pc)), 1U) - 1;
    return (2 * right) + (is_negated(site.pc) ? 1 : 0);
  }
};

inline Next jump(Vm& vm, Frame* frame, Instruction* pc) { return jump_to_a(vm, frame, pc); }

// All its targets lie ahead.
[[gnu::always_inline]] inline Next jump_by_offset(Vm& vm, Frame* frame, Instruction* pc, const Value* offset) {
  return go_to(vm, frame, jump_from(pc, offset != nullptr ? static_cast<std::int32_t>(offset->as_int()) : pc->a));
}

[[gnu::noinline]] inline Next jump_by_string(Vm& vm, Frame* frame, Instruction* pc, const Value* subject) {
  return jump_by_offset(vm, frame, pc, constant_at(pc, pc->c).as_array()->find_verbatim(subject->as_string().get()));
}

inline Next jump_table(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& subject = seen_through(slot_at(frame, pc->b), OperandKind::Local);
  if (!is_among(subject, pc->mode)) return go_to(vm, frame, pc + 1);
  if (!subject.is_int()) return jump_by_string(vm, frame, pc, &subject);
  return jump_by_offset(vm, frame, pc, constant_at(pc, pc->c).as_array()->find(subject.as_int()));
}

inline Next call_finally(Vm& vm, Frame* frame, Instruction* pc) {
  Value& way_back = slot_at(frame, pc->b);
  if (way_back.is_counted()) return general(vm, frame, pc);
  way_back.set_raw(tag::integer, pc + 1 - frame->function->entry);
  return jump_to_a(vm, frame, pc);
}

inline Next end_finally(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& way_back = slot_at(frame, pc->b);
  return way_back.is_int() ? step_to(vm, frame, frame->function->entry + way_back.as_int()) : general(vm, frame, pc);
}

inline Next count_step(Vm& vm, Frame* frame, Instruction* pc) {
  if (vm.limits.steps.left <= 0) return general(vm, frame, pc);
  --vm.limits.steps.left;
  return go_to(vm, frame, pc + 1);
}

}  // namespace minphp::quick
