// The way of a warning or an error: to the script's handler, or else to the log, the host and the display.
#include "vm/engine/fatal_error_watch.h"
#include "vm/engine/host.h"
#include "vm/engine/journal.h"
#include "vm/engine/vm.h"
#include "vm/system/error_log.h"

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

void display(Vm& vm, const Diagnostic& diagnostic) {
  if (!vm.settings.display_errors) return;
  const std::string_view target = *vm.settings.get("display_errors");
  if (target == "2" || equals_ignoring_case(target, "stderr")) {
    vm.output.flush();
    vm.host.write_log(described("", diagnostic, ": ", "\n"));
  } else {
    vm.output.write(described("\n", diagnostic, ": ", "\n"));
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

  vm.context().last_error.emplace(vm.heap, diagnostic);
  if (is_fatal) end_script(vm, diagnostic);
  if ((vm.diagnostics.error_reporting & level) == 0) return;
  if (setting_is_on(*vm.settings.get("log_errors"))) log_line(vm, described("PHP ", diagnostic, ":  ", ""));
  if (!vm.host.take_diagnostic(diagnostic)) display(vm, diagnostic);
}

}  // namespace minphp
