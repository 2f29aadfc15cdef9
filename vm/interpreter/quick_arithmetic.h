// The quick cases of operators on numbers. See quick_cases.h.
#pragma once

#include "vm/interpreter/quick_cases.h"

namespace minphp::quick {

// What the C of arithmetic or of a comparison is known to be.
enum class Right : std::uint8_t { Slot, Int, Float, Other };

inline Right right_of(const Instruction& pc) {
  if (pc.kind_c() != OperandKind::Constant) return Right::Slot;
  const Value& constant = constant_of(pc, pc.c);
  return constant.is_int() ? Right::Int : constant.is_float() ? Right::Float : Right::Other;
}

// Finds the types of two numbers, for a set of cases that has these static members:
//   on_ints(vm, frame, pc, x, y), on_floats(vm, frame, pc, x, y, b)    `b` is null if x was fed
//   otherwise(vm, frame, pc, b)    for any other operands, with B at `b`
template <typename Operation, Right right>
struct OnNumbers {
  [[gnu::always_inline]] static const Value& c(const Frame* frame, const Instruction* pc) {
    return right == Right::Slot ? slot_at(frame, pc->c) : constant_at(pc, pc->c);
  }
  [[gnu::always_inline]] static bool is_int(const Value& value) {
    return right == Right::Slot ? value.is_int() : right == Right::Int;
  }
  [[gnu::always_inline]] static bool is_float(const Value& value) {
    return right == Right::Slot ? value.is_float() : right == Right::Float;
  }

  [[gnu::always_inline]] static Next with_value(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& y = c(frame, pc);
    if (b->is_int()) [[likely]] {
      if (is_int(y)) [[likely]] {
        return Operation::on_ints(vm, frame, pc, b->as_int(), y.as_int());
      }
      if (is_float(y)) return Operation::on_floats(vm, frame, pc, static_cast<double>(b->as_int()), y.as_float(), b);
    } else if (b->is_float()) [[likely]] {
      if (is_float(y)) [[likely]] {
        return Operation::on_floats(vm, frame, pc, b->as_float(), y.as_float(), b);
      }
      if (is_int(y)) return Operation::on_floats(vm, frame, pc, b->as_float(), static_cast<double>(y.as_int()), b);
    }
    return Operation::otherwise(vm, frame, pc, b);
  }

  [[gnu::always_inline]] static Next with_int(Vm& vm, Frame* frame, Instruction* pc, std::int64_t x) {
    const Value& y = c(frame, pc);
    if (is_int(y)) [[likely]] {
      return Operation::on_ints(vm, frame, pc, x, y.as_int());
    }
    slot_at(frame, pc->b).set_raw(tag::integer, x);
    return cases.plain[CaseTable::index_of(pc)](vm, frame, pc);
  }

  [[gnu::always_inline]] static Next with_float(Vm& vm, Frame* frame, Instruction* pc, double x) {
    const Value& y = c(frame, pc);
    if (is_float(y)) [[likely]] {
      return Operation::on_floats(vm, frame, pc, x, y.as_float(), nullptr);
    }
    if (is_int(y)) return Operation::on_floats(vm, frame, pc, x, static_cast<double>(y.as_int()), nullptr);
    slot_at(frame, pc->b).set_raw(tag::real, bits_of(x));
    return Operation::otherwise(vm, frame, pc, &slot_at(frame, pc->b));
  }
};

// The members of a set of cases on numbers, given a template that has an OnNumbers for each variant.
template <template <unsigned> typename Variant>
struct NumberCases {
  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    return Variant<variant>::with_value(vm, frame, pc, &slot_at(frame, pc->b));
  }
  template <unsigned variant>
  static Next with_lent(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    return Variant<variant>::with_value(vm, frame, pc, b);
  }
  template <unsigned variant>
  static Next with_int(Vm& vm, Frame* frame, Instruction* pc, std::int64_t x) {
    return Variant<variant>::with_int(vm, frame, pc, x);
  }
  template <unsigned variant>
  static Next with_float(Vm& vm, Frame* frame, Instruction* pc, double x) {
    return Variant<variant>::with_float(vm, frame, pc, x);
  }
};

// B's value, through a variable's reference or alias. What is lent is never one.
[[gnu::always_inline]] inline const Value& value_of_b(const Instruction* pc, const Value* b) {
  return seen_through(*const_cast<Value*>(b), pc->kind_b());
}

// For an int that is B's value, but may not be in B's slot.
[[gnu::noinline]] inline Next general_with_int(Vm& vm, Frame* frame, Instruction* pc, std::int64_t x) {
  if (pc->kind_b() == OperandKind::Temporary) slot_at(frame, pc->b).set_raw(tag::integer, x);
  return general(vm, frame, pc);
}

