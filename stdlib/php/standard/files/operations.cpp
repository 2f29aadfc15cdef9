// Making, renaming and removing files, folders and links.
#include <fcntl.h>

#include <cstdio>
#include <cstring>

#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/standard/paths/paths.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

using Path = std::optional<std::string>;

// Runs a system call, which gives 0 for success.
template <typename SystemCall>
bool change_files(Vm& vm, SystemCall system_call) {
  const int result = call_on_path(vm, system_call);
  forget_file_status(vm);
  forget_paths(vm);
  return result == 0;
}

// Gives false for the built-in to return.
bool warn_of_errno(Call& call, std::string_view subject = {}) {
  warn_about(call, subject, {std::strerror(errno)});
  return false;
}

// What the built-ins that take a path first and a context last begin with. Nothing on failure.
std::optional<Location> locate_argument(Call& call, std::string_view url, Resource* context, bool follow_last = false) {
  if (!path_argument(call, 1, url) || !context_argument(call, context)) return std::nullopt;
  const Location location = locate(call, url);
  const bool is_forbidden = location.is_file() && !check_open_basedir(call.vm(), location.path, follow_last);
  return is_forbidden || call.failed() ? std::nullopt : std::optional(location);
}

bool php_unlink(Call& call, std::string_view url, Resource* context) {
  const std::optional<Location> location = locate_argument(call, url, context);
  if (!location) return false;
  if (!location->is_file()) {
    call.warning(location->wrapper_name(), " does not allow unlinking");
    return false;
  }
  const Path path = granted_path(call.vm(), location->path, FileAccess::Write, false);
  return (path && change_files(call.vm(), [&] { return unlink(path->c_str()); })) ||
         warn_of_errno(call, location->path);
}

bool php_rmdir(Call& call, std::string_view url, Resource* context) {
  const std::optional<Location> location = locate_argument(call, url, context);
  if (!location || !location->is_file()) return false;
  const Path path = granted_path(call.vm(), location->path, FileAccess::Write, false);
  return (path && change_files(call.vm(), [&] { return rmdir(path->c_str()); })) || warn_of_errno(call, location->path);
}

bool make_folder(Vm& vm, std::string_view name, mode_t mode) {
  const Path path = vm.system.resolve(name, FileAccess::Write, false);
  const bool needs_exact_mode = script_has_set_umask(vm);
  return path && !vm.failed() && change_files(vm, [&] {
           if (mkdir(path->c_str(), mode) != 0) return -1;
           struct stat made{};
           if (needs_exact_mode && stat(path->c_str(), &made) == 0) chmod(path->c_str(), made.st_mode | (mode & 0777));
           return 0;
         });
}

// Each missing folder is checked against the grants as it is made.
bool make_folders(Vm& vm, std::string_view path, mode_t mode) {
  if (make_folder(vm, path, mode)) return true;
  if (errno != ENOENT || path.empty()) return false;
  while (path.ends_with('/')) path.remove_suffix(1);
  for (std::size_t slash = path.find('/', 1); slash != std::string_view::npos; slash = path.find('/', slash + 1)) {
    make_folder(vm, path.substr(0, slash), mode);
  }
  // "a/b/." and "a/b/.." have come to exist on the way.
  return make_folder(vm, path, mode) || (errno == EEXIST && (path.ends_with("/.") || path.ends_with("/..")));
}

bool php_mkdir(Call& call, std::string_view url, std::int64_t permissions, bool recursive, Resource* context) {
  const std::optional<Location> location = locate_argument(call, url, context);
  if (!location || !location->is_file()) return false;
  const mode_t mode = creation_mode(call.vm(), static_cast<mode_t>(permissions) & 07777);
  return (recursive ? make_folders : make_folder)(call.vm(), location->path, mode) || warn_of_errno(call);
}

// The target is replaced, and the source removed, only once the copy is whole.
bool move_between_devices(Call& call, const std::string& from, const std::string& to) {
  Vm& vm = call.vm();
  struct stat file{};
  if (stat(from.c_str(), &file) != 0) return false;
  if (!S_ISREG(file.st_mode)) {
    errno = EXDEV;
    return false;
  }
  OwnedDescriptor source = open_file(vm, from, O_RDONLY);
  std::string partial;
  OwnedDescriptor target = source ? make_temporary_file(vm, folder_name(to), ".php", partial) : OwnedDescriptor();
  if (!target) return false;
  std::ignore = fchown(target.get(), file.st_uid, file.st_gid);
  fchmod(target.get(), file.st_mode & 07777);
  const auto reader = make_resource<DescriptorStream>(vm, std::move(source), "r");
  const auto writer = make_resource<DescriptorStream>(vm, std::move(target), "w");
  reader->fills_reads = true;
  // Other coroutines run during the copy, and may change where the paths lead.
  const auto is_granted = [&](const std::string& path) {
    return vm.system.resolve(path, FileAccess::Write, false) == path;
  };
  if (reader->copy_to(call, writer.get()) && is_granted(from) && is_granted(to) &&
      change_files(vm, [&] { return rename(partial.c_str(), to.c_str()); })) {
    return change_files(vm, [&] { return unlink(from.c_str()); });
  }
  const int error = errno;
  unlink(partial.c_str());
  errno = error;
  return false;
}

