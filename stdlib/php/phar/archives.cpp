#include "stdlib/php/phar/archives.h"

#include <climits>

#include "stdlib/io/local_files.h"
#include "stdlib/php/phar/formats.h"

namespace minphp::phar {
namespace {

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_in_use(const ArchiveRef& listed) { return listed.use_count() > 1 || listed->is_pinned; }

bool is_unchanged(const Archive& archive, const struct stat& now) {
  const struct stat& then = archive.file;
  return then.st_ino == now.st_ino && then.st_size == now.st_size && then.st_mtim.tv_sec == now.st_mtim.tv_sec &&
         then.st_mtim.tv_nsec == now.st_mtim.tv_nsec;
}

ArchiveRef listed_archive(Vm& vm, std::string_view path) {
  const auto& by_path = vm.state<Archives>().by_path;
  const auto found = by_path.find(path);
  return found != by_path.end() ? found->second : nullptr;
}

ArchiveRef create(Vm& vm, std::string_view given, const std::string& path, Creation creation, std::string& problem) {
  const std::string_view file_name = last_part(path);
  const bool is_data = creation == Creation::Data;
  if (!has_fitting_extension(path, !is_data) || access(path.substr(0, path.rfind('/') + 1).c_str(), F_OK) != 0) {
    problem = concat("Cannot create phar '", given,
                     "', file extension (or combination) not recognised or the directory does not exist");
    return nullptr;
  }
  if (!is_data && is_read_only(vm)) {
    problem = concat("creating archive \"", given, "\" disabled by the php.ini setting phar.readonly");
    return nullptr;
  }
  auto archive = std::make_shared<Archive>();
  const auto has = [&](std::string_view extension) { return file_name.find(extension) != std::string_view::npos; };
  archive->path = path;
  archive->version = "1.1.1";
  archive->is_data = is_data;
  archive->format = has(".zip") ? Format::Zip : has(".tar") || is_data ? Format::Tar : Format::Phar;
  return archive;
}

// The place in an archive that is open already, and that the path names by its alias or its real path.
std::optional<Place> known_place(Vm& vm, std::string_view path) {
  const Archives& archives = vm.state<Archives>();
  for (std::size_t end = 0; end < path.size() && end < PATH_MAX;) {
    const bool is_first = end == 0;
    end = std::min(path.find('/', end + 1), path.size());
    const std::string_view given = path.substr(0, end);
    const auto alias = is_first ? archives.paths_by_alias.find(given) : archives.paths_by_alias.end();
    const bool is_alias = alias != archives.paths_by_alias.end();
    const auto listed = archives.by_path.find(is_alias ? std::string_view(alias->second) : given);
    if (listed == archives.by_path.end()) continue;
    const ArchiveRef& archive = listed->second;
    if (vm.system.confines_paths() && !vm.system.resolve(archive->path, FileAccess::Read)) break;
    struct stat file{};
    if (is_alias || is_in_use(archive) || (stat(archive->path.c_str(), &file) == 0 && is_unchanged(*archive, file))) {
      return Place{archive, normalised(path.substr(end)), given};
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_read_only(Vm& vm) { return setting_is_on(vm.settings.get("phar.readonly").value_or("1")); }

bool has_fitting_extension(std::string_view path, bool is_executable) {
  const std::string_view name = last_part(path);
  const bool is_phar = concat(name, ".").find(".phar.", 1) != std::string::npos;
  const std::size_t dot = name.find('.', 1);
  return is_executable ? is_phar : !is_phar && dot != std::string_view::npos && dot + 1 < name.size();
}

void remember(Vm& vm, const ArchiveRef& archive) {
  // Each holds a descriptor.
  constexpr std::size_t most_idle = 32;
  Archives& archives = vm.state<Archives>();
  if (archives.by_path.size() >= most_idle) {
    std::erase_if(archives.by_path, [](const auto& pair) { return !is_in_use(pair.second); });
    std::erase_if(archives.paths_by_alias, [&](const auto& pair) { return !archives.by_path.contains(pair.second); });
  }
  forget(vm, *archive);
  archives.by_path[archive->path] = archive;
  if (!archive->alias.empty() && !rival_for_alias(vm, *archive, archive->alias)) {
    archives.paths_by_alias[archive->alias] = archive->path;
  }
  vm.state<IncludeRouting>().find_in_archive = find_near_running_script;
}

void forget(Vm& vm, const Archive& archive) {
  Archives& archives = vm.state<Archives>();
  const std::string path = archive.path;
  std::erase_if(archives.paths_by_alias, [&](const auto& pair) { return pair.second == path; });
  archives.by_path.erase(path);
}

ArchiveRef rival_for_alias(Vm& vm, const Archive& archive, std::string_view alias) {
  const Archives& archives = vm.state<Archives>();
  const auto owner = archives.paths_by_alias.find(alias);
  if (owner == archives.paths_by_alias.end() || owner->second == archive.path) return nullptr;
  const auto rival = archives.by_path.find(owner->second);
  return rival != archives.by_path.end() && is_in_use(rival->second) ? rival->second : nullptr;
}

bool adopt_alias(Vm& vm, Archive& archive, std::string_view alias, std::string& problem) {
  if (alias.empty()) return true;
  if (!is_valid_alias(alias)) {
    problem = concat("Invalid alias \"", alias, "\" specified for phar \"", archive.path, "\"");
  } else if (archive.is_alias_stored && archive.alias != alias) {
    problem = concat("cannot load phar \"", archive.path, "\" with implicit alias \"", archive.alias,
                     "\" under different alias \"", alias, "\"");
  } else if (const ArchiveRef rival = rival_for_alias(vm, archive, alias)) {
    problem = concat("alias \"", alias, "\" is already used for archive \"", rival->path,
                     "\" cannot be overloaded with \"", archive.path, "\"");
  } else {
    auto& aliases = vm.state<Archives>().paths_by_alias;
    std::erase_if(aliases, [&](const auto& pair) { return pair.second == archive.path; });
    archive.alias = alias;
    aliases[archive.alias] = archive.path;
    return true;
  }
  return false;
}

ArchiveRef open_archive(Call& call, std::string_view path, Creation creation, std::string& problem) {
  Vm& vm = call.vm();
  const std::optional<std::string> granted = granted_path(vm, path, FileAccess::Read);
  const std::string real = granted ? vm.system.canonical(*granted).value_or(*granted) : "";
  struct stat file{};
  const bool exists = granted && stat(real.c_str(), &file) == 0;
  const auto& by_path = vm.state<Archives>().by_path;
  if (const auto listed = by_path.find(real); listed != by_path.end()) {
    if (is_in_use(listed->second) || (exists && is_unchanged(*listed->second, file))) return listed->second;
    forget(vm, *listed->second);
  }
  ArchiveRef archive;
  if (granted && creation != Creation::Never && (!exists || file.st_size == 0)) {
    archive = create(vm, path, real, creation, problem);
  } else if (exists) {
    archive = load_archive(call, real, problem);
  } else {
    problem = concat("unable to open phar for reading \"", path, "\"");
  }
  if (archive) remember(vm, archive);
  return archive;
}

std::optional<Place> find_place(Call& call, std::string_view url, Creation creation, std::string& problem) {
  Vm& vm = call.vm();
  const std::string_view path =
      equals_ignoring_case(url.substr(0, scheme.size()), scheme) ? url.substr(scheme.size()) : "";
  if (std::optional<Place> place = known_place(vm, path)) return place;
  // The archive is the first part of the path that is no folder.
  for (std::size_t end = 0; end < path.size() && end < PATH_MAX && vm.tick(100);) {
    end = std::min(path.find('/', end + 1), path.size());
    const std::string_view given = path.substr(0, end);
    const std::optional<std::string> granted = vm.system.resolve_granted(given, FileAccess::Read);
    struct stat file{};
    const bool exists = granted && stat(granted->c_str(), &file) == 0;
    if (!granted || S_ISDIR(file.st_mode)) continue;
    const bool is_new = !exists && !listed_archive(vm, vm.system.canonical(*granted).value_or(""));
    if (is_new && (creation == Creation::Never || !has_fitting_extension(given, true))) break;
    ArchiveRef archive = open_archive(call, given, creation, problem);
    if (!archive) return std::nullopt;
    return Place{std::move(archive), normalised(path.substr(end)), given};
  }
  problem = path.find_first_of("/.") != std::string_view::npos
                ? concat("phar error: invalid url or non-existent phar \"", url, "\"")
                : concat("phar error: no directory in \"", url, "\", must have at least ", url,
                         "/ for root directory (always use full path to a new phar)");
  return std::nullopt;
}

std::optional<Place> running_place(Vm& vm) {
  const std::string_view script = vm.position().file;
  return script.starts_with(scheme) ? known_place(vm, script.substr(scheme.size())) : std::nullopt;
}

std::optional<std::string> find_near_running_script(Vm& vm, std::string_view name) {
  const std::optional<Place> place = running_place(vm);
  if (!place) return std::nullopt;
  for (const std::string& folder : {vm.state<Archives>().working_folder.value_or(""), std::string()}) {
    const std::string inside = normalised(concat(folder, "/", name));
    const Archive& archive = *place->archive;
    if (archive.find(inside) || archive.has_folder(inside) || archive.mounts.contains(inside))
      return archive.url_of(inside);
  }
  return std::nullopt;
}

std::optional<std::string> mounted_path(const Archive& archive, std::string_view name) {
  for (const auto& [inside, outside] : archive.mounts) {
    if (name.starts_with(inside) && (name.size() == inside.size() || name[inside.size()] == '/')) {
      return concat(outside, name.substr(inside.size()));
    }
  }
  return std::nullopt;
}

}  // namespace minphp::phar
