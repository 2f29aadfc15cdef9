#include "vm/jit/ir/flow.h"

#include "tests/vm/jit/graph_fixture.h"

namespace minphp::jit::ir {
namespace {

using Blocks = std::vector<BlockId>;

class IrFlow : public GraphTest {
 protected:
  // Block n has the nth list of successors.
  Flow flow_of(const std::vector<Blocks>& successors) {
    while (graph.blocks.size() < successors.size()) build.new_block();
    for (BlockId block = 0; block < successors.size(); ++block)
      std::ranges::copy(successors[block], graph.blocks[block].next.begin());
    return Flow(graph);
  }

  static Blocks dominators_of(const Flow& flow, BlockId block) {
    Blocks found = flow.order;
    std::erase_if(found, [&](BlockId other) { return !flow.dominates(other, block); });
    return found;
  }
};

TEST_F(IrFlow, NeitherArmOfABranchDominatesTheMerge) {
  const Flow flow = flow_of({{1, 2}, {3}, {3}, {}});
  EXPECT_EQ(dominators_of(flow, 2), (Blocks{0, 2}));
  EXPECT_EQ(dominators_of(flow, 3), (Blocks{0, 3}));
  EXPECT_TRUE(std::ranges::equal(flow.predecessors(3), Blocks{1, 2}));
  EXPECT_TRUE(flow.loops.empty());
}

TEST_F(IrFlow, TheLikelierSuccessorFollowsItsBranch) {
  EXPECT_EQ(flow_of({{1, 2}, {3}, {3}, {}}).order, (Blocks{0, 1, 2, 3}));
  graph.blocks[0].prefers_second = true;
  EXPECT_EQ(Flow(graph).order, (Blocks{0, 2, 1, 3}));
}

TEST_F(IrFlow, AnUnreachableBlockIsNobodysPredecessor) {
  const Flow flow = flow_of({{2}, {2}, {}});
  EXPECT_EQ(flow.order, (Blocks{0, 2}));
  EXPECT_EQ(flow.predecessors(2).size(), 1);
}

TEST_F(IrFlow, AnInnerLoopComesFirstAndIsPartOfTheOuterOne) {
  const Flow flow = flow_of({{1}, {2, 5}, {3, 4}, {2}, {1}, {}});
  ASSERT_EQ(flow.loops.size(), 2);
  EXPECT_EQ(flow.loops[0].blocks, (Blocks{2, 3}));
  EXPECT_EQ(flow.loops[1].blocks, (Blocks{1, 2, 3, 4}));
  EXPECT_EQ(dominators_of(flow, 4), (Blocks{0, 1, 2, 4}));
}

TEST_F(IrFlow, TwoWaysBackMakeOneLoop) {
  const Flow flow = flow_of({{1}, {2, 3}, {1}, {1, 4}, {}});
  ASSERT_EQ(flow.loops.size(), 1);
  EXPECT_EQ(flow.loops[0].header, 1);
  EXPECT_EQ(flow.loops[0].blocks, (Blocks{1, 2, 3}));
}

TEST_F(IrFlow, ACycleWithTwoWaysInIsNoLoop) {
  const Flow flow = flow_of({{1, 2}, {2}, {1}});
  EXPECT_TRUE(flow.loops.empty());
  EXPECT_EQ(dominators_of(flow, 2), (Blocks{0, 2}));
}

TEST_F(IrFlow, ACycleThroughADoorIsNoLoop) {
  const BlockId header = jump_to_new_block();
  const BlockId door = build.new_door();
  build.add({.code = Code::CallCode, .in = {Builder::engine(), build.address_of_door(door)}});
  build.switch_to(door);
  build.jump(header);

  const Flow flow(graph);
  EXPECT_EQ(flow.order, (Blocks{0, header, door}));
  EXPECT_TRUE(flow.loops.empty());
  EXPECT_EQ(dominators_of(flow, door), Blocks{door});
  EXPECT_EQ(dominators_of(flow, header), Blocks{header});
}

}  // namespace
}  // namespace minphp::jit::ir
