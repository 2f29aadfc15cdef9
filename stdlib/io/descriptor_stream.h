// A stream over a file, a pipe or a device
//
// The event loop can wait for a pipe or a terminal, but a file always counts as ready, although reading it may take a
// disk's time. So where files give way to other coroutines (see local_files.h), a read first asks only for what is in
// the page cache. If that is nothing, a thread of the pool fills the cache, and the read is tried again. Large writes
// go to the pool whole.
#pragma once

#include "stdlib/io/owned_descriptor.h"
#include "stdlib/io/stream.h"

namespace minphp {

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
