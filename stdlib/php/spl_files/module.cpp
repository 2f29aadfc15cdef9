// SplFileInfo and the iterators over a folder. Each question about a file goes to the function that answers it.
#include <dirent.h>

#include <cerrno>
#include <cstring>
#include <ctime>

#include "base/platform/files.h"
#include "stdlib/io/local_files.h"
#include "stdlib/io/stream.h"
#include "stdlib/php/spl/subclassing.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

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

struct FileInfo final : BuiltinState {
  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<FileInfo>(); }

  void name_file(Heap& heap, std::string_view path) {
    while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    const std::size_t slash = path.rfind('/');
    pathname = String(heap, path);
    folder = String(heap, path.substr(0, slash == std::string_view::npos ? 0 : slash));
  }

  // The names are read at once, so that a deep walk holds no descriptors. False, with errno, on failure.
  bool read_folder(Vm& vm) {
    const auto path = vm.system.resolve(folder, FileAccess::Read);
    const Folder listing = path ? open_listing(vm, *path) : nullptr;
    const int error = errno;
    entries = Array(vm.heap);
    index = 0;
    stamp.reset();
    errno = error;
    if (!listing) return false;
    struct stat status{};
    if (!has_been_rewound && fstat(dirfd(listing.get()), &status) == 0) stamp = FolderStamp::of(vm, status);
    StringBuilder types(vm.heap);
    while (const dirent* entry = readdir(listing.get())) {
      if ((flags & SkipDots) != 0 && is_dot(entry->d_name)) continue;
      entries->append(String(vm.heap, entry->d_name));
      types << static_cast<char>(platform::listed_kind(*entry));
    }
    entry_types = types.finish();
    return true;
  }

  // A foreach rewinds an iterator that has only just been made, and one call can show that its names still hold.
  void rewind(Vm& vm) {
    has_been_rewound = true;
    index = 0;
    const std::optional<FolderStamp> before = std::exchange(stamp, std::nullopt);
    const auto path = before ? vm.system.resolve(folder, FileAccess::Read) : std::nullopt;
    struct stat status{};
    if (!path || stat(path->c_str(), &status) != 0 || FolderStamp::of(vm, status) != before) read_folder(vm);
  }

  [[nodiscard]] platform::ListedKind entry_kind() const {
    if (index >= static_cast<std::int64_t>(entry_types.size())) return platform::ListedKind::Other;
    return static_cast<platform::ListedKind>(entry_types.view()[index]);
  }
  // Empty past the last one.
  [[nodiscard]] String entry() const {
    const Value* name = entries->find(index);
    return name != nullptr ? name->as_string() : String::empty_string();
  }
  [[nodiscard]] String entry_under(Heap& heap, std::string_view parent) const {
    const String name = entry();
    StringBuilder joined(heap, parent.size() + 1 + name.size());
    joined << parent << '/' << name.view();
    return joined.finish();
  }
  [[nodiscard]] String full_name(Heap& heap) const { return is_iterator ? entry_under(heap, folder) : pathname; }
  [[nodiscard]] String file_name(Heap& heap) const {
    if (is_iterator) return entry();
    return folder.empty() ? pathname : String(heap, pathname.view().substr(folder.size() + 1));
  }
  [[nodiscard]] String sub_pathname(Heap& heap) const {
    return sub_path.empty() ? entry() : entry_under(heap, sub_path);
  }

  String folder;  // null until a constructor has run
  String pathname;
  Class* info_class = nullptr;  // null for SplFileInfo
  bool is_iterator = false;
  Array entries;
  String entry_types = String::empty_string();  // a byte for each
  std::optional<FolderStamp> stamp;             // of the folder when the constructor read it
  bool has_been_rewound = false;
  std::int64_t index = 0;
  std::int64_t flags = 0;
  String sub_path = String::empty_string();
};

FileInfo& info_of(Call& call) { return call.state<FileInfo>(); }

// Makes a method of a function that needs the constructor to have run.
template <auto function, typename = decltype(function)>
struct Initialized;
template <auto function, typename Returned, typename... Parameters>
struct Initialized<function, Returned (*)(Call&, Parameters...)> {
  static Result<Value> run(Call& call, Parameters... parameters) {
    if (!info_of(call).folder) return call.vm().throw_error("Object not initialized");
    if constexpr (std::is_void_v<Returned>) {
      function(call, parameters...);
      return nullptr;
    } else {
      return function(call, parameters...);
    }
  }
};
template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<&Initialized<function>::run>(signature);
}

void construct_info(Call& call, std::string_view path) {
  if (path_argument(call, 1, path)) info_of(call).name_file(call.heap(), path);
}

