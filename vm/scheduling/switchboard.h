// Carries out the switches between one engine's coroutines.
//
// A carrier is a pooled native stack that runs whichever coroutine is current, and switches by changing pointers. When
// a dispatch loop that has C++ frames beneath it must switch, its stack is detached: a carrier takes over, and jumps
// back once the frame that the loop was entered for has returned.
//
// The pages that a kept stack has in use are charged to the memory limit. Between the host's calls, idle carriers
// belong to the process and serve any engine.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "vm/engine/vm.h"
#include "vm/scheduling/native_stack.h"

namespace minphp {

class Switchboard {
 public:
  // Each takes two of the 65,530 mappings that Linux gives a process, and the host needs some too.
  static constexpr std::size_t most_kept_stacks = 20'000;
  static constexpr std::size_t most_stacks_in_process = 25'000;

  explicit Switchboard(Vm& vm);
  Switchboard(const Switchboard&) = delete;
  Switchboard& operator=(const Switchboard&) = delete;
  ~Switchboard();

  [[nodiscard]] Coroutine& main() { return main_; }
  [[nodiscard]] bool is_on_host_stack() const { return running_ == &host_stack_; }
  [[nodiscard]] const NativeStack& running_stack() const { return *running_; }
  // Whether the running coroutine could give way without keeping a native stack, but for the host's.
  [[nodiscard]] bool has_no_native_frames() const;

  // Makes sure that the running stack could be kept. False, with an Error, if it cannot.
  bool reserve_carrier();
  // For a dispatch loop that stopped for Vm::switch_target. It returns when its entry frame has.
  void detach();
  // The same for a built-in that C++ called. It gives what the built-in finally does.
  Value wait_natively(Frame& builtin);
  void block(Coroutine& next);
  void unwind_kept_stacks();
  // For the end of the host's call.
  void give_back_idle_stacks();
  // For compiled code that a carrier runs directly: does the switch that was asked for, and finishes the built-in that
  // the other coroutine is in. False, with nothing done, unless compiled code called that built-in too.
  bool switch_in_place(Value& result);

 private:
  friend class Vm;

  class MainCoroutine final : public Coroutine {
   public:
    using Coroutine::Coroutine;

   private:
    Coroutine& finished(Value /*result*/) override { return *this; }
  };

  struct Kept {
    Coroutine* coroutine;
    std::size_t charged_bytes = 0;
    std::size_t stale_bytes = 0;
  };

  [[noreturn]] static void serve_engines(NativeStack& carrier);
  NativeStack& carry();
  void run_current();
  void begin(Coroutine& coroutine);
  void become(Coroutine& next);
  void keep_running_stack();
  void jump_to_carrier();
  void retire_carrier_for(NativeStack& kept);
  void make_running(NativeStack& target);

  Vm& vm_;
  MainCoroutine main_;
  NativeStack host_stack_;
  NativeStack* running_ = &host_stack_;
  std::vector<NativeStack*> idle_;
  std::unordered_map<NativeStack*, Kept> kept_;
  std::size_t stale_bytes_ = 0;  // of all kept stacks
  bool is_tearing_down_ = false;
};

}  // namespace minphp
