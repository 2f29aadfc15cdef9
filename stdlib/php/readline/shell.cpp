#include "stdlib/php/readline/shell.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>

#include "base/platform/descriptors.h"
#include "stdlib/php/readline/line_editor.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/scripts.h"

namespace minphp::readline {
namespace {

using Compiled = std::shared_ptr<const CompiledFile>;

// A process has one terminal, and one handler for its Ctrl-C.
std::atomic<Vm*> engine_at_terminal;

void interrupt(int /*signal*/) {
  if (Vm* engine = engine_at_terminal) engine->limits.interrupted = true;
}

std::string history_path(Vm& vm) {
  std::string path;
  for (const auto& [name, value] : vm.system.environment()) {
    if (name == "MINPHP_HISTFILE") return value;
    if (name == "HOME") path = value + "/.minphp_history";
  }
  return path;
}

bool has_parse_error(const Compiled& file) {
  return file->script == nullptr && file->messages.back().kind == SourceMessage::Kind::ParseError;
}

// Whether more lines could make the code whole.
bool is_cut_short(const Compiled& file) {
  const auto says = [&](std::string_view words) { return file->messages.back().text.find(words) != std::string::npos; };
  return has_parse_error(file) && (says("unexpected end of file") || says("Unterminated comment") ||
                                   says("unexpected string content") || (says("Unclosed") && !says("does not match")));
}

// A semicolon would give it an empty body.
bool awaits_body(std::string_view code) {
  const std::string_view word = code.substr(0, code.find_first_of(" ("));
  return code.ends_with(')') && (word == "if" || word == "while" || word == "for" || word == "foreach");
}

class Shell {
 public:
  explicit Shell(Vm& vm) : vm_(vm), editor_(vm.state<LineEditor>()), history_(vm.heap, history_path(vm)) {}

  void run() {
    call("readline_read_history", history_);
    while (vm_.failures.kind != Failure::Exit) {
      if (vm_.failed()) {
        recover();
      } else if (const std::optional<std::string> line = prompt()) {
        take(*line);
      } else if (!vm_.failed()) {
        vm_.output.write_unfiltered("\n");
        vm_.exit(0);
      }
    }
  }

 private:
  void call(std::string_view function, const Value& argument) {
    Callable(builtin_function(vm_, function)).call(vm_, {argument});
  }

  // A row of spaces wraps only if something stands before it, whoever has written that.
  void start_line() {
    if (const auto columns = platform::terminal_columns(STDOUT_FILENO))
      vm_.output.write_unfiltered(std::string(*columns, ' ') + "\r");
  }

  std::optional<std::string> prompt() {
    start_line();
    // Ctrl-C only drops the line here, which needs no message.
    const int levels = std::exchange(vm_.diagnostics.error_reporting, vm_.diagnostics.error_reporting & ~level::error);
    std::optional<std::string> line = editor_.read_line(code_.empty() ? "php> " : "...> ");
    vm_.diagnostics.error_reporting = levels;
    return line;
  }

  void take(const std::string& line) {
    const std::size_t start = line.find_first_not_of(" \t");
    if (start == std::string::npos && code_.empty()) return;
    if (start != std::string::npos) editor_.remember(String(vm_.heap, line));
    call("readline_write_history", history_);
    code_ += code_.empty() ? line.substr(start) : "\n" + line;
    if (const Compiled file = compile_if_whole()) evaluate(file, std::exchange(code_, {}));
  }

  Compiled compile_if_whole() {
    const auto compile = [this](std::string_view before, std::string_view after) {
      return compile_for(vm_, concat(imports_, before, code_, after),
                         {.path = "Interactive shell", .kind = SourceKind::Code});
    };
    Compiled file = compile("return (", "\n);");
    if (has_parse_error(file)) file = compile("", "");
    if (!is_cut_short(file)) return file;
    file = compile("", "\n;");
    return has_parse_error(file) || awaits_body(code_) ? nullptr : file;
  }

  void evaluate(const Compiled& file, std::string_view code) {
    const Value value = run_file(vm_, vm_.registry.code().borrow(file));
    if (vm_.failed()) return;
    // Each entry is a file of its own, which would forget what the others have imported.
    const std::string_view statement = code.substr(0, code.find(';'));
    if (code.starts_with("use ") && statement.find('\\') != std::string_view::npos &&
        statement.find_first_of("\n#/") == std::string_view::npos) {
      imports_ += concat(statement, ";");
    }
    if (!value.is_set()) return;
    start_line();
    call("var_dump", value);
  }

  // A fatal error has been shown already.
  void recover() {
    code_.clear();
    const ObjectRef exception = vm_.take_failure().exception;
    vm_.destructors.are_enabled = true;
    vm_.failures.exit_status = 0;
    if (!exception) return;
    const bool is_syntax = exception->klass().name == "ParseError";
    const String text = to_string(vm_, is_syntax ? slot_of(*exception, ThrowableSlot::Message) : Value(exception));
    start_line();
    if (!vm_.failed()) vm_.output.write_unfiltered(concat(is_syntax ? "Parse error: " : "Uncaught ", text, "\n"));
  }

  Vm& vm_;
  LineEditor& editor_;
  String history_;
  std::string imports_;
  std::string code_;  // of an entry that needs more lines
};

}  // namespace

Result<void> run_shell(Call& call) {
  Vm& vm = call.vm();
  // It goes on after a limit, which only a script that could lift the limit may do.
  const SystemGrants& grants = vm.system.grants();
  if (!grants.standard_streams || !grants.signals || !vm.settings.script_may_raise_limits) {
    return vm.throw_error("Minphp\\shell() needs the grants standard_streams, signals and raise_limits");
  }
  Vm* none = nullptr;
  if (&vm.coroutine() != &vm.main_coroutine() || !engine_at_terminal.compare_exchange_strong(none, &vm)) {
    return vm.throw_error("Minphp\\shell() can be opened only once, and by the main script");
  }
  const auto earlier = std::signal(SIGINT, interrupt);
  Shell(vm).run();
  std::signal(SIGINT, earlier);
  engine_at_terminal = nullptr;
  return Failed{};
}

}  // namespace minphp::readline
