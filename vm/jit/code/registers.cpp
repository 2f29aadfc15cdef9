#include "vm/jit/code/registers.h"

#include <algorithm>
#include <bit>
#include <bitset>

#include <absl/container/inlined_vector.h>

namespace minphp::jit {
namespace {

using namespace ir;

// A node reads its inputs at an even position, and gives its value at the odd one after it.
using Position = std::uint32_t;

// Both ends belong to it.
struct Stretch {
  Position first;
  Position last;
};
using Stretches = absl::InlinedVector<Stretch, 2>;

bool overlap(const Stretches& one, const Stretches& other) {
  for (auto left = one.begin(), right = other.begin(); left != one.end() && right != other.end();) {
    if (left->first <= right->last && right->first <= left->last) return true;
    ++(left->last < right->last ? left : right);
  }
  return false;
}

// Sorts them, and joins those that touch.
void tidy(Stretches& stretches) {
  if (stretches.size() < 2) return;
  std::ranges::sort(stretches, {}, &Stretch::first);
  std::size_t kept = 0;
  for (const Stretch& next : stretches) {
    if (kept > 0 && next.first <= stretches[kept - 1].last + 1) {
      stretches[kept - 1].last = std::max(stretches[kept - 1].last, next.last);
    } else {
      stretches[kept++] = next;
    }
  }
  stretches.resize(kept);
}

// The registers, or the spills, that hold a value at each position.
template <typename Set>
class Timetable {
 public:
  explicit Timetable(Position length) : taken_(length) {}

  [[nodiscard]] Set taken_at(Position position) const { return taken_[position]; }
  [[nodiscard]] Set taken_in(const Stretches& stretches) const {
    Set taken{};
    for (const auto [first, last] : stretches) {
      for (const Set& each : std::span(&taken_[first], &taken_[last] + 1)) taken |= each;
    }
    return taken;
  }
  void take(Set wanted, const Stretches& stretches) {
    for (const auto [first, last] : stretches) {
      for (Set& each : std::span(&taken_[first], &taken_[last] + 1)) each |= wanted;
    }
  }

 private:
  std::vector<Set> taken_;
};
// The floats have the upper half.
using RegisterTimetable = Timetable<std::uint64_t>;
constexpr int first_float_bit = 32;
using Spills = std::bitset<NativeFrame::spill_count>;

class Allocator {
 public:
  Allocator(const Graph& graph, const Flow& flow, const Registers& registers)
      : graph_(graph), flow_(flow), registers_(registers), lives_(graph.nodes.size()), spans_(graph.blocks.size()) {
    result_.locations.resize(graph.nodes.size());
    result_.uses.resize(graph.nodes.size());
    result_.kept_across.resize(graph.nodes.size());
    uses_.reserve(graph.nodes.size() / 2);
  }

  std::optional<Allocation> run() {
    lay_out();
    for (const BlockId block : result_.layout) note_uses_in(block);
    find_stretches();
    join_parameters();
    if (!assign()) return std::nullopt;
    return std::move(result_);
  }

 private:
  struct Use {
    BlockId block;
    Position position;
    std::uint32_t earlier;  // of the same value
  };
  struct Life {
    Stretches stretches;
    Position born = 0;
    Position last_at_home = 0;   // of its uses in its own block
    std::uint32_t last_use = 0;  // of the others, in `uses_`
    float weight = 0;
    Id joined_to = 0;
    std::array<Id, 2> likes{};  // the values whose registers it would best share
    Location wish;
  };
  struct BlockSpan : Stretch {
    float weight = 1;
  };
  struct CallSite {
    Position position;
    float weight_so_far;
  };

  void lay_out() {
    // A jump backward closes a cycle, whether or not that passes a door.
    std::vector<int> depth_changes(flow_.order.size() + 1);
    for (const BlockId block : flow_.order) {
      const std::span<const BlockId> predecessors = flow_.predecessors(block);
      if (predecessors.empty() || flow_.rank(predecessors.back()) < flow_.rank(block)) continue;
      ++depth_changes[flow_.rank(block)];
      --depth_changes[flow_.rank(predecessors.back()) + 1];
    }
    int depth = 0;
    for (const BlockId block : flow_.order) {
      depth += depth_changes[flow_.rank(block)];
      spans_[block].weight =
          static_cast<float>(1 << (3 * std::min(depth, 7))) / (graph_.blocks[block].is_cold ? 64 : 1);
    }
    result_.layout = flow_.order;
    std::ranges::stable_partition(result_.layout, [this](BlockId block) { return !graph_.blocks[block].is_cold; });
  }

