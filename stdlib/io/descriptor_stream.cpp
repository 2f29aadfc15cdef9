#include "stdlib/io/descriptor_stream.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <climits>
#include <csignal>

#include "base/platform/files.h"
#include "base/platform/signals.h"
#include "stdlib/io/local_files.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

// A smaller write to a file only copies to the page cache, in less time than handing it to another thread takes.
constexpr std::size_t smallest_pooled_write = 128 << 10;

bool sigpipe_is_ignored() {
  struct sigaction action{};
  sigaction(SIGPIPE, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

DescriptorStream::DescriptorStream(Vm& vm, OwnedDescriptor descriptor, std::string_view open_mode) : Stream(vm) {
  transport_name = "STDIO";
  mode = String(vm.heap, open_mode);
  if (descriptor) attach(descriptor.release());
}

void DescriptorStream::attach(int descriptor) {
  descriptor_ = descriptor;
  struct stat file{};
  fstat(descriptor, &file);
  if (S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode)) {
    kind_ = Kind::Pipe;
    must_block_sigpipe_ = !sigpipe_is_ignored();
  } else if (S_ISCHR(file.st_mode)) {
    kind_ = Kind::Device;
    takes_nowait_ = false;
  }
  is_seekable = kind_ == Kind::File || (kind_ == Kind::Device && lseek(descriptor, 0, SEEK_CUR) >= 0);
  follows_output = kind_ != Kind::File;
}

ssize_t DescriptorStream::receive(std::span<char> space) {
  if (kind_ != Kind::File) {
    // Asking first also tells a named pipe that has no writer yet from one whose writer has left.
    const bool is_write_only = mode.view().find_first_of("r+") == std::string_view::npos;
    if (!is_write_only && !is_ready(descriptor_, POLLIN)) return -1;
  } else if (takes_nowait_ && !std::exchange(is_prefetched_, false) && files_give_way(vm_)) {
    const ssize_t count = platform::read_cached(descriptor_, space);
    if (count >= 0 || errno != ENOTSUP) return count;
    takes_nowait_ = false;
  }
  return ::read(descriptor_, space.data(), space.size());
}

// The pool's thread only fills the page cache, so other coroutines may read, seek or close the stream meanwhile.
bool DescriptorStream::prefetch() {
  if (kind_ != Kind::File) return false;
  const OwnedDescriptor file = duplicate(descriptor_);
  const off_t offset = lseek(descriptor_, 0, SEEK_CUR);
  run_blocking(vm_, [&] { platform::load_into_cache(file.get(), offset, 1 << 20); });
  is_prefetched_ = true;
  return true;
}

ssize_t DescriptorStream::transmit(std::string_view bytes) {
  if (follows_output) vm_.output.flush();
  if (kind_ == Kind::File) return write_to_file(bytes);
  finish_partial_writes(vm_, descriptor_);
  if (must_block_sigpipe_) return platform::with_sigpipe_blocked([&] { return write_if_ready(bytes); });
  return write_if_ready(bytes);
}

ssize_t DescriptorStream::write_to_file(std::string_view bytes) {
  forget_file_status(vm_);
  const bool is_pooled = bytes.size() >= smallest_pooled_write && files_give_way(vm_);
  const OwnedDescriptor file = is_pooled ? duplicate(descriptor_) : OwnedDescriptor();
  if (!file) return ::write(descriptor_, bytes.data(), bytes.size());
  return call_blocking(vm_, [&] { return ::write(file.get(), bytes.data(), bytes.size()); });
}

ssize_t DescriptorStream::write_if_ready(std::string_view bytes) {
  if (takes_nowait_) {
    const ssize_t count = platform::write_without_waiting(descriptor_, bytes);
    if (count >= 0 || errno != ENOTSUP) return count;
    takes_nowait_ = false;
  }
  // A device that can seek, such as /dev/null, is always ready. A ready pipe has room for PIPE_BUF bytes.
  if (is_seekable) return ::write(descriptor_, bytes.data(), bytes.size());
  if (!is_ready(descriptor_, POLLOUT)) return -1;
  return ::write(descriptor_, bytes.data(), std::min<std::size_t>(bytes.size(), PIPE_BUF));
}

bool DescriptorStream::reposition(std::int64_t offset, int whence) {
  const off_t reached = lseek(descriptor_, offset, whence);
  if (reached >= 0) position_ = reached;
  return reached >= 0;
}

std::size_t DescriptorStream::expected_rest() const {
  struct stat file{};
  if (kind_ != Kind::File || !status(file)) return 0;
  return static_cast<std::size_t>(std::max<off_t>(file.st_size - position_ - static_cast<off_t>(buffer_.size()), 0));
}

std::optional<bool> DescriptorStream::truncate(std::int64_t size) {
  forget_file_status(vm_);
  return ftruncate(descriptor_, size) == 0;
}

// A pipe that was opened by name always gives way, since its other end may be another coroutine's.
std::int64_t DescriptorStream::hooks() const {
  return wrapper_name.empty() ? hook::process : wrapper_name == "PHP" ? hook::standard_streams : 0;
}

int DescriptorStream::closed() {
  close_descriptor();
  return 0;
}

}  // namespace minphp
