// Running a command line through the shell, and quoting text for one.
#include <cstring>

#include "base/utf8.h"
#include "stdlib/io/descriptor_stream.h"
#include "stdlib/io/stream_builtin.h"
#include "stdlib/php/standard/process/child.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp {
namespace {

// One end of a pipe to a shell.
class ShellStream final : public DescriptorStream {
 public:
  ShellStream(Vm& vm, OwnedDescriptor pipe, std::string_view open_mode, ChildProcess child)
      : DescriptorStream(vm, std::move(pipe), open_mode), child_(std::move(child)) {}
  // Scripts count on the command having done its work once the stream is gone. Other coroutines count for more.
  ~ShellStream() override {
    close_descriptor();
    if (!is_closed() && Loop::is_alone(vm_)) child_.wait_holding_thread(vm_);
  }

 private:
  int closed() override {
    close_descriptor();
    return child_.wait(vm_);
  }

  ChildProcess child_;
};

Ref<Stream> open_shell(Call& call, std::string_view line, std::string_view mode) {
  if (!may_start_processes(call)) return nullptr;
  const int ours = mode.starts_with('r') ? 0 : 1;
  std::array<OwnedDescriptor, 2> pipe = make_pipe(call.vm());
  Command command = Command::for_shell(line);
  command.redirections.push_back({1 - ours, std::move(pipe[1 - ours])});
  std::optional<ChildProcess> child = pipe[ours] ? ChildProcess::start(call.vm(), std::move(command)) : std::nullopt;
  if (child) return make_resource<ShellStream>(call.vm(), std::move(pipe[ours]), mode, std::move(*child));
  call.warning("Unable to fork [", line, "]: ", std::strerror(errno));
  return nullptr;
}

Result<Value> php_popen(Call& call, std::string_view line, std::string_view mode) {
  if (!path_argument(call, 1, line)) return Failed{};
  const std::string_view suffix = mode.substr(mode.empty() ? 0 : 1);
  if ((!mode.starts_with('r') && !mode.starts_with('w')) || (!suffix.empty() && suffix != "b" && suffix != "e")) {
    return call.value_error(2, R"(must be one of "r", "rb", "w", or "wb")");
  }
  return or_false(open_shell(call, line, mode));
}

int php_pclose(Call& /*call*/, Stream& stream) { return stream.close(); }

Ref<Stream> read_from_shell(Call& call, std::string_view line) {
  if (line.empty()) call.value_error(1, "must not be empty");
  return !call.failed() && path_argument(call, 1, line) ? open_shell(call, line, "r") : nullptr;
}

void finish(Call& call, Stream& shell, Reference* result_code) {
  const int code = shell.close();
  if (result_code != nullptr && !call.failed()) assign(call.vm(), *result_code, code);
}

String without_trailing_space(Call& call, std::string_view line) {
  return call.string(line.substr(0, line.find_last_not_of(" \t\n\v\f\r") + 1));
}

Value php_exec(Call& call, std::string_view command, Reference* output, Reference* result_code) {
  const Ref<Stream> shell = read_from_shell(call, command);
  if (!shell) return false;
  Array lines = output != nullptr && output->value.is_array() ? output->value.as_array() : Array();
  String last = String::empty_string();
  while (const String line = shell->read_line(call)) {
    last = without_trailing_space(call, line);
    if (output != nullptr) lines.edit(call.heap()).append(last);
  }
  if (output != nullptr && !call.failed()) assign(call.vm(), *output, std::move(lines));
  finish(call, *shell, result_code);
  return last;
}

Value php_system(Call& call, std::string_view command, Reference* result_code) {
  const Ref<Stream> shell = read_from_shell(call, command);
  if (!shell) return false;
  String last = String::empty_string();
  while (String line = call.failed() ? String() : shell->read_line(call)) {
    call.vm().output.write(line);
    last = std::move(line);
  }
  finish(call, *shell, result_code);
  return without_trailing_space(call, last);
}

Value passthru(Call& call, std::string_view command, Reference* result_code) {
  const Ref<Stream> shell = read_from_shell(call, command);
  if (!shell) return false;
  shell->copy_to(call, nullptr);
  finish(call, *shell, result_code);
  return nullptr;
}

Value shell_exec(Call& call, std::string_view command) {
  const Ref<Stream> shell = read_from_shell(call, command);
  if (!shell) return false;
  String output = shell->read_all(call);
  finish(call, *shell, nullptr);
  return output.empty() ? Value(nullptr) : Value(std::move(output));
}

// Calls `write` with the text from each character on, and that character's size. False on failure.
template <typename Write>
bool for_each_character(Call& call, std::string_view text, std::string_view subject, Write write) {
  if (!path_argument(call, 1, text)) return false;
  const auto longest = static_cast<std::size_t>(sysconf(_SC_ARG_MAX));
  if (text.size() > longest - 3) {
    call.vm().throw_new("ValueError", subject, " exceeds the allowed length of ", longest, " bytes");
    return false;
  }
  while (!text.empty()) {
    // PHP drops what is not valid in the locale's encoding, which in its CLI is UTF-8.
    const std::string_view rest = text;
    if (utf8::take(text) != utf8::malformed) {
      write(rest, rest.size() - text.size());
    }
  }
  return true;
}

Result<String> escapeshellarg(Call& call, std::string_view text) {
  StringBuilder out(call.heap(), text.size() + 2);
  out << '\'';
  const auto write = [&](std::string_view rest, std::size_t size) {
    out << (rest[0] == '\'' ? R"('\'')" : rest.substr(0, size));
  };
  if (!for_each_character(call, text, "Argument", write)) return Failed{};
  out << '\'';
  return out.finish();
}

Result<String> escapeshellcmd(Call& call, std::string_view text) {
  StringBuilder out(call.heap(), text.size());
  char open_quote = 0;
  const auto write = [&](std::string_view rest, std::size_t size) {
    const char byte = rest[0];
    // Quotes that pair up are left alone.
    if (byte == open_quote) {
      open_quote = 0;
    } else if ((byte == '"' || byte == '\'') && open_quote == 0 && rest.find(byte, 1) != std::string_view::npos) {
      open_quote = byte;
    } else if (std::string_view("\"'#&;`|*?~<>^()[]{}$\\\n").find(byte) != std::string_view::npos) {
      out << '\\';
    }
    out << rest.substr(0, size);
  };
  if (!for_each_character(call, text, "Command", write)) return Failed{};
  return out.finish();
}

constexpr auto functions = builtin_table(
    builtin<php_popen>("popen(string $command, string $mode)"), builtin<php_pclose>("pclose(resource $handle): int"),
    builtin<php_exec>("exec(string $command, &$output = null, &$result_code = null): string|false"),
    builtin<php_system>("system(string $command, &$result_code = null): string|false"),
    builtin<passthru>("passthru(string $command, &$result_code = null): ?false"),
    builtin<shell_exec>("shell_exec(string $command): string|false|null"),
    builtin<escapeshellarg>("escapeshellarg(string $arg): string"),
    builtin<escapeshellcmd>("escapeshellcmd(string $command): string"));

}  // namespace

extern constexpr Builtins shell_builtins{.functions = functions};

}  // namespace minphp
