// For tests that build a graph of the IR by hand.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "vm/jit/ir/builder.h"

namespace minphp::jit::ir {

// Numbers at which arithmetic, or the encoding of an instruction, changes.
// clang-format off
inline constexpr std::int64_t edge_numbers[] = {
    0, 1, -1, 2, -2, 3, 7, 63, 64, 127, 128, 255, 256, 4095, -4095, 4096, -4096, 4097, 0x7fff, 0x8000, 0xffff,
    0xfff000, 0x1000000, INT32_MAX, INT32_MIN, 0x8000'0000, 0xffff'1234, UINT32_MAX, 0x1'0000'0000, 3'037'000'500,
    0x5555'5555'5555'5555, 0x1234'0000'ffff'5678, INT64_MAX - 1, INT64_MAX, INT64_MIN, INT64_MIN + 1};
// clang-format on

struct Sketch {
  ExitId exit_with(const std::vector<Id>& values = {}) {
    graph.exits.push_back(
        {static_cast<std::uint32_t>(graph.exit_values.size()), static_cast<std::uint32_t>(values.size())});
    graph.exit_values.insert(graph.exit_values.end(), values.begin(), values.end());
    return static_cast<ExitId>(graph.exits.size() - 1);
  }

  // It ends the current block.
  ExitId leave(const std::vector<Id>& values = {}) {
    return graph[build.add({.code = Code::Leave, .exit = exit_with(values)})].exit;
  }

  // Ends the current block with a jump to a new one, and goes on there.
  BlockId jump_to_new_block(const std::vector<Id>& arguments = {}) {
    const BlockId block = build.new_block();
    for (const Id argument : arguments) build.add_parameter(block, graph[argument].is_float);
    build.jump(block, arguments);
    build.switch_to(block);
    return block;
  }

  // Ends the current block with a branch to two new ones, and goes on in the first. It gives the second.
  BlockId branch_on(Test test) {
    const BlockId if_true = build.new_block();
    const BlockId if_false = build.new_block();
    build.branch(test, if_true, if_false);
    build.switch_to(if_true);
    return if_false;
  }

  // Jumps back to the header if the test holds, and goes on after the loop.
  void repeat_while(Test test, BlockId header, const std::vector<Id>& arguments = {}) {
    const BlockId after = branch_on(test);
    build.jump(header, arguments);
    build.switch_to(after);
  }

  Graph graph;
  Builder build{graph};
  // The parameters of the first door.
  const Id a = graph.blocks[0].parameters[0];
  const Id b = graph.blocks[0].parameters[1];
  const Id c = graph.blocks[0].parameters[2];
};

class GraphTest : public testing::Test, protected Sketch {
 protected:
  const ir::Test a_is_less = build.test(Condition::Less, a, b);
};

}  // namespace minphp::jit::ir
