// Random graphs, and all that they can touch.
#pragma once

#include <random>

#include "tests/vm/jit/arithmetic.h"
#include "tests/vm/jit/graph_fixture.h"
#include "vm/jit/code/native_frame.h"

// For the functions that compiled code calls, so that a register which it has failed to save is lost.
#define OVERWRITES_REGISTERS __attribute__((zero_call_used_regs("all")))

namespace minphp::jit::ir {

// It stands for the engine. The first parameter of a random graph points at it too.
struct World {
  std::array<std::uint8_t, 64> bytes{};  // each 16 are an area
  std::array<double, 2> floats{};        // apart, since the bits of a NaN are unspecified
  std::uint32_t count = 2;
  std::uint8_t flags = 0x82;
  std::array<std::byte, 40'000> gap{};  // too wide for the offset in an instruction of AArch64
  std::int32_t budget = 3;
  const NativeFrame* innermost = nullptr;
  std::vector<std::int64_t> trace;  // what C++ has been told
};
inline World world;

inline void trace_float(double number) { world.trace.push_back(std::isnan(number) ? -1 : as_bits(number)); }

// It changes the first area, and the budget.
OVERWRITES_REGISTERS inline std::int64_t mixed_function(std::int64_t a, double b, std::int64_t c, double d,
                                                        std::int64_t e) {
  world.trace.insert(world.trace.end(), {a, c, e, world.budget++});
  trace_float(b);
  trace_float(d);
  return ++world.bytes[3] ^ a;
}

OVERWRITES_REGISTERS inline double float_function(std::int64_t a, std::int64_t b, std::int64_t c, std::int64_t d,
                                                  std::int64_t e) {
  world.trace.insert(world.trace.end(), {a, b, c, d, e});
  return static_cast<double>(e) / 4;
}

inline void trace_service(std::int64_t first, std::int64_t second) {
  world.trace.insert(world.trace.end(), {first, second, std::exchange(world.budget, 3), world.count++});
}

OVERWRITES_REGISTERS inline const void* tracing_service(NativeFrame& /*native*/, std::uint64_t first,
                                                        std::uint64_t second) {
  trace_service(static_cast<std::int64_t>(first), static_cast<std::int64_t>(second));
  return nullptr;
}

// A program that assigns to a set of variables, which are all alive until its last exit.
class RandomGraph : public Sketch {
 public:
  explicit RandomGraph(std::uint32_t seed) : random_(seed), variables_(4 + (2 * below(32))) {
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      const Id number = build.compute_with(Code::Xor, i % 4 < 2 ? b : c, some_number());
      variables_[i] = i % 2 == 0 ? number : build.compute_float(Code::IntToFloat, number);
    }
    add_statements(40, 2);
    last_exit = leave(variables_);
  }

  std::int64_t some_number() {
    if (below(4) != 0) return edge_numbers[below(std::size(edge_numbers))];
    // Any number, or a run of ones.
    const std::uint64_t bits = below(2) == 0 ? random_() : UINT64_MAX;
    const std::uint64_t shortened = bits >> below(64);
    return static_cast<std::int64_t>(std::rotl(shortened, static_cast<int>(below(64))));
  }

  ExitId last_exit = 0;

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  template <typename Item>
  Item one_of(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }

  // The variables with even numbers are integers.
  Id& variable(bool is_float) { return variables_[(2 * below(variables_.size() / 2)) + (is_float ? 1 : 0)]; }
  void assign(Id value) { variable(graph[value].is_float) = value; }
  Id integer() { return below(4) == 0 ? build.constant(some_number()) : variable(false); }
  Id real() {
    return below(4) == 0 ? build.real(one_of<double>({0, -0.0, 1, -2.5, 0.1, 1e300, HUGE_VAL, NAN})) : variable(true);
  }
  Id masked(std::int64_t mask) { return build.compute_with(Code::And, integer(), mask); }
  ExitId some_exit() { return exit_with({integer(), real(), variable(false)}); }

  // Of these bytes of the world, from one base or another.
  Address address(std::size_t offset, Areas areas) {
    const std::int32_t away = one_of({1, -256, 257, -300, 4096, 32768, INT32_MAX - 100, INT32_MIN});
    const Id elsewhere = build.constant(reinterpret_cast<std::int64_t>(&world) - away);
    const Address start = one_of<Address>({{Builder::engine()}, {a}, {elsewhere, away}});
    return {start.base, start.offset + static_cast<std::int32_t>(offset), areas};
  }
  Address some_bytes() {
    const std::size_t area = below(4);
    return address((16 * area) + one_of({0, 0, 3, 8}), Areas{1} << area);
  }
  Address some_float() { return address(offsetof(World, floats) + (8 * below(2)), 1 << 4); }
  std::uint8_t some_width() { return one_of<std::uint8_t>({1, 2, 4, 8}); }
  Id some_load() {
    const Address from = some_bytes();
    return build.load(from, some_width());
  }

  Test some_test() {
    const auto condition = Condition(2 + below(static_cast<std::size_t>(Condition::FloatNotLessOrEqual) - 1));
    const bool is_float = compares_floats(condition);
    const Id y = is_float ? real() : integer();
    return build.test(condition, below(8) == 0 ? y : is_float ? real() : below(3) == 0 ? some_load() : integer(), y);
  }

  void add_arithmetic() {
    using enum Code;
    const Id x = integer();
    const Code code = one_of({Add, Subtract, Multiply, MultiplyHigh, And, Or, Xor, ShiftLeft, ShiftRight,
                              ShiftRightUnsigned, Divide, Remainder});
    const Id y = code >= Divide      ? build.compute_with(Or, masked(one_of<std::int64_t>({255, INT64_MAX})), 1)
                 : code >= ShiftLeft ? masked(63)
                                     : integer();
    assign(build.compute(code, x, y));
  }

