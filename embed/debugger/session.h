// What lies behind a Debugger: the Watcher that decides, before each instruction, whether to stop.
//
// It belongs to the host, and between stops it holds no value, frame or code of the engine's.
#pragma once

#include "embed/core.h"
#include "embed/debugger/breakpoints.h"
#include "vm/tools/debugger/evaluation.h"
#include "vm/tools/debugger/marking.h"
#include "vm/tools/debugger/stepping.h"

namespace minphp::api::detail {

class DebugSession final : private Watcher, public std::enable_shared_from_this<DebugSession> {
 public:
  DebugSession(Link& link, Debugger::Handlers handlers);
  DebugSession(const DebugSession&) = delete;
  DebugSession& operator=(const DebugSession&) = delete;
  ~DebugSession();

  // A handler may do this, so whatever calls one holds the session.
  void detach();

  // Runs what may run PHP code, in a debugging::Aside. It gives the error that this ends in.
  Result<void> run_aside(absl::FunctionRef<void()> work);

  Vm& vm;  // valid while the engine calls the watcher
  Breakpoints breakpoints;
  debugging::Stepper stepper{vm};
  std::atomic<Debugger::Exceptions> stops_on = Debugger::Exceptions::None;
  std::atomic<bool> wants_pause = false;

 private:
  struct Cause {
    Debugger::Stop::Reason reason = Debugger::Stop::Reason::Breakpoint;
    std::vector<int> breakpoints{};
    std::optional<Error> error{};
  };
  // The latest instruction of a script's own code. Addresses are only compared.
  struct Previous {
    std::uintptr_t frame = 0;
    std::uintptr_t repeats_line_at = 0;  // if that instruction comes next, it does not start its line anew
    bool jumps = false;
  };

  void prepared(php::Function& function) override;
  Instruction* run(Instruction* pc) override;
  void unwinding() override;

  [[nodiscard]] bool is_quiet() const { return is_busy_ || fork_count() != forks_; }
  void consider_stopping(Instruction& pc, bool starts_line);
  void note(Instruction& pc);
  void try_breakpoints(const Instruction& pc, Cause& cause);
  Result<bool> holds(const std::string& condition);
  std::string filled_in(std::string_view message);
  void stop(Cause cause);
  template <typename Call>
  void call_host(Call call);

  Link& link_;
  Debugger::Handlers handlers_;
  JitMode jit_ = JitMode::Off;
  const std::uint32_t forks_ = fork_count();
  bool is_attached_ = true;
  bool is_busy_ = false;  // the code that runs is the debugger's, or a handler's
  debugging::Aside* aside_ = nullptr;
  Previous previous_;
  std::vector<Breakpoints::Status> moved_;  // that the host has yet to hear of
  // The exception that is being unwound, which may come by once for each dispatch loop that it leaves.
  std::uintptr_t unwound_ = 0;
  std::uint32_t unwound_at_depth_ = 0;  // of destructors
};

}  // namespace minphp::api::detail
