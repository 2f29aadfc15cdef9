// SplFileObject and SplTempFileObject: a stream, and the line or CSV record at which an iteration over it stands.
#include "stdlib/io/context.h"
#include "stdlib/io/opening.h"
#include "stdlib/io/wrapper.h"
#include "stdlib/php/spl_files/file_info.h"
#include "stdlib/php/standard/streams/csv.h"
#include "stdlib/support/scan.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

using namespace spl;

enum Flag : std::int64_t { DropNewLine = 1, ReadAhead = 2, SkipEmpty = 4, ReadCsv = 8, AllFlags = 15 };

// Whether a read at the end of the file is a RuntimeException.
enum class AtEnd : std::uint8_t { Quiet, Throw };

struct FileObject final : FileInfo {
  void trace(Tracer& tracer) const override {
    tracer(stream);
    tracer(record);
  }
  [[nodiscard]] bool demands_constructor() const override { return true; }
  [[nodiscard]] String opened_name(Heap& /*heap*/) const override {
    return stream && stream->uri ? stream->uri : pathname;
  }
  void show(Heap& heap, Array& shown) const override {
    show_private(heap, shown, "SplFileObject", "openMode", mode);
    show_private(heap, shown, "SplFileObject", "delimiter", String::of_byte(dialect.separator));
    show_private(heap, shown, "SplFileObject", "enclosure", String::of_byte(dialect.enclosure));
  }

