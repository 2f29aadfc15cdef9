#include "vm/system/open_basedir.h"

#include <algorithm>
#include <cerrno>

#include "vm/engine/vm.h"

namespace minphp {

bool apply_open_basedir(Vm& vm, std::string_view list) {
  const bool is_from_script = vm.frame != nullptr;
  const bool is_narrowing = is_from_script && !vm.system.base_folders.empty();
  if (list.find('\0') != std::string_view::npos) return false;
  std::vector<std::string> folders;
  for (std::string_view rest = list; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(':'));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    if (entry.empty()) continue;
    if (!vm.tick(100) || (is_from_script && !vm.system.resolve(entry, FileAccess::Read))) return false;
    // These are pinned to where they lead now, or chdir() or a new link could move them outwards.
    const bool is_pinned = is_narrowing || entry.find("..") != std::string_view::npos;
    const std::optional<std::string> folder = is_pinned ? vm.system.canonical(entry) : std::string(entry);
    if (!folder) return false;
    folders.push_back(folder->empty() ? "/" : *folder);
  }
  if (folders.empty() && (is_narrowing || !list.empty())) return false;
  vm.system.base_folders = std::move(folders);
  return true;
}

bool check_open_basedir(Vm& vm, std::string_view path, bool follow_last, std::string_view subject) {
  // What is not granted is left to the grants, whose refusal tells nothing of the path.
  if (vm.system.base_folders.empty() || vm.system.resolve(path, FileAccess::Read, follow_last) || errno != EPERM)
    return true;
  const bool is_in_builtin = vm.frame != nullptr && !vm.frame->has_instructions();
  const std::string name = subject.empty() && is_in_builtin ? concat(vm.frame->function->qualified_name()) : "";
  vm.warning(subject, name, "(): open_basedir restriction in effect. File(", path,
             ") is not within the allowed path(s): (", *vm.settings.get("open_basedir"), ")");
  errno = EPERM;
  return false;
}

}  // namespace minphp
