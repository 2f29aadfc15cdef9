// Finding files by pattern.
#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <vector>

#include "stdlib/io/local_files.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum GlobFlag : std::int64_t {
  Error = 4,
  Mark = 8,
  NoCheck = 16,
  NoSort = 32,
  Brace = 128,
  NoEscape = 4096,
  OnlyFolders = 1 << 30,
  AllFlags = Error | Mark | NoCheck | NoSort | Brace | NoEscape | OnlyFolders,
};

// Expands braces and matches one component at a time, where glob(3) would read folders that are not granted, use the
// process's working folder, and run on past the engine's limits.
class Glob {
 public:
  Glob(Vm& vm, std::int64_t flags) : vm_(vm), flags_(flags) {}

  // False if a folder could not be read and GLOB_ERR was given, or on failure.
  bool expand(const std::string& pattern) {
    if (!vm_.tick(100) || vm_.stack_guard.overflows()) return false;
    std::vector<std::size_t> marks;
    if (!has(Brace) || !find_braces(pattern, marks)) return match(pattern);
    for (std::size_t at = 1; at < marks.size(); ++at) {
      const std::string choice = pattern.substr(marks[at - 1] + 1, marks[at] - marks[at - 1] - 1);
      if (!expand(pattern.substr(0, marks.front()) + choice + pattern.substr(marks.back() + 1))) return false;
    }
    return true;
  }

  Array found;

 private:
  [[nodiscard]] bool has(GlobFlag flag) const { return (flags_ & flag) != 0; }

  // Where the first brace, its commas and its closing brace are.
  bool find_braces(std::string_view pattern, std::vector<std::size_t>& marks) const {
    int depth = 0;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      if (pattern[at] == '\\' && !has(NoEscape)) {
        ++at;
      } else if (depth == 0 && pattern.substr(at, 2) == "{}") {
        ++at;
      } else if ((pattern[at] == '{' && ++depth == 1) || (pattern[at] == ',' && depth == 1)) {
        marks.push_back(at);
      } else if (pattern[at] == '}' && depth > 0 && --depth == 0) {
        marks.push_back(at);
        return true;
      }
    }
    return false;
  }

  bool match(const std::string& pattern) {
    std::vector<std::string> paths{""};
    bool is_known_to_exist = false;
    for (std::size_t at = 0; at < pattern.size();) {
      const std::size_t end = std::min(pattern.find('/', at + 1), pattern.size());
      const std::string_view slash = pattern[at] == '/' ? "/" : "";
      std::string component = pattern.substr(at + slash.size(), end - at - slash.size());
      const std::size_t backslashes = component.size() - (component.find_last_not_of('\\') + 1);
      if (backslashes % 2 == 1 && end < pattern.size() && !has(NoEscape)) component.pop_back();  // an escaped slash
      is_known_to_exist = component.find_first_of("*?[") != std::string::npos;
      if (is_known_to_exist) {
        std::vector<std::string> matches;
        for (const std::string& path : paths) {
          if (!list(concat(path, slash), component, matches)) return false;
        }
        paths = std::move(matches);
      } else {
        for (std::string& path : paths) path += concat(slash, unescaped(component));
      }
      at = end;
    }
    std::erase_if(paths, [&](std::string& path) { return !accept(path, is_known_to_exist); });
    if (paths.empty() && has(NoCheck) && !has(OnlyFolders)) paths.push_back(unescaped(pattern));
    if (!has(NoSort)) std::sort(paths.begin(), paths.end());
    for (const std::string& path : paths) found.edit(vm_.heap).append(String(vm_.heap, path));
    return true;
  }

  bool list(const std::string& prefix, const std::string& component, std::vector<std::string>& matches) {
    // As in PHP, open_basedir sifts the matches, not the folders on the way to them.
    const auto path = vm_.system.resolve_granted(prefix.empty() ? "." : prefix, FileAccess::Read);
    const int flags = FNM_PERIOD | (has(NoEscape) ? FNM_NOESCAPE : 0);
    const Folder folder = path ? open_listing(vm_, *path) : nullptr;
    const auto read_matches = [&] {
      while (const dirent* entry = readdir(folder.get())) {
        if (fnmatch(component.c_str(), entry->d_name, flags) == 0) matches.push_back(prefix + entry->d_name);
      }
      return true;
    };
    const bool is_read = folder && call_blocking(vm_, read_matches);
    if (!is_read && errno != ENOENT && errno != ENOTDIR && has(Error)) return false;
    return !vm_.failed() && vm_.tick(100) && vm_.heap.admit(matches.size(), prefix.size() + 64);
  }

  bool accept(std::string& path, bool is_known_to_exist) {
    const bool needs_type = has(Mark) || has(OnlyFolders);
    if (!vm_.tick() || !vm_.system.is_in_base_folders(path, false)) return false;
    if (is_known_to_exist && !needs_type) return true;
    const auto link = vm_.system.resolve_granted(path, FileAccess::Read, false);
    struct stat file{};
    if (!link || lstat(link->c_str(), &file) != 0) return false;
    if (!needs_type) return true;
    const auto target = vm_.system.resolve_granted(path, FileAccess::Read);
    const bool is_folder = target && stat(target->c_str(), &file) == 0 && S_ISDIR(file.st_mode);
    if (is_folder && has(Mark) && !path.ends_with('/')) path += '/';
    return is_folder || !has(OnlyFolders);
  }

  [[nodiscard]] std::string unescaped(std::string_view text) const {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\\' && at + 1 < text.size() && !has(NoEscape)) ++at;
      plain += text[at];
    }
    return plain;
  }

  Vm& vm_;
  std::int64_t flags_;
};

