// A stream over a file, a pipe or a device.
#pragma once

#include <poll.h>
#include <unistd.h>

#include "stdlib/php/standard/streams/stream.h"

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
// The same by way of open_descriptor(), for a descriptor that no destructor can close.
OwnedDescriptor duplicate(Vm& vm, int descriptor, int lowest = 3);

// The descriptor may be shared with other processes, so its O_NONBLOCK flag is neither changed nor relied on.
class DescriptorStream : public Stream {
 public:
  // Without a descriptor, the subclass calls attach() when it has one.
  DescriptorStream(Vm& vm, OwnedDescriptor descriptor, std::string_view open_mode);
  ~DescriptorStream() override { close_descriptor(); }

  std::optional<bool> truncate(std::int64_t size) override;
  [[nodiscard]] std::int64_t hooks() const override;

  // What the script has echoed goes out before each write.
  bool follows_output = false;

 protected:
  void attach(int descriptor);
  ssize_t receive(std::span<char> space) override;
  ssize_t transmit(std::string_view bytes) override;
  bool prefetch() override;
  bool reposition(std::int64_t offset, int whence) override;
  [[nodiscard]] std::size_t expected_rest() const override;
  int closed() override;

 private:
  enum class Kind : std::uint8_t { File, Pipe, Device };

  ssize_t write_to_file(std::string_view bytes);
  ssize_t write_if_ready(std::string_view bytes);

  Kind kind_ = Kind::File;
  bool takes_nowait_ = true;  // until the kernel says that this kind of file does not
  bool is_prefetched_ = false;
  bool must_block_sigpipe_ = false;
};

}  // namespace minphp
