#include "tests/vm/jit/arithmetic.h"
#include "tests/vm/jit/graph_fixture.h"

namespace minphp::jit::ir {
namespace {

class IrBuilder : public GraphTest {
 protected:
  // With `number` for every parameter.
  [[nodiscard]] std::int64_t evaluate(Id id, std::int64_t number) const {
    const Node& node = graph[id];
    if (node.code == Code::Constant) return node.number;
    if (node.code == Code::Parameter) return number;
    if (node.code == Code::Select) return evaluate(node.in[evaluate(node.test(), number) ? 2 : 3], number);
    return result_of(node.code, evaluate(node.in[0], number), evaluate(node.in[1], number));
  }
  [[nodiscard]] bool evaluate(ir::Test test, std::int64_t number) const {
    return is_met(test.condition, evaluate(test.x, number), evaluate(test.y, number));
  }

  // Values of which the builder knows more or less.
  std::vector<Id> operands() {
    const Id byte = build.compute_with(Code::And, a, 255);
    const Id positive = build.compute_with(Code::And, a, INT64_MAX);
    return {a,
            byte,
            positive,
            build.compute_with(Code::Add, a, 5),
            build.compute_with(Code::Add, byte, 1),
            build.compute(Code::Add, positive, positive),
            build.compute(Code::Multiply, byte, byte),
            build.compute_with(Code::ShiftRight, positive, 31),
            build.select(build.test_with(Condition::Less, a, 0), build.constant(1), build.constant(64)),
            build.constant(-4096),
            build.constant(INT64_MAX)};
  }

  void expect_right(Code code, Id x, Id y, std::span<const std::int64_t> numbers = edge_numbers) {
    const Id folded = build.compute(code, x, y);
    for (const std::int64_t number : numbers) {
      const std::int64_t left = evaluate(x, number);
      const std::int64_t right = evaluate(y, number);
      ASSERT_EQ(evaluate(folded, number), result_of(code, left, right))
          << code_table[static_cast<std::size_t>(code)].name << " " << left << ", " << right;
    }
  }
};

TEST_F(IrBuilder, DividesByAConstantAsCppDoesWithoutADivision) {
  std::vector<std::int64_t> divisors{1'000'000'007};
  for (std::int64_t small = 1; small <= 100; ++small) divisors.push_back(small);
  for (int bit = 7; bit < 63; ++bit) divisors.insert(divisors.end(), {(1L << bit) - 1, 1L << bit, (1L << bit) + 1});
  std::ranges::copy_if(edge_numbers, std::back_inserter(divisors), [](std::int64_t each) { return each > 0; });
  const Id positive = build.compute_with(Code::And, a, INT64_MAX);

  for (const std::int64_t divisor : divisors) {
    std::vector numbers(std::begin(edge_numbers), std::end(edge_numbers));
    // A reciprocal that is not exact enough fails first beside the largest multiple.
    for (const std::int64_t multiple : {divisor, INT64_MAX / divisor * divisor})
      numbers.insert(numbers.end(), {multiple, multiple - 1, -multiple, 1 - multiple, -multiple - 1});
    for (const Code code : {Code::Divide, Code::Remainder}) {
      for (const Id x : {a, positive}) expect_right(code, x, build.constant(divisor), numbers);
    }
  }
  EXPECT_EQ(graph.count(Code::Divide) + graph.count(Code::Remainder), 0);
}

TEST_F(IrBuilder, FoldingAConstantKeepsTheResult) {
  using enum Code;
  for (const Id x : operands()) {
    for (const Code code : {Add, Subtract, Multiply, MultiplyHigh, And, Or, Xor}) {
      for (const std::int64_t number : edge_numbers) {
        expect_right(code, x, build.constant(number));
        expect_right(code, build.constant(number), x);
      }
    }
    for (const Code code : {ShiftLeft, ShiftRight, ShiftRightUnsigned}) {
      for (const std::int64_t count : {0, 1, 32, 63}) expect_right(code, x, build.constant(count));
    }
  }
}

TEST_F(IrBuilder, FoldingATestKeepsItsAnswer) {
  for (const Id x : operands()) {
    for (auto each = static_cast<int>(Condition::Equal); !compares_floats(Condition(each)); ++each) {
      for (const std::int64_t bound : edge_numbers) {
        const ir::Test plain = build.test_with(Condition(each), x, bound);
        const ir::Test mirrored = build.test(Condition(each), build.constant(bound), x);
        for (const std::int64_t number : edge_numbers) {
          const std::int64_t value = evaluate(x, number);
          ASSERT_EQ(evaluate(plain, number), is_met(Condition(each), value, bound))
              << each << ": " << value << ", " << bound;
          ASSERT_EQ(evaluate(mirrored, number), is_met(Condition(each), bound, value))
              << each << ": " << bound << ", " << value;
        }
      }
    }
  }
}

TEST_F(IrBuilder, ACheckIsLeftOutOnlyWhereNothingCanOverflow) {
  const std::vector<Id> all = operands();
  for (const Code code : {Code::CheckedAdd, Code::CheckedSubtract, Code::CheckedMultiply}) {
    for (const Id x : all) {
      for (const Id y : all) {
        if (!build.compute_unchecked(code, x, y)) continue;
        for (const std::int64_t number : edge_numbers)
          ASSERT_FALSE(overflows(code, evaluate(x, number), evaluate(y, number))) << x << ", " << y;
      }
    }
    EXPECT_TRUE(build.compute_unchecked(code, build.load({a}, 4), build.load({b}, 2)));
  }
}

TEST_F(IrBuilder, WhatIsKnownAddsNoNode) {
  EXPECT_EQ(build.compute_with(Code::Add, build.constant(2), 3), build.constant(5));
  EXPECT_EQ(build.compute_with(Code::Multiply, a, 1), a);
  EXPECT_EQ(build.compute_with(Code::And, a, 0), build.constant(0));
  EXPECT_EQ(build.compute_float(Code::IntToFloat, build.constant(3)), build.real(3));
  EXPECT_EQ(build.select(build.test(Condition::LessOrEqual, a, a), b, c), b);
  EXPECT_TRUE(build.block().nodes.empty());
}

TEST_F(IrBuilder, AFloatIsNotTakenToEqualItself) {
  const Id maybe_nan = build.as_float(a);
  EXPECT_EQ(build.test(Condition::FloatEqual, maybe_nan, maybe_nan).condition, Condition::FloatEqual);
  EXPECT_EQ(build.as_integer(maybe_nan), a);
}

TEST_F(IrBuilder, EachConstantIsMadeOnce) {
  const Id zero = build.constant(0);
  for (int number = 1; number < 1000; ++number) ASSERT_EQ(build.value_of(build.constant(number)), number);
  EXPECT_EQ(build.constant(0), zero);
  EXPECT_NE(build.real(0), zero);
}

TEST_F(IrBuilder, ASmallAdditionBecomesPartOfAnAddress) {
  const Node near = graph[build.load({build.compute_with(Code::Add, a, 16), 8})];
  EXPECT_EQ(near.in[0], a);
  EXPECT_EQ(near.offset, 24);
  const Id far = build.compute_with(Code::Add, a, INT32_MAX);
  EXPECT_EQ(graph[build.load({far, 8})].in[0], far);
}

}  // namespace
}  // namespace minphp::jit::ir
