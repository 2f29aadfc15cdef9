#include "stdlib/php/standard/paths/paths.h"

#include <fnmatch.h>

#include <climits>

#include "base/platform/files.h"
#include "stdlib/support/arguments.h"
#include "stdlib/support/key_cache.h"
#include "stdlib/support/string_building.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

enum PathPart : std::uint8_t { Folder = 1, Base = 2, Extension = 4, Stem = 8, AllParts = 15 };

std::string_view without_trailing_slashes(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  return path;
}

String php_basename(Call& call, std::string_view path, std::string_view suffix) {
  return call.string(base_name(path, suffix));
}

Result<String> php_dirname(Call& call, std::string_view path, std::int64_t levels) {
  if (levels < 1) return call.value_error(2, "must be greater than or equal to 1");
  for (std::size_t before = SIZE_MAX; levels > 0 && path.size() < before; --levels) {
    before = path.size();
    path = folder_name(path);
  }
  return call.string(path);
}

Value pathinfo(Call& call, std::string_view path, std::int64_t flags) {
  const std::string_view base = base_name(path);
  const std::size_t dot = base.rfind('.');
  const std::string_view folder = folder_name(path);
  struct Row {
    PathPart part;
    std::string_view key;
    std::string_view text;
    bool exists;
  };
  const std::array rows{Row{Folder, "dirname", folder.substr(0, folder.find('\0')), !folder.empty() && folder[0] != 0},
                        Row{Base, "basename", base, true},
                        Row{Extension, "extension", base.substr(dot + 1), dot != std::string_view::npos},
                        Row{Stem, "filename", base.substr(0, dot), true}};
  if (flags != AllParts) {
    for (const Row& row : rows) {
      if (row.exists && (flags & row.part) != 0) return call.string(row.text);
    }
    return String::empty_string();
  }
  KeyCache& keys = call.vm().state<KeyCache>();
  Array parts = Array::hash(call.heap(), rows.size());
  for (const Row& row : rows) {
    if (row.exists) parts->add(Key::verbatim(keys.string_for(row.key).get()), copy_of(call.heap(), row.text));
  }
  return parts;
}

Result<bool> php_fnmatch(Call& call, const String& pattern, const String& filename, std::int64_t flags) {
  if (!path_argument(call, 1, pattern) || !path_argument(call, 2, filename)) return Failed{};
  if (filename.size() >= PATH_MAX || pattern.size() >= PATH_MAX) {
    call.warning(filename.size() >= PATH_MAX ? "Filename" : "Pattern", " exceeds the maximum allowed length of ",
                 PATH_MAX, " characters");
    return false;
  }
  const int known = static_cast<int>(flags) & ~platform::extended_patterns_flag();
  return fnmatch(pattern.c_str(), filename.c_str(), known) == 0;
}

constexpr auto functions =
    builtin_table(builtin<php_basename>(R"(basename(string $path, string $suffix = ""): string)").pure(),
                  builtin<php_dirname>("dirname(string $path, int $levels = 1): string").pure().php_frameless(1, 2),
                  builtin<pathinfo>("pathinfo(string $path, int $flags = PATHINFO_ALL): array|string").pure(),
                  builtin<php_fnmatch>("fnmatch(string $pattern, string $filename, int $flags = 0): bool"));

constexpr auto constants = builtin_table(
    constant("DIRECTORY_SEPARATOR", "/"), constant("PATH_SEPARATOR", ":"), constant("PATHINFO_DIRNAME", Folder),
    constant("PATHINFO_BASENAME", Base), constant("PATHINFO_EXTENSION", Extension), constant("PATHINFO_FILENAME", Stem),
    constant("PATHINFO_ALL", AllParts), constant("FNM_NOESCAPE", FNM_NOESCAPE), constant("FNM_PATHNAME", FNM_PATHNAME),
    constant("FNM_PERIOD", FNM_PERIOD), constant("FNM_CASEFOLD", FNM_CASEFOLD));

constexpr Builtins path_builtins{.functions = functions, .constants = constants};
constexpr std::array parts{&path_builtins};

}  // namespace

std::string_view base_name(std::string_view path, std::string_view suffix) {
  path = without_trailing_slashes(path);
  path.remove_prefix(path.rfind('/') + 1);
  if (suffix.size() < path.size() && path.ends_with(suffix)) path.remove_suffix(suffix.size());
  return path;
}

std::string_view folder_name(std::string_view path) {
  if (path.empty()) return path;
  path = without_trailing_slashes(path);
  if (path.empty()) return "/";
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  path = without_trailing_slashes(path.substr(0, slash));
  return path.empty() ? "/" : path;
}

extern constexpr Module paths_module{"standard", parts};

}  // namespace minphp
