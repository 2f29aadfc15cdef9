#include "vm/jit/ir/flow.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace minphp::jit::ir {

Flow::Flow(const Graph& graph) {
  put_in_order(graph);
  find_predecessors(graph);
  find_dominators(graph);
  find_loops();
}

// Reverse postorder, in which a block leads to the doors whose addresses it takes. What is visited last comes first.
void Flow::put_in_order(const Graph& graph) {
  std::vector<bool> is_seen(graph.blocks.size());
  std::vector<std::pair<BlockId, bool>> work{{0, false}};
  while (!work.empty()) {
    const auto [id, is_done] = work.back();
    work.pop_back();
    if (is_done) order.push_back(id);
    if (is_seen[id]) continue;
    is_seen[id] = true;
    work.emplace_back(id, true);
    const Block& block = graph.blocks[id];
    const std::span<const BlockId> next = block.successors();
    for (std::size_t i = 0; i < next.size(); ++i) work.emplace_back(next[block.prefers_second ? 1 - i : i], false);
    for (const Id node : block.nodes) {
      if (graph[node].code == Code::DoorAddress) work.emplace_back(static_cast<BlockId>(graph[node].number), false);
    }
  }
  std::ranges::reverse(order);
  ranks_.assign(graph.blocks.size(), UINT32_MAX);
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
}

void Flow::find_predecessors(const Graph& graph) {
  first_edge_.assign(graph.blocks.size() + 1, 0);
  for (const BlockId block : order) {
    for (const BlockId next : graph.blocks[block].successors()) ++first_edge_[next + 1];
  }
  std::partial_sum(first_edge_.begin(), first_edge_.end(), first_edge_.begin());
  edges_.resize(first_edge_.back());
  std::vector<std::uint32_t> ends = first_edge_;
  for (const BlockId block : order) {
    for (const BlockId next : graph.blocks[block].successors()) edges_[ends[next]++] = block;
  }
}

// The iterative algorithm of Cooper, Harvey and Kennedy. Blocks are numbered from 1 by rank, and 0 is above all doors.
void Flow::find_dominators(const Graph& graph) {
  constexpr std::uint32_t unknown = UINT32_MAX;
  std::vector<std::uint32_t> parent(order.size() + 1, unknown);
  parent[0] = 0;
  const auto common = [&parent](std::uint32_t one, std::uint32_t other) {
    while (one != other) one > other ? one = parent[one] : other = parent[other];
    return one;
  };
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::uint32_t number = 1; number <= order.size(); ++number) {
      std::uint32_t found = graph.blocks[order[number - 1]].is_door ? 0 : unknown;
      for (const BlockId before : predecessors(order[number - 1])) {
        const std::uint32_t other = ranks_[before] + 1;
        if (parent[other] != unknown) found = found == unknown ? other : common(found, other);
      }
      has_changed = std::exchange(parent[number], found) != found || has_changed;
    }
  }

  std::vector<std::uint32_t> sizes(parent.size(), 1);
  for (std::size_t number = order.size(); number > 0; --number) sizes[parent[number]] += sizes[number];
  std::vector<std::uint32_t> next_free(parent.size(), 1);
  entered_.assign(graph.blocks.size(), 0);
  dominated_.assign(graph.blocks.size(), 0);
  for (std::uint32_t number = 1; number <= order.size(); ++number) {
    const BlockId block = order[number - 1];
    entered_[block] = next_free[parent[number]];
    dominated_[block] = sizes[number];
    next_free[parent[number]] += sizes[number];
    next_free[number] = entered_[block] + 1;
  }
}

void Flow::find_loops() {
  std::vector<BlockId> seen_for(ranks_.size(), no_block);
  for (std::size_t rank = order.size(); rank-- > 0;) {
    const BlockId header = order[rank];
    std::vector<BlockId> work;
    for (const BlockId latch : predecessors(header)) {
      if (dominates(header, latch)) work.push_back(latch);
    }
    if (work.empty()) continue;
    Loop& loop = loops.emplace_back(Loop{header, {header}});
    seen_for[header] = header;
    while (!work.empty()) {
      const BlockId block = work.back();
      work.pop_back();
      if (std::exchange(seen_for[block], header) == header) continue;
      loop.blocks.push_back(block);
      work.insert(work.end(), predecessors(block).begin(), predecessors(block).end());
    }
    std::ranges::sort(loop.blocks, {}, [this](BlockId block) { return ranks_[block]; });
  }
}

}  // namespace minphp::jit::ir
