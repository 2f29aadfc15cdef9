// The native frames of machine code that has called into C++ and not yet been returned to.
//
// Each links to the next one out on its native stack. The JIT reads their return addresses to learn whether discarded
// code may be unmapped.
#pragma once

#include <utility>

namespace minphp {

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

}  // namespace minphp