String full_name(Call& call) { return info_of(call).full_name(call.heap()); }
String get_filename(Call& call) { return info_of(call).file_name(call.heap()); }
String get_path(Call& call) { return info_of(call).folder ? info_of(call).folder : String::empty_string(); }

String get_pathname(Call& call) {
  const FileInfo& info = info_of(call);
  return !info.folder || (info.is_iterator && info.entry().empty()) ? String::empty_string() : full_name(call);
}

Value get_basename(Call& call, const String& suffix) {
  return call_function(call.vm(), "basename", {get_filename(call), suffix});
}

String get_extension(Call& call) {
  const String name = get_filename(call);
  const std::size_t dot = name.view().rfind('.');
  return call.string(dot == std::string_view::npos ? "" : name.view().substr(dot + 1));
}

constexpr std::array<std::string_view, 7> questions{"is_writable", "is_readable", "is_executable", "is_file",
                                                    "is_dir",      "is_link",     "realpath"};
enum Question : std::uint8_t { Writable, Readable, Executable, IsFile, IsDir, IsLink, RealPath };

// As check_open_basedir(), with an exception in place of the warning.
bool is_in_base_folders(Call& call, std::string_view path, std::string_view exception) {
  const std::string_view outer = std::exchange(call.vm().diagnostics.warnings_throw, exception);
  const bool is_allowed = check_open_basedir(call.vm(), path);
  call.vm().diagnostics.warnings_throw = outer;
  return is_allowed;
}

template <Question question>
Value ask(Call& call) {
  const String name = full_name(call);
  if (question != RealPath && !is_in_base_folders(call, name, "RuntimeException")) return {};
  return call_function(call.vm(), questions[question], {name});
}

// Calls the function with its warning withheld, and gives false on failure.
Value ask_quietly(Call& call, std::string_view function) {
  Vm& vm = call.vm();
  const std::string_view outer = std::exchange(vm.diagnostics.warnings_throw, "RuntimeException");
  Value answer = call_function(vm, function, {full_name(call)});
  vm.diagnostics.warnings_throw = outer;
  if (vm.failures.kind != Failure::Exception) return answer;
  vm.take_failure();
  return false;
}

constexpr std::array<std::string_view, 8> stat_functions{"fileinode", "fileperms", "fileowner", "filegroup",
                                                         "filesize",  "fileatime", "filemtime", "filectime"};
enum StatField : std::uint8_t { Inode, Mode, Owner, Group, Size, Accessed, Modified, Changed };

Value stat_failed(Call& call, std::string_view function) {
  call.vm().throw_new("RuntimeException", call.frame().function->qualified_name(), "(): ", function, " failed for ",
                      full_name(call));
  return {};
}

template <StatField field>
Value get_stat(Call& call) {
  const Value number = ask_quietly(call, stat_functions[field]);
  return number.is_int() ? number : stat_failed(call, "stat");
}

Value get_type(Call& call) {
  const Value type = ask_quietly(call, "filetype");
  return type.is_string() ? type : stat_failed(call, "Lstat");
}

Value get_link_target(Call& call) {
  Value target = ask_quietly(call, "readlink");
  if (target.is_string()) return target;
  const int reason = ask_quietly(call, "lstat").is_array() ? EINVAL : ENOENT;
  call.vm().throw_new("RuntimeException", "Unable to read link ", full_name(call), ", error: ", std::strerror(reason));
  return {};
}

Value make_info(Call& call, Class* klass, const String& path) {
  Vm& vm = call.vm();
  if (vm.failed()) return {};
  if (klass == nullptr) klass = info_of(call).info_class;
  ObjectRef made = instantiate(vm, klass != nullptr ? *klass : vm.registry.builtin_class("SplFileInfo"));
  if (!made) return {};
  made->state<FileInfo>().info_class = info_of(call).info_class;
  call_method(vm, *made, *made->klass().magic.constructor, {path});
  return made;
}

Class* chosen_class(Call& call) {
  return call.argument(1).is_string() ? class_argument(call, 1, "SplFileInfo", true) : nullptr;
}

Value get_file_info(Call& call, const String* /*class_name*/) {
  if (info_of(call).is_iterator && info_of(call).entry().empty())
    call.vm().throw_new("RuntimeException", "Could not open file");
  return make_info(call, chosen_class(call), full_name(call));
}

Value get_path_info(Call& call, const String* /*class_name*/) {
  Class* klass = chosen_class(call);
  if (get_pathname(call).empty()) return nullptr;
  const Value folder = call_function(call.vm(), "dirname", {get_pathname(call)});
  return call.failed() ? Value() : make_info(call, klass, folder.as_string());
}

void set_info_class(Call& call, const String& /*name*/) {
  if (Class* klass = class_argument(call, 1, "SplFileInfo")) info_of(call).info_class = klass;
}

