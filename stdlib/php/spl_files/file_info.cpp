#include "stdlib/php/spl_files/file_info.h"

#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace spl {
namespace {

constexpr std::string_view invalid_state = "The parent constructor was not called: the object is in an invalid state";

}  // namespace

void FileInfo::name_file(Heap& heap, std::string_view path) {
  while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
  const std::size_t slash = path.rfind('/');
  pathname = String(heap, path);
  folder = String(heap, path.substr(0, slash == std::string_view::npos ? 0 : slash));
}

String FileInfo::file_name(Heap& heap) const {
  if (folder.empty() || folder.size() >= pathname.size()) return pathname;
  return {heap, pathname.view().substr(folder.size() + 1)};
}

Failed not_initialized(Call& call) {
  // PHP makes this check when it looks a method up on the object, which neither parent:: nor the engine itself does.
  const Class* caller = call.caller_scope();
  const bool is_from_outside = caller == nullptr || !call.self().klass().is_subtype_of(*caller);
  const bool is_refused = is_from_outside && file_state(call.self()).demands_constructor();
  return call.vm().throw_error(is_refused ? invalid_state : "Object not initialized");
}

Value make_file_info(Call& call, const FileInfo& source, Class* klass, const String& path) {
  Vm& vm = call.vm();
  if (vm.failed()) return {};
  if (klass == nullptr) klass = source.info_class;
  ObjectRef made = instantiate(vm, klass != nullptr ? *klass : vm.registry.builtin_class("SplFileInfo"));
  if (!made) return {};
  FileInfo& info = file_state(*made);
  info.info_class = source.info_class;
  if (klass == nullptr) {
    info.name_file(vm.heap, path);
  } else {
    call_method(vm, *made, *klass->magic.constructor, {path});
  }
  return made;
}

String get_filename(Call& call, FileInfo& info) { return info.file_name(call.heap()); }

String get_extension(Call& call, FileInfo& info) {
  const String name = info.file_name(call.heap());
  const std::size_t dot = name.view().find_last_of("./");
  return call.string(dot == std::string_view::npos || name.view()[dot] == '/' ? "" : name.view().substr(dot + 1));
}

Value get_basename(Call& call, FileInfo& info, const String& suffix) {
  return call_function(call.vm(), "basename", {info.file_name(call.heap()), suffix});
}

}  // namespace spl

namespace {

using namespace spl;

struct PlainFileInfo final : FileInfo {
  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<PlainFileInfo>(); }
};

void construct_info(Call& call, std::string_view path) {
  if (path_argument(call, 1, path)) file_state(call.self()).name_file(call.heap(), path);
}

// For the methods that have an answer before the constructor has run.
bool is_named(Call& call) {
  const FileInfo& info = file_state(call.self());
  if (!info.folder && info.demands_constructor()) not_initialized(call);
  return static_cast<bool>(info.folder);
}

String get_path(Call& call) {
  return is_named(call) ? file_state(call.self()).folder_name(call.heap()) : String::empty_string();
}

String get_pathname(Call& call) {
  const FileInfo& info = file_state(call.self());
  return is_named(call) && !info.is_past_end() ? info.full_name(call.heap()) : String::empty_string();
}

constexpr std::array<std::string_view, 6> questions{"is_writable", "is_readable", "is_executable",
                                                    "is_file",     "is_dir",      "is_link"};
enum Question : std::uint8_t { Writable, Readable, Executable, IsFile, IsDir, IsLink };

// Calls the function. Its warning becomes a RuntimeException, with `prefix` in place of the function's name.
Value ask_about(Call& call, const FileInfo& info, std::string_view function, std::string_view prefix = {}) {
  Vm& vm = call.vm();
  if (info.is_past_end()) return false;
  const WarningsThrow warnings(vm, "RuntimeException");
  Value answer = call_function(vm, function, {info.full_name(vm.heap)});
  if (vm.failures.kind != Failure::Exception) return answer;
  PendingFailure failure = vm.take_failure();
  const Value message = slot_of(*failure.exception, ThrowableSlot::Message);
  const std::string name = concat(function, "(): ");
  if (!message.is_string() || !message.as_string().view().starts_with(name)) {
    vm.restore_failure(std::move(failure));
  } else {
    vm.throw_new("RuntimeException", prefix.empty() ? concat(call.frame().function->qualified_name(), "(): ") : prefix,
                 message.as_string().view().substr(name.size()));
  }
  return {};
}

template <Question question>
Value ask(Call& call, FileInfo& info) {
  return ask_about(call, info, questions[question]);
}

constexpr std::array<std::string_view, 9> stat_functions{"fileinode", "fileperms", "fileowner", "filegroup", "filesize",
                                                         "fileatime", "filemtime", "filectime", "filetype"};
enum StatField : std::uint8_t { Inode, Mode, Owner, Group, Size, Accessed, Modified, Changed, Kind };

template <StatField field>
Value get_stat(Call& call, FileInfo& info) {
  return ask_about(call, info, stat_functions[field]);
}

Value get_link_target(Call& call, FileInfo& info) {
  return ask_about(call, info, "readlink", concat("Unable to read link ", info.full_name(call.heap()), ", error: "));
}

