// Where a script spends its CPU time, as the folded stacks that flame-graph viewers read.
//
// A timer's signal only ends the budget; the stack is read at the safe point that follows. So that this comes before
// the stack has changed, built-ins are wrapped, and compiled code has a safe point before each call, return and yield.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <map>
#include <string>
#include <unordered_map>

#include "vm/engine/vm.h"

namespace minphp {

class Profiler final : public LastingState, public Sampler {
 public:
  explicit Profiler(Vm& vm) : vm_(vm) {}
  ~Profiler() override;

  // On the thread that will run the script. False if the file cannot be written or signals are not granted.
  bool start(std::string_view path);
  void watch(Function& builtin) override;
  // Books the time since the last sample, if the timer has fired, to the stack that ends with `innermost`.
  void sample(const Frame* innermost) override;
  void shut_down(Vm& vm, ShutdownPhase phase) override;

 private:
  static void on_timer(int signal, siginfo_t* info, void* context);
  static Value call_watched(Vm& vm, Frame& frame);
  void stop();

  Vm& vm_;
  std::FILE* file_ = nullptr;
  pid_t process_ = 0;
  timer_t timer_{};
  std::unordered_map<const FunctionCode*, BuiltinBody> builtins_;
  std::map<std::string, std::int64_t> milliseconds_;
};

}  // namespace minphp
