// What each pass removes or moves, and what it must leave alone.
#include "vm/jit/passes/passes.h"

#include "tests/vm/jit/graph_fixture.h"

namespace minphp::jit::ir {
namespace {

using Ids = std::vector<Id>;
constexpr Areas red = 1;
constexpr Areas blue = 2;

template <auto pass>
class PassTest : public GraphTest {
 protected:
  // Ends the graph with an exit of these values, and gives what the pass leaves in their place.
  Ids run(const Ids& values = {}) {
    const ExitId exit = leave(values);
    EXPECT_EQ(find_flaw(graph), "");
    pass(graph, Flow(graph));
    EXPECT_EQ(find_flaw(graph), "");
    return {graph.values_of(exit).begin(), graph.values_of(exit).end()};
  }

  Id guard(ir::Test test) {
    build.guard(test, exit_with());
    return build.block().nodes.back();
  }

  Id call_that_changes(Areas areas) { return build.add({.code = Code::Call, .areas = areas}); }

  // `if (a < b) then();`
  void maybe(auto then) {
    const BlockId otherwise = branch_on(a_is_less);
    then();
    const BlockId merge = jump_to_new_block();
    build.switch_to(otherwise);
    build.jump(merge);
    build.switch_to(merge);
  }

  // Ends the current block with a call of other code, and goes on at its door.
  void pass_door() {
    const BlockId door = build.new_door();
    build.add({.code = Code::CallCode, .in = {a, build.address_of_door(door)}});
    build.switch_to(door);
  }
};

using NeedlessParameters = PassTest<remove_needless_parameters>;

TEST_F(NeedlessParameters, OnlyThoseThatChangeInALoopStay) {
  const BlockId header = jump_to_new_block({a, b, c});
  const Ids parameters = build.block().parameters;
  repeat_while(a_is_less, header, {parameters[0], build.compute_with(Code::Add, parameters[1], 1), c});
  EXPECT_EQ(run(parameters), (Ids{a, parameters[1], c}));
  EXPECT_EQ(graph.blocks[0].arguments, Ids{b});
}

TEST_F(NeedlessParameters, AValueIsFollowedThroughNestedLoops) {
  const BlockId outer = jump_to_new_block({c});
  const BlockId inner = jump_to_new_block({build.block().parameters[0]});
  const Id value = build.block().parameters[0];
  repeat_while(a_is_less, inner, {value});
  repeat_while(a_is_less, outer, {value});
  EXPECT_EQ(run({value}), Ids{c});
}

TEST_F(NeedlessParameters, TwoThatChangePlacesStay) {
  const BlockId header = jump_to_new_block({a, b});
  const Ids parameters = build.block().parameters;
  repeat_while(a_is_less, header, {parameters[1], parameters[0]});
  EXPECT_EQ(run(parameters), parameters);
}

TEST_F(NeedlessParameters, AnAddressStaysAsLongAsWhatIsCheckedForIt) {
  const BlockId header = jump_to_new_block({a, b, c, c});
  const Ids parameters = build.block().parameters;
  graph[parameters[1]].number = parameters[0];
  graph[parameters[3]].number = parameters[2];
  repeat_while(a_is_less, header, {c, b, c, c});
  EXPECT_EQ(run(parameters), (Ids{parameters[0], parameters[1], c, c}));
}

using DeadCode = PassTest<remove_dead_code>;

TEST_F(DeadCode, OnlyWhatAnExitOrAnEffectNeedsStays) {
  build.compute(Code::Divide, build.load({a, 0, red}), b);
  build.store({a, 0, red}, build.compute(Code::Xor, a, b));
  build.guard(a_is_less, exit_with({build.compute(Code::Or, a, b)}));
  run();
  EXPECT_EQ(graph.count(Code::Divide) + graph.count(Code::Load), 0);
  EXPECT_EQ(graph.count(Code::Xor) + graph.count(Code::Or), 2);
}

TEST_F(DeadCode, ChecksAndCallsStayWithoutAUse) {
  build.checked(Code::CheckedAdd, a, b, exit_with());
  call_that_changes(0);
  run();
  EXPECT_EQ(graph.count(Code::CheckedAdd) + graph.count(Code::Call), 2);
}

TEST_F(DeadCode, ACounterThatOnlyFeedsItselfGoes) {
  const BlockId header = jump_to_new_block({a, b});
  const Ids parameters = build.block().parameters;
  repeat_while(a_is_less, header,
               {build.compute_with(Code::Add, parameters[0], 1), build.compute_with(Code::Xor, parameters[1], 1)});
  run({parameters[1]});
  EXPECT_EQ(graph.blocks[header].parameters, Ids{parameters[1]});
  EXPECT_EQ(graph.count(Code::Add), 0);
  EXPECT_EQ(graph.count(Code::Xor), 1);
}

TEST_F(DeadCode, ADoorKeepsItsParameters) {
  pass_door();
  run();
  EXPECT_EQ(build.block().parameters.size(), door_parameter_count);
}

using Repeats = PassTest<remove_repeats>;

TEST_F(Repeats, AChainOfArithmeticIsDoneOnce) {
  const auto chain = [this] { return build.checked(Code::CheckedAdd, build.compute(Code::Xor, a, b), c, exit_with()); };
  const Id first = chain();
  jump_to_new_block();
  EXPECT_EQ(run({chain()}), Ids{first});
}

TEST_F(Repeats, WhatOnlyOneArmHasDoneIsDoneAgain) {
  maybe([this] { build.compute(Code::Xor, a, b); });
  const Id again = build.compute(Code::Xor, a, b);
  guard(a_is_less);
  EXPECT_EQ(run({again}), Ids{again});
  EXPECT_EQ(graph.count(Code::Guard), 1);
}

TEST_F(Repeats, AGuardGoesAfterItsTwinOrItsBranch) {
  const BlockId otherwise = branch_on(a_is_less);
  guard(a_is_less);
  leave();
  build.switch_to(otherwise);
  guard(!a_is_less);
  const Id failing = guard(a_is_less);
  guard(a_is_less);
  run();
  EXPECT_EQ(graph.count(Code::Guard), 1);
  EXPECT_EQ(build.block().nodes[0], failing);
}

TEST_F(Repeats, AGuardOfAStoredConstantGoesIfItHolds) {
  build.store({a, 0, red}, build.constant(7));
  guard(build.test_with(Condition::Equal, build.load({a, 0, red}), 7));
  const Id failing = guard(build.test_with(Condition::Equal, build.load({a, 0, red}), 8));
  run();
  EXPECT_EQ(graph.count(Code::Guard), 1);
  EXPECT_EQ(build.block().nodes[1], failing);
}

TEST_F(Repeats, OnlyAChangeOfItsAreasRenewsALoad) {
  const auto loads = [this] {
    return Ids{build.load({a, 0, red}), build.load({a, 8, blue}), build.load({a, 16, red | blue}), build.load({a, 24})};
  };
  const Ids before = loads();
  build.store({b, 0, blue}, c);
  const Ids after = loads();
  EXPECT_EQ(run(after), (Ids{before[0], after[1], after[2], before[3]}));
}

TEST_F(Repeats, LoadsOfAnotherOffsetWidthOrTypeDiffer) {
  const Ids loads{build.load({a}), build.load({a, 8}), build.load({a}, 4), build.load({a}, 8, true)};
  EXPECT_EQ(run(loads), loads);
}

TEST_F(Repeats, ALoadGivesWhatWasStoredUnlessThatWasCutShort) {
  build.store({a, 0, red}, b);
  build.store({a, 8, blue}, b, 1);
  const Id byte = build.load({a, 8, blue}, 1);
  EXPECT_EQ(run({build.load({a, 0, red}), byte}), (Ids{b, byte}));
}

TEST_F(Repeats, AChangeInOneArmRenewsALoadAfterTheMerge) {
  const Ids before{build.load({a, 0, red}), build.load({a, 8, blue})};
  maybe([this] { call_that_changes(blue); });
  const Ids after{build.load({a, 0, red}), build.load({a, 8, blue})};
  EXPECT_EQ(run(after), (Ids{before[0], after[1]}));
}

TEST_F(Repeats, AChangeLaterInALoopRenewsALoadAtItsStart) {
  const Ids before{build.load({a, 0, red}), build.load({a, 8, blue})};
  const BlockId header = jump_to_new_block();
  const Ids inside{build.load({a, 0, red}), build.load({a, 8, blue})};
  call_that_changes(blue);
  repeat_while(a_is_less, header);
  EXPECT_EQ(run(inside), (Ids{before[0], inside[1]}));
}

TEST_F(Repeats, VolatileLoadsAndCallsAreNeverMerged) {
  const Ids values{build.load({a, 0, volatile_area}), build.load({a, 0, volatile_area}), call_that_changes(0),
                   call_that_changes(0)};
  EXPECT_EQ(run(values), values);
}

TEST_F(Repeats, NothingIsKnownAfterADoor) {
  build.load({Builder::engine()});
  pass_door();
  const Id again = build.load({Builder::engine()});
  EXPECT_EQ(run({again}), Ids{again});
}

// Each test starts in the header of a loop.
class Hoisting : public PassTest<hoist_out_of_loops> {
 protected:
  // Ends the loop, and gives those of the nodes that move to before it.
  Ids hoisted_of(Ids nodes) {
    repeat_while(changing_test, header, {build.compute_with(Code::Add, counter, 1)});
    run();
    std::erase_if(nodes, [this](Id id) { return graph[id].block != 0; });
    return nodes;
  }

