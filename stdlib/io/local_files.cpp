#include "stdlib/io/local_files.h"

#include <fcntl.h>

#include <cstdlib>
#include <cstring>

#include "base/platform/processes.h"
#include "stdlib/io/stream_wait.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

struct ChangedUmask final : PlainState<ChangedUmask> {};

int open_with_exact_mode(const char* path, int flags, mode_t mode) {
  const int created = open(path, flags | O_EXCL, mode);
  if (created >= 0) fchmod(created, mode);
  return created >= 0 || errno != EEXIST ? created : open(path, flags, mode);
}

bool is_named_pipe(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 && S_ISFIFO(file.st_mode);
}

bool inherits_umask(Vm& vm) { return vm.system.grants().all_files && !script_has_set_umask(vm); }

}  // namespace

std::optional<std::string> granted_path(Vm& vm, std::string_view path, FileAccess access, bool follow_last) {
  if (!check_open_basedir(vm, path, follow_last)) return std::nullopt;
  return vm.system.resolve_granted(path, access, follow_last);
}

std::optional<std::string> granted_path(Call& call, std::string_view url, FileAccess access, bool follow_last) {
  const Location location = locate(call, url);
  return granted_path(call.vm(), location.is_file() && !call.failed() ? location.path : "", access, follow_last);
}

OwnedDescriptor open_file(Vm& vm, const std::string& path, int flags) {
  const mode_t mode = creation_mode(vm, 0666);
  const bool may_create = (flags & O_CREAT) != 0;
  const bool needs_exact_mode = may_create && script_has_set_umask(vm);
  if (may_create) forget_file_status(vm);
  // Without O_NONBLOCK, opening a named pipe holds the thread until something opens the other end.
  flags |= O_CLOEXEC | O_NOCTTY | O_NONBLOCK;
  const auto try_to_open = [&] {
    return needs_exact_mode ? open_with_exact_mode(path.c_str(), flags, mode) : open(path.c_str(), flags, mode);
  };
  const FileAccess access = (flags & O_ACCMODE) == O_RDONLY ? FileAccess::Read : FileAccess::Write;
  for (Backoff backoff;;) {
    OwnedDescriptor file(open_resolved(vm, path, access, [&] { return call_on_path(vm, try_to_open); }));
    if (file || errno != ENXIO || !is_named_pipe(path)) return file;
    if (vm.failed() || !backoff.pause(vm) || granted_path(vm, path, FileAccess::Write) != path) break;
  }
  errno = EINTR;
  return OwnedDescriptor();
}

Folder open_listing(Vm& vm, const std::string& path) {
  OwnedDescriptor folder = open_file(vm, path, O_RDONLY | O_DIRECTORY);
  Folder listing(folder ? fdopendir(folder.get()) : nullptr);
  if (listing) static_cast<void>(folder.release());
  return listing;
}

unsigned current_umask(Vm& vm) {
  if (!inherits_umask(vm)) return vm.system.umask;
  std::optional<mode_t> mask;
  with_spare_descriptors([&] { mask = platform::read_umask(); });
  return mask.value_or(vm.system.umask);
}

mode_t creation_mode(Vm& vm, mode_t wanted) { return inherits_umask(vm) ? wanted : wanted & ~vm.system.umask; }

void set_umask(Vm& vm, unsigned mask) {
  vm.state<ChangedUmask>();
  vm.system.umask = mask & 0777;
}

bool script_has_set_umask(Vm& vm) { return vm.states.find<ChangedUmask>() != nullptr; }

std::string temporary_folder(Vm& vm) {
  std::string_view folder = vm.settings.get("sys_temp_dir").value_or("");
  for (const auto& [name, value] : vm.system.environment()) {
    if (folder.empty() && name == "TMPDIR") folder = value;
  }
  if (folder.size() > 1 && folder.ends_with('/')) folder.remove_suffix(1);
  return std::string(folder.empty() ? "/tmp" : folder);
}

OwnedDescriptor make_temporary_file(Vm& vm, std::string_view folder, std::string_view prefix, std::string& path) {
  const std::optional<std::string> granted = vm.system.resolve_granted(folder, FileAccess::Write);
  const std::optional<std::string> real = granted ? real_path(*granted) : std::nullopt;
  if (!real) return OwnedDescriptor();
  path = concat(*real, real->ends_with('/') ? "" : "/", prefix, "XXXXXX");
  return OwnedDescriptor(above_standard(mkostemp(path.data(), O_CLOEXEC)));
}

}  // namespace minphp
