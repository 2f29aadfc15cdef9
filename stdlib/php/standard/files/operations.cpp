// Making, renaming and removing files, folders and links.
#include <fcntl.h>

#include <cstdio>
#include <cstring>

#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/standard/files/changes.h"
#include "stdlib/php/standard/paths/paths.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

using Path = std::optional<std::string>;

// What the built-ins that take a path first and a context last begin with.
struct Target : Location {
  Ref<Resource> context;
};

// Nothing on failure.
std::optional<Target> locate_argument(Call& call, std::string_view url, Resource* given, bool follow_last = false) {
  Ref<Resource> context = path_argument(call, 1, url) ? context_argument(call, given) : nullptr;
  if (!context) return std::nullopt;
  Location location = locate(call, url);
  if (call.failed() || (location.is_file() && !check_open_basedir(call.vm(), location.path, follow_last))) {
    return std::nullopt;
  }
  return Target{std::move(location), std::move(context)};
}

// For the result of a change through a wrapper.
bool has_changed(Call& call, bool result) {
  forget_file_status(call.vm());
  return result;
}

bool has_wrapper(Call& call, const Location& location) {
  if (location.wrapper == nullptr) call.warning("Unable to locate stream wrapper");
  return location.wrapper != nullptr;
}

bool php_unlink(Call& call, std::string_view url, Resource* context) {
  const std::optional<Target> location = locate_argument(call, url, context);
  if (!location || !has_wrapper(call, *location)) return false;
  if (!location->is_file()) return has_changed(call, location->wrapper->unlink(call, url, location->context));
  const Path path = granted_path(call.vm(), location->path, FileAccess::Write, false);
  return (path && change_files(call.vm(), [&] { return unlink(path->c_str()); })) ||
         warn_of_errno(call, location->path);
}

// As change_files(), to make or remove the folder at `path`. Programs use folders as locks, and that must not cost them
// the cache of paths each time: an empty folder matters only to the paths that pass through it.
template <typename SystemCall>
bool change_folder(Vm& vm, std::string_view path, SystemCall system_call) {
  constexpr std::size_t most_searched = 2000;
  const int result = call_on_path(vm, system_call);
  const int error = errno;
  forget_file_status(vm);
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const PathCache::Targets& known = vm.state<PathCache>().targets();
  if (name.empty() || known.size() > most_searched || std::ranges::any_of(known, [name](const auto& entry) {
        return entry.second.is_folder && entry.second.path.ends_with(name);
      }))
    forget_paths(vm);
  errno = error;
  return result == 0;
}

bool php_rmdir(Call& call, std::string_view url, Resource* context) {
  const std::optional<Target> location = locate_argument(call, url, context);
  if (!location || location->wrapper == nullptr) return false;
  if (!location->is_file()) return has_changed(call, location->wrapper->remove_folder(call, url, location->context));
  const Path path = granted_path(call.vm(), location->path, FileAccess::Write, false);
  return (path && change_folder(call.vm(), *path, [&] { return rmdir(path->c_str()); })) ||
         warn_of_errno(call, location->path);
}

bool make_folder(Vm& vm, std::string_view name, mode_t mode) {
  const Path path = vm.system.resolve(name, FileAccess::Write, false);
  const bool needs_exact_mode = script_has_set_umask(vm);
  return path && !vm.failed() && change_folder(vm, *path, [&] {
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
  const std::optional<Target> location = locate_argument(call, url, context);
  if (!location || location->wrapper == nullptr) return false;
  if (!location->is_file()) {
    return has_changed(call, location->wrapper->make_folder(call, url, permissions, recursive, location->context));
  }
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

// The working folder is only a path, so it must be taken along.
bool rename_with_working_folder(Vm& vm, const std::string& from, const std::string& to) {
  const std::string working = vm.system.working_folder() + "/";
  const std::string_view name = base_name(from);
  const bool may_hold_it = working.find(concat("/", name, "/")) != std::string::npos;
  const Path old_place = may_hold_it ? vm.system.canonical(from, false) : std::nullopt;
  if (!change_files(vm, [&] { return rename(from.c_str(), to.c_str()); })) return false;
  if (old_place && working.starts_with(*old_place + "/")) {
    if (Path moved = real_path(to + working.substr(old_place->size()))) vm.system.set_working_folder(std::move(*moved));
  }
  return true;
}

bool php_rename(Call& call, std::string_view from_url, std::string_view to_url, Resource* context) {
  const std::optional<Target> source = locate_argument(call, from_url, context);
  if (!source || !path_argument(call, 2, to_url) || !has_wrapper(call, *source)) return false;
  const Location target = locate(call, to_url);
  if (call.failed()) return false;
  if (target.wrapper != source->wrapper && (source->is_file() || source->wrapper->can_rename())) {
    call.warning("Cannot rename a file across wrapper types");
    return false;
  }
  if (!source->is_file()) return has_changed(call, source->wrapper->rename(call, from_url, to_url, source->context));
  if (!check_open_basedir(call.vm(), target.path, false)) return false;
  const Path from = granted_path(call.vm(), source->path, FileAccess::Write, false);
  const Path to = from ? granted_path(call.vm(), target.path, FileAccess::Write, false) : std::nullopt;
  if (to && rename_with_working_folder(call.vm(), *from, *to)) return true;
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
    builtin<php_link>("link(string $target, string $link): bool"), builtin<php_umask>("umask(?int $mask = null): int"),
    builtin<sys_get_temp_dir>("sys_get_temp_dir(): string"),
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
