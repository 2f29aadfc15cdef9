// Special files, access rights and terminals.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "base/platform/unix_extras.h"
#include "stdlib/io/local_files.h"
#include "stdlib/php/posix/last_error.h"
#include "stdlib/support/arguments.h"

namespace minphp::posix {
namespace {

// Nothing, with the last error set or a failure, if the path is not granted.
std::optional<std::string> path_for(Call& call, std::string_view path, FileAccess access, bool follow_last = true) {
  if (!path_argument(call, 1, path)) return std::nullopt;
  std::optional<std::string> granted = call.vm().system.resolve(path, access, follow_last);
  succeeded(call, granted.has_value());
  return granted;
}

bool make_node(Call& call, std::string_view name, mode_t mode, dev_t device) {
  const std::optional<std::string> path = path_for(call, name, FileAccess::Write, false);
  // A device would lead out of the granted folders.
  if (!path || ((S_ISCHR(mode) || S_ISBLK(mode)) && !may_change(call))) return false;
  const mode_t permissions = creation_mode(call.vm(), mode & ~S_IFMT);
  if (!succeeded(call, mknod(path->c_str(), (mode & S_IFMT) | permissions, device) == 0)) return false;
  if (script_has_set_umask(call.vm())) chmod(path->c_str(), permissions);
  return true;
}

bool posix_mkfifo(Call& call, std::string_view path, std::int64_t permissions) {
  return make_node(call, path, S_IFIFO | (permissions & 07777), 0);
}

Result<bool> posix_mknod(Call& call, std::string_view path, std::int64_t flags, std::int64_t major,
                         std::int64_t minor) {
  const auto mode = static_cast<mode_t>(flags);
  if (!S_ISCHR(mode) && !S_ISBLK(mode)) return make_node(call, path, mode, 0);
  if (major == 0) return call.value_error(3, "cannot be 0 for the POSIX_S_IFCHR and POSIX_S_IFBLK modes");
  return make_node(call, path, mode,
                   platform::device_number(static_cast<unsigned>(major), static_cast<unsigned>(minor)));
}

template <int whose>
Result<bool> has_access(Call& call, std::string_view name, std::int64_t flags) {
  if (name.empty() && whose == AT_EACCESS) return call.value_error(1, "must not be empty");
  if (name.empty() || name.size() >= PATH_MAX) return fail(call, EIO);
  const auto path = path_for(call, name, (flags & W_OK) != 0 ? FileAccess::Write : FileAccess::Read);
  return path && succeeded(call, faccessat(AT_FDCWD, path->c_str(), static_cast<int>(flags), whose) == 0);
}

Value working_folder(Call& call) {
  const std::string& folder = call.vm().system.working_folder();
  return folder.empty() ? Value(fail(call, ENOENT)) : Value(call.string(folder));
}

enum class WrongType : bool { Warns, Throws };

// -1 if there is none, which has then been reported.
int descriptor_of(Call& call, const Value& given, WrongType wrong_type) {
  if (given.is_resource()) {
    const Stream* stream = stream_argument(call, 1, given.as_resource());
    if (stream == nullptr) return -1;
    if (stream->descriptor() < 0) call.warning("Could not use stream of type '", stream->transport_name, "'");
    return stream->descriptor();
  }
  Value number = given.is_null() ? Value(0) : given;
  if (!number.is_int() && !coerce_scalar(call.vm(), number, type_mask::integer)) {
    const std::string problem = concat("must be of type int|resource, ", value_name(given), " given");
    if (wrong_type == WrongType::Throws) call.type_error(1, problem);
    if (wrong_type == WrongType::Warns) call.warning("Argument #1 ($file_descriptor) ", problem);
    return -1;
  }
  if (number.as_int() < 0 || number.as_int() > INT_MAX) {
    call.warning("Argument #1 ($file_descriptor) must be between 0 and ", INT_MAX);
    fail(call, EBADF);
    return -1;
  }
  // Any other number may be the host's.
  const bool is_standard = number.as_int() <= STDERR_FILENO && call.vm().system.grants().standard_streams;
  return is_standard || may_change(call) ? static_cast<int>(number.as_int()) : -1;
}

bool is_terminal(Call& call, const Value& given) {
  const int descriptor = descriptor_of(call, given, WrongType::Warns);
  return descriptor >= 0 && succeeded(call, isatty(descriptor) != 0);
}

Value terminal_name(Call& call, const Value& given) {
  const int descriptor = descriptor_of(call, given, WrongType::Warns);
  if (descriptor < 0) return false;
  std::array<char, PATH_MAX> name{};
  const int error = ttyname_r(descriptor, name.data(), name.size());
  return error == 0 ? Value(call.string(name.data())) : Value(fail(call, error));
}

// A limit that does not exist is -1, and no error.
template <typename Ask>
Value file_limit(Call& call, Ask ask) {
  errno = 0;
  const std::int64_t limit = ask();
  return succeeded(call, limit >= 0 || errno == 0) ? Value(limit) : Value(false);
}

Result<Value> limit_for_path(Call& call, std::string_view name, std::int64_t limit) {
  if (name.empty()) return call.value_error(1, "must not be empty");
  const std::optional<std::string> path = path_for(call, name, FileAccess::Read);
  return path ? file_limit(call, [&] { return pathconf(path->c_str(), static_cast<int>(limit)); }) : false;
}

Value limit_for_descriptor(Call& call, const Value& given, std::int64_t limit) {
  const int descriptor = descriptor_of(call, given, WrongType::Throws);
  return descriptor >= 0 ? file_limit(call, [&] { return fpathconf(descriptor, static_cast<int>(limit)); }) : false;
}

constexpr auto functions = builtin_table(
    builtin<terminal_name>("posix_ttyname($file_descriptor): string|false"),
    builtin<is_terminal>("posix_isatty($file_descriptor): bool"),
    builtin<working_folder>("posix_getcwd(): string|false"),
    builtin<posix_mkfifo>("posix_mkfifo(string $filename, int $permissions): bool"),
    builtin<posix_mknod>("posix_mknod(string $filename, int $flags, int $major = 0, int $minor = 0): bool"),
    builtin<has_access<0>>("posix_access(string $filename, int $flags = 0): bool"),
    builtin<has_access<AT_EACCESS>>("posix_eaccess(string $filename, int $flags = 0): bool"),
    builtin<limit_for_path>("posix_pathconf(string $path, int $name): int|false"),
    builtin<limit_for_descriptor>("posix_fpathconf($file_descriptor, int $name): int|false"));

constexpr auto constants = builtin_table(
    constant("POSIX_F_OK", F_OK), constant("POSIX_X_OK", X_OK), constant("POSIX_W_OK", W_OK),
    constant("POSIX_R_OK", R_OK), constant("POSIX_S_IFREG", S_IFREG), constant("POSIX_S_IFCHR", S_IFCHR),
    constant("POSIX_S_IFBLK", S_IFBLK), constant("POSIX_S_IFIFO", S_IFIFO), constant("POSIX_S_IFSOCK", S_IFSOCK),
    constant("POSIX_PC_LINK_MAX", _PC_LINK_MAX), constant("POSIX_PC_MAX_CANON", _PC_MAX_CANON),
    constant("POSIX_PC_MAX_INPUT", _PC_MAX_INPUT), constant("POSIX_PC_NAME_MAX", _PC_NAME_MAX),
    constant("POSIX_PC_PATH_MAX", _PC_PATH_MAX), constant("POSIX_PC_PIPE_BUF", _PC_PIPE_BUF),
    constant("POSIX_PC_CHOWN_RESTRICTED", _PC_CHOWN_RESTRICTED), constant("POSIX_PC_NO_TRUNC", _PC_NO_TRUNC),
    constant("POSIX_PC_ALLOC_SIZE_MIN", _PC_ALLOC_SIZE_MIN), constant("POSIX_PC_SYMLINK_MAX", _PC_SYMLINK_MAX));

}  // namespace

extern constexpr Builtins file_builtins{.functions = functions, .constants = constants};

}  // namespace minphp::posix
