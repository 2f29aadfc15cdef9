// SQLite's way to the files
//
// Each engine gives SQLite a VFS of its own, which passes a name on to the system's only if the engine's grants and
// open_basedir allow it. That covers the DSN, ATTACH, VACUUM INTO, file: URIs and journals in one place. A relative
// name starts at the engine's working folder. SQLite shares a cache only within one VFS, so two engines that both name
// "file::memory:?cache=shared" get a database each.
#pragma once

#include <sqlite3.h>

#include <memory>
#include <string>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp::pdo_sqlite {

class FileSystem : private sqlite3_vfs {
 public:
  explicit FileSystem(Vm& vm);
  FileSystem(const FileSystem&) = delete;
  FileSystem& operator=(const FileSystem&) = delete;
  ~FileSystem();

  // The first call in a process gives SQLite its allocator.
  static std::shared_ptr<FileSystem> of(Vm& vm);
  [[nodiscard]] const char* name() const { return name_.c_str(); }

 private:
  static int full_path(sqlite3_vfs* self, const char* path, int room, char* out);
  static int open(sqlite3_vfs* self, const char* path, sqlite3_file* file, int flags, int* out_flags);
  static int remove(sqlite3_vfs* self, const char* path, int syncs);
  static int access(sqlite3_vfs* self, const char* path, int flags, int* result);
  [[nodiscard]] bool allows(const char* path, FileAccess access) const;

  Vm& vm_;
  sqlite3_vfs* system_;
  std::string name_;
};

// Whether it is a URI that names another VFS, and so would pass by the engine's.
bool chooses_file_system(std::string_view name);

}  // namespace minphp::pdo_sqlite
