// Hoisting out of loops
//
// What gives the same result in every round of a loop moves to the block before it. A check that moves takes that
// block's exit, so if it fails the interpreter runs the loop from its start.
//
// A load is safe only after the checks that it rests on, and the graph does not say which those are. But the checks of
// a load whose address never changes never change either. So it is enough to move loads and checks in their order,
// from the blocks that every round passes, and to stop where a branch or a barrier may stand in for a check.
#include <algorithm>

#include "vm/jit/passes/passes.h"

namespace minphp::jit {
namespace {

using namespace ir;

class Hoister {
 public:
  Hoister(Graph& graph, const Flow& flow, const Flow::Loop& loop, std::vector<BlockId>& loop_of)
      : graph_(graph), flow_(flow), loop_(loop), loop_of_(loop_of), changed_(areas_changed_in(graph, loop)) {
    for (const BlockId block : loop.blocks) loop_of[block] = loop.header;
    for (const BlockId before : flow.predecessors(loop.header)) {
      if (loop_of[before] == loop.header) {
        latches_.push_back(before);
      } else {
        entrances_.push_back(before);
      }
    }
  }

  void run() {
    if (entrances_.size() != 1 || graph_.blocks[entrances_[0]].successors().size() != 1) return;
    bool moves_checks = graph_.blocks[entrances_[0]].exit_before_loop != 0;
    for (const BlockId block : loop_.blocks) {
      if (graph_.blocks[block].is_cold || !is_in_every_round(block)) continue;
      if (block != loop_.header && (graph_.blocks[block].is_barrier || follows_constant_branch(block)))
        moves_checks = false;
      std::vector<Id>& nodes = graph_.blocks[block].nodes;
      std::size_t kept = 0;
      for (const Id id : nodes) {
        if (!hoist(id, moves_checks)) nodes[kept++] = id;
      }
      nodes.resize(kept);
    }
  }

 private:
  [[nodiscard]] bool is_constant(Id id) const {
    return id == 0 || graph_[id].is_fixed() || loop_of_[graph_[id].block] != loop_.header;
  }
  [[nodiscard]] bool has_constant_inputs(const Node& node) const {
    return std::ranges::all_of(node.in, [this](Id input) { return is_constant(input); });
  }

  [[nodiscard]] bool is_in_every_round(BlockId block) const {
    return std::ranges::all_of(latches_, [&](BlockId latch) { return flow_.dominates(block, latch); });
  }

  [[nodiscard]] bool follows_constant_branch(BlockId block) const {
    const Node& last = graph_[graph_.blocks[flow_.predecessors(block)[0]].nodes.back()];
    return last.code == Code::Branch && has_constant_inputs(last);
  }

  bool hoist(Id id, bool& moves_checks) {
    Node& node = graph_[id];
    if (node.code == Code::Guard && node.number != 0) moves_checks = false;
    const CodeKind kind = kind_of(node.code);
    const bool may_move =
        kind == CodeKind::Pure ? node.code != Code::DoorAddress : kind <= CodeKind::Check && moves_checks;
    if (!may_move || (node.areas & (changed_ | volatile_area)) != 0 || !has_constant_inputs(node)) return false;
    Block& before = graph_.blocks[node.block = entrances_[0]];
    if (kind == CodeKind::Check) node.exit = before.exit_before_loop;
    before.nodes.insert(before.nodes.end() - 1, id);
    return true;
  }

  Graph& graph_;
  const Flow& flow_;
  const Flow::Loop& loop_;
  const std::vector<BlockId>& loop_of_;
  const Areas changed_;
  std::vector<BlockId> latches_;
  std::vector<BlockId> entrances_;
};

}  // namespace

Areas areas_changed_in(const Graph& graph, const Flow::Loop& loop) {
  Areas changed = 0;
  for (const BlockId block : loop.blocks) {
    for (const Id id : graph.blocks[block].nodes) {
      if (kind_of(graph[id].code) == CodeKind::Effect) changed |= graph[id].areas;
    }
  }
  return changed;
}

void hoist_out_of_loops(Graph& graph, const Flow& flow) {
  std::vector<BlockId> loop_of(graph.blocks.size(), no_block);
  for (const Flow::Loop& loop : flow.loops) Hoister(graph, flow, loop, loop_of).run();
}

}  // namespace minphp::jit