  void note_use(Id id, BlockId block, Position position, float weight) {
    if (graph_[id].is_fixed()) return;
    Life& life = lives_[id];
    life.weight += weight;
    ++result_.uses[id];
    if (graph_[id].block == block) {
      life.last_at_home = std::max(life.last_at_home, position);
    } else if (life.last_use != 0 && uses_[life.last_use].block == block) {
      uses_[life.last_use].position = std::max(uses_[life.last_use].position, position);
    } else {
      uses_.push_back({block, position, std::exchange(life.last_use, static_cast<std::uint32_t>(uses_.size()))});
    }
  }

  void wish_for(Id id, std::uint8_t number) {
    if (id != 0 && !graph_[id].is_float) lives_[id].wish = {Location::Kind::Register, number};
  }

  void note_uses_in(BlockId id) {
    const Block& block = graph_.blocks[id];
    const float weight = spans_[id].weight;
    spans_[id].first = length_;
    for (std::size_t i = 0; i < block.parameters.size(); ++i) {
      lives_[block.parameters[i]].born = length_;
      if (block.is_door) wish_for(block.parameters[i], registers_.for_doors[i]);
    }
    for (const Id each : block.nodes) {
      const Node& node = graph_[each];
      length_ += 2;
      lives_[each].born = length_ + 1;
      lives_[each].weight += weight;
      for (const Id input : node.in) {
        if (input != 0) note_use(input, id, length_, weight);
      }
      // A check's own value must not overwrite what its exit needs.
      for (const Id value : graph_.values_of(node.exit)) note_use(value, id, length_ + 1, 0);
      if (kind_of(node.code) <= CodeKind::Check && node.code != Code::Guard && node.code != Code::Load) {
        const Id source = node.in[node.code == Code::Select ? 3 : 0];
        lives_[each].likes[0] = source;
        lives_[source].likes[1] = each;
      }
      if (node.code == Code::Call) calls_.push_back({length_, calls_.back().weight_so_far + weight});
      for (std::size_t i = 0;
           node.code >= Code::JumpToCode && node.code <= Code::ReturnToCode && i < door_parameter_count; ++i)
        wish_for(node.in[i + 1], registers_.for_doors[i]);
    }
    for (const Id argument : block.arguments) note_use(argument, id, length_, weight);
    spans_[id].last = length_ + 1;
    length_ += 2;
  }

  // A value is alive from each use back to where it is born.
  void find_stretches() {
    std::vector<Id> entered_by(graph_.blocks.size());
    std::vector<Stretch> work;  // a block, and the last position in it
    for (Id id = 1; id < lives_.size(); ++id) {
      Life& life = lives_[id];
      // A check gives its value even if nothing uses it.
      if (life.born != 0 && graph_[id].code >= Code::CheckedAdd && graph_[id].code <= Code::CheckedMultiply)
        life.last_at_home = std::max(life.last_at_home, life.born);
      if (life.last_at_home != 0) life.stretches.push_back({life.born, life.last_at_home});
      if (life.last_use == 0) continue;
      for (std::uint32_t use = life.last_use; use != 0; use = uses_[use].earlier) {
        for (work.push_back({uses_[use].block, uses_[use].position}); !work.empty();) {
          const auto [block, last] = work.back();
          work.pop_back();
          const bool is_home = block == graph_[id].block;
          life.stretches.push_back({is_home ? life.born : spans_[block].first, last});
          if (is_home || std::exchange(entered_by[block], id) == id) continue;
          for (const BlockId before : flow_.predecessors(block)) work.push_back({before, spans_[before].last});
        }
      }
      tidy(life.stretches);
    }
  }

  [[nodiscard]] Id leader_of(Id id) const {
    while (lives_[id].joined_to != 0) id = lives_[id].joined_to;
    return id;
  }

  void join_parameters() {
    std::vector<BlockId> jumps;
    std::ranges::copy_if(result_.layout, std::back_inserter(jumps),
                         [this](BlockId block) { return !graph_.blocks[block].arguments.empty(); });
    std::ranges::stable_sort(jumps, std::greater(), [this](BlockId block) { return spans_[block].weight; });
    for (const BlockId id : jumps) {
      const Block& block = graph_.blocks[id];
      for (std::size_t i = 0; i < block.arguments.size(); ++i) {
        const Id parameter = leader_of(graph_.blocks[block.next[0]].parameters[i]);
        const Id argument = leader_of(block.arguments[i]);
        Life& kept = lives_[parameter];
        Life& joined = lives_[argument];
        if (parameter == argument || graph_[argument].is_fixed() || overlap(kept.stretches, joined.stretches)) continue;
        kept.stretches.insert(kept.stretches.end(), joined.stretches.begin(), joined.stretches.end());
        tidy(kept.stretches);
        kept.weight += joined.weight;
        joined.joined_to = parameter;
        joined.stretches.clear();
      }
    }
  }

