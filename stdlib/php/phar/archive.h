// An archive in memory
//
// PHP knows three formats: its own, tar and zip. Each is read into the same Archive, a sorted list of entries, and
// written from it; see formats.h. A folder needs no entry of its own, and exists as long as something is in it. Every
// name is normalised when it comes in, so none can lead out of the archive.
#pragma once

#include <sys/stat.h>

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/php/phar/store.h"

namespace minphp::phar {

// The constants of the class Phar.
enum class Format : std::uint8_t { Phar = 1, Tar, Zip };
namespace compression {
inline constexpr std::uint32_t none = 0;
inline constexpr std::uint32_t gzip = 0x1000;
inline constexpr std::uint32_t bzip2 = 0x2000;
inline constexpr std::uint32_t any = 0xF000;
}  // namespace compression

inline constexpr std::string_view scheme = "phar://";

struct Entry {
  std::string name;  // with no slash at either end
  Slice stored;
  std::uint64_t size = 0;  // once it is decompressed
  std::int64_t modified = 0;
  std::uint32_t crc = 0;
  std::uint32_t permissions = 0;
  std::uint32_t compression = compression::none;
  String metadata;  // serialised, or null
  bool is_folder = false;
  bool has_crc = true;  // a tar has none
  bool is_checked = false;
  TextCharge charge;
};
using EntryRef = std::shared_ptr<Entry>;

struct Archive {
  // Null if it has none. A folder that is only implied has none.
  [[nodiscard]] EntryRef find(std::string_view name) const;
  [[nodiscard]] bool has_folder(std::string_view name) const;
  // The names directly in a folder, in order.
  [[nodiscard]] std::vector<std::string> list(std::string_view folder) const;
  // Code that runs PHP code between entries goes through this copy.
  [[nodiscard]] std::vector<EntryRef> all_entries() const;
  // Puts the entry in place of any of the same name. False past the memory limit.
  bool add(Vm& vm, const EntryRef& entry);
  // An entry for a new file or folder, which is not added yet.
  static EntryRef new_entry(Vm& vm, std::string name, bool is_folder = false);
  static EntryRef copy_of(const Entry& original, std::string name);

  // Each is false, with the reason in `problem`, if the entry is corrupt. `consume` may have had some of it by then.
  bool read(Vm& vm, Entry& entry, const Consumer& consume, std::string& problem) const;
  bool set_compression(Vm& vm, Entry& entry, std::uint32_t wanted, std::string& problem);
  // Null in that case.
  String contents(Vm& vm, Entry& entry, std::string& problem) const;
  // Gives an entry the bytes that `produce` passes to its argument. False if either fails.
  bool fill(Vm& vm, Entry& entry, const std::function<bool(const Consumer&)>& produce);

  [[nodiscard]] std::string url_of(std::string_view name) const { return concat(scheme, path, "/", name); }

  std::string path;   // real
  std::string alias;  // empty if it has none
  bool is_alias_stored = false;
  std::string version;
  Format format = Format::Phar;
  std::uint32_t compression = compression::none;  // of the whole
  bool is_data = false;                           // it has no stub, and phar.readonly does not apply
  String stub;                                    // null for the default
  String metadata;                                // serialised, or null
  std::uint32_t signature_kind = 0;
  std::string signature;
  String private_key;
  std::map<std::string, EntryRef, std::less<>> entries;
  std::map<std::string, std::string, std::less<>> mounts;  // files outside, by their names inside

  struct stat file{};  // as it was when it was read or written; st_ino is 0 before that
  bool is_modified = false;
  bool is_buffering = false;
  bool is_pinned = false;            // a script relies on its alias or its mounts, or runs from it
  std::shared_ptr<Store> additions;  // since the last save
};
using ArchiveRef = std::shared_ptr<Archive>;

// Without empty parts, "." and "..".
std::string normalised(std::string_view name);
// Whether it lies in ".phar", where tar and zip keep what is not the script's.
inline bool is_reserved(std::string_view name) { return name == ".phar" || name.starts_with(".phar/"); }
// What forbids a name that a script gives to a new entry, or nothing.
std::string_view fault_of_name(std::string_view name);

}  // namespace minphp::phar
