#include "stdlib/databases/pdo_sqlite/files.h"

#include <unistd.h>

#include "stdlib/io/local_files.h"
#include "stdlib/support/library_memory.h"

namespace minphp::pdo_sqlite {
namespace {

// If the host has started SQLite already, it keeps its own allocator, and nothing is charged.
sqlite3_vfs* started_library() {
  [[maybe_unused]] static const int once = [] {
    sqlite3_mem_methods memory{};
    memory.xMalloc = [](int bytes) { return library_malloc(bytes); };
    memory.xFree = library_free;
    memory.xRealloc = [](void* block, int bytes) { return library_realloc(block, bytes); };
    memory.xSize = [](void* block) { return static_cast<int>(library_block_size(block)); };
    memory.xRoundup = [](int bytes) { return (bytes + 7) & ~7; };
    memory.xInit = [](void*) { return SQLITE_OK; };
    memory.xShutdown = [](void*) {};
    // Its own counting would make the engines of all threads take one lock.
    if (sqlite3_config(SQLITE_CONFIG_MALLOC, &memory) == SQLITE_OK) sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    return sqlite3_initialize();
  }();
  return sqlite3_vfs_find("unix");
}

struct OwnFileSystem final : LastingState {
  std::shared_ptr<FileSystem> files;
};

}  // namespace

FileSystem::FileSystem(Vm& vm)
    : sqlite3_vfs(*started_library()),
      vm_(vm),
      system_(started_library()),
      name_(concat("minphp-", reinterpret_cast<std::uintptr_t>(this))) {
  zName = name_.c_str();
  xFullPathname = full_path;
  xOpen = open;
  xDelete = remove;
  xAccess = access;
  sqlite3_vfs_register(this, 0);
}

FileSystem::~FileSystem() { sqlite3_vfs_unregister(this); }

std::shared_ptr<FileSystem> FileSystem::of(Vm& vm) {
  std::shared_ptr<FileSystem>& files = vm.state<OwnFileSystem>().files;
  if (!files) files = std::make_shared<FileSystem>(vm);
  return files;
}

bool FileSystem::allows(const char* path, FileAccess access) const {
  return !vm_.system.confines_paths() || vm_.system.resolve(path, access).has_value();
}

int FileSystem::full_path(sqlite3_vfs* self, const char* path, int room, char* out) {
  const auto& files = static_cast<FileSystem&>(*self);
  const std::optional<std::string> granted = files.vm_.system.resolve(path, FileAccess::Read);
  return granted ? files.system_->xFullPathname(files.system_, granted->c_str(), room, out) : SQLITE_CANTOPEN;
}

int FileSystem::open(sqlite3_vfs* self, const char* path, sqlite3_file* file, int flags, int* out_flags) {
  const auto& files = static_cast<FileSystem&>(*self);
  file->pMethods = nullptr;
  // One without a name is temporary, and SQLite chooses its folder.
  if (path == nullptr ? !files.vm_.system.grants().all_files : !files.allows(path, FileAccess::Read)) {
    return SQLITE_CANTOPEN;
  }
  if (path != nullptr && !files.allows(path, FileAccess::Write)) {
    flags &= ~(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_EXCLUSIVE | SQLITE_OPEN_DELETEONCLOSE);
    flags |= SQLITE_OPEN_READONLY;
  }
  const bool needs_mode = path != nullptr && (flags & SQLITE_OPEN_MAIN_DB) != 0 && script_has_set_umask(files.vm_) &&
                          ::access(path, F_OK) != 0;
  const int result = files.system_->xOpen(files.system_, path, file, flags, out_flags);
  if (result == SQLITE_OK && needs_mode) chmod(path, creation_mode(files.vm_, 0644));
  return result;
}

int FileSystem::remove(sqlite3_vfs* self, const char* path, int syncs) {
  const auto& files = static_cast<FileSystem&>(*self);
  return files.allows(path, FileAccess::Write) ? files.system_->xDelete(files.system_, path, syncs)
                                               : SQLITE_IOERR_DELETE;
}

int FileSystem::access(sqlite3_vfs* self, const char* path, int flags, int* result) {
  const auto& files = static_cast<FileSystem&>(*self);
  *result = 0;
  return files.allows(path, FileAccess::Read) ? files.system_->xAccess(files.system_, path, flags, result) : SQLITE_OK;
}

bool chooses_file_system(std::string_view name) {
  if (!name.starts_with("file:")) return false;
  for (std::size_t at = name.find('?'); at != std::string_view::npos; at = name.find('&', at + 1)) {
    const std::string_view key = name.substr(at + 1, name.find_first_of("=&#", at + 1) - at - 1);
    if (key == "vfs" || key.find('%') != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace minphp::pdo_sqlite
