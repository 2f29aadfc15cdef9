#include "vm/engine/system.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

namespace minphp {
namespace {

constexpr int most_links = 40;  // as Linux has it

std::nullopt_t refuse(int error) {
  errno = error;
  return std::nullopt;
}

// The same place by a path with no link, "." or ".." in it; the root is "". Unlike realpath() it takes names that do
// not exist yet, and follows a dangling link, through which a write would create a file wherever the link points.
std::optional<std::string> without_links(std::string rest, bool follow_last) {
  std::string walked;
  std::array<char, PATH_MAX> target;
  int links = 0;
  for (std::size_t start = 0; start < rest.size();) {
    const std::size_t end = std::min(rest.find('/', start), rest.size());
    const std::string_view name = std::string_view(rest).substr(start, end - start);
    start = end + 1;
    if (name.empty() || name == ".") continue;
    if (name == "..") {
      if (!walked.empty()) walked.resize(walked.rfind('/'));
      continue;
    }
    const std::size_t parent_size = walked.size();
    walked.append("/").append(name);
    if (end == rest.size() && !follow_last) break;
    const ssize_t size = readlink(walked.c_str(), target.data(), target.size());
    if (size < 0) {
      // Only these say that it is no link.
      if (errno == EINVAL || errno == ENOENT || errno == ENOTDIR) continue;
      return std::nullopt;
    }
    if (++links > most_links) return refuse(ELOOP);
    rest.replace(0, end, target.data(), static_cast<std::size_t>(size));
    start = 0;
    walked.resize(target[0] == '/' ? 0 : parent_size);
  }
  return walked;
}

bool lies_in(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

// Nothing, with errno set, for a relative path without a base.
std::optional<std::string> absolute(const std::string& base, std::string_view path) {
  if (path.starts_with('/')) return std::string(path);
  if (base.empty()) return refuse(ENOENT);
  return std::string(base).append(base.ends_with('/') ? "" : "/").append(path);
}

std::string process_working_folder() {
  std::array<char, PATH_MAX> buffer;
  return getcwd(buffer.data(), buffer.size()) != nullptr ? buffer.data() : "";
}

bool is_path(std::string_view text) { return !text.empty() && text.find('\0') == std::string_view::npos; }

}  // namespace

void System::grant(SystemGrants grants) {
  std::vector<SystemGrants::Folder> folders;
  for (const SystemGrants::Folder& folder : grants.folders) {
    if (!is_path(folder.path)) continue;
    std::optional<std::string> real = absolute(process_working_folder(), folder.path);
    if (real) real = without_links(std::move(*real), true);
    if (real) folders.push_back({std::move(*real), folder.access});
  }
  grants_ = std::move(grants);
  grants_.folders = std::move(folders);
}

std::optional<std::string> System::canonical(std::string_view path, bool follow_last) {
  if (path.size() >= PATH_MAX) return refuse(ENAMETOOLONG);
  std::optional<std::string> whole = absolute(working_folder(), path);
  return whole ? without_links(std::move(*whole), follow_last) : std::nullopt;
}

// As in PHP, the entries are looked up each time, so "." follows chdir(), and a link is judged by where it leads.
bool System::is_in_base_folders(std::string_view path, bool follow_last) {
  if (base_folders.empty()) return true;
  const std::optional<std::string> real = canonical(path, follow_last);
  const auto holds_path = [&](const std::string& entry) {
    const std::optional<std::string> folder = canonical(entry);
    return folder && lies_in(*real, *folder);
  };
  return real && std::ranges::any_of(base_folders, holds_path) && (follow_last || is_in_base_folders(path));
}

std::optional<std::string> System::resolve(std::string_view path, FileAccess access, bool follow_last) {
  std::optional<std::string> granted = resolve_granted(path, access, follow_last);
  if (granted && !is_in_base_folders(path, follow_last)) return refuse(EPERM);
  return granted;
}

std::optional<std::string> System::resolve_granted(std::string_view path, FileAccess access, bool follow_last) {
  if (!is_path(path)) return refuse(ENOENT);
  if (!grants_.all_files && grants_.folders.empty()) return refuse(EACCES);
  if (path.size() >= PATH_MAX) return refuse(ENAMETOOLONG);
  if (grants_.all_files) return path.starts_with('/') ? std::string(path) : absolute(working_folder(), path);

  std::optional<std::string> real = canonical(path, follow_last);
  // One answer for every refusal, so that it tells nothing of what lies outside.
  if (!real) return refuse(EACCES);
  for (const SystemGrants::Folder& folder : grants_.folders) {
    if (!lies_in(*real, folder.path)) continue;
    // To remove or rename the folder itself is to write to its parent.
    const bool changes_parent = !follow_last && real->size() == folder.path.size();
    if (access == FileAccess::Write && (folder.access != FileAccess::Write || changes_parent)) continue;
    if (real->empty() || path.ends_with('/')) *real += '/';
    return real;
  }
  return refuse(EACCES);
}

bool System::allows(const sockaddr& address) const {
  return grants_.network && (grants_.address_filter == nullptr || grants_.address_filter->allows(address));
}

const std::string& System::working_folder() {
  if (!working_folder_) {
    working_folder_ = grants_.all_files || !grants_.folders.empty() ? process_working_folder() : "/";
  }
  return *working_folder_;
}

System::Variables& System::environment() {
  if (environment_) return *environment_;
  environment_.emplace();
  for (char** entry = environ; grants_.environment && entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) environment_->emplace_back(text.substr(0, equals), text.substr(equals + 1));
  }
  return *environment_;
}

}  // namespace minphp
