// What compiled code keeps on the native stack
//
// All regions share one frame of a fixed size, which is made when C++ enters compiled code. They jump into each other
// without moving the stack pointer, so the depth of PHP's calls does not show on the native stack.
#pragma once

#include <array>
#include <cstdint>

#include "vm/jit/ir/graph.h"

namespace minphp::jit {

// Where a value is, for as long as it lives.
struct Location {
  enum class Kind : std::uint8_t { None, Register, FloatRegister, Spill, Constant };

  bool operator==(const Location&) const = default;
  [[nodiscard]] bool is(Kind other) const { return kind == other; }

  Kind kind = Kind::None;
  std::int64_t number = 0;  // of the register or the spill, or else the constant's bits
};

struct NativeFrame;

// A C++ function that compiled code calls for something unusual, with all its registers saved in the frame. It gives
// null to go back. Otherwise it gives a door, and has put what that is to be passed in `passed`.
using Service = const void* (*)(NativeFrame& native, std::uint64_t first, std::uint64_t second);

struct alignas(16) NativeFrame {
  static constexpr std::size_t spill_count = 127;
  static constexpr std::int64_t spare_spill = spill_count;  // for the emitter

  // A value's bits, while a Service runs.
  [[nodiscard]] std::uint64_t read(Location location) const {
    const auto index = static_cast<std::size_t>(location.number);
    return location.is(Location::Kind::Register)        ? registers[index]
           : location.is(Location::Kind::FloatRegister) ? floats[index]
           : location.is(Location::Kind::Spill)         ? spills[index]
                                                        : index;
  }

  std::array<std::uint64_t, spill_count + 1> spills;
  std::array<std::uint64_t, 32> registers;
  std::array<std::uint64_t, 32> floats;
  alignas(16) std::array<std::byte, 192> values;  // for the translator to hand to C++
  std::array<std::uint64_t, ir::door_parameter_count> passed;
  Service service;  // the one that a CallIf is about to call
  void* engine;
  const NativeFrame* outer;    // on the same native stack
  const void* return_address;  // of the call in progress, where the processor does not push that
  bool is_carried;
};

}  // namespace minphp::jit