// As general_with_int(). If `b` is not null, B is there, and may be an int.
[[gnu::noinline]] inline Next general_with_float(Vm& vm, Frame* frame, Instruction* pc, double x, const Value* b) {
  if (b != nullptr) return general_with(vm, frame, pc, b);
  slot_at(frame, pc->b).set_raw(tag::real, bits_of(x));
  return general(vm, frame, pc);
}

template <BinaryOperator operation, bool feeds>
struct Calculation {
  [[gnu::always_inline]] static Next give_int(Vm& vm, Frame* frame, Instruction* pc, std::int64_t result) {
    if constexpr (feeds) return cases.ints[CaseTable::index_of(pc + 1)](vm, frame, pc + 1, result);
    return give(vm, frame, pc, tag::integer, result, pc + 1);
  }
  [[gnu::always_inline]] static Next give_float(Vm& vm, Frame* frame, Instruction* pc, double result) {
    if constexpr (feeds) return cases.floats[CaseTable::index_of(pc + 1)](vm, frame, pc + 1, result);
    return give(vm, frame, pc, tag::real, bits_of(result), pc + 1);
  }

  [[gnu::always_inline]] static Next on_ints(Vm& vm, Frame* frame, Instruction* pc, std::int64_t x, std::int64_t y) {
    if constexpr (operation == BinaryOperator::Divide) {
      if (y == 0 || y == -1) return general_with_int(vm, frame, pc, x);
      return x % y == 0 ? give_int(vm, frame, pc, x / y)
                        : give_float(vm, frame, pc, static_cast<double>(x) / static_cast<double>(y));
    }
    std::int64_t result = 0;
    if (!calculate_quickly(operation, x, y, result)) [[unlikely]] {
      return general_with_int(vm, frame, pc, x);
    }
    return give_int(vm, frame, pc, result);
  }

  [[gnu::always_inline]] static Next on_floats(Vm& vm, Frame* frame, Instruction* pc, double x, double y,
                                               const Value* b) {
    double result = 0;
    if (!calculate_quickly(operation, x, y, result)) [[unlikely]] {
      return general_with_float(vm, frame, pc, x, b);
    }
    return give_float(vm, frame, pc, result);
  }

  // For variables that are references or aliases.
  [[gnu::noinline]] static Next otherwise(Vm& vm, Frame* frame, Instruction* pc, const Value* b) {
    const Value& left = value_of_b(pc, b);
    const Value& right = seen_through(operand_c(frame, pc), pc->kind_c());
    if (left.is_int() && right.is_int()) return on_ints(vm, frame, pc, left.as_int(), right.as_int());
    double x = 0;
    double y = 0;
    return as_floats(left, right, x, y) ? on_floats(vm, frame, pc, x, y, b) : general_with(vm, frame, pc, b);
  }
};

// The lowest bit of a variant says whether it feeds the next instruction, and the rest what kind of constant C is.
template <Op op>
struct ArithmeticVariants {
  static constexpr bool has_constant = info_of(op).types[2] == OperandType::Literal;
  template <unsigned variant>
  using Variant = OnNumbers<Calculation<info_of(op).operation, variant % 2 == 1>,
                            static_cast<Right>((variant / 2) + (has_constant ? 1 : 0))>;
};

template <Op op>
struct Arithmetic : NumberCases<ArithmeticVariants<op>::template Variant> {
  static constexpr unsigned variants = ArithmeticVariants<op>::has_constant ? 6 : 2;
  static unsigned choose(const Site& site) {
    const unsigned right = std::max(static_cast<unsigned>(right_of(site.pc)), 1U) - 1;
    return (2 * right) + (site.pc.has(feeds_next) ? 1 : 0);
  }
};

// Ends `++` or `--` of a number that stays where it is, for an instruction that is `words` long.
template <int words>
[[gnu::always_inline]] inline Next step_at(Vm& vm, Frame* frame, Instruction* pc, Value* slot) {
  const auto kind = pc->mode_as<StepKind>();
  const int amount = steps_up(kind) ? 1 : -1;
  const std::int64_t old = slot->as_int();
  std::int64_t result = 0;
  if (slot->is_float()) [[unlikely]] {
    result = bits_of(slot->as_float() + amount);
  } else if (!slot->is_int() || __builtin_add_overflow(old, amount, &result)) {
    return general(vm, frame, pc);
  }
  slot->set_int(result);
  return give_if_wanted(vm, frame, pc, slot->tag(), gives_old_value(kind) ? old : result, pc + words);
}

