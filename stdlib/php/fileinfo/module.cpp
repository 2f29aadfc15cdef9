// The fileinfo extension.
#include <magic.h>
#include <sys/stat.h>

#include "stdlib/io/context.h"
#include "stdlib/io/opening.h"
#include "stdlib/php/fileinfo/magic_database.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

struct FileInfo final : BuiltinState {
  std::shared_ptr<MagicDatabase> database;  // null until it is constructed
  std::int64_t flags = 0;
};

// Null, with a warning, if it cannot be loaded. The constructor throws that instead.
std::shared_ptr<MagicDatabase> database_named(Call& call, std::string_view path, bool is_constructor) {
  if (!path_argument(call, 2, path)) return nullptr;
  Vm& vm = call.vm();
  auto database = path.empty() ? MagicDatabase::of_system(vm) : MagicDatabase::at(vm, std::string(path));
  if (database != nullptr || call.failed()) return database;
  const std::string problem = errno != 0 ? concat("Failed to open stream: ", std::strerror(errno)) : "";
  if (is_constructor && !problem.empty()) {
    vm.throw_new("Exception", "finfo::__construct(", path, "): ", problem);
  } else if (is_constructor) {
    vm.throw_new("Exception", "finfo::__construct(): Failed to load magic database at \"", path, "\"");
  } else {
    // PHP tries the file as a compiled database and as a source.
    for (int tries = 0; tries < 2 && !problem.empty(); ++tries) warn_about(call, path, {problem});
    call.warning("Failed to load magic database at \"", path, "\"");
  }
  return nullptr;
}

void construct(Call& call, std::int64_t flags, std::optional<std::string_view> path) {
  auto database = database_named(call, path.value_or(""), true);
  call.state<FileInfo>().database = std::move(database);
  call.state<FileInfo>().flags = flags;
}

Value open_info(Call& call, std::int64_t flags, std::optional<std::string_view> path) {
  auto database = database_named(call, path.value_or(""), false);
  if (database == nullptr) return false;
  ObjectRef made = instantiate(call.vm(), "finfo");
  if (!made) return {};
  made->state<FileInfo>().database = std::move(database);
  made->state<FileInfo>().flags = flags;
  return made;
}

bool close_info(Call& /*call*/, Object& /*info*/) { return true; }

// A count of its own, since a wrapper's code may construct the object again. Null, with an Error, if it has none.
std::shared_ptr<MagicDatabase> database_of(Call& call, Object& info) {
  if (info.state<FileInfo>().database == nullptr) call.vm().throw_new("Error", "Invalid finfo object");
  return info.state<FileInfo>().database;
}

bool set_flags(Call& call, Object& info, std::int64_t flags) {
  if (database_of(call, info) != nullptr) info.state<FileInfo>().flags = flags;
  return true;
}

Value identify_stream(Call& call, MagicDatabase& database, Stream& stream, std::int64_t flags) {
  struct stat status{};
  if (stream.status(status) && S_ISDIR(status.st_mode)) return call.string("directory");
  if (call.failed()) return {};
  const String bytes = stream.read_all(call, database.most_bytes());
  return call.failed() ? Value() : database.identify(call, bytes, flags);
}

// `number` is that of the argument with the path.
Result<Value> identify_path(Call& call, MagicDatabase& database, std::size_t number, std::int64_t flags,
                            Resource* context) {
  const std::string_view path = call.argument(number).as_string();
  if (path.empty()) return call.value_error(number, "must not be empty");
  if (!path_argument(call, number, path)) return Failed{};
  const OpenOptions options{.context = context_argument(call, context)};
  const Ref<Stream> stream = call.failed() ? nullptr : open_stream(call, path, "rb", options);
  if (!stream) return false;
  Value description = identify_stream(call, database, *stream, flags);
  stream->close();
  return description;
}

std::int64_t flags_for(Object& info, std::int64_t given) { return given != 0 ? given : info.state<FileInfo>().flags; }

Result<Value> identify_file(Call& call, Object& info, std::string_view /*path*/, std::int64_t flags,
                            Resource* context) {
  const auto database = database_of(call, info);
  if (database == nullptr) return Failed{};
  return identify_path(call, *database, call.argument(1).is_string() ? 1 : 2, flags_for(info, flags), context);
}

