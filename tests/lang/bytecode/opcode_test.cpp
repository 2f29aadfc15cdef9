// What the rows of opcodes.def say, and how one opcode leads to another.
#include "lang/bytecode/opcode.h"

#include <gtest/gtest.h>

namespace minphp {
namespace {

template <typename T>
concept HasAnOrder = requires(T x) { x < x; } || requires(T x) { x <= x; } || requires(T x) { x > x; } ||
                     requires(T x) { x >= x; } || requires(T x) { x + 1; };

TEST(Opcodes, CannotBeOrdered) {
  EXPECT_FALSE(HasAnOrder<Op>);
  EXPECT_TRUE(HasAnOrder<OpFamily>);
}

TEST(Opcodes, AreFoundByOperatorAndKindOfOperand) {
  EXPECT_EQ(find_op(OpFamily::Arithmetic, BinaryOperator::Modulo, false), Op::Modulo);
  EXPECT_EQ(find_op(OpFamily::Arithmetic, BinaryOperator::Modulo, true), Op::ModuloK);
  EXPECT_EQ(find_op(OpFamily::Comparison, BinaryOperator::Greater, true), Op::JumpIfGreaterK);
  EXPECT_EQ(find_op(OpFamily::Comparison, BinaryOperator::Greater, false), std::nullopt);
  EXPECT_EQ(find_op(OpFamily::Arithmetic, BinaryOperator::Power, false), std::nullopt);
  EXPECT_EQ(find_op(OpFamily::Arithmetic, BinaryOperator::Less, false), std::nullopt);
}

TEST(Opcodes, StandForAnIntrinsicOnlyWithItsNumberOfArguments) {
  EXPECT_EQ(find_op(Intrinsic::Min, 2), Op::CallMin);
  EXPECT_EQ(find_op(Intrinsic::Min, 3), std::nullopt);
  EXPECT_EQ(find_op(Intrinsic::GeneratorSend, 1), Op::GeneratorSend);
  EXPECT_EQ(find_op(Intrinsic::Floor, 1), std::nullopt);
  EXPECT_EQ(find_op(Intrinsic::None, 0), std::nullopt);
}

TEST(Opcodes, HaveTheEffectsOfTheirOperands) {
  EXPECT_EQ(info_of(Op::Copy).own_effects, 0);
  EXPECT_EQ(info_of(Op::Copy).effects, effect::may_run_php | effect::may_throw | effect::may_suspend);
  EXPECT_EQ(info_of(Op::BeginSilence).effects, 0);
  EXPECT_EQ(info_of(Op::Jump).effects, effect::may_jump | effect::ends);
}

TEST(Opcodes, EndABlockIfTheyJumpOrLeave) {
  for (const Op op : {Op::JumpIf, Op::IterateNext, Op::BindStatic, Op::EndFinally, Op::Throw, Op::MakeGenerator})
    EXPECT_TRUE(info_of(op).ends_block()) << info_of(op).name;
  for (const Op op : {Op::Add, Op::CallFunction, Op::Yield}) EXPECT_FALSE(info_of(op).ends_block()) << info_of(op).name;
}

TEST(Opcodes, StateNoEffectThatIsOnlyForBuiltIns) {
  for (const OpInfo& info : op_table) EXPECT_FALSE(info.has(effect::may_warn | effect::uses_state)) << info.name;
}

}  // namespace
}  // namespace minphp
