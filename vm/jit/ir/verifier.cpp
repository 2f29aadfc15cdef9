// What the passes and the back ends take on trust. Builds with assertions check it after each pass.
#include <algorithm>
#include <optional>

#include "base/text.h"
#include "vm/jit/ir/flow.h"

namespace minphp::jit::ir {
namespace {

// Whether the input must be a float, or an integer. Nothing if it may be either.
std::optional<bool> wants_float(const Node& node, std::size_t input) {
  if (node.condition != Condition::Always && input < 2) return compares_floats(node.condition);
  switch (node.code) {
    case Code::FloatAdd:
    case Code::FloatSubtract:
    case Code::FloatMultiply:
    case Code::FloatDivide:
    case Code::SquareRoot:
    case Code::FloatToInt:
      return true;
    case Code::Reinterpret:
      return !node.is_float;
    case Code::Store:
      return input == 0 ? std::optional(false) : std::nullopt;
    case Code::Call:
      return std::nullopt;
    default:
      return false;
  }
}

class Verifier {
 public:
  explicit Verifier(const Graph& graph) : graph_(graph), flow_(graph), is_defined_(graph.nodes.size()) {
    for (const BlockId block : flow_.order) check_block(block);
  }

  std::string flaw;

 private:
  void require(bool holds, std::string_view otherwise, std::uint32_t number) {
    if (!holds && flaw.empty()) flaw = concat("b", block_, ": ", otherwise, " (", number, ")");
  }

  // The order has each block after those that dominate it.
  void check_use(Id id) {
    if (id == 0 || graph_[id].is_fixed()) return;
    require(is_defined_[id] && flow_.dominates(graph_[id].block, block_), "a value is used where it may not exist", id);
  }

  void check_node(Id id, bool is_last) {
    const Node& node = graph_[id];
    const CodeKind kind = kind_of(node.code);
    require(node.block == block_, "a node names another block", id);
    require((kind == CodeKind::Terminator) == is_last, "a block ends with its only terminator", id);
    require(node.exit != 0 || (kind != CodeKind::Check && node.code != Code::Leave), "a check lacks its exit", id);
    for (std::size_t i = 0; i < node.in.size(); ++i) {
      if (node.in[i] == 0) continue;
      check_use(node.in[i]);
      const bool is_float = graph_[node.in[i]].is_float;
      require(wants_float(node, i).value_or(is_float) == is_float, "an input has the wrong type", id);
    }
    for (const Id value : graph_.values_of(node.exit)) {
      check_use(value);
      require(graph_[value].code != Code::Engine && graph_[value].code != Code::Scratch,
              "an exit lists a value that is not saved", id);
    }
    is_defined_[id] = true;
  }

  void check_block(BlockId id) {
    const Block& block = graph_.blocks[block_ = id];
    for (const Id parameter : block.parameters) is_defined_[parameter] = true;
    require(!block.nodes.empty(), "a block is empty", id);
    require(!block.is_door || flow_.predecessors(id).empty(), "a block jumps to a door", id);
    for (const Id node : block.nodes) check_node(node, node == block.nodes.back());
    for (const Id argument : block.arguments) check_use(argument);
    const auto is_float = [this](Id each) { return graph_[each].is_float; };
    for (const BlockId next : block.successors()) {
      require(std::ranges::equal(block.arguments, graph_.blocks[next].parameters, {}, is_float, is_float),
              "the arguments do not fit the parameters", next);
    }
  }

  const Graph& graph_;
  const Flow flow_;
  std::vector<bool> is_defined_;
  BlockId block_ = 0;
};

}  // namespace

std::string find_flaw(const Graph& graph) { return Verifier(graph).flaw; }

}  // namespace minphp::jit::ir