  // Of the calls of C++ that the value outlives.
  [[nodiscard]] float weight_of_calls_in(const Stretches& stretches) const {
    const auto weight_before = [this](Position position) {
      return (std::ranges::lower_bound(calls_.begin() + 1, calls_.end(), position, {}, &CallSite::position) - 1)
          ->weight_so_far;
    };
    float total = 0;
    for (const auto [first, last] : calls_.size() > 1 ? std::span(stretches) : std::span<const Stretch>())
      total += weight_before(last) - weight_before(first);
    return total;
  }

  [[nodiscard]] Location choose_register(Id id, std::uint32_t taken) const {
    const Life& life = lives_[id];
    const Location::Kind kind = graph_[id].is_float ? Location::Kind::FloatRegister : Location::Kind::Register;
    const RegisterSet& set = graph_[id].is_float ? registers_.floats : registers_.integers;
    const float calls = weight_of_calls_in(life.stretches);
    const auto is_free = [taken](std::int64_t number, std::uint32_t avoided) {
      return (((taken | avoided) >> number) & 1) == 0;
    };
    const std::uint32_t costly = calls > 0 ? set.overwritten_by_calls : 0;
    if (life.wish.is(kind) && is_free(life.wish.number, costly)) return life.wish;
    for (const Id other : life.likes) {
      const Location liked = result_.locations[leader_of(other)];
      if (liked.is(kind) && is_free(liked.number, costly)) return liked;
    }
    for (const std::uint8_t number : set.for_values) {
      if (is_free(number, costly)) return {kind, number};
    }
    // Saving a register costs a store and a load for each call.
    for (const std::uint8_t number : set.for_values) {
      if (2 * calls < life.weight && is_free(number, 0)) return {kind, number};
    }
    return {};
  }

  // The values with the most uses for their length come first.
  [[nodiscard]] std::vector<Id> turns() const {
    std::vector<std::uint64_t> ranked;
    ranked.reserve(lives_.size());
    for (Id id = 1; id < lives_.size(); ++id) {
      if (lives_[id].stretches.empty()) continue;
      Position length = 8;
      for (const auto [first, last] : lives_[id].stretches) length += last - first;
      // Floats that are not negative are in the order of their bits.
      const auto density = std::bit_cast<std::uint32_t>(lives_[id].weight / static_cast<float>(length));
      ranked.push_back((std::uint64_t{~density} << 32) | id);
    }
    std::ranges::sort(ranked);
    return {ranked.begin(), ranked.end()};
  }

  bool assign() {
    RegisterTimetable timetable(length_);
    std::optional<Timetable<Spills>> spills;
    for (const Id id : turns()) {
      const Stretches& stretches = lives_[id].stretches;
      const int first_bit = graph_[id].is_float ? first_float_bit : 0;
      Location& location = result_.locations[id];
      location = choose_register(id, static_cast<std::uint32_t>(timetable.taken_in(stretches) >> first_bit));
      if (!location.is(Location::Kind::None)) {
        timetable.take(std::uint64_t{1} << (first_bit + location.number), stretches);
        continue;
      }
      if (!spills) spills.emplace(length_);
      const Spills taken = spills->taken_in(stretches);
      if (taken.all()) return false;
      for (location = {Location::Kind::Spill, 0}; taken[location.number];) ++location.number;
      spills->take(Spills().set(location.number), stretches);
    }
    for (Id id = 1; id < lives_.size(); ++id) describe(id, timetable);
    return true;
  }

  void describe(Id id, const RegisterTimetable& timetable) {
    const Node& node = graph_[id];
    Location& location = result_.locations[id];
    if (node.code == Code::Constant) {
      location = {Location::Kind::Constant, node.number};
    } else if (node.is_fixed()) {
      location = {Location::Kind::Register, node.code == Code::Engine ? registers_.engine : registers_.native_frame};
    } else if (lives_[id].joined_to != 0) {
      location = result_.locations[leader_of(id)];
    }
    const std::uint64_t taken = timetable.taken_at(lives_[id].born);
    Allocation::Occupied& kept = result_.kept_across[id];
    kept = {static_cast<std::uint32_t>(taken), static_cast<std::uint32_t>(taken >> first_float_bit)};
    if (node.code != Code::Call) return;
    if (location.is(Location::Kind::Register)) kept.integers &= ~(1U << location.number);
    if (location.is(Location::Kind::FloatRegister)) kept.floats &= ~(1U << location.number);
  }

  const Graph& graph_;
  const Flow& flow_;
  const Registers& registers_;
  Allocation result_;
  std::vector<Life> lives_;
  std::vector<BlockSpan> spans_;
  std::vector<Use> uses_{1};
  std::vector<CallSite> calls_{{0, 0}};
  Position length_ = 2;
};

}  // namespace

std::optional<Allocation> allocate_registers(const Graph& graph, const Flow& flow, const Registers& registers) {
  return Allocator(graph, flow, registers).run();
}

}  // namespace minphp::jit
