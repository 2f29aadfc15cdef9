#include "stdlib/php/spl_files/folder_iterator.h"

#include <dirent.h>

#include <cerrno>
#include <cstring>

#include "base/platform/files.h"
#include "stdlib/io/context.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/opening.h"
#include "stdlib/io/wrapper.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace spl {
namespace {

enum Flag : std::int64_t {
  CurrentAsSelf = 16,
  CurrentAsPathname = 32,
  CurrentModes = 240,
  KeyAsFilename = 256,
  KeyModes = 3840,
  SkipDots = 4096,
  FollowSymlinks = 16384,
  OtherModes = 28672,
};

bool is_dot(std::string_view name) { return name == "." || name == ".."; }

constexpr std::string_view glob_scheme = "glob://";

String joined(Heap& heap, std::string_view parent, std::string_view name) {
  if (parent.empty()) return {heap, name};
  StringBuilder path(heap, parent.size() + 1 + name.size());
  path << parent << '/' << name;
  return path.finish();
}

}  // namespace

bool FolderIterator::read_local_folder(Vm& vm, const std::string& path) {
  const Folder listing = open_listing(vm, path);
  if (!listing) return false;
  struct stat status{};
  if (!has_been_rewound_ && fstat(dirfd(listing.get()), &status) == 0) stamp = FolderStamp::of(vm, status);
  StringBuilder kinds(vm.heap);
  Array names(vm.heap);
  while (const dirent* found = readdir(listing.get())) {
    if ((flags & SkipDots) != 0 && is_dot(found->d_name)) continue;
    names->append(String(vm.heap, found->d_name));
    kinds << static_cast<char>(platform::listed_kind(*found));
  }
  entries = std::move(names);
  entry_kinds_ = kinds.finish();
  return true;
}

void FolderIterator::read_stream(Call& call) {
  Array names(call.heap());
  while (!call.failed() && call.vm().tick()) {
    String name = stream_->next_name(call);
    if (!name || name.empty()) break;
    if ((flags & SkipDots) == 0 || !is_dot(name)) names->append(std::move(name));
  }
  entries = std::move(names);
}

// False, with a warning, on failure.
bool FolderIterator::read_folder(Call& call, std::string_view url) {
  Vm& vm = call.vm();
  entries = Array();
  entry_kinds_ = String::empty_string();
  index = 0;
  stamp.reset();
  if (is_pattern) {
    const Value found = call_function(vm, "glob", {call.string(url.substr(glob_scheme.size()))});
    for (const auto [key, path] : found.is_array() ? found.as_array() : Array()) {
      const std::string_view name = path.as_string().view().substr(path.as_string().view().rfind('/') + 1);
      if (!name.empty() && ((flags & SkipDots) == 0 || !is_dot(name))) entries.edit(vm.heap).append(path);
    }
    return !vm.failed();
  }
  const Location location = locate(call, url);
  if (!location.is_file()) {
    stream_ = open_folder(call, url, {.context = default_context(vm)});
    if (stream_) read_stream(call);
    return stream_ && !vm.failed();
  }
  local_path_ = call.string(location.path);
  if (!check_open_basedir(vm, local_path_)) return false;
  const auto path = vm.system.resolve(local_path_, FileAccess::Read);
  if (path && read_local_folder(vm, *path)) return true;
  warn_about(call, url, {"Failed to open directory: ", std::strerror(errno)});
  return false;
}

bool FolderIterator::open(Call& call, std::string_view url, std::int64_t wanted_flags) {
  if (folder) {
    call.vm().throw_error("Directory object is already initialized");
    return false;
  }
  is_pattern = url.starts_with(glob_scheme);
  folder = call.string(url.size() > 1 && url.ends_with('/') ? url.substr(0, url.size() - 1) : url);
  flags = wanted_flags;
  const WarningsThrow warnings(call.vm(), "UnexpectedValueException");
  if (!read_folder(call, url) && !call.failed())
    call.vm().throw_new("UnexpectedValueException", "Failed to open directory \"", url, "\"");
  return !call.failed();
}

// A foreach rewinds an iterator that has only just been made, and one call can show that its names still hold.
void FolderIterator::rewind(Call& call) {
  Vm& vm = call.vm();
  has_been_rewound_ = true;
  index = 0;
  if (is_pattern) return;
  const std::optional<FolderStamp> before = std::exchange(stamp, std::nullopt);
  if (stream_) {
    if (!stream_->is_closed()) stream_->seek(call, 0, SEEK_SET);
    return read_stream(call);
  }
  const auto path = vm.system.resolve(local_path_, FileAccess::Read);
  struct stat status{};
  if (path && before && stat(path->c_str(), &status) == 0 && FolderStamp::of(vm, status) == before) return;
  if (!path || !read_local_folder(vm, *path)) entries = Array();
}

