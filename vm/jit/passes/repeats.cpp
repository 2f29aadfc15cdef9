// Removing repeats
//
// A node that computes or checks what a dominating one already has is replaced by that one. A branch counts as a check
// in each of its successors, and a store as a load of what it has stored.
//
// Two loads are the same only if nothing between them may change their areas. So each area has an *age*, which is a new
// number after every change, and the latest age of a load's areas is part of what is compared.
#include <algorithm>
#include <bit>
#include <utility>

#include "vm/jit/ir/builder.h"
#include "vm/jit/passes/passes.h"

namespace minphp::jit {
namespace {

using namespace ir;

struct Key {
  bool operator==(const Key&) const = default;
  [[nodiscard]] std::uint64_t hash() const {
    std::uint64_t sum = (std::uint64_t{form} << 32) | static_cast<std::uint32_t>(offset);
    for (const Id each : in) sum = (sum + each) * 0x9e37'79b9'7f4a'7c15U;
    return sum >> 32;
  }

  std::uint32_t form;
  std::int32_t offset;
  std::array<Id, 4> in;  // a load has its age in the second
};

Key key_of(const Node& node) {
  const std::uint32_t form = static_cast<std::uint32_t>(node.code) | (static_cast<std::uint32_t>(node.condition) << 8) |
                             (std::uint32_t{node.width} << 16) | (node.is_float ? 1U << 24 : 0);
  return {form, node.offset, {node.in[0], node.in[1], node.in[2], node.in[3]}};
}

class RepeatRemover {
 public:
  RepeatRemover(Graph& graph, const Flow& flow)
      : graph_(graph),
        flow_(flow),
        replacements_(graph.nodes.size()),
        heads_(std::bit_ceil(graph.nodes.size())),
        ages_after_(graph.blocks.size()),
        changed_in_cycle_(graph.blocks.size(), all_areas) {
    facts_.reserve(graph.nodes.size());
    for (const Flow::Loop& loop : flow.loops) changed_in_cycle_[loop.header] = areas_changed_in(graph, loop);
    for (const BlockId block : flow.order) visit(block);
    graph.replace_uses(replacements_);
  }

 private:
  using Ages = std::array<std::uint32_t, 64>;
  struct Fact {
    Key key;
    BlockId block;
    Id value;
    std::uint32_t next;
  };

  [[nodiscard]] Id find(const Key& key) const {
    for (std::uint32_t at = heads_[key.hash() & (heads_.size() - 1)]; at != 0; at = facts_[at].next) {
      if (facts_[at].key == key && flow_.dominates(facts_[at].block, block_)) return facts_[at].value;
    }
    return 0;
  }

  void note(const Key& key, Id value) {
    std::uint32_t& head = heads_[key.hash() & (heads_.size() - 1)];
    facts_.push_back({key, block_, value, std::exchange(head, static_cast<std::uint32_t>(facts_.size()))});
  }

  void change(Areas areas) {
    ++latest_age_;
    for (; areas != 0; areas &= areas - 1) ages_[std::countr_zero(areas)] = latest_age_;
  }

  [[nodiscard]] Key key_of_load(const Node& load) const {
    Key key = key_of(load);
    for (Areas areas = load.areas; areas != 0; areas &= areas - 1)
      key.in[1] = std::max(key.in[1], ages_[std::countr_zero(areas)]);
    return key;
  }

  void enter() {
    const std::span<const BlockId> predecessors = flow_.predecessors(block_);
    if (predecessors.empty()) return change(all_areas);
    ages_ = ages_after_[predecessors[0]];
    Areas differing = 0;
    for (const BlockId before : predecessors.subspan(1)) {
      if (flow_.rank(before) >= flow_.rank(block_)) {
        differing |= flow_.dominates(block_, before) ? changed_in_cycle_[block_] : all_areas;
        continue;
      }
      for (std::size_t area = 0; area < ages_.size(); ++area)
        differing |= Areas{ages_after_[before][area] != ages_[area]} << area;
    }
    change(differing);

    const Block& before = graph_.blocks[predecessors[0]];
    const Id last = before.nodes.back();
    if (predecessors.size() > 1 || graph_[last].code != Code::Branch) return;
    const Test test = before.next[0] == block_ ? graph_[last].test() : !graph_[last].test();
    note(key_of({.code = Code::Guard, .condition = test.condition, .in = {test.x, test.y}}), last);
  }

  [[nodiscard]] bool is_certain(const Node& guard) const {
    const Node& x = graph_[guard.in[0]];
    const Node& y = graph_[guard.in[1]];
    return x.code == Code::Constant && y.code == Code::Constant && !compares_floats(guard.condition) &&
           holds(guard.condition, x.number, y.number);
  }

  // Whether the node is needed no more.
  bool is_repeat(Id id) {
    Node& node = graph_[id];
    for (Id& input : node.in) input = replacements_[input] != 0 ? replacements_[input] : input;
    if (kind_of(node.code) == CodeKind::Effect) {
      change(node.areas);
      if (node.code == Code::Store && node.areas != 0 && node.width >= 4) {
        const Node load{.code = Code::Load,
                        .width = node.width,
                        .is_float = graph_[node.in[1]].is_float,
                        .in = {node.in[0]},
                        .offset = node.offset,
                        .areas = node.areas};
        note(key_of_load(load), node.in[1]);
      }
      return false;
    }
    if (kind_of(node.code) == CodeKind::Terminator || node.code == Code::DoorAddress ||
        (node.areas & volatile_area) != 0)
      return false;
    if (node.code == Code::Guard && is_certain(node)) return true;
    const Key key = node.code == Code::Load ? key_of_load(node) : key_of(node);
    replacements_[id] = find(key);
    if (replacements_[id] == 0) note(key, id);
    return replacements_[id] != 0;
  }

  void visit(BlockId block) {
    block_ = block;
    enter();
    std::vector<Id>& nodes = graph_.blocks[block].nodes;
    std::size_t kept = 0;
    for (const Id id : nodes) {
      if (!is_repeat(id)) nodes[kept++] = id;
    }
    nodes.resize(kept);
    ages_after_[block] = ages_;
  }

  Graph& graph_;
  const Flow& flow_;
  std::vector<Id> replacements_;
  std::vector<Fact> facts_{1};
  std::vector<std::uint32_t> heads_;  // of chains of facts, by hash
  std::vector<Ages> ages_after_;
  std::vector<Areas> changed_in_cycle_;
  Ages ages_{};
  std::uint32_t latest_age_ = 0;
  BlockId block_ = 0;
};

}  // namespace

void remove_repeats(Graph& graph, const Flow& flow) { RepeatRemover(graph, flow); }

}  // namespace minphp::jit
