// Removing dead code
//
// A value is needed if a check, an effect or a terminator uses it, or something else that is needed does. A parameter
// that is needed needs its arguments. All else goes, cycles of parameters included.
#include <utility>
#include "vm/jit/passes/passes.h"

namespace minphp::jit {

using namespace ir;

void remove_dead_code(Graph& graph, const Flow& flow) {
  std::vector<std::uint8_t> is_needed(graph.nodes.size());
  std::vector<std::uint8_t> is_exit_needed(graph.exits.size());
  std::vector<std::uint32_t> positions(graph.nodes.size());
  std::vector<Id> work;
  const auto need = [&](Id id) {
    if (std::exchange(is_needed[id], 1) == 0) work.push_back(id);
  };
  for (const BlockId block : flow.order) {
    std::uint32_t position = 0;
    for (const Id parameter : graph.blocks[block].parameters) positions[parameter] = position++;
    for (const Id id : graph.blocks[block].nodes) {
      if (kind_of(graph[id].code) >= CodeKind::Check || graph[id].code == Code::DoorAddress) need(id);
    }
  }

  while (!work.empty()) {
    const Id id = work.back();
    work.pop_back();
    const Node& node = graph[id];
    for (const Id input : node.in) need(input);
    if (std::exchange(is_exit_needed[node.exit], 1) == 0) {
      for (const Id value : graph.values_of(node.exit)) need(value);
    }
    if (node.code != Code::Parameter) continue;
    for (const BlockId before : flow.predecessors(node.block)) need(graph.blocks[before].arguments[positions[id]]);
  }

  const auto is_dead = [&is_needed](Id id) { return is_needed[id] == 0; };
  for (const BlockId block : flow.order) {
    std::erase_if(graph.blocks[block].nodes, is_dead);
    if (!graph.blocks[block].is_door) drop_parameters(graph, flow, block, is_dead);
  }
}

}  // namespace minphp::jit
