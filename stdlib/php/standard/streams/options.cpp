// The built-ins that describe a stream and change how it behaves.
#include <climits>

#include "stdlib/io/local_files.h"
#include "stdlib/io/stream_builtin.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

Array get_meta_data(Call& /*call*/, Stream& stream) {
  if (stream.transport == Stream::Transport::Layered) stream.is_at_end();
  return stream.metadata();
}

bool set_blocking(Call& call, Stream& stream, bool enable) {
  if (const auto answer = stream.set_option(call, StreamOption::Blocking, enable ? 1 : 0, {})) return *answer;
  if (stream.transport != Stream::Transport::Memory) stream.is_blocking = enable;
  return true;
}

bool set_timeout(Call& call, Stream& stream, std::int64_t seconds, std::int64_t microseconds) {
  constexpr std::int64_t million = 1'000'000;
  std::int64_t whole = 0;
  if (__builtin_add_overflow(seconds, microseconds / million, &whole)) whole = seconds;
  if (const auto answer = stream.set_option(call, StreamOption::ReadTimeout, whole, microseconds % million)) {
    return *answer;
  }
  if (stream.transport != Stream::Transport::Socket) return false;
  stream.timeout = static_cast<double>(seconds) + static_cast<double>(microseconds) / 1e6;
  stream.timed_out = false;
  return true;
}

std::optional<bool> set_buffer(Call& call, Stream& stream, StreamOption option, std::int64_t size) {
  constexpr std::int64_t fully_buffered = 2;
  return stream.set_option(call, option, size == 0 ? 0 : fully_buffered, size == 0 ? Stream::default_chunk_size : size);
}

int set_read_buffer(Call& call, Stream& stream, std::int64_t size) {
  if (const auto answer = set_buffer(call, stream, StreamOption::ReadBuffer, size)) return *answer ? 0 : -1;
  stream.buffers_reads = size != 0;
  return 0;
}

// As in PHP, no stream of the engine's own buffers its writes.
int set_write_buffer(Call& call, Stream& stream, std::int64_t size) {
  return set_buffer(call, stream, StreamOption::WriteBuffer, size).value_or(false) ? 0 : -1;
}

bool supports_lock(Call& call, Stream& stream) { return stream.supports_lock(call); }

Result<std::size_t> set_chunk_size(Call& call, Stream& stream, std::int64_t size) {
  if (size < 1) return call.value_error(2, "must be greater than 0");
  if (size > INT_MAX) return call.value_error(2, "is too large");
  return std::exchange(stream.chunk_size, static_cast<std::size_t>(size));
}

Result<bool> is_local(Call& call, const Value& subject) {
  if (subject.is_resource()) {
    const Stream* stream = stream_argument(call, 1, subject.as_resource());
    if (stream == nullptr) return Failed{};
    return !stream->wrapper_name.empty() && !stream->is_remote;
  }
  const String url = to_string(call.vm(), subject);
  if (call.failed()) return Failed{};
  // These name remote files whether or not there is a wrapper for them, and callers ask in order to refuse them.
  const std::string scheme = lowercase(url.view().substr(0, url.view().find("://") + 1));
  if (scheme == "http:" || scheme == "https:" || scheme == "ftp:" || scheme == "ftps:") return false;
  const Location location = locate(call, url);
  return location.wrapper != nullptr && !location.wrapper->is_remote;
}

bool is_terminal(Call& call, Stream& stream) {
  const Ref<Stream> inner = stream.underlying(call, true);
  return inner && inner->descriptor() >= 0 && isatty(inner->descriptor()) == 1;
}

Array get_wrappers(Call& call) {
  Array schemes(call.heap());
  for (const std::string& scheme : wrapper_schemes(call.vm())) schemes->append(call.string(scheme));
  return schemes;
}

constexpr auto functions = builtin_table(
    builtin<get_meta_data>("stream_get_meta_data(resource $stream): array"),
    builtin<get_meta_data>("socket_get_status(resource $stream): array"),
    builtin<set_blocking>("stream_set_blocking(resource $stream, bool $enable): bool"),
    builtin<set_blocking>("socket_set_blocking(resource $stream, bool $enable): bool"),
    builtin<set_timeout>("stream_set_timeout(resource $stream, int $seconds, int $microseconds = 0): bool"),
    builtin<set_timeout>("socket_set_timeout(resource $stream, int $seconds, int $microseconds = 0): bool "
                         "deprecated since 8.5, use stream_set_timeout() instead"),
    builtin<set_read_buffer>("stream_set_read_buffer(resource $stream, int $size): int"),
    builtin<set_write_buffer>("stream_set_write_buffer(resource $stream, int $size): int"),
    builtin<set_write_buffer>("set_file_buffer(resource $stream, int $size): int"),
    builtin<supports_lock>("stream_supports_lock(resource $stream): bool"),
    builtin<set_chunk_size>("stream_set_chunk_size(resource $stream, int $size): int"),
    builtin<is_local>("stream_is_local($stream): bool"), builtin<is_terminal>("stream_isatty(resource $stream): bool"),
    builtin<get_wrappers>("stream_get_wrappers(): array"));

}  // namespace

extern constexpr Builtins stream_option_builtins{.functions = functions};

}  // namespace minphp
