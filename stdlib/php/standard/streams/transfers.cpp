// The built-ins that read, write and move about in an open stream.
#include "stdlib/php/standard/streams/transfers.h"

#include <sys/file.h>

#include "stdlib/io/local_files.h"
#include "stdlib/io/stream_builtin.h"
#include "stdlib/support/format.h"
#include "stdlib/support/scan.h"
#include "vm/sdk/builtin.h"

namespace minphp {

Result<Value> php_fread(Call& call, Stream& stream, std::int64_t length) {
  if (length < 1) return call.value_error(2, "must be greater than 0");
  return stream.unless_parked(or_false(stream.read(call, static_cast<std::size_t>(length), Waiting::Parked)));
}

Value php_fgetc(Call& call, Stream& stream) {
  String byte = stream.read(call, 1, Waiting::Parked);
  return byte && !byte.empty() ? Value(std::move(byte)) : stream.unless_parked(false);
}

Result<Value> php_fgets(Call& call, Stream& stream, std::optional<std::int64_t> length) {
  if (length && *length < 1) return call.value_error(2, "must be greater than 0");
  return stream.unless_parked(
      or_false(stream.read_line(call, length ? static_cast<std::size_t>(*length - 1) : SIZE_MAX, Waiting::Parked)));
}

std::int64_t fpassthru(Call& call, Stream& stream) {
  const std::optional<std::size_t> count = stream.copy_to(call, nullptr);
  return count ? static_cast<std::int64_t>(*count) : -1;
}

Value php_fwrite(Call& call, Stream& stream, std::string_view data, std::optional<std::int64_t> length) {
  if (length) data = data.substr(0, static_cast<std::size_t>(std::max<std::int64_t>(*length, 0)));
  return stream.unless_parked(or_false(stream.write(call, data, Waiting::Parked)));
}

bool php_fclose(Call& call, Stream& stream) {
  if (stream.transport == Stream::Transport::Folder || stream.is_kept_open()) {
    call.warning("cannot close the provided stream, as it must not be manually closed");
    return false;
  }
  stream.close();
  return true;
}

bool php_feof(Call& /*call*/, Stream& stream) { return stream.is_at_end(); }

int php_fseek(Call& call, Stream& stream, std::int64_t offset, std::int64_t whence) {
  return stream.seek(call, offset, static_cast<int>(whence)) ? 0 : -1;
}

bool php_rewind(Call& call, Stream& stream) { return stream.seek(call, 0, SEEK_SET); }

Value php_ftell(Call& /*call*/, Stream& stream) {
  return stream.position() < 0 ? Value(false) : Value(stream.position());
}

namespace {

constexpr std::int64_t lock_without_waiting = 4;

Result<Value> get_line(Call& call, Stream& stream, std::int64_t length, std::string_view ending) {
  if (length < 0) return call.value_error(2, "must be greater than or equal to 0");
  const std::size_t most = length == 0 ? Stream::default_chunk_size : static_cast<std::size_t>(length);
  return stream.unless_parked(or_false(stream.read_record(call, most, ending, Waiting::Parked)));
}

Result<Value> php_fscanf(Call& call, Resource& resource, std::string_view format, Variadic targets) {
  Stream* stream = as_stream(resource);
  if (stream == nullptr) return invalid_resource(call, "File-Handle");
  const String line = stream->read_line(call);
  return line ? scan_values(call, line, format, targets) : Value(false);
}

bool seek_or_warn(Call& call, Stream& stream, std::int64_t position) {
  // A stream that cannot seek can still skip forward.
  const bool is_ahead = stream.position() >= 0 && position > stream.position();
  if (position == stream.position() ||
      (is_ahead ? stream.seek(call, position - stream.position(), SEEK_CUR) : stream.seek(call, position, SEEK_SET))) {
    return true;
  }
  if (!call.failed()) call.warning("Failed to seek to position ", position, " in the stream");
  return false;
}

std::size_t limit_of(std::optional<std::int64_t> length) {
  return length && *length >= 0 ? static_cast<std::size_t>(*length) : SIZE_MAX;
}

Result<Value> get_contents(Call& call, Stream& stream, std::optional<std::int64_t> length, std::int64_t offset) {
  if (length && *length < -1) return call.value_error(2, "must be greater than or equal to -1");
  if (offset >= 0 && !seek_or_warn(call, stream, offset)) return false;
  return stream.read_all(call, limit_of(length));
}

Value copy_to_stream(Call& call, Stream& from, Stream& to, std::optional<std::int64_t> length, std::int64_t offset) {
  if (offset > 0 && !seek_or_warn(call, from, offset)) return false;
  return or_false(from.copy_to(call, &to, limit_of(length)));
}

Result<std::size_t> write_formatted(Call& call, Stream& stream, const String& text) {
  if (!text) return Failed{};
  stream.write(call, text);
  return text.size();
}

Result<std::size_t> php_fprintf(Call& call, Stream& stream, std::string_view format, Variadic values) {
  return write_formatted(call, stream, format_values(call, format, values, 2));
}

Result<std::size_t> php_vfprintf(Call& call, Stream& stream, std::string_view format, const Array& values) {
  return write_formatted(call, stream, format_array(call, format, values));
}

// Writes are not buffered, but the script's output is.
bool php_fflush(Call& call, Stream& stream) {
  if (stream.descriptor() < 0 && stream.transport == Stream::Transport::Descriptor) call.vm().output.flush();
  return stream.flush(call);
}

template <int (*synchronize)(int)>
bool php_fsync(Call& call, Stream& stream) {
  if (stream.transport != Stream::Transport::Descriptor || stream.descriptor() < 0) {
    call.warning("Can't fsync this stream!");
    return false;
  }
  // Another coroutine may close the stream while this one waits.
  const OwnedDescriptor file = files_give_way(call.vm()) ? duplicate(stream.descriptor()) : OwnedDescriptor();
  if (!file) return synchronize(stream.descriptor()) == 0;
  return call_blocking(call.vm(), [&] { return synchronize(file.get()); }) == 0;
}

Result<bool> php_ftruncate(Call& call, Stream& stream, std::int64_t size) {
  if (size < 0) return call.value_error(2, "must be greater than or equal to 0");
  const std::optional<bool> truncated = stream.truncate(size);
  if (!truncated) call.warning("Can't truncate this stream!");
  return truncated.value_or(false);
}

Value php_fstat(Call& call, Stream& stream) {
  struct stat file{};
  return stream.status(file) ? Value(status_array(call.heap(), file)) : Value(false);
}

Result<bool> php_flock(Call& call, Stream& stream, std::int64_t operation, Reference* would_block) {
  static constexpr std::array kinds{0, LOCK_SH, LOCK_EX, LOCK_UN};
  const int kind = kinds[operation & 3];
  if (kind == 0) return call.value_error(2, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN");
  const bool is_locked = stream.lock(call, kind | ((operation & lock_without_waiting) != 0 ? LOCK_NB : 0));
  const int is_busy = !is_locked && errno == EWOULDBLOCK ? 1 : 0;
  if (would_block != nullptr && !call.failed()) assign(call.vm(), *would_block, is_busy);
  return is_locked;
}

constexpr auto functions = builtin_table(
    builtin<php_fread>("fread(resource $stream, int $length): string|false"),
    builtin<php_fgetc>("fgetc(resource $stream): string|false"),
    builtin<php_fgets>("fgets(resource $stream, ?int $length = null): string|false"),
    builtin<get_line>(R"(stream_get_line(resource $stream, int $length, string $ending = ""): string|false)"),
    builtin<php_fscanf>("fscanf(resource $stream, string $format, mixed &...$vars): array|int|false|null"),
    builtin<get_contents>("stream_get_contents(resource $stream, ?int $length = null, int $offset = -1): string|false"),
    builtin<copy_to_stream>(
        "stream_copy_to_stream(resource $from, resource $to, ?int $length = null, int $offset = 0): int|false"),
    builtin<fpassthru>("fpassthru(resource $stream): int"),
    builtin<php_fwrite>("fwrite(resource $stream, string $data, ?int $length = null): int|false"),
    builtin<php_fwrite>("fputs(resource $stream, string $data, ?int $length = null): int|false"),
    builtin<php_fprintf>("fprintf(resource $stream, string $format, mixed ...$values): int"),
    builtin<php_vfprintf>("vfprintf(resource $stream, string $format, array $values): int"),
    builtin<php_fclose>("fclose(resource $stream): bool"), builtin<php_feof>("feof(resource $stream): bool"),
    builtin<php_fflush>("fflush(resource $stream): bool"), builtin<php_fsync<fsync>>("fsync(resource $stream): bool"),
    builtin<php_fsync<fdatasync>>("fdatasync(resource $stream): bool"),
    builtin<php_fseek>("fseek(resource $stream, int $offset, int $whence = SEEK_SET): int"),
    builtin<php_rewind>("rewind(resource $stream): bool"), builtin<php_ftell>("ftell(resource $stream): int|false"),
    builtin<php_ftruncate>("ftruncate(resource $stream, int $size): bool"),
    builtin<php_fstat>("fstat(resource $stream): array|false"),
    builtin<php_flock>("flock(resource $stream, int $operation, &$would_block = null): bool"));

constexpr auto constants = builtin_table(constant("SEEK_SET", SEEK_SET), constant("SEEK_CUR", SEEK_CUR),
                                         constant("SEEK_END", SEEK_END), constant("LOCK_SH", 1), constant("LOCK_EX", 2),
                                         constant("LOCK_UN", 3), constant("LOCK_NB", lock_without_waiting));

}  // namespace

extern constexpr Builtins stream_transfer_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