Array debug_info(Call& call) {
  const FileInfo& info = info_of(call);
  Array shown = mangled_properties(call.vm(), call.self());
  const bool is_named = info.folder && (!info.is_iterator || !info.entry().empty());
  show_private(call.heap(), shown, "SplFileInfo", "pathName", is_named ? Value(full_name(call)) : false);
  if (is_named) show_private(call.heap(), shown, "SplFileInfo", "fileName", get_filename(call));
  if (info.is_iterator) {
    show_private(call.heap(), shown, "DirectoryIterator", "glob", false);
    show_private(call.heap(), shown, "RecursiveDirectoryIterator", "subPathName", info.sub_path);
  }
  return shown;
}

// The iterators

Result<void> open_folder(Call& call, std::string_view path, std::int64_t flags) {
  FileInfo& info = info_of(call);
  if (!path_argument(call, 1, path)) return Failed{};
  if (path.empty()) return call.value_error(1, "must not be empty");
  if (info.folder) return call.vm().throw_error("Directory object is already initialized");
  if (!is_in_base_folders(call, path, "UnexpectedValueException")) return Failed{};
  info.entries = Array(call.heap());  // Other code may run before the folder has been read.
  info.folder = call.string(path.size() > 1 && path.ends_with('/') ? path.substr(0, path.size() - 1) : path);
  info.is_iterator = true;
  info.flags = flags;
  if (info.read_folder(call.vm())) return {};
  const std::string_view reason = std::strerror(errno);
  return call.vm().throw_new("UnexpectedValueException", call.frame().function->qualified_name(), "(", path,
                             "): Failed to open directory: ", reason);
}

Result<void> construct_directory(Call& call, std::string_view path) { return open_folder(call, path, CurrentAsSelf); }
bool entry_is_dot(Call& call) { return is_dot(info_of(call).entry()); }
void rewind(Call& call) { info_of(call).rewind(call.vm()); }
bool valid(Call& call) { return !info_of(call).entry().empty(); }
std::int64_t get_index(Call& call) { return info_of(call).index; }
Value get_self(Call& call) { return call.frame().self; }
void next(Call& call) { ++info_of(call).index; }

void seek(Call& call, std::int64_t offset) {
  Vm& vm = call.vm();
  if (get_index(call) > offset) call_method(vm, call.self(), "rewind");
  while (get_index(call) < offset && !vm.failed()) {
    if (!call_method(vm, call.self(), "valid").is_true() && !vm.failed())
      vm.throw_new("OutOfBoundsException", "Seek position ", offset, " is out of range");
    call_method(vm, call.self(), "next");
  }
}

String key_by_flags(Call& call) {
  return (info_of(call).flags & KeyModes) == KeyAsFilename ? get_filename(call) : full_name(call);
}

Value current_by_flags(Call& call) {
  const std::int64_t flags = info_of(call).flags;
  if ((flags & CurrentAsPathname) != 0) return full_name(call);
  if ((flags & CurrentModes) != 0) return get_self(call);
  if (!valid(call)) call.vm().throw_new("RuntimeException", "Could not open file");
  return make_info(call, nullptr, full_name(call));
}

std::int64_t get_flags(Call& call) { return info_of(call).flags & (CurrentModes | KeyModes | OtherModes); }
void set_flags(Call& call, std::int64_t flags) {
  info_of(call).flags = flags;
  info_of(call).stamp.reset();  // They say whether the dots are listed.
}

bool has_children(Call& call, bool allow_links) {
  if (!valid(call) || entry_is_dot(call)) return false;
  if (const auto kind = info_of(call).entry_kind(); kind != platform::ListedKind::Other)
    return kind == platform::ListedKind::Folder;
  const bool follows_links = allow_links || (info_of(call).flags & FollowSymlinks) != 0;
  return ask<IsDir>(call).is_true() && (follows_links || !ask<IsLink>(call).is_true());
}

Value get_children(Call& call) {
  Value child = construct_same_class(call, {full_name(call), info_of(call).flags});
  if (call.failed()) return {};
  child.as_object().state<FileInfo>().sub_path = info_of(call).sub_pathname(call.heap());
  child.as_object().state<FileInfo>().info_class = info_of(call).info_class;
  return child;
}

String get_sub_path(Call& call) { return info_of(call).sub_path; }
String get_sub_pathname(Call& call) { return info_of(call).sub_pathname(call.heap()); }

constexpr Builtin filename_row = method<get_filename>("getFilename(): tentative string");
constexpr Builtin extension_row = method<get_extension>("getExtension(): tentative string");
constexpr Builtin basename_row = method<get_basename>(R"(getBasename(string $suffix = ""): tentative string)");