  [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
  [[nodiscard]] bool has_current() const { return line || !record.is_undefined(); }
  void forget_line() {
    line = {};
    record = {};
  }
  [[nodiscard]] bool line_is_empty() const {
    return !line || line.empty() || (has(ReadCsv) && has(DropNewLine) && (line == "\n" || line == "\r\n"));
  }

  // Each of the reads is false at the end, and on failure.
  bool can_read(Call& call, AtEnd at_end) {
    forget_line();
    if (!stream->is_at_end()) return !call.failed();
    if (at_end == AtEnd::Throw && !call.failed())
      call.vm().throw_new("RuntimeException", "Cannot read from file ", pathname);
    return false;
  }

  bool read_text(Call& call, AtEnd at_end, bool moves_on, bool is_csv = false) {
    if (!can_read(call, at_end)) return false;
    String text = stream->read_line(call, max_line > 0 ? static_cast<std::size_t>(max_line) : SIZE_MAX);
    if (!text) {
      text = String::empty_string();
    } else if (!is_csv && has(DropNewLine) && text.view().ends_with('\n')) {
      const std::size_t size = text.size() - (text.view().ends_with("\r\n") ? 2 : 1);
      if (size > 1 && text->is_unique()) {
        text->set_size(size);
      } else {
        text = call.string(text.view().substr(0, size));
      }
    }
    line = std::move(text);
    if (moves_on) ++line_number;
    return !call.failed();
  }

  bool read_record(Call& call, CsvDialect wanted, AtEnd at_end = AtEnd::Quiet) {
    do {
      if (!read_text(call, at_end, static_cast<bool>(line), true) || !call.vm().tick()) return false;
    } while (has(SkipEmpty) && line_is_empty());
    record = parse_csv_record(call, line, wanted, stream.get());
    return !call.failed();
  }

  bool read_by_override(Call& call, Function& method, AtEnd at_end) {
    if (!can_read(call, at_end)) return false;
    const Value text = call_method(call.vm(), call.self(), method);
    if (call.failed()) return false;
    if (!text.is_string()) {
      call.vm().type_error(call.self().klass().display_name(),
                           "::getCurrentLine(): Return value must be of type string, ", value_name(text), " returned");
      return false;
    }
    if (has_current()) ++line_number;
    forget_line();
    line = text.as_string();
    return true;
  }

  // The next element of the iteration, as the flags and a subclass's getCurrentLine() would have it.
  bool read_next(Call& call, AtEnd at_end = AtEnd::Quiet) {
    if (has(ReadCsv)) return read_record(call, dialect, at_end);
    Function* const method = current_line.of(call.self(), "getCurrentLine");
    while (method != nullptr ? read_by_override(call, *method, at_end)
                             : read_text(call, at_end, static_cast<bool>(line))) {
      if (!has(SkipEmpty) || !line_is_empty()) return true;
      forget_line();
      if (!call.vm().tick()) break;
    }
    return false;
  }

  Ref<Stream> stream;
  std::optional<Stream::KeptOpen> kept_open;  // get_resources() can give a script the stream
  String mode;
  String line;  // null unless one has been read
  Value record;
  std::int64_t line_number = 0;
  std::int64_t flags = 0;
  std::int64_t max_line = 0;
  CsvDialect dialect;
  bool has_default_escape = true;
  Override current_line;
};

bool open(Call& call, FileObject& file, const String& path, const String& mode, bool use_include_path = false,
          Resource* context = nullptr) {
  Vm& vm = call.vm();
  if (file.stream) vm.throw_error("Cannot call constructor twice");
  const WarningsThrow warnings(vm, "RuntimeException");
  if (!vm.failed() && call_function(vm, "is_dir", {path}).is_true())
    vm.throw_new("LogicException", "Cannot use SplFileObject with directories");
  const Ref<Resource> chosen = vm.failed() ? nullptr : context_argument(call, context);
  if (!chosen) return false;
  Ref<Stream> stream = open_stream(call, path, mode, {.context = chosen, .uses_include_path = use_include_path});
  if (!stream && !vm.failed()) vm.throw_new("RuntimeException", "Cannot open file '", path, "'");
  // A wrapper of the script's may have run the constructor meanwhile.
  if (vm.failed() || file.stream) return false;
  file.name_file(vm.heap, stream->uri ? stream->uri : path);
  file.pathname =
      path.size() > 1 && path.view().ends_with('/') ? call.string(path.view().substr(0, path.size() - 1)) : path;
  file.mode = mode;
  file.stream = std::move(stream);
  file.kept_open.emplace(*file.stream);
  return true;
}

void construct_file(Call& call, const String& path, const String& mode, bool use_include_path, Resource* context) {
  if (path_argument(call, 1, path)) open(call, call.state<FileObject>(), path, mode, use_include_path, context);
}

void construct_temporary(Call& call, std::int64_t most_memory) {
  const std::string url = most_memory < 0             ? "php://memory"
                          : call.argument_count() > 0 ? concat("php://temp/maxmemory:", most_memory)
                                                      : "php://temp";
  auto& file = call.state<FileObject>();
  if (open(call, file, call.string(url), call.string("wb"))) file.folder = String::empty_string();
}

// The iteration

void rewind(Call& call, FileObject& file) {
  if (!file.stream->seek(call, 0, SEEK_SET)) {
    if (!call.failed()) call.vm().throw_new("RuntimeException", "Cannot rewind file ", file.pathname);
    return;
  }
  file.forget_line();
  file.line_number = 0;
  if (file.has(ReadAhead)) file.read_next(call);
}

bool is_at_end(Call& /*call*/, FileObject& file) { return file.stream->is_at_end(); }

bool valid(Call& call) {
  auto& file = call.state<FileObject>();
  return file.has(ReadAhead) ? file.has_current() : file.stream && !file.stream->is_at_end();
}

Value current(Call& call, FileObject& file) {
  if (!file.has_current()) file.read_next(call);
  return file.record.is_undefined() || !file.has(ReadCsv) ? or_false(file.line) : file.record;
}

std::int64_t key(Call& call) { return call.state<FileObject>().line_number; }

void next(Call& call, FileObject& file) {
  file.forget_line();
  if (file.has(ReadAhead)) file.read_next(call);
  ++file.line_number;
}

void seek(Call& call, FileObject& file, std::int64_t line) {
  if (line < 0) {
    call.value_error(1, "must be greater than or equal to 0");
    return;
  }
  rewind(call, file);
  for (std::int64_t passed = 0; passed < line; ++passed) {
    if (call.failed() || !call.vm().tick() || !file.read_next(call)) return;
  }
  if (line > 0 && !file.has(ReadAhead)) {
    ++file.line_number;
    file.forget_line();
  }
}

Value as_text(Call& call, FileObject& file) {
  return file.line || file.read_next(call, AtEnd::Throw) ? Value(file.line) : Value();
}

bool has_children(Call& /*call*/) { return false; }
Value get_children(Call& /*call*/) { return nullptr; }
std::int64_t get_flags(Call& call) { return call.state<FileObject>().flags & AllFlags; }
void set_flags(Call& call, std::int64_t flags) { call.state<FileObject>().flags = flags; }
std::int64_t get_max_line(Call& call) { return call.state<FileObject>().max_line; }

Result<void> set_max_line(Call& call, std::int64_t length) {
  if (length < 0) return call.value_error(1, "must be greater than or equal to 0");
  call.state<FileObject>().max_line = length;
  return {};
}

// CSV

// The object's dialect, but for the characters that the call gives. `first` is the number of the separator's argument.
std::optional<CsvDialect> dialect_for(Call& call, const FileObject& file, std::size_t first, std::string_view separator,
                                      std::string_view enclosure, std::string_view escape) {
  if (!check_csv_characters(call, first, separator, enclosure, escape)) return std::nullopt;
  CsvDialect dialect = file.dialect;
  if (call.argument_count() >= first) dialect.separator = separator[0];
  if (call.argument_count() > first) dialect.enclosure = enclosure[0];
  if (call.argument_count() > first + 1) {
    dialect.escape = escape.empty() ? std::nullopt : std::optional(escape[0]);
  } else if (file.has_default_escape) {
    call.deprecated(
        "the $escape parameter must be provided, as its default value will change, either explicitly or via "
        "SplFileObject::setCsvControl()");
  }
  return call.failed() ? std::nullopt : std::optional(dialect);
}

Value get_csv(Call& call, FileObject& file, std::string_view separator, std::string_view enclosure,
              std::string_view escape) {
  const auto dialect = dialect_for(call, file, 1, separator, enclosure, escape);
  return dialect && file.read_record(call, *dialect) ? file.record : false;
}

Value put_csv(Call& call, FileObject& file, const Array& fields, std::string_view separator, std::string_view enclosure,
              std::string_view escape, std::string_view line_break) {
  const auto dialect = dialect_for(call, file, 2, separator, enclosure, escape);
  return dialect ? write_csv_record(call, *file.stream, fields, *dialect, line_break) : Value();
}

void set_csv_control(Call& call, std::string_view separator, std::string_view enclosure, std::string_view escape) {
  const auto dialect = csv_dialect_arguments(call, 1, separator, enclosure, escape);
  if (!dialect) return;
  auto& file = call.state<FileObject>();
  file.dialect = *dialect;
  if (call.argument_count() == 3) file.has_default_escape = false;
}

Array get_csv_control(Call& call) {
  const CsvDialect& dialect = call.state<FileObject>().dialect;
  return Array::list(call.heap(),
                     Arguments{String::of_byte(dialect.separator), String::of_byte(dialect.enclosure),
                               dialect.escape ? String::of_byte(*dialect.escape) : String::empty_string()});
}

// The stream's own operations

Value get_line(Call& call, FileObject& file) {
  return file.read_text(call, AtEnd::Throw, true) ? Value(file.line) : Value();
}

Result<Value> read_bytes(Call& call, FileObject& file, std::int64_t length) {
  if (length < 1) return call.value_error(1, "must be greater than 0");
  return or_false(file.stream->read(call, static_cast<std::size_t>(length)));
}

Value get_byte(Call& call, FileObject& file) {
  file.forget_line();
  String byte = file.stream->read(call, 1);
  if (!byte || byte.empty()) return false;
  if (byte == "\n") ++file.line_number;
  return byte;
}

Value scan_line(Call& call, FileObject& file, std::string_view format, Variadic targets) {
  if (!file.read_text(call, AtEnd::Throw, static_cast<bool>(file.line))) return {};
  return scan_values(call, String(file.line), format, targets);
}

Value write_bytes(Call& call, FileObject& file, std::string_view data, std::optional<std::int64_t> length) {
  if (length) data = data.substr(0, static_cast<std::size_t>(std::max<std::int64_t>(*length, 0)));
  return data.empty() ? Value(0) : or_false(file.stream->write(call, data));
}

int move_to(Call& call, FileObject& file, std::int64_t offset, std::int64_t whence) {
  file.forget_line();
  return file.stream->seek(call, offset, static_cast<int>(whence)) ? 0 : -1;
}

constexpr std::array<std::string_view, 4> stream_functions{"fflush", "ftell", "fpassthru", "fstat"};
enum StreamFunction : std::uint8_t { Flush, Tell, PassThrough, Status };

template <StreamFunction function>
Value delegate(Call& call, FileObject& file) {
  return call_function(call.vm(), stream_functions[function], {file.stream});
}

Result<Value> lock(Call& call, FileObject& file, std::int64_t operation, Reference* would_block) {
  if ((operation & 3) == 0) return call.value_error(1, "must be one of LOCK_SH, LOCK_EX, or LOCK_UN");
  if (would_block == nullptr) return call_function(call.vm(), "flock", {file.stream, operation});
  return call_function(call.vm(), "flock", {file.stream, operation, call.argument(2)});
}

Result<bool> truncate_to(Call& call, FileObject& file, std::int64_t size) {
  if (size < 0) return call.value_error(1, "must be greater than or equal to 0");
  const std::optional<bool> truncated = file.stream->truncate(size);
  if (truncated || call.failed()) return truncated.value_or(false);
  return call.vm().throw_new("LogicException", "Can't truncate file ", file.pathname);
}

#define MINPHP_CSV_CHARACTERS R"(string $separator = ",", string $enclosure = "\"", string $escape = "\\")"

constexpr auto members = builtin_table(
    member("const int DROP_NEW_LINE = 1"), member("const int READ_AHEAD = 2"), member("const int SKIP_EMPTY = 4"),
    member("const int READ_CSV = 8"),
    builtin<construct_file>(R"(__construct(string $filename, string $mode = "r", bool $useIncludePath = false, )"
                            "?resource $context = null)"),
    file_method<rewind>("rewind(): tentative void"), file_method<is_at_end>("eof(): tentative bool"),
    builtin<valid>("valid(): tentative bool"), file_method<get_line>("fgets(): tentative string"),
    file_method<read_bytes>("fread(int $length): tentative string|false"),
    file_method<get_csv>("fgetcsv(" MINPHP_CSV_CHARACTERS "): tentative array|false"),
    file_method<put_csv>("fputcsv(array $fields, " MINPHP_CSV_CHARACTERS
                         R"(, string $eol = "\n"): tentative int|false)"),
    builtin<set_csv_control>("setCsvControl(" MINPHP_CSV_CHARACTERS "): tentative void"),
    builtin<get_csv_control>("getCsvControl(): tentative array"),
    file_method<lock>("flock(int $operation, &$wouldBlock = null): tentative bool"),
    file_method<delegate<Flush>>("fflush(): tentative bool"),
    file_method<delegate<Tell>>("ftell(): tentative int|false"),
    file_method<move_to>("fseek(int $offset, int $whence = SEEK_SET): tentative int"),
    file_method<get_byte>("fgetc(): tentative string|false"),
    file_method<delegate<PassThrough>>("fpassthru(): tentative int"),
    file_method<scan_line>("fscanf(string $format, mixed &...$vars): tentative array|int|null"),
    file_method<write_bytes>("fwrite(string $data, ?int $length = null): tentative int|false"),
    file_method<delegate<Status>>("fstat(): tentative array"),
    file_method<truncate_to>("ftruncate(int $size): tentative bool"),
    file_method<current>("current(): tentative string|array|false"), builtin<key>("key(): tentative int"),
    file_method<next>("next(): tentative void"), builtin<set_flags>("setFlags(int $flags): tentative void"),
    builtin<get_flags>("getFlags(): tentative int"),
    builtin<set_max_line>("setMaxLineLen(int $maxLength): tentative void"),
    builtin<get_max_line>("getMaxLineLen(): tentative int"), builtin<has_children>("hasChildren(): tentative false"),
    builtin<get_children>("getChildren(): tentative null"), file_method<seek>("seek(int $line): tentative void"),
    file_method<get_line>("getCurrentLine(): tentative string"), file_method<as_text>("__toString(): string"));

constexpr auto temporary_members = builtin_table(builtin<construct_temporary>("__construct(int $maxMemory = 2097152)"));

constexpr auto classes = builtin_table(
    builtin_class<FileObject>("class SplFileObject extends SplFileInfo implements RecursiveIterator, SeekableIterator",
                              members),
    builtin_class("class SplTempFileObject extends SplFileObject", temporary_members));

}  // namespace

Value spl::open_file_object(Call& call, FileInfo& source, const String& mode, bool use_include_path,
                            Resource* context) {
  Vm& vm = call.vm();
  Class& base = vm.registry.builtin_class("SplFileObject");
  Class& klass = source.file_class != nullptr ? *source.file_class : base;
  const String path = source.full_name(vm.heap);
  ObjectRef made = instantiate(vm, klass);
  if (!made) return {};
  auto& file = made->state<FileObject>();
  if (klass.magic.constructor->scope != &base) {
    call_method(vm, *made, *klass.magic.constructor, {path, mode});
  } else if (open(call, file, path, mode, use_include_path, context)) {
    file.folder = source.folder_name(vm.heap);
  }
  return made;
}

extern constexpr Builtins spl_file_object_builtins{.classes = classes};

}  // namespace minphp