  // A pure node, a load and a guard, none of which changes in the loop.
  Ids invariants() { return {build.compute(Code::Xor, a, b), build.load({a, 0, red}), guard(a_is_less)}; }

  const ExitId exit_before_loop = graph.blocks[0].exit_before_loop = exit_with();
  const BlockId header = jump_to_new_block({c});
  const Id counter = build.block().parameters[0];
  const ir::Test changing_test = build.test(Condition::Less, counter, b);
};

TEST_F(Hoisting, WhatNeverChangesMovesInItsOrder) {
  const Ids nodes = invariants();
  EXPECT_EQ(hoisted_of({build.compute(Code::Xor, counter, a), guard(changing_test)}), Ids{});
  EXPECT_EQ(Ids(graph.blocks[0].nodes.begin(), graph.blocks[0].nodes.end() - 1), nodes);
  EXPECT_EQ(graph[nodes[2]].exit, exit_before_loop);
}

TEST_F(Hoisting, ALoadStaysIfItIsVolatileOrTheLoopChangesItsArea) {
  const Ids loads{build.load({a, 0, red}), build.load({a, 8, blue}), build.load({a, 16, volatile_area})};
  maybe([this] { build.store({b, 0, blue}, c); });
  EXPECT_EQ(hoisted_of(loads), Ids{loads[0]});
}

TEST_F(Hoisting, EffectsAndAddressesOfDoorsStay) {
  EXPECT_EQ(hoisted_of({call_that_changes(0), build.address_of_door(0)}), Ids{});
}

TEST_F(Hoisting, WhatSomeRoundsSkipStays) {
  Ids nodes;
  maybe([&] { nodes = invariants(); });
  EXPECT_EQ(hoisted_of(nodes), Ids{});
}

TEST_F(Hoisting, OnlyPureNodesMoveWithoutAnExitBeforeTheLoop) {
  graph.blocks[0].exit_before_loop = 0;
  const Ids nodes = invariants();
  EXPECT_EQ(hoisted_of({nodes[0], nodes[1], nodes[2], build.compute(Code::Divide, a, b)}), Ids{nodes[0]});
}

TEST_F(Hoisting, OnlyPureNodesPassABarrier) {
  graph.blocks[jump_to_new_block()].is_barrier = true;
  const Ids nodes = invariants();
  EXPECT_EQ(hoisted_of(nodes), Ids{nodes[0]});
}

TEST_F(Hoisting, OnlyPureNodesPassAFirmGuard) {
  graph[guard(changing_test)].number = 1;
  const Ids nodes = invariants();
  EXPECT_EQ(hoisted_of(nodes), Ids{nodes[0]});
}

TEST_F(Hoisting, OnlyPureNodesPassABranchThatNeverChanges) {
  const BlockId otherwise = branch_on(build.test_with(Condition::NotEqual, a, 0));
  const Ids nodes = invariants();
  const BlockId rest = build.current();
  build.switch_to(otherwise);
  leave();
  build.switch_to(rest);
  EXPECT_EQ(hoisted_of(nodes), Ids{nodes[0]});
}

TEST_F(Hoisting, ANodeLeavesTwoLoopsAtOnce) {
  build.block().exit_before_loop = exit_with({counter});
  const BlockId inner = jump_to_new_block();
  const Ids nodes = invariants();
  const Id of_outer_round = build.compute(Code::Xor, counter, a);
  repeat_while(changing_test, inner);
  EXPECT_EQ(hoisted_of(nodes), nodes);
  EXPECT_EQ(graph[of_outer_round].block, header);
}

}  // namespace
}  // namespace minphp::jit::ir
