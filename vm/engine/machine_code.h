// What the rest of an engine knows of its JIT. upcalls.h has the ways into it.
#pragma once

#include <cstdint>
#include <utility>

namespace minphp {

namespace jit {
class Jit;
}

// The places on native stacks of machine code that has called into C++ and not yet been returned to. Each links to the
// next one out on its native stack. The JIT reads their return addresses to learn whether discarded code may be
// unmapped.
struct Activations {
  // Sets those of the running native stack aside for as long as it lives, while other stacks run.
  class Parked {
   public:
    explicit Parked(Activations& all) : all_(all), innermost_(std::exchange(all.innermost, nullptr)) {
      if (innermost_ == nullptr) return;
      next_ = std::exchange(all.parked, this);
      if (next_ != nullptr) next_->previous_ = this;
    }
    Parked(const Parked&) = delete;
    Parked& operator=(const Parked&) = delete;
    ~Parked() {
      all_.innermost = innermost_;
      if (innermost_ == nullptr) return;
      (previous_ != nullptr ? previous_->next_ : all_.parked) = next_;
      if (next_ != nullptr) next_->previous_ = previous_;
    }

    [[nodiscard]] const char* innermost() const { return innermost_; }
    [[nodiscard]] const Parked* next() const { return next_; }

   private:
    Activations& all_;
    const char* innermost_;
    Parked* previous_ = nullptr;
    Parked* next_ = nullptr;
  };

  const char* innermost = nullptr;  // its stack pointer
  Parked* parked = nullptr;
};

// Compiled code has called C++ without bringing its frames up to date; see vm/jit/runtime/settling.h.
class UnsettledFrames {
 public:
  virtual void settle() = 0;

 protected:
  ~UnsettledFrames() = default;
};

struct MachineCode {
  jit::Jit* jit = nullptr;  // null until something is hot
  // Runs compiled code from a door, which is passed the last three: its frame, and perhaps a tag and a payload. It
  // gives what a handler does. See dispatch() for `is_carried`.
  void* (*enter)(void* vm, const void* door, bool is_carried, std::uint64_t, std::uint64_t, std::uint64_t) = nullptr;
  UnsettledFrames* unsettled = nullptr;
  Activations activations;
  // Above 0 while something may hold an address in machine code where the JIT cannot find it.
  std::uint32_t pins = 0;
};

}  // namespace minphp
