// The switchboard, which carries out the switches between one engine's coroutines
//
// A coroutine has no native stack of its own. A *carrier* is a pooled native stack that runs whichever coroutine is
// current, and switches by changing pointers. That is enough as long as only PHP frames lie between the coroutine's
// start and the built-in that waits.
//
// If C++ frames lie between, as in a callback of usort(), the coroutine *keeps* the stack that it is on, and another
// carrier takes over. There are two ways back to a kept stack. One that was *blocked* in switch_to() goes on when its
// coroutine does. One whose dispatch loop was *detached* lets any carrier run its PHP frames, and goes on only when the
// entry frame of that loop has returned.
//
// The pages that a kept stack has in use are charged to the memory limit. Between the host's calls, idle carriers
// belong to the process and serve any engine.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "vm/engine/native_stack.h"
#include "vm/engine/vm.h"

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

  // Runs `next`, and returns when something switches back. It fails with an Error, without switching, if too many
  // native stacks are kept already.
  void switch_to(Coroutine& next);
  // For a built-in, which then returns at once: lets `next` run without keeping the native stack. When the coroutine
  // runs again, `on_resume` is called with the same frame in the built-in's place, unless a failure came with the
  // switch. It gives the result, fails or suspends again. False, with an Error, where switch_to() would fail.
  bool request_switch(Coroutine& next, BuiltinBody on_resume);

  [[nodiscard]] bool is_on_host_stack() const { return running_ == &host_stack_; }
  // Whether the running coroutine could give way without keeping a native stack, but for the host's.
  [[nodiscard]] bool has_no_native_frames() const;

  // Makes sure that the running stack could be kept. False, with an Error, if it cannot.
  bool reserve_carrier();
  // For a dispatch loop that stopped for Coroutines::switch_target. It returns when its entry frame has.
  void detach();
  // See await_builtin().
  Value await(Frame& builtin);
  // For the end of the engine.
  void unwind_kept_stacks();
  // For the end of the host's call.
  void give_back_idle_stacks();
  // For compiled code that a carrier runs directly: does the switch that was asked for, and finishes the built-in that
  // the other coroutine is in. False, with nothing done, unless compiled code called that built-in too.
  bool switch_in_place(Value& result);

 private:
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
  void block(Coroutine& next);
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
