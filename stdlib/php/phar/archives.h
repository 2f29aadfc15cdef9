// The archives that an engine has open, and the way from a phar:// URL to one of them.
#pragma once

#include <optional>

#include "stdlib/php/phar/archive.h"

namespace minphp::phar {

// Reach it by vm.state<Archives>().
struct Archives final : PlainState<Archives> {
  std::map<std::string, ArchiveRef, std::less<>> by_path;
  std::map<std::string, std::string, std::less<>> paths_by_alias;
  std::optional<std::string> working_folder;  // inside an archive: that of the first script that was included from one
  std::vector<std::string> munged_variables;  // see Phar::mungServer()
};

struct Place {
  ArchiveRef archive;
  std::string name;        // inside it, normalised
  std::string_view given;  // the archive as the URL has it, and so a part of that
};

// What to do if there is no such archive.
enum class Creation : std::uint8_t { Never, Executable, Data };

// The archive in a file. One that is open already is read again if its file has changed, unless it is in use.
ArchiveRef open_archive(Call& call, std::string_view path, Creation creation, std::string& problem);
// Nothing, with the reason in `problem`, unless the URL leads into an archive.
std::optional<Place> find_place(Call& call, std::string_view url, Creation creation, std::string& problem);
// The place of the script that is running, if that is in an archive.
std::optional<Place> running_place(Vm& vm);
// The URL of a relative name in the running script's archive, if that has it.
std::optional<std::string> find_near_running_script(Vm& vm, std::string_view name);

void remember(Vm& vm, const ArchiveRef& archive);
void forget(Vm& vm, const Archive& archive);
// The archive that has the alias, if that is another, and still in use. Or null.
ArchiveRef rival_for_alias(Vm& vm, const Archive& archive, std::string_view alias);
// Lets URLs name the archive by the alias, for as long as the script runs. An empty one changes nothing.
bool adopt_alias(Vm& vm, Archive& archive, std::string_view alias, std::string& problem);

// Whether the name of its file suits an archive of that kind.
bool has_fitting_extension(std::string_view path, bool is_executable);
// phar.readonly
bool is_read_only(Vm& vm);
inline bool may_change(Vm& vm, const Archive& archive) { return archive.is_data || !is_read_only(vm); }
// The file outside that is mounted at the name, or in which that lies.
std::optional<std::string> mounted_path(const Archive& archive, std::string_view name);

}  // namespace minphp::phar