  // Most of them pass, so that most programs reach their end.
  void add_check() {
    const bool may_fail = below(8) == 0;
    const auto operand = [&] { return build.compute_with(Code::ShiftRight, integer(), may_fail ? 0 : 33); };
    const Code code = one_of({Code::Guard, Code::CheckedAdd, Code::CheckedSubtract, Code::CheckedMultiply});
    const ExitId exit = some_exit();
    if (code == Code::Guard)
      return build.guard(may_fail ? some_test() : build.test_with(Condition::NotEqual, integer(), 12345), exit);
    assign(build.add({.code = code, .in = {operand(), operand()}, .exit = exit}));
  }

  void add_float_arithmetic() {
    using enum Code;
    const Id x = real();
    const Code code = one_of({FloatAdd, FloatSubtract, FloatMultiply, FloatDivide, SquareRoot});
    assign(build.compute_float(code, x, code == SquareRoot ? 0 : real()));
  }

  // The selects keep out what is unspecified.
  void add_conversion() {
    const std::size_t choice = below(4);
    if (choice < 2)
      return assign(choice == 0 ? build.as_float(integer()) : build.compute_float(Code::IntToFloat, integer()));
    const Id x = real();
    const Id converted = choice == 2 ? build.as_integer(x) : build.compute_float(Code::FloatToInt, x);
    const Test is_small{Condition::FloatLess, build.compute_float(Code::FloatMultiply, x, x), build.real(1e36)};
    assign(build.select(is_small, converted, integer()));
  }

  void add_select() {
    const Id if_true = integer();
    const Id if_false = integer();
    assign(build.select(some_test(), if_true, if_false));
  }

  void add_load() { assign(below(4) == 0 ? build.load(some_float(), 8, true) : some_load()); }

  void add_store() {
    const bool is_float = below(4) == 0;
    const std::uint8_t width = is_float ? 8 : some_width();
    // The passes take it that the value in a store of four bytes fits.
    const Id value = is_float ? real() : width == 4 ? masked(UINT32_MAX) : integer();
    build.store(is_float ? some_float() : some_bytes(), value, width);
  }

  void add_call() {
    const bool gives_float = below(2) == 0;
    const auto either = [&] { return gives_float ? integer() : real(); };
    const Id result = build.add({.code = Code::Call,
                                 .is_float = gives_float,
                                 .in = {integer(), either(), integer(), either(), integer()},
                                 .number = gives_float ? reinterpret_cast<std::int64_t>(float_function)
                                                       : reinterpret_cast<std::int64_t>(mixed_function),
                                 .areas = gives_float ? 0U : 1U});
    if (below(4) != 0) assign(result);
  }

  void add_service() {
    const Code code = one_of({Code::Retain, Code::Release, Code::Release, Code::CallIf});
    if (code == Code::CallIf) {
      const Test test = some_test();
      build.add({.code = code,
                 .condition = test.condition,
                 .in = {test.x, test.y, integer(), integer()},
                 .number = reinterpret_cast<std::int64_t>(tracing_service)});
    } else {
      build.add({.code = code,
                 .in = {build.address_of(address(offsetof(World, count), 0)), below(2) == 0 ? integer() : 0},
                 .offset = offsetof(World, flags) - offsetof(World, count),
                 .exit = code == Code::Release ? some_exit() : 0,
                 .number = one_of({0, 1, 5, 6, 0x80})});
    }
  }

  void add_branch(int depth) {
    const std::vector<Id> before = variables_;
    const BlockId otherwise = branch_on(some_test());
    build.block().is_cold = below(4) == 0;
    add_statements(below(4), depth);
    const BlockId merge = jump_to_new_block(std::exchange(variables_, before));
    build.switch_to(otherwise);
    add_statements(below(4), depth);
    build.jump(merge, variables_);
    build.switch_to(merge);
    variables_ = build.block().parameters;
  }

  void add_loop(int depth) {
    build.block().exit_before_loop = some_exit();
    variables_.push_back(build.constant(3));
    const BlockId header = jump_to_new_block(variables_);
    variables_ = build.block().parameters;
    const Id rounds_left = build.compute_with(Code::Subtract, variables_.back(), 1);
    variables_.pop_back();
    add_statements(8, depth);
    build.add({.code = Code::Tick, .exit = some_exit()});
    // These make cycles of moves.
    for (const bool is_float : {false, true}) std::swap(variable(is_float), variable(is_float));
    variables_.push_back(rounds_left);
    repeat_while(build.test_with(Condition::Greater, rounds_left, 0), header, variables_);
    variables_.pop_back();
  }

  void add_statements(std::size_t count, int depth) {
    using Self = RandomGraph;
    for (; count > 0; --count) {
      if (depth > 0 && below(10) == 0) {
        (this->*one_of({&Self::add_branch, &Self::add_loop}))(depth - 1);
      } else {
        (this->*one_of({&Self::add_arithmetic, &Self::add_arithmetic, &Self::add_arithmetic, &Self::add_check,
                        &Self::add_float_arithmetic, &Self::add_conversion, &Self::add_select, &Self::add_select,
                        &Self::add_load, &Self::add_store, &Self::add_call, &Self::add_service}))();
      }
    }
  }

  std::mt19937_64 random_;
  std::vector<Id> variables_;
};

}  // namespace minphp::jit::ir
