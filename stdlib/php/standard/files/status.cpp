// Asking about files: stat() and the built-ins that give a part of it.
#include <fcntl.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <vector>

#include "stdlib/io/local_files.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum Links : std::uint8_t { Follow, Keep };

bool has_null_byte(std::string_view path) { return path.find('\0') != std::string_view::npos; }

const struct stat* cached_status(Call& call, std::string_view url, Links links, bool is_quiet) {
  if (url.empty() || has_null_byte(url)) return nullptr;
  StatusCache& cache = call.vm().state<StatusCache>();
  StatusCache::Entry& entry = cache.entries[links];
  // open_basedir may have been narrowed since.
  if (entry.url == url && entry.turn == call.vm().coroutines.turn && call.vm().system.base_folders.empty())
    return &entry.file;
  const Location location = locate(call, url);
  // For a local file, even a quiet question gets open_basedir's warning.
  const int flags = status_flag::uncached | (links == Keep ? status_flag::of_link : 0) |
                    (is_quiet && !location.is_file() ? status_flag::quiet : 0);
  struct stat file{};
  if (location.wrapper == nullptr || call.failed() || !location.wrapper->status(call, location.path, flags, {}, file)) {
    if (!location.is_file()) errno = ENOENT;
    return nullptr;
  }
  entry.url = url;
  entry.file = file;
  entry.turn = call.vm().coroutines.turn;
  if (links == Keep && !S_ISLNK(file.st_mode)) cache.entries[Follow] = entry;
  return &entry.file;
}

template <Value (*describe)(Heap&, const struct stat&), Links links = Follow>
Value ask(Call& call, std::string_view url) {
  if (const struct stat* file = cached_status(call, url, links, false)) return describe(call.heap(), *file);
  if (has_null_byte(url)) {
    call.warning("Filename contains null byte");
  } else if (!url.empty() && !call.failed() && errno != EPERM) {  // open_basedir has its own warning
    call.warning(links == Follow ? "stat" : "Lstat", " failed for ", url);
  }
  return false;
}

template <auto field>
Value number_at(Heap& /*heap*/, const struct stat& file) {
  return file.*field;
}

template <auto field>
Value seconds_at(Heap& /*heap*/, const struct stat& file) {
  return (file.*field).tv_sec;
}

Value everything(Heap& heap, const struct stat& file) { return status_array(heap, file); }

Value type_of(Heap& heap, const struct stat& file) {
  static constexpr std::array<std::pair<mode_t, std::string_view>, 7> types{{{S_IFREG, "file"},
                                                                             {S_IFDIR, "dir"},
                                                                             {S_IFLNK, "link"},
                                                                             {S_IFIFO, "fifo"},
                                                                             {S_IFCHR, "char"},
                                                                             {S_IFBLK, "block"},
                                                                             {S_IFSOCK, "socket"}}};
  for (const auto& [type, name] : types) {
    if ((file.st_mode & S_IFMT) == type) return String(heap, name);
  }
  return String(heap, "unknown");
}

template <mode_t type>
bool is_of_type(Call& call, std::string_view url) {
  const struct stat* file = cached_status(call, url, type == S_IFLNK ? Keep : Follow, true);
  return file != nullptr && (file->st_mode & S_IFMT) == type;
}

bool is_in_group(gid_t group) {
  std::vector<gid_t> groups(static_cast<std::size_t>(std::max(getgroups(0, nullptr), 0)));
  groups.resize(static_cast<std::size_t>(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0)));
  return group == getgid() || std::ranges::find(groups, group) != groups.end();
}

// What access(2) would say, for a wrapper's file.
bool mode_permits(const struct stat& file, int permission) {
  if (permission == F_OK) return true;
  const int shift = file.st_uid == getuid() ? 6 : is_in_group(file.st_gid) ? 3 : 0;
  return (file.st_mode & (static_cast<mode_t>(permission) << shift)) != 0;
}

template <int permission>
bool is_permitted(Call& call, std::string_view url) {
  if (has_null_byte(url)) return false;
  const Location location = locate(call, url);
  if (call.failed()) return false;
  if (!location.is_file()) {
    const struct stat* file = cached_status(call, url, Follow, true);
    return file != nullptr && mode_permits(*file, permission);
  }
  const auto path = granted_path(call.vm(), location.path, permission == W_OK ? FileAccess::Write : FileAccess::Read);
  return path && access(path->c_str(), permission) == 0;
}

Result<Value> linkinfo(Call& call, std::string_view path) {
  if (!path_argument(call, 1, path)) return Failed{};
  if (!check_open_basedir(call.vm(), path, false)) return false;
  const auto granted = granted_path(call.vm(), path, FileAccess::Read, false);
  struct stat file{};
  if (granted && lstat(granted->c_str(), &file) == 0) return file.st_dev;
  call.warning(std::strerror(errno));
  return -1;
}

void clearstatcache(Call& call, bool clears_paths, std::string_view filename) {
  if (!path_argument(call, 2, filename)) return;
  forget_file_status(call.vm());
  if (clears_paths) forget_paths(call.vm());
}

