// Listing folders, and the engine's working folder.
#include <algorithm>
#include <cstring>
#include <vector>

#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

class FolderStream final : public Stream {
 public:
  FolderStream(Vm& vm, Folder folder) : Stream(vm), folder_(std::move(folder)) {
    transport = Transport::Folder;
    wrapper_name = "plainfile";
    transport_name = "dir";
    mode = String::of_byte('r');
    is_seekable = is_read_only = true;
    vm.heap.charge(buffer_bytes);
  }
  ~FolderStream() override { close_folder(); }

  // Null at the end.
  String next_name() {
    const dirent* entry = readdir(folder_.get());
    at_end_ = entry == nullptr;
    return at_end_ ? String() : String(vm_.heap, entry->d_name);
  }

 private:
  ssize_t receive(std::span<char> /*space*/) override {
    errno = EISDIR;
    return -1;
  }
  ssize_t transmit(std::string_view /*bytes*/) override { return 0; }
  void report_read_error(Call& /*call*/, std::size_t /*size*/, int /*error*/) override {}
  bool reposition(std::int64_t /*offset*/, int /*whence*/) override {
    rewinddir(folder_.get());
    return true;
  }
  int closed() override {
    close_folder();
    return 0;
  }
  void close_folder() {
    if (folder_) vm_.heap.refund(buffer_bytes);
    folder_.reset();
  }

  static constexpr std::size_t buffer_bytes = 32 * 1024;  // that the C library reads entries into

  Folder folder_;
};

struct LastFolder final : PlainState<LastFolder> {
  Ref<Resource> stream;
};

// It leaves errno set if it fails.
Folder open_folder(Call& call, std::string_view url, Resource* context) {
  if (!path_argument(call, 1, url) || !context_argument(call, context) || url.empty()) return nullptr;
  const Location location = locate(call, url);
  const auto path = granted_path(call.vm(), location.is_file() ? location.path : "", FileAccess::Read);
  Folder folder = path ? open_listing(call.vm(), *path) : nullptr;
  const int error = errno;
  if (!folder) {
    warn_about(call, url,
               {"Failed to open directory: ", location.is_file() ? std::strerror(error) : "not implemented"});
  }
  errno = error;
  return folder;
}

Value php_opendir(Call& call, std::string_view url, Resource* context) {
  Folder folder = open_folder(call, url, context);
  if (!folder) return false;
  return call.vm().state<LastFolder>().stream = make_resource<FolderStream>(call.vm(), std::move(folder));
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
  return or_false(folder ? folder->next_name() : String());
}

void php_rewinddir(Call& call, Resource* given) {
  if (const Ref<FolderStream> folder = folder_argument(call, given)) folder->seek(call, 0, SEEK_SET);
}

void php_closedir(Call& call, Resource* given) {
  const Ref<FolderStream> folder = folder_argument(call, given);
  if (!folder) return;
  folder->close();
  Ref<Resource>& last = call.vm().state<LastFolder>().stream;
  if (last.get() == folder.get()) last = nullptr;
}

enum SortOrder : std::uint8_t { Ascending, Descending, Unsorted };

Result<Value> php_scandir(Call& call, std::string_view url, std::int64_t order, Resource* context) {
  if (url.empty()) return call.value_error(1, "must not be empty");
  const Folder folder = open_folder(call, url, context);
  if (!folder) {
    warn_about(call, {}, {"(errno ", errno, "): ", std::strerror(errno)});
    return false;
  }
  std::vector<std::string> names;
  call_blocking(call.vm(), [&] {
    while (const dirent* entry = readdir(folder.get())) names.emplace_back(entry->d_name);
    if (order != Unsorted) std::sort(names.begin(), names.end());
    if (order != Unsorted && order != Ascending) std::reverse(names.begin(), names.end());
    return true;
  });
  Array list(call.heap(), names.size());
  for (const std::string& name : names) list->append(call.string(name));
  return list;
}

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

extern constexpr Builtins folder_builtins{.functions = functions, .constants = constants};

}  // namespace minphp
