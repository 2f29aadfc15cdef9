// The wrapper of local files. Changing them is left to the built-ins; see Location::is_file().
#include <fcntl.h>

#include <cstring>

#include "stdlib/io/local_files.h"

namespace minphp {
namespace {

std::optional<int> open_flags(std::string_view mode) {
  static constexpr std::array creations{0, O_CREAT | O_TRUNC, O_CREAT | O_APPEND, O_CREAT | O_EXCL, O_CREAT};
  const std::size_t kind = mode.empty() ? std::string_view::npos : std::string_view("rwaxc").find(mode[0]);
  if (kind == std::string_view::npos) return std::nullopt;
  if (mode.find('+') != std::string_view::npos) return creations[kind] | O_RDWR;
  return creations[kind] | (kind == 0 ? O_RDONLY : O_WRONLY);
}

Ref<Stream> open_plain(Vm& vm, std::string_view path, std::string_view mode, std::string& problem) {
  const std::optional<int> flags = open_flags(mode);
  if (!flags) {
    problem = concat("`", mode, "' is not a valid mode for fopen");
    return nullptr;
  }
  const auto granted = granted_path(vm, path, *flags == O_RDONLY ? FileAccess::Read : FileAccess::Write);
  OwnedDescriptor file = granted ? open_file(vm, *granted, *flags) : OwnedDescriptor();
  if (!file) {
    problem = std::strerror(errno);
    return nullptr;
  }
  auto stream = make_resource<DescriptorStream>(vm, std::move(file), mode);
  stream->fills_reads = true;
  stream->is_blocking = mode.find('n') == std::string_view::npos;
  return stream;
}

class LocalFolder final : public FolderStream {
 public:
  LocalFolder(Vm& vm, Folder folder) : FolderStream(vm), folder_(std::move(folder)) { vm.heap.charge(buffer_bytes); }
  ~LocalFolder() override { close_folder(); }

 private:
  String read_name(Call& call) override {
    const dirent* entry = readdir(folder_.get());
    return entry != nullptr ? call.string(entry->d_name) : String();
  }
  void restart(Call& /*call*/) override { rewinddir(folder_.get()); }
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

class FileWrapper final : public Wrapper {
 public:
  constexpr FileWrapper() : Wrapper("plainfile") {}

  Ref<Stream> open(Call& call, Opening& opening) const override {
    return open_plain(call.vm(), opening.url, opening.mode, opening.problem);
  }

  Ref<FolderStream> open_folder(Call& call, Opening& opening) const override {
    const auto path = granted_path(call.vm(), opening.url, FileAccess::Read);
    if (Folder folder = path ? open_listing(call.vm(), *path) : nullptr) {
      return make_resource<LocalFolder>(call.vm(), std::move(folder));
    }
    opening.problem = std::strerror(errno);
    return nullptr;
  }

  bool status(Call& call, std::string_view url, int flags, const Ref<Resource>& /*context*/,
              struct stat& result) const override {
    const bool follows = (flags & status_flag::of_link) == 0;
    const auto path = (flags & status_flag::quiet) != 0 ? call.vm().system.resolve(url, FileAccess::Read, follows)
                                                        : granted_path(call.vm(), url, FileAccess::Read, follows);
    return path && fstatat(AT_FDCWD, path->c_str(), &result, follows ? 0 : AT_SYMLINK_NOFOLLOW) == 0;
  }
};

constexpr FileWrapper local_files;

}  // namespace

const Wrapper& file_wrapper() { return local_files; }

}  // namespace minphp
