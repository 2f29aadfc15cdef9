#include "vm/system/path_cache.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <memory>

namespace minphp {
namespace {

// Of a path that is not in the cache, so many parts are followed and remembered one by one, from its end.
constexpr int most_parts = 16;

std::optional<PathCache::Target> follow_whole(const std::string& path) {
  std::optional<std::string> real = real_path(path);
  struct stat status{};
  if (!real || stat(real->c_str(), &status) != 0) return std::nullopt;
  return PathCache::Target{std::move(*real), S_ISDIR(status.st_mode)};
}

std::int64_t quantity_of(Vm& vm, std::string_view setting) {
  return std::clamp<std::int64_t>(parse_quantity(vm.settings.get(setting).value_or("0")), 0, INT32_MAX);
}

}  // namespace

void PathCache::clear() {
  if (bytes_ == 0) return;
  targets_ = Targets();
  included_ = decltype(included_)();
  vm_.heap.refund(std::exchange(bytes_, 0));
}

void PathCache::clear_if_old() {
  constexpr std::int64_t lifetime_across_waits = 2;
  const std::int64_t now = std::time(nullptr);
  const bool has_waited = turn_ != vm_.coroutines.turn;
  if (now < start_ || now >= expiry() || (has_waited && now >= start_ + lifetime_across_waits)) clear();
  if (bytes_ > 0) return;
  most_bytes_ = std::min<std::size_t>(quantity_of(vm_, "realpath_cache_size"), vm_.heap.limit() / 32);
  start_ = now;
  lifetime_ = quantity_of(vm_, "realpath_cache_ttl");
  turn_ = vm_.coroutines.turn;
}

bool PathCache::make_room(std::size_t text_bytes) {
  constexpr std::size_t bytes_of_entry = 144;
  const std::size_t bytes = text_bytes + bytes_of_entry;
  if (bytes > most_bytes_ || !vm_.heap.has_plenty_for(bytes)) return false;
  if (bytes_ + bytes > most_bytes_) clear();
  bytes_ += bytes;
  vm_.heap.charge(bytes);
  return true;
}

// `path` is absolute, or empty for the root.
std::optional<PathCache::Target> PathCache::follow(std::string_view path, int parts_left) {
  if (path.size() <= 1) return Target{"/", true};
  if (const auto known = targets_.find(path); known != targets_.end()) return known->second;
  std::optional<Target> target = parts_left > 0 ? follow_last_part(path, parts_left) : follow_whole(std::string(path));
  if (target && make_room(path.size() + target->path.size())) targets_.emplace(path, *target);
  return target;
}

std::optional<PathCache::Target> PathCache::follow_last_part(std::string_view path, int parts_left) {
  const std::size_t slash = path.rfind('/');
  const std::string_view name = path.substr(slash + 1);
  std::optional<Target> parent = follow(path.substr(0, slash), parts_left - 1);
  if (!parent) return std::nullopt;
  std::string joined = concat(parent->path == "/" ? "" : std::string_view(parent->path), "/", name);
  struct stat status{};
  if (lstat(joined.c_str(), &status) != 0) return std::nullopt;
  if (S_ISLNK(status.st_mode)) return follow_whole(joined);
  if (name == "..") parent->path.resize(std::max<std::size_t>(parent->path.rfind('/'), 1));
  if (name.empty() || name == "." || name == "..") return parent;
  return Target{std::move(joined), S_ISDIR(status.st_mode)};
}

std::optional<std::string> PathCache::real_path(std::string_view path) {
  const std::optional<std::string> granted = vm_.system.resolve_granted(path, FileAccess::Read);
  if (!granted) return std::nullopt;
  if (vm_.system.confines_paths()) return minphp::real_path(*granted);
  clear_if_old();
  std::optional<Target> target = follow(*granted, most_parts);
  return target ? std::optional(std::move(target->path)) : std::nullopt;
}

void PathCache::remember_included(std::string_view path) {
  if (!is_included(path) && make_room(path.size())) included_.emplace(path);
}

bool PathCache::is_included(std::string_view path) {
  clear_if_old();
  return included_.contains(path);
}

const PathCache::Targets& PathCache::targets() {
  if (vm_.system.confines_paths()) clear();
  clear_if_old();
  return targets_;
}

void forget_paths(Vm& vm) {
  if (auto* cache = vm.states.find<PathCache>()) cache->clear();
}

std::optional<std::string> real_path(const std::string& path) {
  const std::unique_ptr<char, decltype(&std::free)> real(realpath(path.c_str(), nullptr), std::free);
  return real ? std::optional<std::string>(real.get()) : std::nullopt;
}

}  // namespace minphp
