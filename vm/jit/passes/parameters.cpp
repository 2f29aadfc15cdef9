// Removing needless parameters
//
// The translator gives a loop a parameter for whatever might change in it. One that is only ever passed a single value,
// or itself, is that value. The other passes can then see that it does not change.
#include <utility>

#include "vm/jit/passes/passes.h"

namespace minphp::jit {

using namespace ir;

void remove_needless_parameters(Graph& graph, const Flow& flow) {
  std::vector<Id> replacements(graph.nodes.size());
  const auto resolved = [&replacements](Id id) {
    while (replacements[id] != 0) id = replacements[id];
    return id;
  };
  // The one value that the parameter is passed, or 0.
  const auto only_argument = [&](BlockId block, std::size_t position) {
    Id only = 0;
    for (const BlockId before : flow.predecessors(block)) {
      const Id argument = resolved(graph.blocks[before].arguments[position]);
      if (argument == graph.blocks[block].parameters[position] || argument == only) continue;
      if (only != 0) return Id{0};
      only = argument;
    }
    return only;
  };

  bool has_found_any = false;
  for (bool has_found = true; std::exchange(has_found, false);) {
    for (const BlockId block : flow.order) {
      const std::vector<Id>& parameters = graph.blocks[block].parameters;
      for (std::size_t position = 0; position < parameters.size(); ++position) {
        // While its checks stay in the loop, so must the loads that rest on them.
        const std::int64_t checked = graph[parameters[position]].number;
        if (replacements[parameters[position]] != 0 || (checked != 0 && replacements[checked] == 0)) continue;
        replacements[parameters[position]] = only_argument(block, position);
        if (replacements[parameters[position]] != 0) has_found = has_found_any = true;
      }
    }
  }
  if (!has_found_any) return;
  for (const BlockId block : flow.order)
    drop_parameters(graph, flow, block, [&](Id id) { return replacements[id] != 0; });
  graph.replace_uses(replacements);
}

}  // namespace minphp::jit
