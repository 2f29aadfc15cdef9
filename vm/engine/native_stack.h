// A stack for C++ code, and the jump from one to another. Only this knows Boost.Context and the sanitizers' hooks.
//
// A stack is address space, and only the pages that have been touched cost memory. To know how many those can be, its
// limit starts near the top, and moves down in steps as the engine's checks meet it.
#pragma once

#include <cstddef>

namespace minphp {

class Switchboard;

class NativeStack {
 public:
  static constexpr std::size_t bytes = std::size_t{8} << 20;
  // What is left when the engine refuses to go deeper, for libraries and for the error itself.
  static constexpr std::size_t reserve_bytes = std::size_t{96} << 10;

  // The stack that the host called in on.
  NativeStack() = default;
  NativeStack(const NativeStack&) = delete;
  NativeStack& operator=(const NativeStack&) = delete;
  ~NativeStack();

  // A stack that any engine has given back, or else a new one, in which the first jump calls `body`. That never
  // returns, and all callers pass one function. Null if the system has no room.
  static NativeStack* take(void (*body)(NativeStack& self));
  static void give_back(NativeStack& idle);
  // In the whole process.
  static std::size_t count();
  static std::size_t count_in_use();

  // This must be the running one. It returns when something jumps back.
  void jump_to(NativeStack& target);

  // In these, `here` is where the stack is in use down to.
  // The limit for StackGuard::is_low. It lies above `here` if the stack is full.
  [[nodiscard]] char* limit_below(const char* here) const;
  [[nodiscard]] std::size_t bytes_in_use(const char* here) const;
  // An estimate of the pages that deeper calls have touched, and that are no longer in use.
  [[nodiscard]] std::size_t stale_bytes(const char* here) const;
  void drop_stale_pages(const char* here);

  char* limit = nullptr;  // while it is not running
  Switchboard* owner = nullptr;

 private:
  struct Jump {
    NativeStack* from;
    NativeStack* to;
  };
  NativeStack(char* memory, void (*body)(NativeStack& self));
  static void arrive(void* left_context, const Jump& jump, void* fake_stack);

  char* memory_ = nullptr;
  void* context_ = nullptr;
  void (*body_)(NativeStack&) = nullptr;
  [[maybe_unused]] const void* sanitizer_bottom_ = nullptr;
  [[maybe_unused]] std::size_t sanitizer_bytes_ = 0;
  [[maybe_unused]] void* sanitizer_fiber_ = nullptr;
};

// How far down the engine may use the thread's own stack. Null if `here` is not on it, as in a host's own fiber.
char* bottom_of_thread_stack(char* here);

}  // namespace minphp
