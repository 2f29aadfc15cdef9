// The cache of paths
//
// To find where a path really leads takes a system call for each of its parts, and programs ask about the same files
// and folders over and over. So, as in PHP, an engine remembers the answers for realpath_cache_ttl seconds, in at most
// realpath_cache_size bytes. A new file in a known folder then costs one call. Failures are not remembered.
//
// All is forgotten at once: when the time is up, when the cache is full or memory is short, and when the script changes
// a file or runs a program. Unlike in PHP, a wait or a new call from the host also ends a cache that is two seconds
// old, so that a long-lived engine soon sees a link that was changed from outside.
//
// An answer may be out of date, so no permission rests on one. While grants or open_basedir confine the script, every
// path is resolved anew. All that is then remembered is which paths include_once may pass over, which opens nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "vm/engine/vm.h"

namespace minphp {

// Reach it by vm.state<PathCache>().
class PathCache final : public LastingState {
 public:
  struct Target {
    std::string path;
    bool is_folder = false;
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(std::string_view path) const { return hash_bytes(path); }
  };
  using Targets = std::unordered_map<std::string, Target, Hash, std::equal_to<>>;

  explicit PathCache(Vm& vm) : vm_(vm) {}
  ~PathCache() override { clear(); }

  // As realpath(3), for a path that the grants let the script read. open_basedir is left to the caller.
  std::optional<std::string> real_path(std::string_view path);

  // Of an absolute path that leads to a file which has been included, and has run.
  void remember_included(std::string_view path);
  [[nodiscard]] bool is_included(std::string_view path);

  // Empty while the script is confined, since it names the folders above a path too.
  const Targets& targets();
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // In seconds since 1970.
  [[nodiscard]] std::int64_t expiry() const { return start_ + lifetime_; }

  void clear();
  void drop_caches(Vm& /*vm*/) override { clear(); }
  void go_back(Vm& /*vm*/) override {
    if (!included_.empty()) clear();
  }

 private:
  void clear_if_old();
  // Charges for an entry, if the cache may hold it.
  bool make_room(std::size_t text_bytes);
  std::optional<Target> follow(std::string_view path, int parts_left);
  std::optional<Target> follow_last_part(std::string_view path, int parts_left);

  Vm& vm_;
  Targets targets_;  // by absolute path
  std::unordered_set<std::string, Hash, std::equal_to<>> included_;
  std::size_t bytes_ = 0;
  // These four are set when the cache is found empty.
  std::size_t most_bytes_ = 0;
  std::int64_t start_ = 0;
  std::int64_t lifetime_ = 0;
  std::uint64_t turn_ = 0;
};

// For whatever may have removed or moved a file, a folder or a link.
void forget_paths(Vm& vm);

// As realpath(3), without the cache.
std::optional<std::string> real_path(const std::string& path);

}  // namespace minphp
