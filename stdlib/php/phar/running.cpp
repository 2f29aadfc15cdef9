// The static methods by which a script runs from an archive.
#include <climits>

#include "stdlib/io/local_files.h"
#include "stdlib/php/phar/objects.h"

namespace minphp::phar {

Result<bool> load_phar(Call& call, std::string_view path, std::optional<std::string_view> alias) {
  if (!path_argument(call, 1, path)) return Failed{};
  std::string problem;
  const ArchiveRef archive = open_archive(call, path, Creation::Never, problem);
  if (!archive || !adopt_alias(call.vm(), *archive, alias.value_or(""), problem))
    return refuse(call, phar_exception, problem);
  archive->is_pinned = true;
  return true;
}

Result<bool> map_phar(Call& call, std::optional<std::string_view> alias, std::int64_t /*offset*/) {
  // The stub of a tar or a zip runs from inside it.
  const std::optional<Place> place = running_place(call.vm());
  const std::string path = place ? place->archive->path : std::string(call.vm().position().file);
  std::string problem;
  const ArchiveRef archive = open_archive(call, path, Creation::Never, problem);
  if (!archive && (problem.ends_with("not found)") || problem.starts_with("unable to open"))) {
    return refuse(call, phar_exception, "__HALT_COMPILER(); must be declared in a phar");
  }
  if (!archive) return refuse(call, phar_exception, problem);
  return load_phar(call, path, alias);
}

String running(Call& call, bool as_url) {
  const std::optional<Place> place = running_place(call.vm());
  return call.string(place ? concat(as_url ? scheme : "", place->archive->path) : "");
}

Result<void> mount(Call& call, std::string_view inside, std::string_view outside) {
  Vm& vm = call.vm();
  if (!path_argument(call, 1, inside) || !path_argument(call, 2, outside)) return Failed{};
  std::string problem;
  std::optional<Place> place = running_place(vm);
  if (place && inside.starts_with(scheme)) {
    return refuse(call, phar_exception,
                  "Can only mount internal paths within a phar archive, use a relative path instead of \"", inside,
                  "\"");
  }
  if (inside.starts_with(scheme)) {
    place = find_place(call, inside, Creation::Never, problem);
  } else {
    // A stub is not in its archive.
    if (!place) place = find_place(call, concat(scheme, vm.position().file), Creation::Never, problem);
    if (place) place->name = normalised(inside);
  }
  if (!place) return refuse(call, phar_exception, "Mounting of ", inside, " to ", outside, " failed");
  const std::string path =
      outside.starts_with(scheme) ? std::string(outside) : vm.system.canonical(outside).value_or("");
  Archive& archive = *place->archive;
  struct stat file{};
  if (place->name.empty() || is_reserved(place->name) || archive.find(place->name) ||
      archive.mounts.contains(place->name) || path.starts_with(archive.url_of("")) ||
      !status_of_url(call, path, 0, {}, file)) {
    return refuse(call, phar_exception, "Mounting of ", inside, " to ", outside, " within phar ", archive.path,
                  " failed");
  }
  constexpr std::size_t most_mounts = 1000;
  if (archive.mounts.size() >= most_mounts || inside.size() > PATH_MAX) {
    return refuse(call, phar_exception, "Mounting of ", inside,
                  " failed: there are too many mounts, or its name is too long");
  }
  archive.mounts[place->name] = path;
  archive.is_pinned = true;
  return {};
}

Result<bool> unlink_archive(Call& call, std::string_view path) {
  Vm& vm = call.vm();
  if (!path_argument(call, 1, path)) return Failed{};
  std::string problem;
  const ArchiveRef archive = path.empty() ? nullptr : open_archive(call, path, Creation::Never, problem);
  if (!archive)
    return refuse(call, phar_exception, "Unknown phar archive \"", path, "\"", path.empty() ? "" : ": ", problem);
  if (const std::optional<Place> place = running_place(vm); place && place->archive == archive) {
    return refuse(call, phar_exception, "phar archive \"", path, "\" cannot be unlinked from within itself");
  }
  // The list of archives has one count.
  if (archive.use_count() > 2) {
    return refuse(call, phar_exception, "phar archive \"", path,
                  "\" has open file handles or objects.  fclose() all file handles, and unset() all objects prior to "
                  "calling unlinkArchive()");
  }
  if (!vm.system.resolve(archive->path, FileAccess::Write, false) ||
      (unlink(archive->path.c_str()) != 0 && errno != ENOENT)) {
    return refuse(call, phar_exception, "unable to unlink phar archive \"", path, "\"");
  }
  forget(vm, *archive);
  forget_file_status(vm);
  forget_paths(vm);
  return true;
}

}  // namespace minphp::phar