Result<Value> php_realpath(Call& call, std::string_view path) {
  if (!path_argument(call, 1, path)) return Failed{};
  const std::optional<std::string> real = call.vm().state<PathCache>().real_path(path.empty() ? "." : path);
  return real && check_open_basedir(call.vm(), *real) ? Value(call.string(*real)) : Value(false);
}

std::int64_t realpath_cache_size(Call& call) {
  PathCache& cache = call.vm().state<PathCache>();
  return cache.targets().empty() ? 0 : static_cast<std::int64_t>(cache.bytes());
}

Array realpath_cache_get(Call& call) {
  PathCache& cache = call.vm().state<PathCache>();
  Array entries = Array::hash(call.heap());
  for (const auto& [path, target] : cache.targets()) {
    Array entry = Array::hash(call.heap(), 4);
    entry->set_text("key", name_hash(path));
    entry->set_text("is_dir", target.is_folder);
    entry->set_text("realpath", call.string(target.path));
    entry->set_text("expires", cache.expiry());
    entries->set_text(path, std::move(entry));
  }
  return entries;
}

Result<Value> php_readlink(Call& call, std::string_view path) {
  if (!path_argument(call, 1, path)) return Failed{};
  if (!check_open_basedir(call.vm(), path, false)) return false;
  const auto granted = granted_path(call.vm(), path, FileAccess::Read, false);
  std::array<char, PATH_MAX> target;
  const ssize_t size = granted ? readlink(granted->c_str(), target.data(), target.size()) : -1;
  if (size >= 0) return call.string({target.data(), static_cast<std::size_t>(size)});
  call.warning(std::strerror(errno));
  return false;
}

template <auto blocks>
Result<Value> disk_space(Call& call, std::string_view path) {
  if (!path_argument(call, 1, path)) return Failed{};
  if (!check_open_basedir(call.vm(), path)) return false;
  const auto granted = granted_path(call.vm(), path, FileAccess::Read);
  struct statvfs disk{};
  if (granted && statvfs(granted->c_str(), &disk) == 0) {
    return static_cast<double>(disk.*blocks) * static_cast<double>(disk.f_frsize);
  }
  call.warning(std::strerror(errno));
  return false;
}

constexpr auto functions = builtin_table(
    builtin<ask<everything>>("stat(string $filename): array|false"),
    builtin<ask<everything, Keep>>("lstat(string $filename): array|false"),
    builtin<ask<type_of, Keep>>("filetype(string $filename): string|false"),
    builtin<ask<number_at<&stat::st_size>>>("filesize(string $filename): int|false"),
    builtin<ask<number_at<&stat::st_mode>>>("fileperms(string $filename): int|false"),
    builtin<ask<number_at<&stat::st_ino>>>("fileinode(string $filename): int|false"),
    builtin<ask<number_at<&stat::st_uid>>>("fileowner(string $filename): int|false"),
    builtin<ask<number_at<&stat::st_gid>>>("filegroup(string $filename): int|false"),
    builtin<ask<seconds_at<&stat::st_atim>>>("fileatime(string $filename): int|false"),
    builtin<ask<seconds_at<&stat::st_mtim>>>("filemtime(string $filename): int|false"),
    builtin<ask<seconds_at<&stat::st_ctim>>>("filectime(string $filename): int|false"),
    builtin<is_of_type<S_IFREG>>("is_file(string $filename): bool"),
    builtin<is_of_type<S_IFDIR>>("is_dir(string $filename): bool"),
    builtin<is_of_type<S_IFLNK>>("is_link(string $filename): bool"),
    builtin<is_permitted<F_OK>>("file_exists(string $filename): bool"),
    builtin<is_permitted<R_OK>>("is_readable(string $filename): bool"),
    builtin<is_permitted<W_OK>>("is_writable(string $filename): bool"),
    builtin<is_permitted<W_OK>>("is_writeable(string $filename): bool"),
    builtin<is_permitted<X_OK>>("is_executable(string $filename): bool"),
    builtin<clearstatcache>(R"(clearstatcache(bool $clear_realpath_cache = false, string $filename = ""): void)"),
    builtin<php_realpath>("realpath(string $path): string|false"),
    builtin<realpath_cache_size>("realpath_cache_size(): int"),
    builtin<realpath_cache_get>("realpath_cache_get(): array"),
    builtin<php_readlink>("readlink(string $path): string|false"),
    builtin<disk_space<&statvfs::f_bavail>>("disk_free_space(string $directory): float|false"),
    builtin<linkinfo>("linkinfo(string $path): int|false"),
    builtin<disk_space<&statvfs::f_bavail>>("diskfreespace(string $directory): float|false"),
    builtin<disk_space<&statvfs::f_blocks>>("disk_total_space(string $directory): float|false"));

bool is_set_by_host(Vm& vm, std::string_view /*value*/) {
  if (vm.frame != nullptr) return false;
  forget_paths(vm);
  return true;
}

constexpr auto settings = builtin_table(setting("realpath_cache_size", "4096K", is_set_by_host),
                                        setting("realpath_cache_ttl", "120", is_set_by_host));

}  // namespace

extern constexpr Builtins file_status_builtins{.functions = functions, .settings = settings};

}  // namespace minphp
