// Removing dead code
//
// A value is needed if a check, an effect or a terminator uses it, or something else that is needed does. A parameter
// that is needed needs its arguments. All else goes, cycles of parameters included.
#include <ranges>
#include <utility>

#include "vm/jit/passes/passes.h"

namespace minphp::jit {

using namespace ir;

void remove_dead_code(Graph& graph, const Flow& flow) {
  std::vector<std::uint8_t> is_needed(graph.nodes.size());
  // Going backward meets each use before its value, but for the arguments of a jump that closes a cycle.
  for (bool must_go_again = true; std::exchange(must_go_again, false);) {
    for (const BlockId id : flow.order | std::views::reverse) {
      const Block& block = graph.blocks[id];
      for (const Id each : block.nodes | std::views::reverse) {
        const Node& node = graph[each];
        if (is_needed[each] == 0 && kind_of(node.code) < CodeKind::Check && node.code != Code::DoorAddress) continue;
        is_needed[each] = 1;
        for (const Id input : node.in) is_needed[input] = 1;
        for (const Id value : graph.values_of(node.exit)) is_needed[value] = 1;
      }
      for (const BlockId before : flow.predecessors(id)) {
        for (std::size_t position = 0; position < block.parameters.size(); ++position) {
          if (is_needed[block.parameters[position]] == 0) continue;
          const bool is_new = std::exchange(is_needed[graph.blocks[before].arguments[position]], 1) == 0;
          must_go_again = must_go_again || (is_new && flow.rank(before) >= flow.rank(id));
        }
      }
    }
  }

  const auto is_dead = [&is_needed](Id id) { return is_needed[id] == 0; };
  for (const BlockId block : flow.order) {
    std::erase_if(graph.blocks[block].nodes, is_dead);
    if (!graph.blocks[block].is_door) drop_parameters(graph, flow, block, is_dead);
  }
}

}  // namespace minphp::jit
