// Reading and writing a whole file in one call.
#include <sys/file.h>

#include "base/platform/files.h"
#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum Flag : std::uint8_t {
  UseIncludePath = 1,
  IgnoreNewLines = 2,
  Lock = 2,
  SkipEmptyLines = 4,
  Append = 8,
  NoDefaultContext = 16,
};

Ref<Stream> open_argument(Call& call, std::string_view path, std::string_view mode, bool use_include_path,
                          Resource* given, bool has_default_context = true) {
  if (!path_argument(call, 1, path)) return nullptr;
  Ref<Resource> context = given != nullptr || has_default_context ? context_argument(call, given) : nullptr;
  if (call.failed()) return nullptr;
  return open_stream(call, path, mode, {.context = std::move(context), .uses_include_path = use_include_path});
}

Result<Value> file_get_contents(Call& call, std::string_view path, bool use_include_path, Resource* context,
                                std::int64_t offset, std::optional<std::int64_t> length) {
  if (length && *length < 0) return call.value_error(5, "must be greater than or equal to 0");
  const Ref<Stream> stream = open_argument(call, path, "rb", use_include_path, context);
  if (!stream) return false;
  if (offset != 0 && !stream->seek(call, offset, offset > 0 ? SEEK_SET : SEEK_END)) {
    warn_about(call, {}, {"Failed to seek to position ", offset, " in the stream"});
    return false;
  }
  return stream->read_all(call, length ? static_cast<std::size_t>(*length) : SIZE_MAX);
}