bool php_rename(Call& call, std::string_view from_url, std::string_view to_url, Resource* context) {
  const std::optional<Location> source = locate_argument(call, from_url, context);
  if (!source || !path_argument(call, 2, to_url)) return false;
  if (!source->is_file()) {
    call.warning(source->wrapper_name(), " wrapper does not support renaming");
    return false;
  }
  const Location target = locate(call, to_url);
  if (call.failed()) return false;
  if (!target.is_file()) {
    call.warning("Cannot rename a file across wrapper types");
    return false;
  }
  if (!check_open_basedir(call.vm(), target.path, false)) return false;
  const Path from = granted_path(call.vm(), source->path, FileAccess::Write, false);
  const Path to = from ? granted_path(call.vm(), target.path, FileAccess::Write, false) : std::nullopt;
  if (to && change_files(call.vm(), [&] { return rename(from->c_str(), to->c_str()); })) return true;
  if (to && errno == EXDEV && move_between_devices(call, *from, *to)) return true;
  const int error = errno;
  warn_about(call, concat(source->path, ",", target.path), {std::strerror(error)});
  return false;
}

bool php_symlink(Call& call, const String& target, std::string_view name) {
  if (!path_argument(call, 1, target) || !path_argument(call, 2, name)) return false;
  Vm& vm = call.vm();
  if (!check_open_basedir(vm, name, false)) return false;
  const Path path = granted_path(vm, name, FileAccess::Write, false);
  if (!path) return warn_of_errno(call);
  // A link out of the allowed folders would not serve the script, but could mislead the host or race another engine.
  const std::string end = concat(target.view().starts_with('/') ? "" : concat(folder_name(*path), "/"), target);
  if (!check_open_basedir(vm, end)) return false;
  const bool is_granted = vm.system.resolve_granted(end, FileAccess::Write).has_value();
  return (is_granted && change_files(vm, [&] { return symlink(target.c_str(), path->c_str()); })) ||
         warn_of_errno(call);
}

bool php_link(Call& call, std::string_view target, std::string_view name) {
  if (!path_argument(call, 1, target) || !path_argument(call, 2, name)) return false;
  if (!check_open_basedir(call.vm(), target, false) || !check_open_basedir(call.vm(), name, false)) return false;
  // The new name could be written through, so the old one must be writable too.
  const Path from = granted_path(call.vm(), target, FileAccess::Write, false);
  const Path to = from ? granted_path(call.vm(), name, FileAccess::Write, false) : std::nullopt;
  return (to && change_files(call.vm(), [&] { return link(from->c_str(), to->c_str()); })) || warn_of_errno(call);
}

bool php_chmod(Call& call, std::string_view url, std::int64_t permissions) {
  const std::optional<Location> location = locate_argument(call, url, nullptr, true);
  if (!location) return false;
  if (!location->is_file()) {
    call.warning("Cannot call chmod() for a non-standard stream");
    return false;
  }
  const Path path = granted_path(call.vm(), location->path, FileAccess::Write);
  // A file that runs with the host's rights is a process by another route.
  const mode_t allowed = call.vm().system.grants().processes ? 07777 : 01777;
  const mode_t mode = static_cast<mode_t>(permissions) & allowed;
  return (path && change_files(call.vm(), [&] { return chmod(path->c_str(), mode); })) || warn_of_errno(call);
}

