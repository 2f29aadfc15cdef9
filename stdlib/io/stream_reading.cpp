// The ways to read from a Stream. Bytes stay in the buffer until an operation has all that it needs, so that one which
// parks or is cancelled loses none.
#include <cerrno>
#include <cstring>

#include "stdlib/io/stream_wait.h"

namespace minphp {
namespace {

constexpr std::size_t largest_read_ahead = 64 << 10;
// Limits are checked between reads.
constexpr std::size_t largest_read = 8 << 20;

std::size_t find_ending(std::string_view text, std::string_view ending, std::size_t from) {
  if (ending.size() == 1) return text.find(ending[0], from);
  if (ending.empty() || from >= text.size()) return std::string_view::npos;
  const void* found = memmem(text.data() + from, text.size() - from, ending.data(), ending.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

}  // namespace

// One read of the transport, into `target` or, if that is empty, into the buffer. It leaves the count in `size`.
Stream::Fetch Stream::fetch_into(StreamWait& wait, std::span<char> target, std::size_t& size) {
  const std::size_t wanted = std::exchange(size, 0);
  const bool may_wait = wait.waiting != Waiting::Never;
  // A peer that sends a message and awaits the answer has seldom sent the next one yet, so trying first is wasted.
  bool waits_first = expects_wait_ && may_wait && !wait.has_waited() && !has_buffered_data();
  if (wait.is_abandoned()) return Fetch::Abandoned;
  for (;;) {
    if (closed_) return Fetch::Abandoned;
    if (!std::exchange(waits_first, false)) {
      const std::span<char> space = target.empty() ? buffer_.reserve(wanted) : target;
      if (space.empty()) return Fetch::Abandoned;
      const ssize_t count = receive(space);
      const int error = errno;
      if (count > 0) {
        size = static_cast<std::size_t>(count);
        if (target.empty()) buffer_.advance(size);
        expects_wait_ = transport == Transport::Socket && wait.has_waited() && size < wanted;
        timed_out = false;
        wait.made_progress();
        return vm_.tick(1 + static_cast<std::int32_t>(size >> 10)) ? Fetch::Data : Fetch::Abandoned;
      }
      if (buffer_.empty()) buffer_.release();
      if (count == 0) {
        at_end_ = true;
        timed_out = expects_wait_ = false;
        return Fetch::Nothing;
      }
      if (error == EINTR) continue;
      if (error != EAGAIN) {
        expects_wait_ = false;
        report_read_error(wait.call, wanted, error);
        return vm_.failed() || closed_ ? Fetch::Abandoned : Fetch::Failed;
      }
      if (prefetch()) return vm_.failed() || closed_ ? Fetch::Abandoned : Fetch::Data;
      if (!may_wait) return Fetch::Nothing;
    }
    if (wait.wait()) continue;
    if (wait.is_abandoned()) return Fetch::Abandoned;
    timed_out = true;
    return Fetch::Failed;
  }
}

Stream::Fetch Stream::fetch_piece(StreamWait& wait, std::size_t size, String& piece) {
  const std::size_t most = std::min(size, largest_read);
  piece = String::uninitialized(vm_.heap, most);
  if (!piece) return Fetch::Abandoned;
  for (;;) {
    size = most;
    const Fetch fetched = fetch_into(wait, {piece->data(), most}, size);
    if (fetched == Fetch::Data && size == 0) continue;  // a prefetch
    piece->set_size(size);
    return fetched;
  }
}

Stream::Fetch Stream::fetch(StreamWait& wait, std::size_t size) {
  if (filters_reads_) return fetch_filtered(wait, size);
  if (transport != Transport::Layered) return fetch_into(wait, {}, size);
  String piece;
  const Fetch fetched = fetch_piece(wait, size, piece);
  return fetched != Fetch::Data || append_to_buffer(piece) ? fetched : Fetch::Abandoned;
}

bool Stream::append_to_buffer(std::string_view bytes) {
  if (bytes.empty()) return true;
  const std::span<char> space = buffer_.reserve(bytes.size());
  buffer_.advance(bytes.copy(space.data(), space.size()));
  return !space.empty();
}

void Stream::report_read_error(Call& call, std::size_t size, int error) {
  if (error != EBADF) at_end_ = true;
  call.notice("Read of ", size, " bytes failed with errno=", error, " ", std::strerror(error));
}

// A file that is read from one end to the other is read in ever larger pieces.
std::size_t Stream::read_ahead() {
  if (!fills_reads || chunk_size != default_chunk_size) return std::min(chunk_size, largest_read);
  if (sequential_reads_ < 4) ++sequential_reads_;
  return sequential_reads_ < 4 ? chunk_size : largest_read_ahead;
}

void Stream::consume(std::size_t size) {
  buffer_.consume(size);
  position_ += static_cast<std::int64_t>(size);
  // An idle connection holds no buffer.
  if (transport == Transport::Socket && buffer_.empty()) buffer_.release();
}

String Stream::take(std::size_t size, std::size_t skipped) {
  if (size > largest_read_ahead && !vm_.heap.admit(size)) return {};
  String text(vm_.heap, buffer_.view().substr(0, size));
  consume(size + skipped);
  if (size > 4 * largest_read_ahead) buffer_.shrink();
  return text;
}

// False if a read failed.
bool Stream::read_fully(StreamWait& wait, StringBuilder& out, std::size_t most) {
  std::size_t expected = 0;
  for (;;) {
    const std::string_view buffered = buffer_.view().substr(0, most - out.size());
    const std::size_t missing = most - out.size() - buffered.size();
    // Asking for the size costs a system call, which a small file can do without.
    const bool is_direct = !filters_reads_ && transport != Transport::Layered;
    if (is_direct && expected == 0 && missing >= default_chunk_size && buffered.size() >= default_chunk_size / 2) {
      expected = std::min(expected_rest(), missing);
      if (expected > 0) out.reserve(buffered.size() + expected);
    }
    out << buffered;
    consume(buffered.size());
    if (out.failed()) return false;
    if (missing == 0) return true;

    Fetch fetched{};
    if (is_direct && expected > 0) {
      std::size_t size = std::min({expected, missing, largest_read});
      char* space = out.reserve(size);
      if (space == nullptr) return false;
      fetched = fetch_into(wait, {space, size}, size);
      out.advance(size);
      position_ += static_cast<std::int64_t>(size);
      expected -= size;
    } else if (!buffers_reads || filters_reads_) {
      fetched = fetch(wait, std::min(missing, largest_read_ahead));
    } else {
      fetched = fetch(
          wait, out.size() > largest_read_ahead && missing > largest_read_ahead ? largest_read_ahead : read_ahead());
    }
    if (fetched != Fetch::Data) return fetched == Fetch::Nothing;
  }
}

String Stream::read(Call& call, std::size_t most, Waiting waiting) {
  StreamWait wait(call, *this, Readiness::Readable, waiting);
  if (!wait.may_read()) return {};
  if (buffer_.size() >= most) return take(most);
  if (fills_reads) {
    if (wait.waiting == Waiting::Parked) wait.waiting = Waiting::Here;
    StringBuilder out(vm_.heap);
    return read_fully(wait, out, most) || out.size() > 0 ? out.finish() : String();
  }
  if (!buffer_.empty()) wait.waiting = Waiting::Never;
  const bool reads_ahead = buffers_reads && !filters_reads_ && chunk_size > 1;
  const Fetch fetched = fetch(wait, reads_ahead ? read_ahead() : std::min(most - buffer_.size(), largest_read));
  if (fetched == Fetch::Abandoned || (fetched == Fetch::Failed && buffer_.empty())) return {};
  // A prefetch brings no bytes itself.
  if (fetched == Fetch::Data && buffer_.empty()) return read(call, most);
  return take(std::min(most, buffer_.size()));
}

String Stream::read_all(Call& call, std::size_t most) {
  if (most == SIZE_MAX) will_read_all(call);
  StreamWait wait(call, *this, Readiness::Readable, Waiting::Here);
  StringBuilder out(vm_.heap);
  if (wait.may_read()) read_fully(wait, out, most);
  return out.finish();
}

// Where `ending` starts, if it lies within `most` bytes; npos if no more can be had now; nothing if abandoned.
std::optional<std::size_t> Stream::buffer_until(StreamWait& wait, std::string_view ending, std::size_t most) {
  if (!wait.may_read()) return std::nullopt;
  std::size_t& searched = wait.progress;
  for (;;) {
    const std::size_t found = find_ending(buffer_.view().substr(0, most), ending, searched);
    if (found != std::string_view::npos || buffer_.size() >= most || at_end_) return found;
    const std::int64_t start = position_;
    searched = buffer_.size() - std::min(buffer_.size(), ending.empty() ? 0 : ending.size() - 1);
    const Fetch fetched = fetch(wait, read_ahead());
    if (fetched == Fetch::Abandoned) return std::nullopt;
    if (fetched != Fetch::Data) return std::string_view::npos;
    if (position_ != start) searched = 0;  // Coroutines may share a file, and one has read from it meanwhile.
  }
}

void Stream::detect_line_ending(StreamWait& wait, std::size_t most) {
  std::size_t found = 0;
  const auto is_open_question = [&] {
    found = buffer_.view().find_first_of("\r\n", std::min(found, buffer_.size()));
    if (found != std::string_view::npos) return buffer_.view().substr(found) == "\r";
    found = buffer_.size();
    return found < most;
  };
  while (is_open_question() && !at_end_ && wait.may_read() && fetch(wait, read_ahead()) == Fetch::Data) {
  }
  if (wait.is_abandoned() || found >= buffer_.size()) return;
  detects_line_ending = false;
  if (!buffer_.view().substr(found).starts_with("\r\n")) line_ending_ = buffer_.view()[found];
}

String Stream::read_line(Call& call, std::size_t most, Waiting waiting) {
  StreamWait wait(call, *this, Readiness::Readable, waiting);
  if (detects_line_ending) [[unlikely]] {
    detect_line_ending(wait, most);
    if (vm_.failed()) return {};
  }
  const std::optional<std::size_t> found = buffer_until(wait, {&line_ending_, 1}, most);
  if (!found) return {};
  const std::size_t size = *found != std::string_view::npos ? *found + 1 : std::min(most, buffer_.size());
  return size == 0 ? String() : take(size);
}

String Stream::read_record(Call& call, std::size_t most, std::string_view ending, Waiting waiting) {
  StreamWait wait(call, *this, Readiness::Readable, waiting);
  // Unlike fgets, this looks again at a file that may have grown.
  const bool was_at_end = !filters_reads_ && transport != Transport::Layered && std::exchange(at_end_, false);
  const std::optional<std::size_t> found = buffer_until(wait, ending, most);
  at_end_ |= was_at_end;
  if (!found) return {};
  if (*found != std::string_view::npos) return take(*found, ending.size());
  if (buffer_.empty() || (buffer_.size() < most && !at_end_)) return {};
  return take(std::min(most, buffer_.size()));
}

std::optional<std::size_t> Stream::copy_to(Call& call, Stream* target, std::size_t most) {
  std::size_t copied = 0;
  while (copied < most) {
    const String piece = read(call, std::min(most - copied, largest_read_ahead));
    if (call.failed() || (!piece && (target != nullptr || copied == 0))) return std::nullopt;
    if (!piece || piece.empty()) break;
    if (target == nullptr) vm_.output.write(piece);
    for (std::string_view rest = piece; target != nullptr && !rest.empty();) {
      const std::size_t written = target->write(call, rest).value_or(0);
      if (written == 0 || call.failed()) return std::nullopt;
      rest.remove_prefix(written);
    }
    if (call.failed()) return std::nullopt;
    copied += piece.size();
  }
  return copied;
}

bool Stream::is_at_end() {
  if (!buffer_.empty()) return false;
  if (!at_end_ && !closed_ && peer_has_left()) at_end_ = true;
  return at_end_;
}

}  // namespace minphp