constexpr auto info_members = builtin_table(
    builtin<construct_info>("__construct(string $filename)"), builtin<get_path>("getPath(): tentative string"),
    filename_row, extension_row, basename_row, builtin<get_pathname>("getPathname(): tentative string"),
    method<get_stat<Mode>>("getPerms(): tentative int|false"),
    method<get_stat<Inode>>("getInode(): tentative int|false"),
    method<get_stat<Size>>("getSize(): tentative int|false"),
    method<get_stat<Owner>>("getOwner(): tentative int|false"),
    method<get_stat<Group>>("getGroup(): tentative int|false"),
    method<get_stat<Accessed>>("getATime(): tentative int|false"),
    method<get_stat<Modified>>("getMTime(): tentative int|false"),
    method<get_stat<Changed>>("getCTime(): tentative int|false"), method<get_type>("getType(): tentative string|false"),
    method<ask<Writable>>("isWritable(): tentative bool"), method<ask<Readable>>("isReadable(): tentative bool"),
    method<ask<Executable>>("isExecutable(): tentative bool"), method<ask<IsFile>>("isFile(): tentative bool"),
    method<ask<IsDir>>("isDir(): tentative bool"), method<ask<IsLink>>("isLink(): tentative bool"),
    method<get_link_target>("getLinkTarget(): tentative string|false"),
    method<ask<RealPath>>("getRealPath(): tentative string|false"),
    method<get_file_info>("getFileInfo(?string $class = null): tentative SplFileInfo"),
    builtin<get_path_info>("getPathInfo(?string $class = null): tentative ?SplFileInfo"),
    builtin<set_info_class>(R"(setInfoClass(string $class = "SplFileInfo"): tentative void)"),
    builtin<get_pathname>("__toString(): string"), builtin<debug_info>("__debugInfo(): tentative array"));

constexpr auto directory_members = builtin_table(
    builtin<construct_directory>("__construct(string $directory)"), filename_row, extension_row, basename_row,
    method<entry_is_dot>("isDot(): tentative bool"), method<rewind>("rewind(): tentative void"),
    method<valid>("valid(): tentative bool"), method<get_index>("key(): tentative mixed"),
    method<get_self>("current(): tentative mixed"), method<next>("next(): tentative void"),
    method<seek>("seek(int $offset): tentative void"), method<get_filename>("__toString(): string"));

constexpr auto filesystem_members = builtin_table(
    member("const int CURRENT_MODE_MASK = 240"), member("const int CURRENT_AS_PATHNAME = 32"),
    member("const int CURRENT_AS_FILEINFO = 0"), member("const int CURRENT_AS_SELF = 16"),
    member("const int KEY_MODE_MASK = 3840"), member("const int KEY_AS_PATHNAME = 0"),
    member("const int FOLLOW_SYMLINKS = 16384"), member("const int KEY_AS_FILENAME = 256"),
    member("const int NEW_CURRENT_AND_KEY = 256"), member("const int OTHER_MODE_MASK = 28672"),
    member("const int SKIP_DOTS = 4096"), member("const int UNIX_PATHS = 8192"),
    builtin<open_folder>("__construct(string $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | "
                         "FilesystemIterator::CURRENT_AS_FILEINFO | FilesystemIterator::SKIP_DOTS)"),
    method<rewind>("rewind(): tentative void"), method<key_by_flags>("key(): tentative string"),
    method<current_by_flags>("current(): tentative string|SplFileInfo|FilesystemIterator"),
    builtin<get_flags>("getFlags(): tentative int"), builtin<set_flags>("setFlags(int $flags): tentative void"));

constexpr auto recursive_members = builtin_table(
    builtin<open_folder>("__construct(string $directory, int $flags = FilesystemIterator::KEY_AS_PATHNAME | "
                         "FilesystemIterator::CURRENT_AS_FILEINFO)"),
    builtin<has_children>("hasChildren(bool $allowLinks = false): tentative bool"),
    method<get_children>("getChildren(): tentative RecursiveDirectoryIterator"),
    builtin<get_sub_path>("getSubPath(): tentative string"),
    builtin<get_sub_pathname>("getSubPathname(): tentative string"));

constexpr auto classes = builtin_table(
    builtin_class<FileInfo>("class SplFileInfo implements Stringable; unserializable", info_members),
    builtin_class("class DirectoryIterator extends SplFileInfo implements SeekableIterator", directory_members),
    builtin_class("class FilesystemIterator extends DirectoryIterator", filesystem_members),
    builtin_class("class RecursiveDirectoryIterator extends FilesystemIterator implements RecursiveIterator",
                  recursive_members));

constexpr Builtins file_builtins{.classes = classes};
constexpr std::array parts{&file_builtins};

}  // namespace

extern constexpr Module spl_files_module{"SPL", parts};

}  // namespace minphp
