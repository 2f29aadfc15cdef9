// A descriptor that is closed when its owner goes
//
// It knows no engine. So if the event loop may ever have watched the descriptor, the owner calls forget_descriptor()
// first; otherwise the loop would take the next descriptor of that number for one that it watches already.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <utility>

#include "vm/sdk/builtin.h"

namespace minphp {

class OwnedDescriptor {
 public:
  explicit OwnedDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  OwnedDescriptor(OwnedDescriptor&& other) noexcept : descriptor_(other.release()) {}
  OwnedDescriptor& operator=(OwnedDescriptor other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~OwnedDescriptor() {
    if (descriptor_ >= 0) close(descriptor_);
  }

  [[nodiscard]] int get() const { return descriptor_; }
  [[nodiscard]] int release() { return std::exchange(descriptor_, -1); }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

// Asks poll() without waiting. If the answer is no, errno is EAGAIN.
bool is_ready(int descriptor, short event);
// The copy is closed on exec.
OwnedDescriptor duplicate(int descriptor, int lowest = 3);
// If no descriptor is free, this collects cycles and tries again. So no destructor must be able to close `descriptor`.
OwnedDescriptor duplicate(Vm& vm, int descriptor, int lowest = 3);

}  // namespace minphp
