// Listing folders, and the engine's working folder.
#include <algorithm>
#include <cstring>
#include <vector>

#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

struct LastFolder final : PlainState<LastFolder> {
  Ref<Resource> stream;
};

Value php_opendir(Call& call, std::string_view url, Resource* given) {
  const Ref<Resource> context = path_argument(call, 1, url) ? context_argument(call, given) : nullptr;
  const Ref<FolderStream> folder = context ? open_folder(call, url, {.context = context}) : nullptr;
  if (!folder) return false;
  // Letting the last one go may run PHP code.
  const Ref<Resource> last = std::exchange(call.vm().state<LastFolder>().stream, folder);
  return folder;
}

Ref<FolderStream> folder_argument(Call& call, Resource* given) {
  if (given == nullptr) {
    call.deprecated("Passing null is deprecated, instead the last opened directory stream should be provided");
    if (call.failed()) return nullptr;
    given = call.vm().state<LastFolder>().stream.get();
    if (given == nullptr) {
      call.vm().type_error("No resource supplied");
      return nullptr;
    }
  }
  Stream* stream = stream_argument(call, 1, *given);
  if (stream == nullptr) return nullptr;
  if (stream->transport == Stream::Transport::Folder) return Ref<FolderStream>(static_cast<FolderStream*>(stream));
  call.type_error(1, "must be a valid Directory resource");
  return nullptr;
}

Value php_readdir(Call& call, Resource* given) {
  const Ref<FolderStream> folder = folder_argument(call, given);
  return or_false(folder ? folder->next_name(call) : String());
}

void php_rewinddir(Call& call, Resource* given) {
  if (const Ref<FolderStream> folder = folder_argument(call, given)) folder->seek(call, 0, SEEK_SET);
}

void php_closedir(Call& call, Resource* given) {
  const Ref<FolderStream> folder = folder_argument(call, given);
  if (!folder || folder->is_kept_open()) return;
  folder->close();
  Ref<Resource>& last = call.vm().state<LastFolder>().stream;
  if (last.get() == folder.get()) last = nullptr;
}

enum SortOrder : std::uint8_t { Ascending, Descending, Unsorted };

Result<Value> php_scandir(Call& call, std::string_view url, std::int64_t order, Resource* given) {
  if (url.empty()) return call.value_error(1, "must not be empty");
  const Ref<Resource> context = given != nullptr ? context_argument(call, given) : nullptr;
  if (call.failed() || !path_argument(call, 1, url)) return Failed{};
  const Ref<FolderStream> folder = open_folder(call, url, {.context = context});
  if (!folder) {
    warn_about(call, {}, {"(errno ", errno, "): ", std::strerror(errno)});
    return false;
  }
  std::vector<String> names;
  while (String name = folder->next_name(call)) {
    if (!call.vm().tick() || !call.heap().admit(names.size(), sizeof(String))) return Failed{};
    names.push_back(std::move(name));
  }
  if (order != Unsorted) std::ranges::sort(names, {}, &String::view);
  if (order != Unsorted && order != Ascending) std::ranges::reverse(names);
  Array list(call.heap(), names.size());
  for (String& name : names) list->append(std::move(name));
  return list;
}

// What dir() gives.
struct DirectoryState final : BuiltinState {
  static constexpr std::string_view refuses_new = "Cannot directly construct Directory, use dir() instead";
};

Value php_dir(Call& call, const String& url, Resource* context) {
  const Value handle = php_opendir(call, url, context);
  const ObjectRef directory = handle.is_resource() ? instantiate(call.vm(), "Directory") : nullptr;
  if (!directory) return false;
  directory->slot(0) = url;
  directory->slot(1) = handle;
  return directory;
}

Ref<FolderStream> own_folder(Call& call) {
  const Value& handle = call.self().slot(1).dereferenced();
  Stream* stream = as_stream(handle);
  if (!handle.is_resource() || (stream != nullptr && stream->transport != Stream::Transport::Folder)) {
    call.vm().throw_error("Internal directory stream has been altered");
    return nullptr;
  }
  if (stream != nullptr) return Ref<FolderStream>(static_cast<FolderStream*>(stream));
  call.vm().type_error(call.frame().function->qualified_name(),
                       "(): cannot use Directory resource after it has been closed");
  return nullptr;
}

template <auto function>
auto on_own_folder(Call& call) {
  const Ref<FolderStream> folder = own_folder(call);
  return folder ? function(call, folder.get()) : decltype(function(call, nullptr))();
}

constexpr auto directory_members = builtin_table(
    member("public readonly string $path"), member("public readonly mixed $handle"),
    builtin<on_own_folder<php_closedir>>("close(): void"), builtin<on_own_folder<php_rewinddir>>("rewind(): void"),
    builtin<on_own_folder<php_readdir>>("read(): string|false"));
constexpr auto classes =
    builtin_table(builtin_class<DirectoryState>("final class Directory; unserializable sealed", directory_members));

Result<bool> php_chdir(Call& call, std::string_view name) {
  if (!path_argument(call, 1, name)) return Failed{};
  if (!check_open_basedir(call.vm(), name)) return false;
  const auto path = granted_path(call.vm(), name, FileAccess::Read);
  // With a slash at its end, the path must be a folder's.
  std::optional<std::string> real = path && access((*path + "/").c_str(), X_OK) == 0 ? real_path(*path) : std::nullopt;
  if (!real) {
    call.warning(std::strerror(errno), " (errno ", errno, ")");
    return false;
  }
  call.vm().system.set_working_folder(std::move(*real));
  forget_file_status(call.vm());
  return true;
}

Value php_getcwd(Call& call) {
  const std::string& folder = call.vm().system.working_folder();
  const auto path = call.vm().system.resolve_granted(folder, FileAccess::Read);
  const bool is_gone = path ? access(path->c_str(), F_OK) != 0 && errno == ENOENT : folder.empty();
  return is_gone ? Value(false) : Value(call.string(folder));
}

constexpr auto functions =
    builtin_table(builtin<php_opendir>("opendir(string $directory, ?resource $context = null)"),
                  builtin<php_dir>("dir(string $directory, ?resource $context = null): Directory|false"),
                  builtin<php_readdir>("readdir(?resource $dir_handle = null): string|false"),
                  builtin<php_rewinddir>("rewinddir(?resource $dir_handle = null): void"),
                  builtin<php_closedir>("closedir(?resource $dir_handle = null): void"),
                  builtin<php_scandir>("scandir(string $directory, int $sorting_order = SCANDIR_SORT_ASCENDING, "
                                       "?resource $context = null): array|false"),
                  builtin<php_chdir>("chdir(string $directory): bool"), builtin<php_getcwd>("getcwd(): string|false"));

constexpr auto constants =
    builtin_table(constant("SCANDIR_SORT_ASCENDING", Ascending), constant("SCANDIR_SORT_DESCENDING", Descending),
                  constant("SCANDIR_SORT_NONE", Unsorted));

}  // namespace

extern constexpr Builtins folder_builtins{.functions = functions, .classes = classes, .constants = constants};

}  // namespace minphp