String FolderIterator::entry(Heap& heap) const {
  const Value* found = entries->find(index);
  if (found == nullptr) return String::empty_string();
  const String& name = found->as_string();
  return is_pattern ? String(heap, name.view().substr(name.view().rfind('/') + 1)) : name;
}

String FolderIterator::folder_name(Heap& heap) const {
  if (!is_pattern) return folder;
  const Value* found = entries->find(index);
  const std::string_view path = found != nullptr ? found->as_string().view() : "";
  const std::size_t slash = path.rfind('/');
  return {heap, path.substr(0, slash == std::string_view::npos ? 0 : std::max<std::size_t>(slash, 1))};
}

String FolderIterator::full_name(Heap& heap) const { return joined(heap, folder_name(heap), entry(heap)); }
String FolderIterator::sub_pathname(Heap& heap) const { return joined(heap, sub_path, entry(heap)); }

bool FolderIterator::entry_is_folder(Call& call, bool follows_links) const {
  if (index < static_cast<std::int64_t>(entry_kinds_.size())) {
    const auto kind = static_cast<platform::ListedKind>(entry_kinds_.view()[index]);
    if (kind != platform::ListedKind::Other) return kind == platform::ListedKind::Folder;
  }
  const String name = full_name(call.heap());
  if (!follows_links && call_function(call.vm(), "is_link", {name}).is_true()) return false;
  return call_function(call.vm(), "is_dir", {name}).is_true();
}

void FolderIterator::show(Heap& heap, Array& shown) const {
  show_private(heap, shown, "DirectoryIterator", "glob", is_pattern ? Value(folder) : false);
  show_private(heap, shown, "RecursiveDirectoryIterator", "subPathName", sub_path);
}

}  // namespace spl

namespace {

using namespace spl;

struct PlainFolderIterator final : FolderIterator {
  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<PlainFolderIterator>(); }
};

struct PatternIterator final : FolderIterator {
  void save_from(Vm& /*vm*/, Object& original) { *this = original.state<PatternIterator>(); }
  [[nodiscard]] bool demands_constructor() const override { return true; }
};

FolderIterator& folder_of(Call& call) { return file_state<FolderIterator>(call.self()); }

template <bool is_glob>
void construct_with_flags(Call& call, std::string_view path, std::int64_t flags) {
  if (!path_argument(call, 1, path)) return;
  if (path.empty()) {
    call.value_error(1, "must not be empty");
  } else {
    folder_of(call).open(call, concat(is_glob && !path.starts_with(glob_scheme) ? glob_scheme : "", path), flags);
  }
}

void construct_directory(Call& call, std::string_view path) { construct_with_flags<false>(call, path, CurrentAsSelf); }
bool entry_is_dot(Call& call, FolderIterator& self) { return is_dot(self.entry(call.heap())); }
void rewind(Call& call, FolderIterator& self) { self.rewind(call); }
bool valid(Call& /*call*/, FolderIterator& self) { return !self.is_past_end(); }
std::int64_t get_index(Call& /*call*/, FolderIterator& self) { return self.index; }
Value get_self(Call& call, FolderIterator& /*self*/) { return call.frame().self; }
void next(Call& /*call*/, FolderIterator& self) { ++self.index; }

void seek(Call& call, FolderIterator& self, std::int64_t offset) {
  Vm& vm = call.vm();
  if (self.index > offset) call_method(vm, call.self(), "rewind");
  while (self.index < offset && !vm.failed() && vm.tick()) {
    if (!call_method(vm, call.self(), "valid").is_true() && !vm.failed())
      vm.throw_new("OutOfBoundsException", "Seek position ", offset, " is out of range");
    call_method(vm, call.self(), "next");
  }
}

String key_by_flags(Call& call, FolderIterator& self) {
  return (self.flags & KeyModes) == KeyAsFilename ? self.entry(call.heap()) : self.full_name(call.heap());
}

Value current_by_flags(Call& call, FolderIterator& self) {
  if ((self.flags & CurrentAsPathname) != 0) return self.full_name(call.heap());
  if ((self.flags & CurrentModes) != 0) return call.frame().self;
  if (self.is_past_end()) call.vm().throw_new("RuntimeException", "Could not open file");
  return make_file_info(call, self, nullptr, self.full_name(call.heap()));
}

std::int64_t get_flags(Call& call) { return folder_of(call).flags & (CurrentModes | KeyModes | OtherModes); }
void set_flags(Call& call, std::int64_t flags) {
  folder_of(call).flags = flags;
  folder_of(call).stamp.reset();  // They say whether the dots are listed.
}

