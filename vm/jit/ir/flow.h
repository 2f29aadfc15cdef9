// The shape of a graph's control flow: an order of its blocks, which of them dominate which, and its loops.
//
// No value gets through a door, so each door is a root of its own, and a cycle that calls PHP code is no loop here. No
// pass adds or removes an edge, so one Flow serves them all.
#pragma once

#include "vm/jit/ir/graph.h"

namespace minphp::jit::ir {

class Flow {
 public:
  struct Loop {
    BlockId header;
    std::vector<BlockId> blocks;  // in order, the header first
  };

  explicit Flow(const Graph& graph);

  [[nodiscard]] std::span<const BlockId> predecessors(BlockId block) const {
    return std::span(edges_).subspan(first_edge_[block], first_edge_[block + 1] - first_edge_[block]);
  }
  [[nodiscard]] std::uint32_t rank(BlockId block) const { return ranks_[block]; }
  // Whether every way to the second leads through the first. A block dominates itself.
  [[nodiscard]] bool dominates(BlockId first, BlockId second) const {
    return entered_[first] <= entered_[second] && entered_[second] < entered_[first] + dominated_[first];
  }

  // The reachable blocks. Each comes after its predecessors, but for those that close a cycle, and the likelier
  // successor of a branch comes straight after it.
  std::vector<BlockId> order;
  std::vector<Loop> loops;  // inner ones first

 private:
  void put_in_order(const Graph& graph);
  void find_predecessors(const Graph& graph);
  void find_dominators(const Graph& graph);
  void find_loops();

  std::vector<std::uint32_t> ranks_;  // positions in `order`
  std::vector<BlockId> edges_;
  std::vector<std::uint32_t> first_edge_;
  // Positions in a walk of the tree of dominators, and the sizes of its subtrees.
  std::vector<std::uint32_t> entered_;
  std::vector<std::uint32_t> dominated_;
};

}  // namespace minphp::jit::ir
