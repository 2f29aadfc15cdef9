// A script's signal handlers
//
// The system's handler only writes the signal into a log that the whole process shares. Each engine reads on in that
// log from where it had stopped, and calls its handlers for what it finds: in pcntl_signal_dispatch(), at a tick or,
// under pcntl_async_signals(), at a safe point. The actions that the host had set are put back when the script ends.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <optional>

#include "vm/sdk/builtin.h"

namespace minphp::pcntl {

class SignalHandlers final : public ModuleState {
 public:
  // The values of SIG_DFL and SIG_IGN in scripts.
  enum Action : std::uint8_t { Default, Ignore };

  explicit SignalHandlers(Vm& vm);
  SignalHandlers(const SignalHandlers&) = delete;
  SignalHandlers& operator=(const SignalHandlers&) = delete;
  ~SignalHandlers() override;

  // `given` is an Action, or else what the script has passed for `callable`. False, with errno set, on failure.
  bool set(int number, Value given, Callable callable, bool restarts_calls);
  [[nodiscard]] const Value& given_for(int number) const { return handlers_[number].given; }
  // Whether a signal may end a call that the system would otherwise start again.
  [[nodiscard]] bool interrupts_calls() const;

  [[nodiscard]] bool is_asynchronous() const { return is_asynchronous_; }
  void set_asynchronous(bool is_on);
  // Calls the handlers of what has arrived, unless one is running.
  void dispatch();
  // For the signal mask, which is the thread's: keeps the host's, before the script first changes it.
  void keep_hosts_mask();

  void keep_house(Vm& vm) override;
  [[nodiscard]] std::string_view obstacle() const override { return "the script has used signals"; }

 private:
  struct Handler {
    Value given = std::int64_t{Default};
    Callable callable;
    bool restarts_calls = true;
    std::optional<struct sigaction> hosts_action;
  };

  Vm& vm_;
  std::array<Handler, NSIG> handlers_;
  std::uint64_t read_up_to_;
  std::optional<sigset_t> hosts_mask_;
  pthread_t masked_thread_{};
  bool is_asynchronous_ = false;
  bool is_dispatching_ = false;
};

}  // namespace minphp::pcntl
