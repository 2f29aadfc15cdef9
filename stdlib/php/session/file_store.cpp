// The store "files". session.save_path is "FOLDER", "DEPTH;FOLDER" or "DEPTH;MODE;FOLDER".
#include <fcntl.h>
#include <sys/file.h>

#include <climits>
#include <cstring>

#include "stdlib/io/local_files.h"
#include "stdlib/io/stream_wait.h"
#include "stdlib/php/session/session.h"
#include "stdlib/support/random.h"

namespace minphp::session {
namespace {

constexpr std::string_view file_prefix = "sess_";
constexpr std::string_view id_alphabet = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ,-";

// Nothing if the path has no such option left.
std::optional<std::int64_t> take_option(std::string_view& path, int base) {
  const std::size_t end = path.find(';');
  if (end == std::string_view::npos) return std::nullopt;
  const std::string option(path.substr(0, end));
  path.remove_prefix(end + 1);
  return std::strtoll(option.c_str(), nullptr, base);
}

bool warn_of_failure(Vm& vm, std::string_view what) {
  const int error = errno;
  warn(vm, what, " failed: ", std::strerror(error), " (", error, ")");
  return false;
}

// Another user's file could hold a forged session.
bool is_trusted(int descriptor) {
  struct stat file{};
  return fstat(descriptor, &file) == 0 &&
         (file.st_uid == 0 || file.st_uid == getuid() || file.st_uid == geteuid() || getuid() == 0);
}

}  // namespace

String random_id(Vm& vm) {
  const auto length = static_cast<std::size_t>(number_setting(vm, "sid_length"));
  const int mask = (1 << number_setting(vm, "sid_bits_per_character")) - 1;
  std::string id(length, '\0');
  if (!fill_securely(vm, id)) return {};
  for (char& each : id) each = id_alphabet[static_cast<unsigned char>(each) & mask];
  return {vm.heap, id};
}

bool is_valid_id(std::string_view id) {
  return !id.empty() && id.size() <= longest_id && id.find_first_not_of(id_alphabet) == std::string_view::npos;
}

bool FileStore::open(Vm& vm, String path, String /*name*/) {
  constexpr std::int64_t most_mode = 07777;
  std::string_view rest = until_nul(path);
  const bool is_default = rest.empty();
  const std::int64_t depth = take_option(rest, 10).value_or(0);
  const std::int64_t mode = take_option(rest, 8).value_or(0600);
  if (depth == INT64_MAX || depth == INT64_MIN || mode < 0 || mode > most_mode) {
    vm.warning("The ", mode < 0 || mode > most_mode ? "second" : "first", " parameter in session.save_path is invalid");
    return false;
  }
  std::string folder = is_default ? temporary_folder(vm) : std::string(rest.empty() ? "/" : rest);
  if (is_default && !check_open_basedir(vm, folder)) return false;
  close(vm);
  folder_ = std::move(folder);
  is_hosts_choice_ = vm.settings.is_from_host("session.save_path", path);
  depth_ = static_cast<std::size_t>(depth);
  mode_ = static_cast<mode_t>(mode);
  return true;
}

bool FileStore::close(Vm& /*vm*/) {
  file_ = OwnedDescriptor();
  folder_.clear();
  return true;
}

std::string FileStore::path_of(std::string_view id) const {
  if (folder_.empty() || !is_valid_id(id) || id.size() <= depth_) return {};
  std::string path = folder_ + '/';
  for (const char letter : id.substr(0, depth_)) path += {letter, '/'};
  path += concat(file_prefix, id);
  return path.size() < PATH_MAX ? path : "";
}

std::optional<std::string> FileStore::granted(Vm& vm, std::string_view path, bool follow_last) const {
  return is_hosts_choice_ ? vm.system.resolve_granted(path, FileAccess::Write, follow_last)
                          : vm.system.resolve(path, FileAccess::Write, follow_last);
}

bool FileStore::take(Vm& vm, const String& id) {
  if (file_ && id_of_file_.view() == id.view()) return true;
  file_ = OwnedDescriptor();
  const std::string path = path_of(until_nul(id));
  if (!is_valid_id(until_nul(id))) {
    warn(
        vm,
        R"(Session ID is too long or contains illegal characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed)");
    return false;
  }
  if (path.empty()) {
    warn(vm, "Failed to create session data file path. Too short session ID, invalid save_path or path length exceeds ",
         PATH_MAX, " characters");
    return false;
  }
  const std::optional<std::string> real = granted(vm, path);
  constexpr int flags = O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK;
  OwnedDescriptor file(real ? ::open(real->c_str(), flags, creation_mode(vm, mode_)) : -1);
  if (!file) return warn_of_failure(vm, concat("open(", path, ", O_RDWR)"));
  if (!is_trusted(file.get())) {
    warn(vm, "Session data file is not created by your uid");
    return false;
  }
  for (Backoff backoff; flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;) {
    if (!backoff.pause(vm)) return false;
  }
  // Another coroutine may have closed the session meanwhile.
  if (!is_open()) return false;
  file_ = std::move(file);
  id_of_file_ = id;
  size_of_file_ = SIZE_MAX;
  return true;
}

String FileStore::read(Vm& vm, String id) {
  struct stat file{};
  if (!take(vm, id) || fstat(file_.get(), &file) != 0) return {};
  size_of_file_ = static_cast<std::size_t>(file.st_size);
  if (file.st_size == 0) return String::empty_string();
  String data = String::uninitialized(vm.heap, static_cast<std::size_t>(file.st_size));
  if (!data) return {};
  const ssize_t count = pread(file_.get(), data->data(), data.size(), 0);
  if (count == file.st_size) return data;
  if (count < 0) {
    warn_of_failure(vm, "Read");
  } else {
    warn(vm, "Read returned less bytes than requested");
  }
  return {};
}

bool FileStore::write(Vm& vm, String id, String data) {
  if (!take(vm, id)) return false;
  const ssize_t count = pwrite(file_.get(), data.c_str(), data.size(), 0);
  if (count < 0) return warn_of_failure(vm, "Write");
  const bool shrinks = std::exchange(size_of_file_, SIZE_MAX) > data.size();
  if (count == length_of(data)) return !shrinks || ftruncate(file_.get(), count) == 0;
  warn(vm, "Write wrote less bytes than requested");
  return false;
}

bool FileStore::touch(Vm& vm, String id, String data) {
  return take(vm, id) && (futimens(file_.get(), nullptr) == 0 || write(vm, id, data));
}

bool FileStore::destroy(Vm& vm, String id) {
  const std::string path = path_of(until_nul(id));
  if (path.empty()) return false;
  // It is removed while it is locked.
  const OwnedDescriptor held = std::move(file_);
  const std::optional<std::string> real = granted(vm, path);
  return !held || (real && (unlink(real->c_str()) == 0 || errno == ENOENT));
}

// As in PHP, the sessions in a tree of folders are left to another program.
std::int64_t FileStore::collect(Vm& vm, std::int64_t most_seconds) {
  if (depth_ != 0 || !is_open()) return -1;
  const std::optional<std::string> real = granted(vm, folder_, true);
  const Folder listing(real ? opendir(real->c_str()) : nullptr);
  if (!listing) {
    const int error = errno;
    raise_in_builtin(vm, level::notice,
                     {"ps_files_cleanup_dir: opendir(", folder_, ") failed: ", std::strerror(error), " (", error, ")"});
    return -1;
  }
  const std::time_t now = std::time(nullptr);
  std::int64_t removed = 0;
  for (const dirent* entry = nullptr; vm.tick() && (entry = readdir(listing.get())) != nullptr;) {
    struct stat file{};
    if (std::string_view(entry->d_name).starts_with(file_prefix) &&
        fstatat(dirfd(listing.get()), entry->d_name, &file, AT_SYMLINK_NOFOLLOW) == 0 &&
        now - file.st_mtime > most_seconds && unlinkat(dirfd(listing.get()), entry->d_name, 0) == 0)
      ++removed;
  }
  return removed;
}

String FileStore::create_id(Vm& vm) {
  constexpr int most_tries = 4;
  for (int tries = 0; tries < most_tries; ++tries) {
    String id = random_id(vm);
    if (!id || has(vm, id) != true) return id;
  }
  return {};
}

std::optional<bool> FileStore::has(Vm& vm, String id) {
  const std::string path = path_of(until_nul(id));
  const std::optional<std::string> real = path.empty() ? std::nullopt : granted(vm, path);
  struct stat file{};
  return real && lstat(real->c_str(), &file) == 0;
}

}  // namespace minphp::session
