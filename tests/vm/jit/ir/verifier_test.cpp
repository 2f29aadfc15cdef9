#include "tests/vm/jit/graph_fixture.h"

namespace minphp::jit::ir {
namespace {

class IrVerifier : public GraphTest {
 protected:
  testing::AssertionResult finds(std::string_view words) const {
    const std::string flaw = find_flaw(graph);
    return testing::AssertionResult(flaw.find(words) != std::string::npos) << "the flaw is '" << flaw << "'";
  }
};

TEST_F(IrVerifier, ASoundGraphHasNoFlaw) {
  const BlockId header = jump_to_new_block({build.as_float(a)});
  const Id root = build.compute_float(Code::SquareRoot, build.block().parameters[0]);
  build.guard(a_is_less, exit_with({root}));
  repeat_while(build.test(Condition::FloatLess, build.real(2), root), header, {root});
  leave({root, c});
  EXPECT_EQ(find_flaw(graph), "");
}

TEST_F(IrVerifier, FindsAValueFromTheOtherArm) {
  const BlockId other = branch_on(a_is_less);
  const Id sum = build.compute(Code::Add, a, b);
  leave();
  build.switch_to(other);
  leave({sum});
  EXPECT_TRUE(finds("where it may not exist"));
}

TEST_F(IrVerifier, FindsAValueThatIsUsedTooEarly) {
  build.compute(Code::Xor, build.compute(Code::Add, a, b), c);
  std::ranges::reverse(build.block().nodes);
  leave();
  EXPECT_TRUE(finds("where it may not exist"));
}

TEST_F(IrVerifier, FindsAnArgumentThatGetsThroughADoor) {
  const BlockId door = build.new_door();
  leave({build.address_of_door(door)});
  build.switch_to(door);
  jump_to_new_block({a});
  leave();
  EXPECT_TRUE(finds("where it may not exist"));
}

TEST_F(IrVerifier, FindsANodeThatNamesAnotherBlock) {
  jump_to_new_block();
  graph[build.compute(Code::Add, a, b)].block = 0;
  leave();
  EXPECT_TRUE(finds("names another block"));
}

TEST_F(IrVerifier, FindsABlockWithoutATerminator) {
  build.compute(Code::Add, a, b);
  EXPECT_TRUE(finds("its only terminator"));
}

TEST_F(IrVerifier, FindsABlockWithTwoTerminators) {
  leave();
  leave();
  EXPECT_TRUE(finds("its only terminator"));
}

TEST_F(IrVerifier, FindsAnEmptyBlock) {
  jump_to_new_block();
  EXPECT_TRUE(finds("is empty"));
}

TEST_F(IrVerifier, FindsACheckWithoutAnExit) {
  build.checked(Code::CheckedAdd, a, b, 0);
  leave();
  EXPECT_TRUE(finds("lacks its exit"));
}

TEST_F(IrVerifier, FindsAFloatInIntegerArithmetic) {
  leave({build.compute(Code::Add, a, build.as_float(b))});
  EXPECT_TRUE(finds("wrong type"));
}

TEST_F(IrVerifier, FindsIntegersInAComparisonOfFloats) {
  build.guard({Condition::FloatLess, a, b}, exit_with());
  leave();
  EXPECT_TRUE(finds("wrong type"));
}

TEST_F(IrVerifier, FindsAJumpToADoor) {
  build.jump(0, {a, a, a, a});
  EXPECT_TRUE(finds("jumps to a door"));
}

TEST_F(IrVerifier, FindsArgumentsOfTheWrongNumberOrType) {
  jump_to_new_block({a});
  leave();
  for (const std::vector<Id>& arguments : {std::vector<Id>{}, {a, b}, {build.real(1)}}) {
    graph.blocks[0].arguments = arguments;
    EXPECT_TRUE(finds("do not fit the parameters"));
  }
}

}  // namespace
}  // namespace minphp::jit::ir
