// Changing a file's permissions, times and owners.
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>

#include "stdlib/io/opening.h"
#include "stdlib/php/standard/files/changes.h"

namespace minphp {
namespace {

// The path of a local file, which the caller is to change. Otherwise nothing, and `result` is the built-in's.
std::optional<std::string_view> local_or_changed(Call& call, std::string_view url, Metadata kind, const Value& value,
                                                 bool follow_last, bool& result) {
  if (!path_argument(call, 1, url)) return std::nullopt;
  const Location location = locate(call, url);
  if (call.failed()) return std::nullopt;
  if (location.is_file()) {
    return check_open_basedir(call.vm(), location.path, follow_last) ? std::optional(location.path) : std::nullopt;
  }
  const std::optional<bool> changed =
      location.wrapper != nullptr ? location.wrapper->change_metadata(call, url, kind, value) : std::nullopt;
  forget_file_status(call.vm());
  if (changed) {
    result = *changed;
  } else if (kind == Metadata::Times && value.as_array().empty()) {
    result = static_cast<bool>(open_stream(call, url, "c"));
  } else {
    const std::string_view name = call.frame().function->name;
    call.warning("Cannot call ", name.substr(follow_last ? 0 : 1), "() for a non-standard stream");
  }
  return std::nullopt;
}

bool php_chmod(Call& call, std::string_view url, std::int64_t permissions) {
  bool result = false;
  const auto local = local_or_changed(call, url, Metadata::Permissions, permissions, true, result);
  if (!local) return result;
  const auto path = granted_path(call.vm(), *local, FileAccess::Write);
  // A file that runs with the host's rights is a process by another route.
  const mode_t allowed = call.vm().system.grants().processes ? 07777 : 01777;
  const mode_t mode = static_cast<mode_t>(permissions) & allowed;
  return (path && change_files(call.vm(), [&] { return chmod(path->c_str(), mode); })) || warn_of_errno(call);
}

Result<bool> php_touch(Call& call, std::string_view url, std::optional<std::int64_t> modified,
                       std::optional<std::int64_t> accessed) {
  if (url.empty()) return false;
  if (!modified && accessed) return call.value_error(2, "cannot be null when argument #3 ($atime) is an integer");
  const Array given =
      modified ? Array::list(call.heap(), std::array<Value, 2>{*modified, accessed.value_or(*modified)}) : Array();
  bool result = false;
  const auto local = local_or_changed(call, url, Metadata::Times, given, true, result);
  if (!local) return result;
  const auto path = granted_path(call.vm(), *local, FileAccess::Write);
  if (!path || (access(path->c_str(), F_OK) != 0 && !open_file(call.vm(), *path, O_WRONLY | O_CREAT))) {
    warn_about(call, {}, {"Unable to create file ", *local, " because ", std::strerror(errno)});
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

// The number of a user or a group, by getpwnam_r or getgrnam_r.
template <typename Entry>
std::optional<id_t> id_of(const String& name, int (*find)(const char*, Entry*, char*, std::size_t, Entry**),
                          id_t Entry::* field) {
  constexpr std::size_t largest_entry = 16 << 20;
  Entry entry{};
  Entry* found = nullptr;
  for (std::string space(1024, 0); space.size() <= largest_entry; space.resize(space.size() * 4)) {
    if (find(name.c_str(), &entry, space.data(), space.size(), &found) != ERANGE) break;
  }
  return found != nullptr ? std::optional(entry.*field) : std::nullopt;
}

template <bool is_group, bool follow_last>
bool change_owner(Call& call, std::string_view url, const Value& owner) {
  const Metadata by_name = is_group ? Metadata::GroupName : Metadata::OwnerName;
  const Metadata by_number = is_group ? Metadata::Group : Metadata::Owner;
  bool result = false;
  const auto local = local_or_changed(call, url, owner.is_string() ? by_name : by_number, owner, follow_last, result);
  if (!local) return result;
  // Without the grant a script does not learn which names exist.
  const auto path = granted_path(call.vm(), *local, FileAccess::Write, follow_last);
  if (!path) return warn_of_errno(call);
  const std::optional<id_t> id = !owner.is_string() ? static_cast<id_t>(owner.as_int())
                                 : is_group         ? id_of(owner.as_string(), getgrnam_r, &group::gr_gid)
                                                    : id_of(owner.as_string(), getpwnam_r, &passwd::pw_uid);
  if (!id) {
    call.warning("Unable to find ", is_group ? "gid" : "uid", " for ", owner.as_string());
    return false;
  }
  constexpr auto unchanged = static_cast<id_t>(-1);
  const auto change = [&] {
    return fchownat(AT_FDCWD, path->c_str(), is_group ? unchanged : *id, is_group ? *id : unchanged,
                    follow_last ? 0 : AT_SYMLINK_NOFOLLOW);
  };
  return change_files(call.vm(), change) || warn_of_errno(call);
}

constexpr auto functions =
    builtin_table(builtin<php_chmod>("chmod(string $filename, int $permissions): bool"),
                  builtin<php_touch>("touch(string $filename, ?int $mtime = null, ?int $atime = null): bool"),
                  builtin<change_owner<false, true>>("chown(string $filename, string|int $user): bool"),
                  builtin<change_owner<false, false>>("lchown(string $filename, string|int $user): bool"),
                  builtin<change_owner<true, true>>("chgrp(string $filename, string|int $group): bool"),
                  builtin<change_owner<true, false>>("lchgrp(string $filename, string|int $group): bool"));

}  // namespace

extern constexpr Builtins file_metadata_builtins{.functions = functions};

}  // namespace minphp
