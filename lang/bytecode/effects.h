// Effects
//
// An optimiser may keep a value in a register, drop a repeated check or move an instruction only if it knows what the
// instructions in between can do. So each row of opcodes.def states its effects, and each row of a built-in table may
// narrow its own. They are promises about the worst case: an instruction usually does less.
//
// In PHP, little is harmless. A warning runs the script's error handler, releasing a value runs a destructor, and a
// conversion runs __toString. All of that is `may_run_php`, and PHP code can change any global, property or reference,
// throw, and suspend its coroutine.
//
// No row mentions the limits. Whatever allocates or takes long may end the script with a fatal error, after which no
// PHP code sees its variables.
//
// Builds with assertions check the promises as the code runs: vm/interpreter/checked_handlers.cpp those of
// instructions, and vm/engine/checked_builtins.h those of built-ins.
#pragma once

#include <cstdint>

namespace minphp {

using Effects = std::uint16_t;

namespace effect {

// Of instructions and of built-ins.
inline constexpr Effects may_throw = 1U << 0;    // it may leave an exception or an exit pending
inline constexpr Effects may_suspend = 1U << 1;  // other coroutines, or a generator's consumer, may run meanwhile
inline constexpr Effects may_run_php = 1U << 2;  // a callback, an error handler, a destructor, an autoloader...
// By name, and not as operands. For a built-in, these are its caller's variables and arguments.
inline constexpr Effects may_read_locals = 1U << 3;
inline constexpr Effects may_write_locals = 1U << 4;

// Of instructions only.
inline constexpr Effects may_alias_locals = 1U << 5;  // a variable among its operands may become a reference
inline constexpr Effects may_jump = 1U << 6;          // it may go on elsewhere in its function
inline constexpr Effects ends = 1U << 7;              // it never falls through to the next instruction
inline constexpr Effects may_enter_frame = 1U << 8;   // it may go on in a callee, a method, a script or a generator
inline constexpr Effects calls = 1U << 9;             // it has its callee's effects too, even those on its locals
inline constexpr Effects yields = 1U << 10;           // it may leave its generator's frame, to be resumed
inline constexpr Effects returns = 1U << 11;          // it leaves its frame, without releasing the temporaries

// Of built-ins only.
inline constexpr Effects may_warn = 1U << 12;  // it may raise a diagnostic, and so run an error handler
// It reads or changes something besides the values of its arguments: a setting, the clock, output, a property.
inline constexpr Effects uses_state = 1U << 13;

// What a built-in may do unless its row says otherwise: anything but touch its caller's frame.
inline constexpr Effects of_any_builtin = may_throw | may_suspend | may_run_php | may_warn | uses_state;

}  // namespace effect

// Adds the effects that follow from those stated, which a row need not repeat.
constexpr Effects with_implied(Effects effects) {
  using namespace effect;
  if ((effects & calls) != 0) effects |= may_run_php | may_enter_frame | may_alias_locals;
  if ((effects & may_run_php) != 0) effects |= may_throw | may_suspend;
  if ((effects & yields) != 0) effects |= may_suspend;
  return effects;
}

}  // namespace minphp
