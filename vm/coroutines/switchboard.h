// Carries out the switches between one engine's coroutines.
//
// A carrier is a pooled native stack that runs whichever coroutine is current, and switches by changing pointers. When
// a dispatch loop that has C++ frames beneath it must switch, its stack is detached: a carrier takes over, and jumps
// back once the frame that the loop was entered for has returned.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "vm/coroutines/native_stack.h"
#include "vm/vm.h"

namespace minphp {

class Switchboard {
 public:
  static constexpr std::size_t most_kept_stacks = 10'000;

  explicit Switchboard(Vm& vm);
  Switchboard(const Switchboard&) = delete;
  Switchboard& operator=(const Switchboard&) = delete;
  ~Switchboard();

  [[nodiscard]] Coroutine& main() { return main_; }
  [[nodiscard]] bool is_on_host_stack() const { return running_ == &host_stack_; }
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

  [[noreturn]] void carry();
  void run_current();
  void begin(Coroutine& coroutine);
  void become(Coroutine& next);
  void keep_running_stack();
  void jump_to(NativeStack& target);
  void hand_over_to(NativeStack& kept);

  Vm& vm_;
  MainCoroutine main_;
  NativeStack host_stack_;
  NativeStack* running_ = &host_stack_;
  std::vector<NativeStack*> idle_;
  std::unordered_map<NativeStack*, Coroutine*> kept_;
  bool is_tearing_down_ = false;
};

}  // namespace minphp
