#include "vm/loading/local_sources.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "vm/engine/vm.h"
#include "vm/system/descriptors.h"

namespace minphp {
namespace {

// Empty if it has none yet.
std::string version_of(const std::string& path, const struct stat& file) {
  constexpr std::time_t coarsest_stamp = 2;
  if (!S_ISREG(file.st_mode) || file.st_ctim.tv_sec + coarsest_stamp >= std::time(nullptr)) return {};
  const std::array<std::int64_t, 7> facts{static_cast<std::int64_t>(file.st_dev),
                                          static_cast<std::int64_t>(file.st_ino),
                                          file.st_size,
                                          file.st_mtim.tv_sec,
                                          file.st_mtim.tv_nsec,
                                          file.st_ctim.tv_sec,
                                          file.st_ctim.tv_nsec};
  return concat(path, std::string_view("\0version:", 9),
                std::string_view(reinterpret_cast<const char*>(facts.data()), sizeof facts));
}

// Nothing, with errno set, on failure.
std::optional<std::string> read_source(Vm& vm, const std::string& path, SourceOwner owner, struct stat& status) {
  const auto open_it = [&path] { return open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); };
  const int descriptor = owner == SourceOwner::Host ? open_it() : open_resolved(vm, path, FileAccess::Read, open_it);
  if (descriptor < 0) return std::nullopt;
  std::optional<std::string> source;
  if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && vm.heap.admit(status.st_size)) {
    source.emplace(status.st_size, '\0');
    std::size_t size = 0;
    for (ssize_t count = 1; count > 0 && size < source->size(); size += std::max<ssize_t>(count, 0)) {
      count = read(descriptor, source->data() + size, source->size() - size);
    }
    source->resize(size);
  }
  close(descriptor);
  errno = S_ISDIR(status.st_mode) ? EISDIR : ENODEV;
  return source;
}

}  // namespace

std::optional<LoadedFile> load_local_source(Vm& vm, const std::string& path, SourceOwner owner) {
  constexpr Declarations declarations = Declarations::Renewed;
  struct stat status{};
  // Without a checkpoint, the engine cannot have compiled a file that it has not included.
  const bool may_be_known = vm.registry.journal() != nullptr || vm.registry.included_files.find(path);
  if (may_be_known && stat(path.c_str(), &status) == 0) {
    if (std::optional<LoadedFile> known = find_compiled(vm, version_of(path, status), declarations)) return known;
  }
  const std::optional<std::string> source = read_source(vm, path, owner, status);
  if (!source) return std::nullopt;
  const CompileOptions options{.path = path, .kind = SourceKind::File};
  std::string version = version_of(path, status);
  if (version.empty() || length_of(*source) != status.st_size) return compile_once(vm, *source, options, declarations);
  return compile_under_key(vm, std::move(version), *source, options, declarations);
}

}  // namespace minphp
