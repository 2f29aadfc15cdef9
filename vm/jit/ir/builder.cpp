#include "vm/jit/ir/builder.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace minphp::jit::ir {
namespace {

bool commutes(Code code) {
  return code == Code::Add || code == Code::Multiply || code == Code::And || code == Code::Or || code == Code::Xor;
}

std::int64_t fold(Code code, std::int64_t x, std::int64_t y) {
  const auto left = static_cast<std::uint64_t>(x);
  const auto right = static_cast<std::uint64_t>(y);
  switch (code) {
    case Code::Add:
      return static_cast<std::int64_t>(left + right);
    case Code::Subtract:
      return static_cast<std::int64_t>(left - right);
    case Code::Multiply:
      return static_cast<std::int64_t>(left * right);
    case Code::MultiplyHigh:
      return static_cast<std::int64_t>((static_cast<__int128_t>(x) * y) >> 64);
    case Code::And:
      return x & y;
    case Code::Or:
      return x | y;
    case Code::Xor:
      return x ^ y;
    case Code::ShiftLeft:
      return static_cast<std::int64_t>(left << (y & 63));
    case Code::ShiftRight:
      return x >> (y & 63);
    case Code::ShiftRightUnsigned:
      return static_cast<std::int64_t>(left >> (y & 63));
    default:
      return y <= 0 ? 0 : code == Code::Divide ? x / y : x % y;
  }
}

// The condition that holds with the operands exchanged.
Condition mirrored(Condition condition) {
  using enum Condition;
  constexpr std::pair<Condition, Condition> pairs[] = {
      {Less, Greater}, {LessOrEqual, GreaterOrEqual}, {Below, Above}, {BelowOrEqual, AboveOrEqual}};
  for (const auto& [one, other] : pairs) {
    if (condition == one || condition == other) return condition == one ? other : one;
  }
  return condition;
}

}  // namespace

bool holds(Condition condition, std::int64_t x, std::int64_t y) {
  switch (condition) {
    case Condition::Always:
      return true;
    case Condition::Equal:
      return x == y;
    case Condition::Less:
      return x < y;
    case Condition::Greater:
      return x > y;
    case Condition::Below:
      return static_cast<std::uint64_t>(x) < static_cast<std::uint64_t>(y);
    case Condition::Above:
      return static_cast<std::uint64_t>(x) > static_cast<std::uint64_t>(y);
    case Condition::HasBits:
      return (x & y) != 0;
    default:
      assert(!compares_floats(condition));
      return !holds(opposite(condition), x, y);
  }
}

Builder::Builder(Graph& graph) : graph_(graph), constants_(128) {
  graph.nodes.reserve(256);
  graph.nodes.push_back({.code = Code::Engine});
  graph.nodes.push_back({.code = Code::Scratch});
  new_door();
}

BlockId Builder::new_block(bool is_cold) {
  Block& block = graph_.blocks.emplace_back();
  block.is_cold = is_cold;
  block.nodes.reserve(8);
  return static_cast<BlockId>(graph_.blocks.size() - 1);
}

BlockId Builder::new_door(bool is_cold) {
  const BlockId door = new_block(is_cold);
  graph_.blocks[door].is_door = true;
  for (std::size_t i = 0; i < door_parameter_count; ++i) add_parameter(door);
  return door;
}

Id Builder::add_parameter(BlockId block, bool is_float) {
  graph_.nodes.push_back({.code = Code::Parameter, .is_float = is_float, .block = block});
  return graph_.blocks[block].parameters.emplace_back(graph_.nodes.size() - 1);
}

Id Builder::add(const Node& node) {
  graph_.nodes.emplace_back(node).block = current_;
  return block().nodes.emplace_back(graph_.nodes.size() - 1);
}

