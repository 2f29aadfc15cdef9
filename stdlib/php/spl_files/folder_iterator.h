// The state of DirectoryIterator and its descendants
//
// The names in the folder are read at once, when the iterator is made or rewound, so that a deep walk holds no
// descriptors.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <ctime>
#include <optional>

#include "stdlib/io/folder_stream.h"
#include "stdlib/php/spl_files/file_info.h"

namespace minphp::spl {

// Two equal stamps show that a folder has not changed between them.
struct FolderStamp {
  // Nothing for a folder that has changed so lately that its time could miss another change. No stamp outlasts a
  // wait, since a file system such as /proc keeps no such times.
  static std::optional<FolderStamp> of(Vm& vm, const struct stat& folder) {
    constexpr std::time_t coarsest_tick = 2;
    if (folder.st_size == 0 || folder.st_ctime + coarsest_tick >= std::time(nullptr)) return std::nullopt;
    return FolderStamp{folder.st_dev, folder.st_ino, folder.st_ctime, vm.coroutines.turn};
  }
  bool operator==(const FolderStamp&) const = default;

  dev_t device;
  ino_t inode;
  std::time_t changed;
  std::uint64_t turn;
};

class FolderIterator : public FileInfo {
 public:
  // The constructor's work. `url` may name a folder of any wrapper, or a pattern after "glob://". False on failure.
  bool open(Call& call, std::string_view url, std::int64_t wanted_flags);
  void rewind(Call& call);
  void trace(Tracer& tracer) const override { tracer(stream_); }

  // Empty past the last one.
  [[nodiscard]] String entry(Heap& heap) const;
  [[nodiscard]] String sub_pathname(Heap& heap) const;
  [[nodiscard]] bool entry_is_folder(Call& call, bool follows_links) const;

  [[nodiscard]] String full_name(Heap& heap) const override;
  [[nodiscard]] String file_name(Heap& heap) const override { return entry(heap); }
  [[nodiscard]] String folder_name(Heap& heap) const override;
  [[nodiscard]] bool is_past_end() const override { return index >= static_cast<std::int64_t>(entries.size()); }
  void show(Heap& heap, Array& shown) const override;

  Array entries;  // names, or for a pattern whole paths
  std::int64_t index = 0;
  std::int64_t flags = 0;
  String sub_path = String::empty_string();
  std::optional<FolderStamp> stamp;  // of the folder when the constructor read it
  bool is_pattern = false;

 private:
  bool read_folder(Call& call, std::string_view url);
  bool read_local_folder(Vm& vm, const std::string& path);

  void read_stream(Call& call);

  Ref<FolderStream> stream_;  // null for a local folder or a pattern
  String local_path_ = String::empty_string();
  String entry_kinds_ = String::empty_string();  // a byte for each, if the folder is local
  bool has_been_rewound_ = false;
};

}  // namespace minphp::spl