[[gnu::noinline]] inline Next step(Vm& vm, Frame* frame, Instruction* pc) {
  return step_at<1>(vm, frame, pc, &seen_through(slot_at(frame, pc->b), pc->kind_b()));
}

// ++ or -- as a statement. The later variants also do the loop's test that follows, if that compares the variable with
// another int: `<` or `<=` after ++, and `>` or `>=` a constant after --.
template <int amount>
struct StepVariable {
  static constexpr std::array tests_after_increment{Op::JumpIfLess, Op::JumpIfLessK, Op::JumpIfLessOrEqual,
                                                    Op::JumpIfLessOrEqualK};
  static constexpr std::array tests_after_decrement{Op::JumpIfGreaterK, Op::JumpIfGreaterOrEqualK};
  static constexpr std::span<const Op> tests = amount > 0 ? std::span<const Op>(tests_after_increment)
                                                          : tests_after_decrement;

  static constexpr unsigned variants = 1 + tests.size();
  static unsigned choose(const Site& site) {
    const Instruction& next = *site.next();
    const auto test = std::ranges::find(tests, next.op);
    const bool fuses = test != tests.end() && next.b == site.pc.b && next.kind_b() == OperandKind::Local &&
                       !is_negated(next) && next.a <= 0;
    return fuses ? 1 + static_cast<unsigned>(test - tests.begin()) : 0;
  }

  template <unsigned variant>
  static Next run(Vm& vm, Frame* frame, Instruction* pc) {
    Value& value = slot_at(frame, pc->b);
    std::int64_t result = 0;
    if (!value.is_int() || __builtin_add_overflow(value.as_int(), amount, &result)) [[unlikely]] {
      return step(vm, frame, pc);
    }
    value.set_int(result);
    ++pc;
    if constexpr (variant > 0) {
      constexpr const OpInfo& test = info_of(tests[variant - 1]);
      const Value& bound = test.types[2] == OperandType::Literal ? constant_at(pc, pc->c) : slot_at(frame, pc->c);
      if (bound.is_int()) [[likely]] {
        if (compare_numbers(test.operation, result, bound.as_int())) [[likely]] {
          return step_to(vm, frame, jump_from(pc, pc->a));
        }
        ++pc;
      }
    }
    return go_to(vm, frame, pc);
  }
};

inline Next bit_not(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& value = operand_b(frame, pc);
  return value.is_int() ? give(vm, frame, pc, tag::integer, ~value.as_int(), pc + 1) : general(vm, frame, pc);
}

[[gnu::noinline]] inline Next operate(Vm& vm, Frame* frame, Instruction* pc, BinaryOperator operation) {
  Value& b = operand_b(frame, pc);
  Value& c = operand_c(frame, pc);
  const RawValue result = operate_quietly(operation, seen_through(b, pc->kind_b()), seen_through(c, pc->kind_c()));
  if (result.tag == tag::undefined) return general(vm, frame, pc);
  // An array's later elements may have destructors, which must not run before the callee is found.
  if ((pc->mode & precedes_callee) != 0 && (b.is_array() || c.is_array())) return general(vm, frame, pc);
  frame->pc = pc;
  if (is_consumed_b(*pc)) release_slots(&b, &b + 1);
  if (is_consumed_c(*pc)) release_slots(&c, &c + 1);
  return vm.failed() ? leave_for(Reason::Failure) : give(vm, frame, pc, result.tag, result.payload, pc + 1);
}

// What most of a sort's callbacks come down to, and squares.
inline Next other_operator(Vm& vm, Frame* frame, Instruction* pc) {
  const Value& left = operand_b(frame, pc);
  const Value& right = operand_c(frame, pc);
  const auto operation = static_cast<BinaryOperator>(pc->mode & ~precedes_callee);
  const auto order = [](auto x, auto y) -> std::int64_t { return x == y ? 0 : x < y ? -1 : 1; };
  if (operation == BinaryOperator::Spaceship) {
    if (have_tag(left, right, tag::integer))
      return give(vm, frame, pc, tag::integer, order(left.as_int(), right.as_int()), pc + 1);
    if (have_tag(left, right, tag::real))
      return give(vm, frame, pc, tag::integer, order(left.as_float(), right.as_float()), pc + 1);
  } else if (operation == BinaryOperator::Power && right.is_int() && right.as_int() == 2) {
    std::int64_t square = 0;
    if (left.is_float()) return give(vm, frame, pc, tag::real, bits_of(left.as_float() * left.as_float()), pc + 1);
    if (left.is_int() && !__builtin_mul_overflow(left.as_int(), left.as_int(), &square))
      return give(vm, frame, pc, tag::integer, square, pc + 1);
  }
  return operate(vm, frame, pc, operation);
}

}  // namespace minphp::quick
