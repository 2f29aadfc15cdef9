// readline() and its history. Without the grant of the standard streams, the input is empty.
#include "stdlib/io/local_files.h"
#include "stdlib/php/readline/line_editor.h"
#include "stdlib/php/readline/shell.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace readline {
namespace {

LineEditor& editor(Call& call) { return call.vm().state<LineEditor>(); }

Value read_line(Call& call, std::optional<std::string_view> prompt) {
  if (!call.vm().system.grants().standard_streams) return false;
  const std::optional<std::string> line = editor(call).read_line(prompt.value_or(""));
  return line ? Value(call.string(*line)) : Value(false);
}

bool add_history(Call& call, const String& line) {
  editor(call).remember(line);
  return true;
}

bool clear_history(Call& call) {
  editor(call).forget_all();
  return true;
}

Array list_history(Call& call) {
  Array lines(call.heap());
  for (const std::string& line : editor(call).remembered()) lines->append(call.string(line));
  return lines;
}

template <FileAccess access>
bool transfer_history(Call& call, std::string_view given) {
  const std::optional<std::string> path =
      path_argument(call, 1, given) ? granted_path(call.vm(), given, access) : std::nullopt;
  // libedit would block on a pipe, and never finish with a device.
  struct stat status{};
  if (!path || (stat(path->c_str(), &status) == 0 && !S_ISREG(status.st_mode))) return false;
  if (access == FileAccess::Write) return editor(call).save_history(*path);
  return call.heap().admit(status.st_size) && editor(call).load_history(*path);
}

constexpr auto functions = builtin_table(
    builtin<run_shell>(R"(Minphp\shell(): never)"),
    builtin<read_line>("readline(?string $prompt = null): string|false"),
    builtin<add_history>("readline_add_history(string $prompt): true"),
    builtin<clear_history>("readline_clear_history(): true"), builtin<list_history>("readline_list_history(): array"),
    builtin<transfer_history<FileAccess::Read>>("readline_read_history(string $filename): bool"),
    builtin<transfer_history<FileAccess::Write>>("readline_write_history(string $filename): bool"));
constexpr auto constants = builtin_table(constant("READLINE_LIB", "libedit"));
constexpr Builtins builtins{.functions = functions, .constants = constants};
constexpr std::array<const Builtins*, 1> parts{&builtins};

}  // namespace
}  // namespace readline

extern constexpr Module readline_module{"readline", readline::parts};

}  // namespace minphp
