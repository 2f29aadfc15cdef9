// The IR
//
// A Graph is one region of code in static single assignment form: blocks of nodes, each of which gives at most one
// value, a 64-bit integer or a float. It knows nothing of PHP. A PHP value is two nodes here, its tag and its payload,
// and an object is the loads and stores of its fields. So the passes and the back ends stay small.
//
// - Blocks have *parameters* where other compilers have phi nodes. Only a Jump passes arguments.
// - Constants belong to no block, and are made again wherever they are used.
// - A *door* is a block that other code jumps to, with four values in fixed registers. The region starts with one, and
//   goes on at one after each call of PHP code. No other value gets through a door, which is why a coroutine that is
//   suspended in compiled code needs no native stack.
// - An *exit* lists the values from which the runtime can rebuild the interpreter's state. A Guard leaves by one.
// - Each load and store names the *areas* of memory that it touches, as bits whose meaning is the translator's. Two
//   accesses with no bit in common never overlap.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minphp::jit::ir {

// Each is an index into a Graph's list. No node and no exit has the number 0.
using Id = std::uint32_t;
using BlockId = std::uint32_t;
using ExitId = std::uint32_t;
inline constexpr BlockId no_block = UINT32_MAX;

// A load from no area reads what never changes. A store to no area fills memory that is new.
using Areas = std::uint64_t;
inline constexpr Areas all_areas = ~Areas{0};
// A load from here is never merged with another, nor moved.
inline constexpr Areas volatile_area = Areas{1} << 63;

enum class Code : std::uint8_t {
#define MINPHP_IR(name, kind, meaning) name,
#include "vm/jit/ir/codes.def"
};

enum class CodeKind : std::uint8_t {
  Fixed,       // in no block
  Pure,        // it may be merged, moved and dropped
  Dependent,   // as Pure, but it is safe only after the guards before it
  Check,       // it may leave by its exit, and does nothing else
  Effect,      // it changes the memory in its areas
  Terminator,  // the last of its block
};

struct CodeInfo {
  std::string_view name;
  CodeKind kind;
};
inline constexpr CodeInfo code_table[] = {
#define MINPHP_IR(name, kind, meaning) {#name, CodeKind::kind},
#include "vm/jit/ir/codes.def"
};
constexpr CodeKind kind_of(Code code) { return code_table[static_cast<std::size_t>(code)].kind; }

// In pairs, each the opposite of the other. The four last pairs compare floats; with a NaN, the first of each is false.
enum class Condition : std::uint8_t {
  Always,
  Never,
  Equal,
  NotEqual,
  Less,
  GreaterOrEqual,
  Greater,
  LessOrEqual,
  Below,  // this pair and the next are unsigned
  AboveOrEqual,
  Above,
  BelowOrEqual,
  HasBits,  // x & y is not 0
  LacksBits,
  FloatEqual,
  FloatNotEqual,
  FloatLess,
  FloatNotLess,
  FloatLessOrEqual,
  FloatNotLessOrEqual,
};
constexpr Condition opposite(Condition condition) { return Condition(static_cast<std::uint8_t>(condition) ^ 1U); }
constexpr bool compares_floats(Condition condition) { return condition >= Condition::FloatEqual; }

// A comparison is no node of its own, but part of the one that uses it, as its first two inputs.
struct Test {
  static Test of(bool answer) { return {answer ? Condition::Always : Condition::Never}; }
  Test operator!() const { return {opposite(condition), x, y}; }
  [[nodiscard]] bool is_true() const { return condition == Condition::Always; }
  [[nodiscard]] bool is_false() const { return condition == Condition::Never; }

  Condition condition = Condition::Always;
  Id x = 0;
  Id y = 0;
};

struct Node {
  [[nodiscard]] Test test() const { return {condition, in[0], in[1]}; }
  [[nodiscard]] bool is_fixed() const { return kind_of(code) == CodeKind::Fixed; }

  Code code = Code::Constant;
  Condition condition = Condition::Always;
  std::uint8_t width = 8;  // of a load or a store, in bytes. Narrow loads are unsigned.
  bool is_float = false;
  std::array<Id, 5> in{};
  std::int32_t offset = 0;
  ExitId exit = 0;
  std::int64_t number = 0;  // a constant's bits, or a function's address
  Areas areas = 0;
  BlockId block = no_block;
  std::uint32_t latest_in_exits = 0;  // while exits are being made: where Graph::exit_values last has it
};

struct Block {
  [[nodiscard]] std::span<const BlockId> successors() const {
    return {next.data(), next[0] == no_block ? 0U : next[1] == no_block ? 1U : 2U};
  }

  std::vector<Id> parameters;
  std::vector<Id> nodes;
  std::vector<Id> arguments;  // of the Jump that ends it
  // A Branch goes to the first if its test holds.
  std::array<BlockId, 2> next{no_block, no_block};
  BlockId comes_back_at = no_block;  // the door of the CallCode that ends it
  bool prefers_second = false;       // of a Branch's successors
  bool is_door = false;
  bool is_called_back = false;  // a CallCode comes back at it
  bool is_cold = false;
  // Loads from here on may rest on checks that only its predecessors have made, so none is moved to before it.
  bool is_barrier = false;
  ExitId exit_before_loop = 0;  // for guards that move to its end, from the loop that it jumps to
};

struct Exit {
  std::uint32_t first = 0;  // in Graph::exit_values
  std::uint32_t count = 0;
  const void* record = nullptr;  // what the runtime is given
};

inline constexpr std::size_t door_parameter_count = 4;

struct Graph {
  Node& operator[](Id id) { return nodes[id]; }
  const Node& operator[](Id id) const { return nodes[id]; }

  [[nodiscard]] std::span<Id> values_of(ExitId exit) {
    return {exit_values.data() + exits[exit].first, exits[exit].count};
  }
  [[nodiscard]] std::span<const Id> values_of(ExitId exit) const {
    return {exit_values.data() + exits[exit].first, exits[exit].count};
  }

  // Makes every use of a node `id` into one of `replacements[id]`, where that is not 0.
  void replace_uses(std::span<const Id> replacements);
  // Of the nodes that are in blocks.
  [[nodiscard]] std::size_t count(Code code) const;

  std::vector<Node> nodes{1};
  std::vector<Block> blocks;  // the first is the way in
  std::vector<Exit> exits{1};
  std::vector<Id> exit_values;
};

// As `--dump=ir` shows it.
std::string to_text(const Graph& graph);
// Empty if the graph is sound, and otherwise its first flaw.
std::string find_flaw(const Graph& graph);

}  // namespace minphp::jit::ir