Id Builder::constant_with(std::int64_t number, bool is_float) {
  const auto place_of = [this](std::int64_t wanted, bool as_float) -> Id& {
    for (std::size_t probe = (static_cast<std::uint64_t>(wanted) * 0x9e37'79b9'7f4a'7c15U) >> 40;; ++probe) {
      Id& id = constants_[probe & (constants_.size() - 1)];
      if (id == 0 || (graph_[id].number == wanted && graph_[id].is_float == as_float)) return id;
    }
  };
  if (const Id known = place_of(number, is_float)) return known;
  if (++constant_count_ > constants_.size() / 2) {
    for (const Id id : std::exchange(constants_, std::vector<Id>(4 * constants_.size()))) {
      if (id != 0) place_of(graph_[id].number, graph_[id].is_float) = id;
    }
  }
  graph_.nodes.push_back({.code = Code::Constant, .is_float = is_float, .number = number});
  return place_of(number, is_float) = static_cast<Id>(graph_.nodes.size() - 1);
}

int Builder::bits_in(Id id, int depth) const {
  const Node& node = graph_[id];
  if (node.code == Code::Constant) return std::bit_width(static_cast<std::uint64_t>(node.number));
  if (node.code == Code::Load) return node.width * 8;
  if (depth == 0) return 64;
  const auto of = [&](std::size_t input) { return bits_in(node.in[input], depth - 1); };
  // What has not overflowed is not negative, if its operands were not.
  const auto checked_size = [](int left, int right, int size) {
    return left < 64 && right < 64 ? std::min(size, 63) : 64;
  };
  switch (node.code) {
    case Code::And:
      return std::min(of(0), of(1));
    case Code::Or:
    case Code::Xor:
      return std::max(of(0), of(1));
    case Code::Select:
      return std::max(of(2), of(3));
    case Code::Add:
      return std::min(std::max(of(0), of(1)) + 1, 64);
    case Code::Multiply:
      return std::min(of(0) + of(1), 64);
    case Code::CheckedAdd:
    case Code::CheckedMultiply: {
      const int left = of(0);
      const int right = of(1);
      return checked_size(left, right, node.code == Code::CheckedAdd ? std::max(left, right) + 1 : left + right);
    }
    case Code::ShiftRight: {
      const int bits = of(0);
      return bits == 64 ? 64 : std::max(bits - static_cast<int>(value_of(node.in[1]).value_or(0) & 63), 0);
    }
    default:
      return 64;
  }
}

// Multiplying by the reciprocal, rounded up, is exact: Granlund and Montgomery, 1994.
Id Builder::divide_by_constant(Id x, std::int64_t divisor) {
  const int bits = std::bit_width(static_cast<std::uint64_t>(divisor - 1));
  const Id sign = bits_in(x) < 64 ? constant(0) : compute_with(Code::ShiftRight, x, 63);
  if (std::has_single_bit(static_cast<std::uint64_t>(divisor))) {
    const Id bias = compute_with(Code::ShiftRightUnsigned, sign, 64 - bits);
    return compute_with(Code::ShiftRight, compute(Code::Add, x, bias), bits);
  }
  // With one bit less the reciprocal is positive, and it is often still close enough.
  const __uint128_t lesser = ((__uint128_t{1} << (62 + bits)) / divisor) + 1;
  const bool suffices = (lesser * divisor) - (__uint128_t{1} << (62 + bits)) <= (__uint128_t{1} << (bits - 1));
  const __uint128_t reciprocal = suffices ? lesser : ((__uint128_t{1} << (63 + bits)) / divisor) + 1;
  Id high = compute_with(Code::MultiplyHigh, x, static_cast<std::int64_t>(reciprocal));
  if (!suffices) high = compute(Code::Add, high, x);
  return compute(Code::Subtract, compute_with(Code::ShiftRight, high, bits - (suffices ? 2 : 1)), sign);
}

Id Builder::compute(Code code, Id x, Id y) {
  if (commutes(code) && value_of(x)) std::swap(x, y);
  const std::optional<std::int64_t> right = value_of(y);
  if (!right) return add({.code = code, .in = {x, y}});
  if (const auto left = value_of(x)) return constant(fold(code, *left, *right));
  const bool is_power = *right > 0 && std::has_single_bit(static_cast<std::uint64_t>(*right));
  switch (code) {
    case Code::Subtract:
      return compute_with(Code::Add, x, fold(Code::Subtract, 0, *right));
    case Code::Add:
      if (const auto inner = graph_[x].code == Code::Add ? value_of(graph_[x].in[1]) : std::nullopt)
        return compute_with(Code::Add, graph_[x].in[0], fold(Code::Add, *inner, *right));
      break;
    case Code::Multiply:
      if (is_power) return compute_with(Code::ShiftLeft, x, std::countr_zero(static_cast<std::uint64_t>(*right)));
      [[fallthrough]];
    case Code::And:
    case Code::MultiplyHigh:
      return *right == 0 ? y : add({.code = code, .in = {x, y}});
    case Code::Divide:
      return *right <= 1 ? x : divide_by_constant(x, *right);
    case Code::Remainder:
      if (is_power && bits_in(x) < 64) return compute_with(Code::And, x, *right - 1);
      return compute(Code::Subtract, x, compute(Code::Multiply, compute(Code::Divide, x, y), y));
    default:
      break;
  }
  return *right == 0 ? x : add({.code = code, .in = {x, y}});
}

std::optional<Id> Builder::compute_unchecked(Code code, Id x, Id y) {
  const Code plain = code == Code::CheckedAdd        ? Code::Add
                     : code == Code::CheckedSubtract ? Code::Subtract
                                                     : Code::Multiply;
  const int left = bits_in(x);
  const int right = bits_in(y);
  bool fits = plain == Code::Multiply ? left + right < 64 : std::max(left, right) < (plain == Code::Add ? 63 : 64);
  if (value_of(x) && value_of(y)) {
    const __int128_t first = *value_of(x);
    const __int128_t exact = plain == Code::Add        ? first + *value_of(y)
                             : plain == Code::Subtract ? first - *value_of(y)
                                                       : first * *value_of(y);
    fits = exact == static_cast<std::int64_t>(exact);
  }
  return fits ? std::optional(compute(plain, x, y)) : std::nullopt;
}

Id Builder::compute_float(Code code, Id x, Id y) {
  if (const auto number = code == Code::IntToFloat ? value_of(x) : std::nullopt)
    return real(static_cast<double>(*number));
  return add({.code = code, .is_float = code != Code::FloatToInt, .in = {x, y}});
}

Id Builder::reinterpret(Id id) {
  const Node node = graph_[id];
  if (node.code == Code::Constant) return constant_with(node.number, !node.is_float);
  return node.code == Code::Reinterpret ? node.in[0]
                                        : add({.code = Code::Reinterpret, .is_float = !node.is_float, .in = {id}});
}

Id Builder::select(Test test, Id if_true, Id if_false) {
  if (test.is_true() || if_true == if_false) return if_true;
  if (test.is_false()) return if_false;
  return add({.code = Code::Select, .condition = test.condition, .in = {test.x, test.y, if_true, if_false}});
}

Test Builder::test(Condition condition, Id x, Id y) {
  if (compares_floats(condition)) return {condition, x, y};
  if (value_of(x) && value_of(y)) return Test::of(holds(condition, *value_of(x), *value_of(y)));
  if (value_of(x)) return test(mirrored(condition), y, x);
  const bool tests_bits = condition == Condition::HasBits || condition == Condition::LacksBits;
  if (x == y && !tests_bits) return Test::of(holds(condition, 0, 0));
  const std::optional<std::int64_t> right = value_of(y);
  if (!right) return {condition, x, y};

  const Node left = graph_[x];
  if (left.code == Code::Select && value_of(left.in[2]) && value_of(left.in[3])) {
    const bool if_true = holds(condition, *value_of(left.in[2]), *right);
    if (if_true == holds(condition, *value_of(left.in[3]), *right)) return Test::of(if_true);
    return if_true ? left.test() : !left.test();
  }
  if (*right == 0 && (condition == Condition::Equal || condition == Condition::NotEqual)) {
    const Condition of_bits = condition == Condition::Equal ? Condition::LacksBits : Condition::HasBits;
    if (left.code == Code::And) return {of_bits, left.in[0], left.in[1]};
  }
  // A number of few bits lies between 0 and the largest that they can hold.
  const bool is_ordering = condition >= Condition::Less && !tests_bits;
  if (const int bits = is_ordering ? bits_in(x) : 64; bits < 64) {
    const bool at_zero = holds(condition, 0, *right);
    if (at_zero == holds(condition, static_cast<std::int64_t>((std::uint64_t{1} << bits) - 1), *right))
      return Test::of(at_zero);
  }
  return {condition, x, y};
}

Address Builder::simplified(Address address) const {
  const Node& base = graph_[address.base];
  const std::optional<std::int64_t> added = base.code == Code::Add ? value_of(base.in[1]) : std::nullopt;
  constexpr std::int64_t farthest = 1 << 24;
  if (!added || *added <= -farthest || *added >= farthest) return address;
  return {base.in[0], address.offset + static_cast<std::int32_t>(*added), address.areas};
}

Id Builder::load(Address from, std::uint8_t width, bool is_float) {
  from = simplified(from);
  return add({.code = Code::Load,
              .width = width,
              .is_float = is_float,
              .in = {from.base},
              .offset = from.offset,
              .areas = from.areas});
}

void Builder::store(Address to, Id value, std::uint8_t width) {
  assert(to.base != 0 && value != 0);
  to = simplified(to);
  if (width == 8 && graph_[value].code == Code::Reinterpret) value = graph_[value].in[0];
  add({.code = Code::Store, .width = width, .in = {to.base, value}, .offset = to.offset, .areas = to.areas});
}

void Builder::jump(BlockId target, std::vector<Id> arguments) {
  add({.code = Code::Jump});
  block().next[0] = target;
  block().arguments = std::move(arguments);
}

void Builder::branch(Test test, BlockId if_true, BlockId if_false, bool prefers_false) {
  add({.code = Code::Branch, .condition = test.condition, .in = {test.x, test.y}});
  block().next = {if_true, if_false};
  block().prefers_second = prefers_false;
}

}  // namespace minphp::jit::ir
