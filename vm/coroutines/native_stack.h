// A stack for C++ code, and the jump from one to another. Only this knows Boost.Context and the sanitizers' hooks.
#pragma once

#include <cstddef>

namespace minphp {

class NativeStack {
 public:
  // Address space: only the pages that are touched cost memory.
  static constexpr std::size_t bytes = std::size_t{8} << 20;
  // What is left when the engine refuses to go deeper, for libraries and for the error itself.
  static constexpr std::size_t reserve_bytes = std::size_t{96} << 10;

  // The stack that the host called in on.
  NativeStack() = default;
  // The first jump to it calls `body`, which never returns. It is not usable if the system has no room.
  NativeStack(void (*body)(void* argument), void* argument);
  NativeStack(const NativeStack&) = delete;
  NativeStack& operator=(const NativeStack&) = delete;
  ~NativeStack();

  [[nodiscard]] bool is_usable() const { return context_ != nullptr; }
  // This must be the running one. It returns when something jumps back.
  void jump_to(NativeStack& target);

  char* limit = nullptr;  // for Vm::native_stack_is_low

 private:
  struct Jump {
    NativeStack* from;
    NativeStack* to;
  };
  static void arrive(void* left_context, const Jump& jump, void* fake_stack);

  void* memory_ = nullptr;
  void* context_ = nullptr;
  void (*body_)(void*) = nullptr;
  void* argument_ = nullptr;
  const void* sanitizer_bottom_ = nullptr;
  std::size_t sanitizer_bytes_ = 0;
  [[maybe_unused]] void* sanitizer_fiber_ = nullptr;
};

}  // namespace minphp
