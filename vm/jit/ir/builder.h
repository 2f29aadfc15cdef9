// Adds nodes to the end of a block. It computes what it can at once, so that the translator sees which tests are
// decided and which values are constant.
#pragma once

#include <bit>
#include <optional>

#include "vm/jit/ir/graph.h"

namespace minphp::jit::ir {

// Where a load or a store goes.
struct Address {
  [[nodiscard]] Address operator+(std::int32_t bytes) const { return {base, offset + bytes, areas}; }

  Id base = 0;
  std::int32_t offset = 0;
  Areas areas = 0;
};

class Builder {
 public:
  // The first block, a door, is then the current one.
  explicit Builder(Graph& graph);

  BlockId new_block(bool is_cold = false);
  // It has its four parameters.
  BlockId new_door(bool is_cold = false);
  Id add_parameter(BlockId block, bool is_float = false);
  void switch_to(BlockId block) { current_ = block; }
  [[nodiscard]] BlockId current() const { return current_; }
  [[nodiscard]] Block& block() const { return graph_.blocks[current_]; }

  Id constant(std::int64_t number) { return constant_with(number, false); }
  Id pointer(const void* address) { return constant(reinterpret_cast<std::int64_t>(address)); }
  Id real(double number) { return constant_with(std::bit_cast<std::int64_t>(number), true); }
  [[nodiscard]] std::optional<std::int64_t> value_of(Id id) const {
    return id != 0 && graph_[id].code == Code::Constant ? std::optional(graph_[id].number) : std::nullopt;
  }
  [[nodiscard]] static Id engine() { return 1; }
  [[nodiscard]] static Id scratch() { return 2; }
  Id address_of_door(BlockId door) { return add({.code = Code::DoorAddress, .number = door}); }

  // For the pure codes on integers, and Divide and Remainder.
  Id compute(Code code, Id x, Id y);
  Id compute_with(Code code, Id x, std::int64_t y) { return compute(code, x, constant(y)); }
  // For CheckedAdd and its kin. Nothing if it needs an exit.
  std::optional<Id> compute_unchecked(Code code, Id x, Id y);
  Id checked(Code code, Id x, Id y, ExitId exit) { return add({.code = code, .in = {x, y}, .exit = exit}); }
  // For the codes that take or give a float.
  Id compute_float(Code code, Id x, Id y = 0);
  // The same bits as a float, or as an integer.
  Id as_float(Id id) { return graph_[id].is_float ? id : reinterpret(id); }
  Id as_integer(Id id) { return graph_[id].is_float ? reinterpret(id) : id; }
  Id select(Test test, Id if_true, Id if_false);
  // The number of bits that the value is sure to fit in, without a sign; 64 if it may be negative.
  [[nodiscard]] int bits_in(Id id, int depth = 4) const;

  Test test(Condition condition, Id x, Id y);
  Test test_with(Condition condition, Id x, std::int64_t y) { return test(condition, x, constant(y)); }

  Id load(Address from, std::uint8_t width = 8, bool is_float = false);
  void store(Address to, Id value, std::uint8_t width = 8);
  Id address_of(Address address) { return compute_with(Code::Add, address.base, address.offset); }

  void guard(Test test, ExitId exit) {
    add({.code = Code::Guard, .condition = test.condition, .in = {test.x, test.y}, .exit = exit});
  }
  Id add(const Node& node);

  // These end the current block.
  void jump(BlockId target, std::vector<Id> arguments = {});
  void branch(Test test, BlockId if_true, BlockId if_false, bool prefers_false = false);

 private:
  Id constant_with(std::int64_t number, bool is_float);
  Id reinterpret(Id id);
  Id divide_by_constant(Id x, std::int64_t divisor);
  Address simplified(Address address) const;

  Graph& graph_;
  BlockId current_ = 0;
  std::vector<Id> constants_;  // open addressing
  std::size_t constant_count_ = 0;
};

// Whether it holds for two integers.
bool holds(Condition condition, std::int64_t x, std::int64_t y);

}  // namespace minphp::jit::ir