Result<Value> file(Call& call, std::string_view path, std::int64_t flags, Resource* context) {
  if ((flags & ~(UseIncludePath | IgnoreNewLines | SkipEmptyLines | NoDefaultContext)) != 0) {
    return call.value_error(2, "must be a valid flag value");
  }
  const Ref<Stream> stream =
      open_argument(call, path, "rb", (flags & UseIncludePath) != 0, context, (flags & NoDefaultContext) == 0);
  if (!stream) return false;
  const String contents = stream->read_all(call);
  const std::string_view from_first = contents.view().substr(
      stream->detects_line_ending ? std::min(contents.view().find_first_of("\r\n"), contents.size()) : contents.size());
  const char ending = from_first.starts_with('\r') && !from_first.starts_with("\r\n") ? '\r' : '\n';
  Array lines(call.heap());
  for (std::string_view rest = contents; !rest.empty() && !call.failed() && call.vm().tick();) {
    std::string_view line = rest.substr(0, std::min(rest.find(ending), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    if ((flags & IgnoreNewLines) != 0 && line.ends_with(ending)) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
    if (!line.empty() || (flags & SkipEmptyLines) == 0) lines->append(call.string(line));
  }
  return lines;
}

Value readfile(Call& call, std::string_view path, bool use_include_path, Resource* context) {
  const Ref<Stream> stream = open_argument(call, path, "rb", use_include_path, context);
  if (!stream) return false;
  const std::optional<std::size_t> count = stream->copy_to(call, nullptr);
  return count ? Value(*count) : Value(-1);
}

// Null if the value has no text.
String text_to_put(Vm& vm, const Value& data) {
  if (data.is_object() && data.as_object().klass().magic.to_string == nullptr) return {};
  if (!data.is_array()) return to_string(vm, data);
  StringBuilder joined(vm.heap);
  for (const auto [key, element] : data.as_array()) {
    joined << to_string(vm, element);
    if (vm.failed()) break;
  }
  return joined.finish();
}

Ref<Stream> open_for_putting(Call& call, std::string_view path, std::int64_t flags, Resource* context) {
  const bool appends = (flags & Append) != 0;
  const bool locks = (flags & Lock) != 0;
  if (locks && !appends && path.find("://") != std::string_view::npos &&
      !equals_ignoring_case(path.substr(0, 7), "file://")) {
    call.warning("Exclusive locks may only be set for regular files");
    return nullptr;
  }
  // A file to be locked is emptied only once the lock is held.
  Ref<Stream> stream = open_argument(call, path,
                                     appends ? "ab"
                                     : locks ? "cb"
                                             : "wb",
                                     (flags & UseIncludePath) != 0, context);
  if (!stream || !locks) return stream;
  if (!stream->supports_lock(call) || !stream->lock(call, LOCK_EX)) {
    warn_about(call, {}, {"Exclusive locks are not supported for this stream"});
    return nullptr;
  }
  if (!appends) stream->truncate(0);
  return stream;
}

Result<Value> file_put_contents(Call& call, std::string_view path, const Value& data, std::int64_t flags,
                                Resource* context) {
  // The data comes first, so that the file is left as it is if that throws.
  Stream* source = as_stream(data);
  if (data.is_resource() && source == nullptr) return invalid_resource(call, "stream");
  const String text = data.is_resource() ? String() : text_to_put(call.vm(), data);
  if (call.failed()) return Failed{};
  const Ref<Stream> stream = open_for_putting(call, path, flags, context);
  if (!stream) return false;
  if (source != nullptr) return or_false(source->copy_to(call, stream.get()));
  if (!text) return false;
  const std::optional<std::size_t> written = stream->write(call, text);
  if (written == text.size()) return *written;
  if (written) {
    warn_about(call, {}, {"Only ", *written, " of ", text.size(), " bytes written, possibly out of free disk space"});
  } else if (data.is_array()) {
    warn_about(call, {}, {"Failed to write ", text.size(), " bytes to ", path});
  }
  return false;
}

bool php_copy(Call& call, std::string_view from, std::string_view to, Resource* given) {
  if (!path_argument(call, 1, from) || !path_argument(call, 2, to)) return false;
  const OpenOptions options{.context = context_argument(call, given)};
  const bool is_plain = from.find(':') == std::string_view::npos;
  if (call.failed() || (is_plain && !check_open_basedir(call.vm(), from))) return false;
  struct stat source{};
  struct stat target{};
  if (status_of_url(call, from, 0, options.context, source)) {
    const bool target_exists =
        !S_ISDIR(source.st_mode) && status_of_url(call, to, status_flag::quiet, options.context, target);
    if (S_ISDIR(source.st_mode) || S_ISDIR(target.st_mode)) {
      call.warning("The ", S_ISDIR(source.st_mode) ? "first" : "second",
                   " argument to copy() function cannot be a directory");
      return false;
    }
    const bool has_numbers = source.st_ino != 0 && target.st_ino != 0;
    const bool is_same = has_numbers ? source.st_dev == target.st_dev && source.st_ino == target.st_ino : from == to;
    if (target_exists && is_same) return false;
  }
  const Ref<Stream> reader = open_stream(call, from, "rb", options);
  const Ref<Stream> writer = reader ? open_stream(call, to, "wb", options) : nullptr;
  if (!writer) return false;
  // The kernel copies as much as it can, and the streams then take the rest or report the error.
  constexpr std::size_t slice = 32 << 20;
  const auto copy_slice = [&] { return platform::copy_in_kernel(reader->descriptor(), writer->descriptor(), slice); };
  const bool are_files = S_ISREG(source.st_mode) && reader->descriptor() >= 0 && writer->wrapper_name == "plainfile";
  while (are_files && call_blocking(call.vm(), copy_slice) > 0) {
    if (call.failed() || !call.vm().limits.check()) return false;
  }
  const bool is_copied = !call.failed() && reader->copy_to(call, writer.get());
  reader->close();
  return is_copied;
}

constexpr auto functions = builtin_table(
    builtin<file_get_contents>("file_get_contents(string $filename, bool $use_include_path = false, "
                               "?resource $context = null, int $offset = 0, ?int $length = null): string|false"),
    builtin<file>("file(string $filename, int $flags = 0, ?resource $context = null): array|false"),
    builtin<readfile>(
        "readfile(string $filename, bool $use_include_path = false, ?resource $context = null): int|false"),
    builtin<file_put_contents>(
        "file_put_contents(string $filename, mixed $data, int $flags = 0, ?resource $context = null): int|false"),
    builtin<php_copy>("copy(string $from, string $to, ?resource $context = null): bool"));

constexpr std::string_view without_effect = " since 8.1, as the constant has no effect";
constexpr auto constants = builtin_table(
    constant("FILE_USE_INCLUDE_PATH", UseIncludePath), constant("FILE_IGNORE_NEW_LINES", IgnoreNewLines),
    constant("FILE_SKIP_EMPTY_LINES", SkipEmptyLines), constant("FILE_APPEND", Append),
    constant("FILE_NO_DEFAULT_CONTEXT", NoDefaultContext), constant("FILE_TEXT", 0).deprecated(without_effect),
    constant("FILE_BINARY", 0).deprecated(without_effect));

}  // namespace

extern constexpr Builtins file_contents_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
