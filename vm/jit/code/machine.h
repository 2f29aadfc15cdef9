// What a back end does
//
// A Machine writes the instructions for one operation at a time, whose operands are in given Locations. All that does
// not depend on the processor is done once, in registers.cpp and emitter.cpp. A back end knows nothing of PHP.
//
// Any operand may be a register, a spill or a constant, and a result may share its place with an operand. Each back end
// keeps a few registers to itself for that. Two more hold the address of the engine, and its budget of steps, which is
// in memory only while C++ runs.
#pragma once

#include <asmjit/core.h>

#include <memory>
#include <span>

#include "vm/jit/code/native_frame.h"

namespace minphp::jit {

using Label = asmjit::Label;

struct RegisterSet {
  std::span<const std::uint8_t> for_values;     // those that a C++ function may overwrite come first
  std::uint32_t overwritten_by_calls;           // as a mask
  std::span<const std::uint8_t> for_arguments;  // of a C++ function
  std::uint8_t for_result;
};

struct Registers {
  RegisterSet integers;
  RegisterSet floats;
  std::array<std::uint8_t, ir::door_parameter_count> for_doors;
  std::uint8_t engine;
  std::uint8_t native_frame;
  // For the address of a door that is about to be jumped to. It holds no value, and Machine::move() does not use it.
  std::uint8_t for_target;
};

// The fields of the engine that a back end touches, as offsets.
struct EngineLayout {
  std::int32_t budget;            // 32 bits
  std::int32_t innermost_native;  // the first of a list through NativeFrame::outer
};

// The code that all regions share. Each of these calls a Service, and either comes back or goes where that says.
struct ServiceCaller {
  const void* saving_all = nullptr;
  const void* saving_integers = nullptr;
};

class Machine {
 public:
  struct Memory {
    Location base;
    std::int32_t offset = 0;
    std::uint8_t width = 8;
  };
  struct Comparison {
    ir::Condition condition = ir::Condition::Always;
    Location x;
    Location y;
    // If it has a base, x is yet to be loaded from here, and y is a constant below 2^31.
    Memory x_in_memory{};
  };
  enum class Transfer : std::uint8_t { Jump, Call, Return };

  virtual ~Machine() = default;

  [[nodiscard]] virtual const Registers& registers() const = 0;
  // It writes to whichever CodeHolder it is attached to, whose base address is known.
  virtual asmjit::BaseAssembler& assembler() = 0;
  // Where the call that `native` is making will return to.
  [[nodiscard]] virtual const void* return_address(const NativeFrame& native) const = 0;

  // The trampolines.
  // `void* enter(void* engine, const void* door, bool is_carried, passed[0], passed[1], passed[2])`, a C++ function.
  virtual void write_enter() = 0;
  // A door that returns its first parameter from `enter`.
  virtual void write_leave() = 0;
  // A ServiceCaller. Without a `service`, it calls the one in the frame.
  virtual void write_service_caller(Service service, bool saves_floats) = 0;
  // The same for the service in the frame, where no value is alive and nothing comes back. It is jumped to.
  virtual void write_diverter() = 0;

  virtual void move(Location to, Location from) = 0;
  // For the codes that compute a value from one or two others. A checked one jumps to `overflow`.
  virtual void compute(ir::Code code, Location result, Location x, Location y, Label overflow) = 0;
  virtual void select(const Comparison& test, Location result, Location if_true, Location if_false) = 0;
  virtual void load(Location result, const Memory& from) = 0;
  virtual void store(const Memory& to, Location value) = 0;
  virtual void load_address(Location result, Label label) = 0;
  virtual void jump(Label target) = 0;
  virtual void jump_if(const Comparison& test, Label target) = 0;

  // These work on the 32-bit count that `pointer` points at.
  virtual void increment(Location pointer) = 0;
  virtual void decrement(Location pointer, Label at_zero) = 0;
  virtual void take_step(Label run_out) = 0;

  // The arguments are in their registers. `shares_budget` says that the function may look at the budget or spend it.
  virtual void call_function(const void* function, bool shares_budget) = 0;
  // Calls a ServiceCaller, or else jumps to the diverter, for a service with these arguments.
  virtual void go_to_service(const void* trampoline, bool calls, Location first, Location second) = 0;
  // Goes to the door in Registers::for_target. After a Call, the next address is a multiple of 4.
  virtual void transfer(Transfer kind) = 0;
  // Comes straight before a door that Transfer::Call may lead to, and leaves the address a multiple of 4.
  virtual void begin_callable_door() = 0;
};

}  // namespace minphp::jit
