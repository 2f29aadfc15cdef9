// The passes over a graph, in the order in which they run. Each is explained where it is defined.
//
// What needs to know PHP is not here. The translator inlines calls, and leaves out allocations and changes of counts,
// as it builds the graph; see vm/jit/translate/state.h.
#pragma once

#include "vm/jit/ir/flow.h"

namespace minphp::jit {

void remove_needless_parameters(ir::Graph& graph, const ir::Flow& flow);
void remove_repeats(ir::Graph& graph, const ir::Flow& flow);
void hoist_out_of_loops(ir::Graph& graph, const ir::Flow& flow);
void remove_dead_code(ir::Graph& graph, const ir::Flow& flow);

struct Pass {
  std::string_view name;
  void (*run)(ir::Graph& graph, const ir::Flow& flow);
  bool needs_loops = false;
  bool is_costly = false;  // for what it gains where there is no loop
};

inline constexpr Pass passes[] = {{"removing needless parameters", remove_needless_parameters, false, true},
                                  {"hoisting out of loops", hoist_out_of_loops, true},
                                  {"removing repeats", remove_repeats, false, true},
                                  {"removing dead code", remove_dead_code}};

// The areas that anything in the loop may change.
ir::Areas areas_changed_in(const ir::Graph& graph, const ir::Flow::Loop& loop);
// Takes out of the block, and of the jumps to it, the parameters for which `is_dropped` holds.
template <typename Predicate>
void drop_parameters(ir::Graph& graph, const ir::Flow& flow, ir::BlockId block, Predicate is_dropped) {
  const auto drop_from = [&](std::vector<ir::Id>& list) {
    const std::vector<ir::Id>& parameters = graph.blocks[block].parameters;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (!is_dropped(parameters[i])) list[kept++] = list[i];
    }
    list.resize(kept);
  };
  for (const ir::BlockId before : flow.predecessors(block)) drop_from(graph.blocks[before].arguments);
  drop_from(graph.blocks[block].parameters);
}

}  // namespace minphp::jit
