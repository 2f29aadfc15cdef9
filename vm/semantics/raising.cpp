// The way of a warning or an error: to the script's handler, or else to the log, the host and the display.
#include "vm/engine/fatal_error_watch.h"
#include "vm/engine/host.h"
#include "vm/engine/journal.h"
#include "vm/engine/vm.h"
#include "vm/semantics/exceptions.h"
#include "vm/system/html_text.h"
#include "vm/system/system_log.h"

namespace minphp {
namespace {

constexpr int unhandled_levels = level::error | level::parse | level::core_error | level::core_warning |
                                 level::compile_error | level::compile_warning;

// False if the diagnostic is still to be shown.
bool call_handler(Vm& vm, const Diagnostic& diagnostic) {
  HandlerStack& serving = vm.diagnostics.error_handlers();
  HandlerStack::Handler handler = serving.current();
  if (!handler.callable || (diagnostic.level & handler.levels & ~unhandled_levels) == 0) return false;
  // It is out of service while it runs, but only for this strand: it may wait.
  HandlerStack& own = vm.diagnostics.own_error_handlers();
  const bool is_borrowed = &own != &serving;
  own.replace(vm.heap, {});
  const Value result = handler.callable.call(
      vm, {diagnostic.level, String(vm.heap, diagnostic.message), String(vm.heap, diagnostic.file), diagnostic.line});
  if (!own.has_handler() && is_borrowed) {
    own.pop();
  } else if (!own.has_handler()) {
    own.replace(vm.heap, std::move(handler));
  }
  return !result.is_false();
}

std::string described(std::string_view before, const Diagnostic& diagnostic, std::string_view colon,
                      std::string_view after) {
  return concat(before, diagnostic.level_name(), colon, diagnostic.message, " in ", diagnostic.file, " on line ",
                diagnostic.line, after);
}

bool is_on(Vm& vm, std::string_view setting) { return setting_is_on(*vm.settings.get(setting)); }

bool is_ignored_repeat(Vm& vm, const Diagnostic& diagnostic) {
  const auto& last = vm.context().last_error;
  return last && last->message == diagnostic.message && is_on(vm, "ignore_repeated_errors") &&
         ((last->line == diagnostic.line && last->file == diagnostic.file) || is_on(vm, "ignore_repeated_source"));
}

// What follows a fatal error under fatal_error_backtraces.
std::string trace_of_error(Vm& vm) {
  if (vm.frame == nullptr || !is_on(vm, "fatal_error_backtraces")) return {};
  const Array trace = backtrace(vm, vm.frame, {.with_arguments = false});
  const String text = trace.empty() ? String() : format_trace(vm, trace);
  return text ? concat("\nStack trace:\n", text) : "";
}

std::string for_output(Vm& vm, const Diagnostic& diagnostic, std::string_view trace) {
  const std::string text = is_on(vm, "html_errors") ? concat("<br />\n<b>", diagnostic.level_name(),
                                                             "</b>:  ", html_escaped(diagnostic.message), " in <b>",
                                                             html_escaped(diagnostic.file), "</b> on line <b>",
                                                             diagnostic.line, "</b><br />", html_escaped(trace))
                                                    : described("\n", diagnostic, ": ", trace);
  return concat(*vm.settings.get("error_prepend_string"), text, "\n", *vm.settings.get("error_append_string"));
}

void display(Vm& vm, const Diagnostic& diagnostic, std::string_view trace) {
  if (!vm.settings.display_errors) return;
  const std::string_view target = *vm.settings.get("display_errors");
  if (target == "2" || equals_ignoring_case(target, "stderr")) {
    vm.output.flush();
    vm.host.write_log(described("", diagnostic, ": ", trace) + "\n");
  } else {
    vm.output.write(for_output(vm, diagnostic, trace));
  }
  vm.host.diagnostic_displayed(diagnostic);
}

void end_script(Vm& vm, const Diagnostic& diagnostic) {
  vm.destructors.are_enabled = false;
  vm.failures.exit_status = 255;
  vm.diagnostics.fatal_error = diagnostic;
  vm.main_coroutine().context().last_error.emplace(vm.heap, diagnostic);  // for the shutdown functions
  if (const auto* watch = vm.states.find<FatalErrorWatch>()) watch->happened(vm);
  vm.restore_failure({Failure::Fatal});
}

}  // namespace

void raise_diagnostic(Vm& vm, int level, std::string message, SourcePosition position) {
  vm.settle();
  vm.probes.count_diagnostic();
  // A constant expression that has raised it must do so in each call.
  if (Journal* journal = vm.registry.journal()) ++journal->provisional_reads;
  const bool is_fatal = (level & level::fatal) != 0;
  if (is_fatal ? vm.failures.kind == Failure::Fatal : vm.failed()) return;
  if (!admit_message(vm.heap, {message})) return;
  if (!vm.diagnostics.warnings_throw.empty() && (level & (level::warning | level::user_warning)) != 0) {
    vm.throw_new(vm.diagnostics.warnings_throw, message);
    return;
  }
  const Diagnostic diagnostic{level, std::move(message), std::string(position.file), position.line, position.column};
  if (call_handler(vm, diagnostic)) return;
  if (!is_fatal && is_ignored_repeat(vm, diagnostic)) return;

  vm.context().last_error.emplace(vm.heap, diagnostic);
  const std::string trace = is_fatal ? trace_of_error(vm) : "";
  if (is_fatal) end_script(vm, diagnostic);
  if ((vm.diagnostics.error_reporting & level) == 0) return;
  if (is_on(vm, "log_errors")) log_diagnostic(vm, described("PHP ", diagnostic, ":  ", trace), level);
  if (!vm.host.take_diagnostic(diagnostic)) display(vm, diagnostic, trace);
}

}  // namespace minphp
