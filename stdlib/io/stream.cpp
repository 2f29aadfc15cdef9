#include "stdlib/io/stream.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "stdlib/io/filter.h"
#include "stdlib/io/stream_wait.h"
#include "vm/sdk/system.h"

namespace minphp {

std::optional<std::size_t> Stream::write(Call& call, std::string_view bytes, Waiting waiting) {
  if (filters_writes_ && !is_read_only && !bytes.empty()) return write_filtered(call, bytes, Flush::None);
  return write_unfiltered(call, bytes, waiting);
}

std::optional<std::size_t> Stream::write_unfiltered(Call& call, std::string_view bytes, Waiting waiting) {
  StreamWait wait(call, *this, Readiness::Writable, waiting);
  if (bytes.empty()) return 0;
  if (is_read_only) {
    call.notice("Stream is not writable");
    return std::nullopt;
  }
  if (is_seekable) discard_buffer();
  std::size_t& written = wait.progress;
  while (written < bytes.size() && !closed_ && !wait.is_abandoned()) {
    // A write that has begun goes out whole before another coroutine's.
    const bool is_queued = wait.is_taken();
    const ssize_t count = is_queued ? -1 : transmit(bytes.substr(written));
    const int error = is_queued ? EAGAIN : errno;
    if (count > 0) {
      written += static_cast<std::size_t>(count);
      position_ += count;
      has_unflushed_writes_ = true;
      wait.made_progress();
      if (vm_.failed()) break;
      continue;
    }
    if (count == 0 && transport == Transport::Layered) return written;
    if (count == 0 || vm_.failed()) break;
    if (error == EINTR) continue;
    if (error == EAGAIN) {
      if (wait.waiting == Waiting::Never) return written;
      wait.is_exclusive = written > 0;
      timed_out = false;
      if (wait_for_room(wait, bytes)) continue;
      if (wait.is_abandoned()) break;
      timed_out = true;
    }
    report_write_error(call, bytes.size() - written, error);
    break;
  }
  return written > 0 ? std::optional(written) : std::nullopt;
}

bool Stream::wait_for_room(StreamWait& wait, std::string_view bytes) {
  const std::size_t before = wait.progress;
  if (before == 0 || transport != Transport::Descriptor || !is_standard_target(descriptor_)) return wait.wait();
  const PartialWrite partial(vm_, descriptor_, bytes, wait.progress);
  wait.waiting = Waiting::Here;
  const bool has_room = wait.wait();
  // What others have echoed meanwhile would go out before the next piece, so this finishes the write first.
  vm_.output.flush();
  position_ += static_cast<std::int64_t>(wait.progress - before);
  return has_room || wait.progress == bytes.size();
}

void Stream::report_write_error(Call& call, std::size_t size, int error) {
  call.notice("Write of ", size, " bytes failed with errno=", error, " ", std::strerror(error));
}

// Moves the transport back to where the script is.
void Stream::discard_buffer() {
  if (buffer_.empty()) return;
  buffer_.consume(buffer_.size());
  sequential_reads_ = 0;
  reposition(position_, SEEK_SET);
}

bool Stream::seek(Call& call, std::int64_t offset, int whence) {
  if (whence == SEEK_CUR && __builtin_add_overflow(position_, offset, &offset)) offset = INT64_MAX;
  const bool is_forward = (whence == SEEK_CUR || whence == SEEK_SET) && position_ >= 0 && offset > position_;
  if (is_forward && static_cast<std::size_t>(offset - position_) <= buffer_.size()) {
    consume(static_cast<std::size_t>(offset - position_));
    at_end_ = false;
    return true;
  }
  if (is_seekable) {
    if (filters_writes_ && (!flush(call) || closed_)) return false;
    const bool has_moved = reposition(offset, whence == SEEK_CUR ? SEEK_SET : whence);
    if (has_moved || position_ < 0) buffer_.consume(buffer_.size());
    if (has_moved) at_end_ = false;
    sequential_reads_ = 0;
    // A script's stream may turn out not to seek.
    if (is_seekable) return has_moved;
  }
  if (whence != SEEK_CUR || !is_forward) {
    call.warning("Stream does not support seeking");
    return false;
  }
  while (position_ < offset) {
    const String skipped = read(call, std::min(static_cast<std::size_t>(offset - position_), default_chunk_size));
    if (!skipped || skipped.empty()) return false;
  }
  at_end_ = false;
  return true;
}

int Stream::share_descriptor() {
  if (is_seekable && descriptor_ >= 0) discard_buffer();
  return descriptor_;
}

bool Stream::status(struct stat& result) const { return descriptor_ >= 0 && fstat(descriptor_, &result) == 0; }

// A thread that blocked in flock() could be neither cancelled nor timed out, and a few would exhaust the pool.
bool Stream::lock(Call& call, int operation) {
  for (Backoff backoff; transport == Transport::Descriptor && descriptor_ >= 0;) {
    if (flock(descriptor_, operation | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK || (operation & LOCK_NB) != 0) return false;
    if (!backoff.pause(call.vm())) break;
  }
  errno = EBADF;
  return false;
}

void Stream::describe(ArrayData& entries) const {
  entries.set_text("timed_out", timed_out);
  entries.set_text("blocked", is_blocking);
  entries.set_text("eof", at_end_ && (buffer_.empty() || transport != Transport::Memory));
}

Array Stream::metadata() const {
  Heap& heap = vm_.heap;
  Array entries = Array::hash(heap, 16);
  describe(*entries);
  if (!wrapper_data.is_undefined()) entries->set_text("wrapper_data", wrapper_data);
  if (!wrapper_name.empty()) entries->set_text("wrapper_type", String(heap, wrapper_name));
  entries->set_text("stream_type", String(heap, transport_name));
  entries->set_text("mode", mode ? mode : String(heap, "r+"));
  entries->set_text("unread_bytes", buffer_.size());
  entries->set_text("seekable", is_seekable);
  if (uri) entries->set_text("uri", uri);
  return entries;
}

bool Stream::flush(Call& call) {
  if (filters_writes_) write_filtered(call, {}, Flush::Partial);
  has_unflushed_writes_ = false;
  return !closed_ && !call.failed() && flush_transport(call);
}

int Stream::close() {
  if (closed_ || keepers_ > 0) return 0;
  if (filters || (has_unflushed_writes_ && transport == Transport::Layered)) {
    Call call = running_call(vm_);
    if (filters) remove_all_filters(call);
    if (std::exchange(has_unflushed_writes_, false) && !closed_) flush_transport(call);
  }
  if (std::exchange(closed_, true)) return 0;
  forgo_finalizing();
  buffer_.release();
  const int result = closed();
  wrapper_data = {};
  return result;
}

void Stream::close_descriptor() {
  if (descriptor_ < 0) return;
  forget_descriptor(vm_, descriptor_);
  ::close(std::exchange(descriptor_, -1));
}

Stream* as_stream(Resource& resource) {
  return resource.type_name() == "stream" ? static_cast<Stream*>(&resource) : nullptr;
}

Failed invalid_resource(const Call& call, std::string_view kind) {
  return call.vm().type_error(call.frame().function->qualified_name(), "(): supplied resource is not a valid ", kind,
                              " resource");
}

Stream* stream_argument(const Call& call, std::size_t number, Resource& resource) {
  Stream* stream = as_stream(resource);
  if (stream == nullptr && !call.failed()) call.type_error(number, "must be an open stream resource");
  return stream;
}

}  // namespace minphp