Result<bool> php_touch(Call& call, std::string_view url, std::optional<std::int64_t> modified,
                       std::optional<std::int64_t> accessed) {
  const std::optional<Location> location = locate_argument(call, url, nullptr, true);
  if (!location || url.empty()) return false;
  if (!modified && accessed) return call.value_error(2, "cannot be null when argument #3 ($atime) is an integer");
  if (!location->is_file()) {
    if (!modified) return static_cast<bool>(open_stream(call, url, "c"));
    call.warning("Cannot call touch() for a non-standard stream");
    return false;
  }
  const Path path = granted_path(call.vm(), location->path, FileAccess::Write);
  if (!path || (access(path->c_str(), F_OK) != 0 && !open_file(call.vm(), *path, O_WRONLY | O_CREAT))) {
    warn_about(call, {}, {"Unable to create file ", location->path, " because ", std::strerror(errno)});
    return false;
  }
  const std::array times{timespec{.tv_sec = accessed.value_or(modified.value_or(0))},
                         timespec{.tv_sec = modified.value_or(0)}};
  if (change_files(call.vm(),
                   [&] { return utimensat(AT_FDCWD, path->c_str(), modified ? times.data() : nullptr, 0); })) {
    return true;
  }
  warn_about(call, {}, {"Utime failed: ", std::strerror(errno)});
  return false;
}

unsigned php_umask(Call& call, std::optional<std::int64_t> mask) {
  const unsigned before = current_umask(call.vm());
  if (mask) set_umask(call.vm(), static_cast<unsigned>(*mask));
  return before;
}

String sys_get_temp_dir(Call& call) { return call.string(temporary_folder(call.vm())); }

Result<Value> php_tempnam(Call& call, std::string_view folder, std::string_view prefix) {
  if (!path_argument(call, 1, folder) || !path_argument(call, 2, prefix)) return Failed{};
  Vm& vm = call.vm();
  prefix = base_name(prefix).substr(0, 63);
  std::string path;
  const auto make_in = [&](std::string_view chosen) {
    return OwnedDescriptor(open_descriptor(vm, [&] {
      return vm.system.resolve(chosen, FileAccess::Write) ? make_temporary_file(vm, chosen, prefix, path).release()
                                                          : -1;
    }));
  };
  if (!check_open_basedir(vm, folder)) return false;
  if (make_in(folder)) return call.string(path);
  const std::string fallback = temporary_folder(vm);
  if (!check_open_basedir(vm, fallback) || !make_in(fallback)) return false;
  if (!folder.empty()) call.notice("file created in the system's temporary directory");
  return call.string(path);
}

// It keeps its name while it is open, because scripts pass that on.
class TemporaryFile final : public DescriptorStream {
 public:
  TemporaryFile(Vm& vm, OwnedDescriptor file, std::string path)
      : DescriptorStream(vm, std::move(file), "r+b"), path_(std::move(path)) {
    wrapper_name = "plainfile";
    uri = String(vm.heap, path_);
    fills_reads = true;
  }
  ~TemporaryFile() override {
    if (!is_closed()) remove();
  }

 private:
  void remove() {
    unlink(path_.c_str());
    forget_paths(vm_);
  }
  int closed() override {
    remove();
    return DescriptorStream::closed();
  }

  std::string path_;
};

Value php_tmpfile(Call& call) {
  std::string path;
  Vm& vm = call.vm();
  OwnedDescriptor file(
      open_descriptor(vm, [&] { return make_temporary_file(vm, temporary_folder(vm), "php", path).release(); }));
  if (!file) return false;
  return make_resource<TemporaryFile>(call.vm(), std::move(file), std::move(path));
}

constexpr auto functions = builtin_table(
    builtin<php_unlink>("unlink(string $filename, ?resource $context = null): bool"),
    builtin<php_rmdir>("rmdir(string $directory, ?resource $context = null): bool"),
    builtin<php_mkdir>(
        "mkdir(string $directory, int $permissions = 0777, bool $recursive = false, ?resource $context = null): bool"),
    builtin<php_rename>("rename(string $from, string $to, ?resource $context = null): bool"),
    builtin<php_symlink>("symlink(string $target, string $link): bool"),
    builtin<php_link>("link(string $target, string $link): bool"),
    builtin<php_chmod>("chmod(string $filename, int $permissions): bool"),
    builtin<php_touch>("touch(string $filename, ?int $mtime = null, ?int $atime = null): bool"),
    builtin<php_umask>("umask(?int $mask = null): int"), builtin<sys_get_temp_dir>("sys_get_temp_dir(): string"),
    builtin<php_tempnam>("tempnam(string $directory, string $prefix): string|false"),
    builtin<php_tmpfile>("tmpfile()"));

// tmpfile() does not ask open_basedir, so a script must not move the folder out of that.
bool apply_temporary_folder(Vm& vm, std::string_view folder) {
  return vm.frame == nullptr || vm.settings.is_from_host("sys_temp_dir", folder) || check_open_basedir(vm, folder);
}

constexpr auto settings = builtin_table(setting("sys_temp_dir", "", apply_temporary_folder));

}  // namespace

extern constexpr Builtins file_operation_builtins{.functions = functions, .settings = settings};

}  // namespace minphp