Result<Value> php_glob(Call& call, std::string_view pattern, std::int64_t flags) {
  if (!path_argument(call, 1, pattern)) return Failed{};
  if (pattern.size() >= PATH_MAX) {
    call.warning("Pattern exceeds the maximum allowed length of ", PATH_MAX, " characters");
    return false;
  }
  if ((flags & ~AllFlags) != 0) {
    call.warning("At least one of the passed flags is invalid or not supported on this platform");
    return false;
  }
  Glob glob(call.vm(), flags);
  if (!glob.expand(std::string(pattern))) return false;
  return std::move(glob.found);
}

// glob://, which lists the last parts of the paths that match.
class GlobWrapper final : public Wrapper {
 public:
  constexpr GlobWrapper() : Wrapper("glob") {}

  Ref<FolderStream> open_folder(Call& call, Opening& opening) const override {
    Glob glob(call.vm(), 0);
    if (opening.url.size() >= PATH_MAX || !glob.expand(std::string(opening.url.substr(7)))) return nullptr;
    std::vector<String> names;
    for (const auto [index, path] : glob.found) {
      const std::string_view text = path.as_string();
      names.push_back(call.string(text.substr(text.rfind('/') + 1)));
    }
    return make_resource<ListedFolder>(call.vm(), "glob", std::move(names));
  }
};

constexpr GlobWrapper glob_wrapper;
constexpr std::array wrappers{WrapperOffer{"glob", &glob_wrapper}};

constexpr auto functions = builtin_table(builtin<php_glob>("glob(string $pattern, int $flags = 0): array|false"));

constexpr auto constants = builtin_table(
    constant("GLOB_BRACE", Brace), constant("GLOB_ERR", Error), constant("GLOB_MARK", Mark),
    constant("GLOB_NOCHECK", NoCheck), constant("GLOB_NOESCAPE", NoEscape), constant("GLOB_NOSORT", NoSort),
    constant("GLOB_ONLYDIR", OnlyFolders), constant("GLOB_AVAILABLE_FLAGS", AllFlags));

}  // namespace

extern constexpr StreamOffers glob_builtins{{.functions = functions, .constants = constants}, wrappers};

}  // namespace minphp