bool has_children(Call& call, bool allow_links) {
  FolderIterator& self = folder_of(call);
  if (self.is_past_end() || entry_is_dot(call, self)) return false;
  return self.entry_is_folder(call, allow_links || (self.flags & FollowSymlinks) != 0);
}

Value get_children(Call& call, FolderIterator& self) {
  Value made = construct_same_class(call, {self.full_name(call.heap()), self.flags});
  if (call.failed()) return {};
  auto& child = file_state<FolderIterator>(made.as_object());
  child.sub_path = self.sub_pathname(call.heap());
  child.info_class = self.info_class;
  child.file_class = self.file_class;
  return made;
}

String get_sub_path(Call& call) { return folder_of(call).sub_path; }
String get_sub_pathname(Call& call) { return folder_of(call).sub_pathname(call.heap()); }

Result<std::size_t> count_matches(Call& call) {
  if (!folder_of(call).is_pattern) return call.vm().throw_error("GlobIterator is not initialized");
  return folder_of(call).entries.size();
}

constexpr auto directory_members = builtin_table(
    builtin<construct_directory>("__construct(string $directory)"),
    file_method<get_filename>("getFilename(): tentative string"),
    file_method<get_extension>("getExtension(): tentative string"),
    file_method<get_basename>(R"(getBasename(string $suffix = ""): tentative string)"),
    file_method<entry_is_dot>("isDot(): tentative bool"), file_method<rewind>("rewind(): tentative void"),
    file_method<valid>("valid(): tentative bool"), file_method<get_index>("key(): tentative mixed"),
    file_method<get_self>("current(): tentative mixed"), file_method<next>("next(): tentative void"),
    file_method<seek>("seek(int $offset): tentative void"), file_method<get_filename>("__toString(): string"));

constexpr auto filesystem_members = builtin_table(
    member("const int CURRENT_MODE_MASK = 240"), member("const int CURRENT_AS_PATHNAME = 32"),
    member("const int CURRENT_AS_FILEINFO = 0"), member("const int CURRENT_AS_SELF = 16"),
    member("const int KEY_MODE_MASK = 3840"), member("const int KEY_AS_PATHNAME = 0"),
    member("const int FOLLOW_SYMLINKS = 16384"), member("const int KEY_AS_FILENAME = 256"),
    member("const int NEW_CURRENT_AND_KEY = 256"), member("const int OTHER_MODE_MASK = 28672"),
    member("const int SKIP_DOTS = 4096"), member("const int UNIX_PATHS = 8192"),
    builtin<construct_with_flags<false>>(
        "__construct(string $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | "
        "FilesystemIterator::CURRENT_AS_FILEINFO | FilesystemIterator::SKIP_DOTS)"),
    file_method<rewind>("rewind(): tentative void"), file_method<key_by_flags>("key(): tentative string"),
    file_method<current_by_flags>("current(): tentative string|SplFileInfo|FilesystemIterator"),
    builtin<get_flags>("getFlags(): tentative int"), builtin<set_flags>("setFlags(int $flags): tentative void"));

constexpr auto recursive_members =
    builtin_table(builtin<construct_with_flags<false>>(
                      "__construct(string $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | "
                      "FilesystemIterator::CURRENT_AS_FILEINFO)"),
                  builtin<has_children>("hasChildren(bool $allowLinks = false): tentative bool"),
                  file_method<get_children>("getChildren(): tentative RecursiveDirectoryIterator"),
                  builtin<get_sub_path>("getSubPath(): tentative string"),
                  builtin<get_sub_pathname>("getSubPathname(): tentative string"));

constexpr auto glob_members =
    builtin_table(builtin<construct_with_flags<true>>(
                      "__construct(string $pattern, int $flags = FilesystemIterator::KEY_AS_PATHNAME | "
                      "FilesystemIterator::CURRENT_AS_FILEINFO)"),
                  builtin<count_matches>("count(): tentative int"));

constexpr auto classes = builtin_table(
    builtin_class<PlainFolderIterator>("class DirectoryIterator extends SplFileInfo implements SeekableIterator",
                                       directory_members),
    builtin_class("class FilesystemIterator extends DirectoryIterator", filesystem_members),
    builtin_class("class RecursiveDirectoryIterator extends FilesystemIterator implements RecursiveIterator",
                  recursive_members),
    builtin_class<PatternIterator>("class GlobIterator extends FilesystemIterator implements Countable", glob_members));

}  // namespace

extern constexpr Builtins spl_folder_iterator_builtins{.classes = classes};

}  // namespace minphp