Value identify_buffer(Call& call, Object& info, std::string_view bytes, std::int64_t flags, const Value& /*context*/) {
  if (call.argument_count() == (call.argument(1).is_string() ? 3 : 4)) {
    call.deprecated("The $context parameter has no effect for finfo_buffer()");
  }
  const auto database = call.failed() ? nullptr : database_of(call, info);
  return database != nullptr ? database->identify(call, bytes, flags_for(info, flags)) : Value();
}

Result<Value> content_type(Call& call, const Value& file) {
  if (!file.is_string() && !file.is_resource()) {
    return call.type_error(1, "must be of type resource|string, ", value_name(file), " given");
  }
  const auto database = database_named(call, "", false);
  if (database == nullptr) return false;
  if (file.is_string()) return identify_path(call, *database, 1, MAGIC_MIME_TYPE, nullptr);
  Stream* const stream = stream_argument(call, 1, file.as_resource());
  if (stream == nullptr) return Failed{};
  const std::int64_t position = stream->position();
  stream->seek(call, 0, SEEK_SET);
  Value type = call.failed() ? Value() : identify_stream(call, *database, *stream, MAGIC_MIME_TYPE);
  if (!call.failed() && !stream->is_closed()) stream->seek(call, position, SEEK_SET);
  return type;
}

// Makes a method of a function that takes the object first.
template <auto function, typename = decltype(function)>
struct Method;
template <auto function, typename Returned, typename... Parameters>
struct Method<function, Returned (*)(Call&, Object&, Parameters...)> {
  static Returned run(Call& call, Parameters... parameters) { return function(call, call.self(), parameters...); }
};

#define MINPHP_OPEN "(int $flags = FILEINFO_NONE, ?string $magic_database = null)"
#define MINPHP_FILE "string $filename, int $flags = FILEINFO_NONE, ?resource $context = null): "
#define MINPHP_BUFFER "string $string, int $flags = FILEINFO_NONE, $context = null): "
constexpr auto functions =
    builtin_table(builtin<open_info>("finfo_open" MINPHP_OPEN ": finfo|false"),
                  builtin<close_info>(
                      "finfo_close(finfo $finfo): true deprecated since 8.5, as finfo objects are freed automatically"),
                  builtin<set_flags>("finfo_set_flags(finfo $finfo, int $flags): true"),
                  builtin<identify_file>("finfo_file(finfo $finfo, " MINPHP_FILE "string|false"),
                  builtin<identify_buffer>("finfo_buffer(finfo $finfo, " MINPHP_BUFFER "string|false"),
                  builtin<content_type>("mime_content_type($filename): string|false"));

constexpr auto members =
    builtin_table(builtin<construct>("__construct" MINPHP_OPEN),
                  builtin<&Method<identify_file>::run>("file(" MINPHP_FILE "tentative string|false"),
                  builtin<&Method<identify_buffer>::run>("buffer(" MINPHP_BUFFER "tentative string|false"),
                  builtin<&Method<set_flags>::run>("set_flags(int $flags): tentative true"));
#undef MINPHP_OPEN
#undef MINPHP_FILE
#undef MINPHP_BUFFER

constexpr auto classes = builtin_table(builtin_class<FileInfo>("class finfo; unserializable", members));

constexpr auto constants =
    builtin_table(constant("FILEINFO_NONE", MAGIC_NONE), constant("FILEINFO_SYMLINK", MAGIC_SYMLINK),
                  constant("FILEINFO_MIME", MAGIC_MIME), constant("FILEINFO_MIME_TYPE", MAGIC_MIME_TYPE),
                  constant("FILEINFO_MIME_ENCODING", MAGIC_MIME_ENCODING), constant("FILEINFO_DEVICES", MAGIC_DEVICES),
                  constant("FILEINFO_CONTINUE", MAGIC_CONTINUE),
                  constant("FILEINFO_PRESERVE_ATIME", MAGIC_PRESERVE_ATIME), constant("FILEINFO_RAW", MAGIC_RAW),
                  constant("FILEINFO_APPLE", MAGIC_APPLE), constant("FILEINFO_EXTENSION", MAGIC_EXTENSION));

constexpr Builtins fileinfo_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&fileinfo_builtins};

}  // namespace

extern constexpr Module fileinfo_module{"fileinfo", parts};

}  // namespace minphp
