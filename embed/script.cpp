#include "embed/script.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "embed/core.h"
#include "grammar/dump.h"
#include "lang/bytecode/disassembler.h"
#include "vm/engine/code_store.h"
#include "vm/engine/disabled_functions.h"
#include "vm/loading/scripts.h"
#include "vm/scheduling/loop.h"

namespace minphp::api {
namespace {

constexpr std::size_t read_bytes = 16 << 10;

SourceKind kind_of(const Source& source) {
  return source.kind == Source::Kind::File ? SourceKind::File : SourceKind::Code;
}

// False, with errno set, on failure.
bool read_all(int descriptor, std::string& text) {
  std::array<char, read_bytes> buffer;
  while (text.size() <= StringData::max_size) {
    const ssize_t size = ::read(descriptor, buffer.data(), buffer.size());
    if (size == 0) return true;
    if (size < 0 && errno != EINTR) return false;
    if (size > 0) text.append(buffer.data(), static_cast<std::size_t>(size));
  }
  errno = EFBIG;
  return false;
}

Error error_in(const Source& source, const SourceMessage& message) {
  Error error(message.kind == SourceMessage::Kind::ParseError ? "ParseError" : "CompileError", message.text);
  error.file = source.name;
  error.line = static_cast<int>(message.line);
  return error;
}

// Owns a Script's file, as the deleter of its pointer, and so keeps with it what the compiler has relied on.
struct FileOwner {
  void operator()(const CompiledFile* /*file*/) { file.reset(); }

  std::shared_ptr<const CompiledFile> file;
  std::set<std::string> builtins_relied_on;
  // Engines know a file by its address, which must not be used again while one has a weak pointer to it.
  std::weak_ptr<const CompiledFile> address = file;
};

bool relies_on_disabled_function(const Vm& vm, const Script& script) {
  return has_disabled_functions(vm) &&
         std::ranges::any_of(std::get_deleter<FileOwner>(detail::Core::file_of(script))->builtins_relied_on,
                             [&vm](const std::string& name) { return is_disabled(vm, name); });
}

}  // namespace

CompileOptions options_for(const Source& source) { return {.path = source.name, .kind = kind_of(source)}; }

std::shared_ptr<CompiledFile> compile_source(Vm& vm, const Source& source) {
  return compile_for(vm, source.text, options_for(source));
}

LoadedFile file_to_run(Vm& vm, const Script& script) {
  const bool compiles_differently = relies_on_disabled_function(vm, script) || vm.settings.assertions < 0 ||
                                    !vm.settings.short_open_tag || vm.limits.steps.is_counted ||
                                    vm.states.find<DetectsRaces>() != nullptr;
  if (!compiles_differently) return vm.registry.code().borrow(detail::Core::file_of(script));
  const Source& source = detail::Core::source_of(script);
  return compile_once(vm, source.text, options_for(source), Declarations::Kept);
}

Result<Source> Source::read(const std::string& path) {
  Source source;
  const bool is_stdin = path == "-";
  const int descriptor = is_stdin ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool is_read = descriptor >= 0 && read_all(descriptor, source.text);
  const int error = errno;
  if (descriptor >= 0 && !is_stdin) close(descriptor);
  if (!is_read) return detail::usage_error(concat("Could not open input file: ", path, ": ", std::strerror(error)));
  std::array<char, PATH_MAX> real;
  // A pipe has no real path.
  source.name = is_stdin ? "Standard input code" : realpath(path.c_str(), real.data()) != nullptr ? real.data() : path;
  return source;
}

Result<Script> Script::compile(const Source& source) {
  // The compiler asks an engine about the built-ins and the native stack. What it makes is tied to none.
  Engine engine({.time_limit = no_time_limit});
  std::shared_ptr<const CompiledFile> file;
  Result<Value> entered = detail::enter(detail::Core::link_of(engine), [&](detail::Core& core) {
    auto& relied_on = core.vm.state<BuiltinsReliedOn>();
    const std::shared_ptr<const CompiledFile> compiled = compile_source(core.vm, source);
    file.reset(compiled.get(), FileOwner{compiled, std::move(relied_on.names)});
    return php::Value();
  });
  if (!entered) return std::move(entered).failure();
  if (file->script == nullptr) return error_in(source, file->messages.back());
  return detail::Core::make_script(std::move(file), source);
}

Result<std::string> dump(const Source& source, Stage stage) {
  if (stage == Stage::Tokens) return dump_tokens(source.text, kind_of(source));
  if (stage == Stage::Ast) {
    const SyntaxTree tree = parse(source.text, kind_of(source));
    if (tree.root == nullptr) return error_in(source, tree.messages.back());
    return dump_tree(*tree.root);
  }
  Result<Script> script = Script::compile(source);
  if (!script) return std::move(script).failure();
  return disassemble(*detail::Core::file_of(*script));
}

std::string_view version() { return MINPHP_VERSION; }

}  // namespace minphp::api
