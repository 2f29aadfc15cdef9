// From a script's name for a file to a system call
//
// Every built-in that names a file takes the same steps. locate() picks the wrapper. granted_path() resolves the
// rest against the engine's working folder, and checks it against open_basedir and the folders that the host has
// granted; only its result may go to the operating system. A call that can take long then goes through call_on_path(),
// which uses the thread pool if the script has asked for files to give way to other coroutines.
//
// Several engines may share a process, so none changes the process's umask: each has its own, which is applied here.
#pragma once

#include <dirent.h>
#include <sys/stat.h>

#include <cerrno>
#include <optional>
#include <string>
#include <string_view>

#include "stdlib/io/descriptor_stream.h"
#include "stdlib/io/file_status.h"
#include "stdlib/io/wrapper.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/system.h"

namespace minphp {

struct FolderCloser {
  void operator()(DIR* folder) const { closedir(folder); }
};
using Folder = std::unique_ptr<DIR, FolderCloser>;

// The path to give to the operating system. Nothing, with errno set, if it is not granted or not a file's.
// It warns of a path that open_basedir forbids. Where PHP then says no more, call check_open_basedir() first.
std::optional<std::string> granted_path(Vm& vm, std::string_view path, FileAccess access, bool follow_last = true);
std::optional<std::string> granted_path(Call& call, std::string_view url, FileAccess access, bool follow_last = true);

// Whether a call on a local file lets other coroutines run: the script has asked for that, and there are some.
inline bool files_give_way(Vm& vm) { return !Loop::is_alone(vm) && is_hooked(vm, hook::file); }

// Runs a system call that can take long, off this thread if files give way, and keeps its errno.
template <typename SystemCall>
auto call_blocking(Vm& vm, SystemCall system_call) {
  if (!files_give_way(vm)) return system_call();
  decltype(system_call()) result{};
  int error = 0;
  run_blocking(vm, [&] {
    result = system_call();
    error = errno;
  });
  errno = error;
  return result;
}

// As call_blocking(), for a call that takes a granted path. Where paths are confined it stays on this thread, or
// another coroutine could put a link in the path between the check and the use.
template <typename SystemCall>
auto call_on_path(Vm& vm, SystemCall system_call) {
  return vm.system.confines_paths() ? system_call() : call_blocking(vm, system_call);
}

// As open(2) on a granted path, with the engine's umask.
OwnedDescriptor open_file(Vm& vm, const std::string& path, int flags);
// As opendir(3) on a granted path.
Folder open_listing(Vm& vm, const std::string& path);

unsigned current_umask(Vm& vm);
// The permissions to ask the operating system for.
mode_t creation_mode(Vm& vm, mode_t wanted);
void set_umask(Vm& vm, unsigned mask);
// The process's umask applies to whatever is created, so a looser one of the script's has to be made good afterwards.
bool script_has_set_umask(Vm& vm);

std::string temporary_folder(Vm& vm);
// Creates a file of a new name, if the folder is granted, and says where in `path`. No PHP code runs meanwhile.
// As in PHP, open_basedir is not asked, so check a folder that the script has chosen.
OwnedDescriptor make_temporary_file(Vm& vm, std::string_view folder, std::string_view prefix, std::string& path);

}  // namespace minphp
