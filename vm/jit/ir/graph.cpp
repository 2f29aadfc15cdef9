#include "vm/jit/ir/graph.h"

#include <algorithm>

namespace minphp::jit::ir {

void Graph::replace_uses(std::span<const Id> replacements) {
  const auto replace = [replacements](Id& id) {
    while (id < replacements.size() && replacements[id] != 0) id = replacements[id];
  };
  for (Block& block : blocks) {
    for (const Id id : block.nodes) std::ranges::for_each(nodes[id].in, replace);
    std::ranges::for_each(block.arguments, replace);
  }
  std::ranges::for_each(exit_values, replace);
}

std::size_t Graph::count(Code code) const {
  std::size_t total = 0;
  for (const Block& block : blocks)
    total += std::ranges::count(block.nodes, code, [this](Id id) { return nodes[id].code; });
  return total;
}

}  // namespace minphp::jit::ir
