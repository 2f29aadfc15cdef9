// A graph as text.
#include <bit>

#include "base/text.h"
#include "vm/jit/ir/flow.h"

namespace minphp::jit::ir {
namespace {

constexpr std::string_view condition_names[] = {"always", "never", "==",  "!=",  "<",   ">=",  ">",
                                                "<=",     "u<",    "u>=", "u>",  "u<=", "has", "lacks",
                                                "f==",    "f!=",   "f<",  "f!<", "f<=", "f!<="};

std::string name_of(const Graph& graph, Id id) {
  const Node& node = graph[id];
  if (id == 0) return "_";
  if (node.code == Code::Engine) return "engine";
  if (node.code == Code::Scratch) return "scratch";
  if (node.code != Code::Constant) return concat(node.is_float ? "f" : "v", id);
  return node.is_float ? std::to_string(std::bit_cast<double>(node.number)) : concat(node.number);
}

std::string list_of(const Graph& graph, std::span<const Id> ids) {
  std::string text;
  for (const Id id : ids) text += concat(text.empty() ? "" : ", ", name_of(graph, id));
  return text;
}

std::string line_of(const Graph& graph, Id id) {
  const Node& node = graph[id];
  const CodeKind kind = kind_of(node.code);
  const bool has_value = (kind < CodeKind::Effect && node.code != Code::Guard) || node.code == Code::Call;
  std::string text =
      concat("  ", has_value ? name_of(graph, id) + " = " : "", code_table[static_cast<std::size_t>(node.code)].name);
  if (node.width != 8) text += concat(node.width * 8);

  std::span<const Id> inputs = node.in;
  while (!inputs.empty() && inputs.back() == 0) inputs = inputs.first(inputs.size() - 1);
  if (node.condition != Condition::Always) {
    text += concat(" (", name_of(graph, node.in[0]), " ", condition_names[static_cast<std::size_t>(node.condition)],
                   " ", name_of(graph, node.in[1]), ")");
    inputs = inputs.subspan(std::min<std::size_t>(2, inputs.size()));
  } else if (node.code == Code::Load || node.code == Code::Store) {
    text += concat(" [", name_of(graph, node.in[0]), " + ", node.offset, "]");
    inputs = inputs.subspan(1);
  }
  if (!inputs.empty()) text += " " + list_of(graph, inputs);
  if (node.code == Code::DoorAddress) text += concat(" b", node.number);
  if (node.exit != 0) text += concat("  exit ", node.exit, " {", list_of(graph, graph.values_of(node.exit)), "}");
  return text;
}

}  // namespace

std::string to_text(const Graph& graph) {
  std::string text;
  for (const BlockId id : Flow(graph).order) {
    const Block& block = graph.blocks[id];
    text += concat("b", id, "(", list_of(graph, block.parameters), ")", block.is_door ? " door" : "",
                   block.is_cold ? " cold" : "", ":");
    for (const Id node : block.nodes) text += "\n" + line_of(graph, node);
    for (const BlockId next : block.successors()) text += concat(" b", next);
    if (!block.arguments.empty()) text += concat("(", list_of(graph, block.arguments), ")");
    text += "\n";
  }
  return text;
}

}  // namespace minphp::jit::ir
