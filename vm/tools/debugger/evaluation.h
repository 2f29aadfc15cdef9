// Running a debugger's code in the middle of a script
//
// The code may do whatever the script could, but the script should notice only what it was meant to do. So it runs
// *aside*: under limits of its own, without the script's error handlers or any warning, and with whatever failure it
// ends in, even a fatal one, kept from the script. It may not wait either, since other strands would run meanwhile.
#pragma once

#include <optional>
#include <string_view>

#include "vm/tools/debugger/stacks.h"

namespace minphp {
class Loop;
class Strand;
}  // namespace minphp

namespace minphp::debugging {

// While it lives, the running strand is not preempted, nor cut by a poll's budget.
class UnbrokenTurn {
 public:
  explicit UnbrokenTurn(Vm& vm);
  UnbrokenTurn(const UnbrokenTurn&) = delete;
  UnbrokenTurn& operator=(const UnbrokenTurn&) = delete;
  ~UnbrokenTurn();

 private:
  Loop* loop_;
  std::int64_t time_slice_ = 0;
  bool had_budget_ = false;
};

// No failure may be pending when it is made. Whatever is pending at its end is dropped.
class Aside {
 public:
  static constexpr double most_seconds = 5;

  explicit Aside(Vm& vm);
  Aside(const Aside&) = delete;
  Aside& operator=(const Aside&) = delete;
  ~Aside();

  // In place of the general handler, for each instruction that runs meanwhile.
  Instruction* run(Instruction* pc);

 private:
  void take_interruption();

  Vm& vm_;
  UnbrokenTurn turn_{vm_};
  Strand* strand_;  // null while there is no loop
  PendingFailure interruption_;
  ObjectRef refusal_;
  TimeLimits time_;
  std::int64_t steps_left_;
  int error_reporting_;
  int exit_status_;
  HandlerStack error_handlers_;
  std::optional<CallContext::LastError> last_error_;
  std::optional<Diagnostic> fatal_error_;
  bool runs_destructors_;
  bool was_shielded_ = false;
};

// Has the general handler carry out an instruction of the innermost frame.
Instruction* run_instruction(Vm& vm, Instruction* pc);

// Runs an expression, or else statements, as if they stood in the frame's code, or without a frame in the global scope.
// It needs an Aside.
Value evaluate_in(Vm& vm, const FrameHandle* frame, std::string_view code);

// Null, with an Error, if it has ended.
Frame* require_frame(Vm& vm, const FrameHandle& handle);
// The variables that have a value, by name. A reference stays one.
Array variables_of(Vm& vm, Frame& frame);
Array variables_of(Vm& vm, const SymbolTable& symbols);
// The cell of one of the frame's variables, which is added if it is missing.
Value& variable_cell(Vm& vm, Frame& frame, const String& name);
bool is_in_global_scope(const Vm& vm, const Frame& frame);

}  // namespace minphp::debugging