Value get_real_path(Call& call) {
  if (!is_named(call)) return false;
  return call_function(call.vm(), "realpath", {file_state(call.self()).opened_name(call.heap())});
}

bool stands_for_file(Call& call, const FileInfo& info) {
  if (info.is_past_end() && !call.failed()) call.vm().throw_new("RuntimeException", "Could not open file");
  return !call.failed();
}

Class* chosen_class(Call& call) {
  return call.argument(1).is_string() ? class_argument(call, 1, "SplFileInfo", true) : nullptr;
}

Value get_file_info(Call& call, FileInfo& info, const String* /*class_name*/) {
  Class* klass = chosen_class(call);
  return stands_for_file(call, info) ? make_file_info(call, info, klass, info.full_name(call.heap())) : Value();
}

Value get_path_info(Call& call, const String* /*class_name*/) {
  Class* klass = chosen_class(call);
  const String path = get_pathname(call);
  if (path.empty()) return nullptr;
  const Value folder = call_function(call.vm(), "dirname", {path});
  return call.failed() ? Value() : make_file_info(call, file_state(call.self()), klass, folder.as_string());
}

Value open_as_object(Call& call, FileInfo& info, const String& mode, bool use_include_path, Resource* context) {
  return stands_for_file(call, info) ? open_file_object(call, info, mode, use_include_path, context) : Value();
}

void set_info_class(Call& call, const String& /*name*/) {
  if (Class* klass = class_argument(call, 1, "SplFileInfo")) file_state(call.self()).info_class = klass;
}

void set_file_class(Call& call, const String& /*name*/) {
  if (Class* klass = class_argument(call, 1, "SplFileObject")) file_state(call.self()).file_class = klass;
}

Array debug_info(Call& call) {
  const FileInfo& info = file_state(call.self());
  Heap& heap = call.heap();
  Array shown = mangled_properties(call.vm(), call.self());
  const bool has_name = info.folder && (!info.is_past_end() || info.demands_constructor());
  show_private(heap, shown, "SplFileInfo", "pathName",
               has_name      ? Value(info.full_name(heap))
               : info.folder ? Value(false)
                             : String::empty_string());
  if (has_name) show_private(heap, shown, "SplFileInfo", "fileName", info.file_name(heap));
  if (info.folder) info.show(heap, shown);
  return shown;
}

void refuse_state(Call& call) { call.vm().throw_error(invalid_state); }

constexpr auto members = builtin_table(
    builtin<construct_info>("__construct(string $filename)"), builtin<get_path>("getPath(): tentative string"),
    file_method<get_filename>("getFilename(): tentative string"),
    file_method<get_extension>("getExtension(): tentative string"),
    file_method<get_basename>(R"(getBasename(string $suffix = ""): tentative string)"),
    builtin<get_pathname>("getPathname(): tentative string"),
    file_method<get_stat<Mode>>("getPerms(): tentative int|false"),
    file_method<get_stat<Inode>>("getInode(): tentative int|false"),
    file_method<get_stat<Size>>("getSize(): tentative int|false"),
    file_method<get_stat<Owner>>("getOwner(): tentative int|false"),
    file_method<get_stat<Group>>("getGroup(): tentative int|false"),
    file_method<get_stat<Accessed>>("getATime(): tentative int|false"),
    file_method<get_stat<Modified>>("getMTime(): tentative int|false"),
    file_method<get_stat<Changed>>("getCTime(): tentative int|false"),
    file_method<get_stat<Kind>>("getType(): tentative string|false"),
    file_method<ask<Writable>>("isWritable(): tentative bool"),
    file_method<ask<Readable>>("isReadable(): tentative bool"),
    file_method<ask<Executable>>("isExecutable(): tentative bool"),
    file_method<ask<IsFile>>("isFile(): tentative bool"), file_method<ask<IsDir>>("isDir(): tentative bool"),
    file_method<ask<IsLink>>("isLink(): tentative bool"),
    file_method<get_link_target>("getLinkTarget(): tentative string|false"),
    builtin<get_real_path>("getRealPath(): tentative string|false"),
    file_method<get_file_info>("getFileInfo(?string $class = null): tentative SplFileInfo"),
    builtin<get_path_info>("getPathInfo(?string $class = null): tentative ?SplFileInfo"),
    file_method<open_as_object>(R"(openFile(string $mode = "r", bool $useIncludePath = false, )"
                                "?resource $context = null): tentative SplFileObject"),
    builtin<set_file_class>(R"(setFileClass(string $class = "SplFileObject"): tentative void)"),
    builtin<set_info_class>(R"(setInfoClass(string $class = "SplFileInfo"): tentative void)"),
    builtin<get_pathname>("__toString(): string"), builtin<debug_info>("__debugInfo(): tentative array"),
    builtin<refuse_state>("final _bad_state_ex(): void deprecated since 8.2"));

constexpr auto classes =
    builtin_table(builtin_class<PlainFileInfo>("class SplFileInfo implements Stringable; unserializable", members));

}  // namespace

extern constexpr Builtins spl_file_info_builtins{.classes = classes};

}  // namespace minphp
