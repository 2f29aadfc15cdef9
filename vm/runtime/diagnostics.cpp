#include "vm/runtime/diagnostics.h"

#include "vm/runtime/error_log.h"
#include "vm/runtime/fatal_error_watch.h"
#include "vm/system/host.h"
#include "vm/vm.h"

namespace minphp {
namespace {

constexpr int unhandled_levels = level::error | level::parse | level::core_error | level::core_warning |
                                 level::compile_error | level::compile_warning;

HandlerStack* error_handlers_of(Vm& vm) {
  CallContext* context = vm.coroutine().context_if_any();
  const bool has_own = context != nullptr &&
                       (context->error_handlers.current.given.is_set() || !context->error_handlers.displaced.empty());
  if (!has_own) context = vm.main_coroutine().context_if_any();
  return context != nullptr ? &context->error_handlers : nullptr;
}

// False if the diagnostic is still to be shown.
bool call_handler(Vm& vm, const Diagnostic& diagnostic) {
  HandlerStack* handlers = error_handlers_of(vm);
  if (handlers == nullptr || !handlers->current.given.is_set() ||
      (diagnostic.level & handlers->current.levels & ~unhandled_levels) == 0) {
    return false;
  }
  HandlerStack::Handler handler = std::exchange(handlers->current, {});
  const Value result = handler.callable.call(
      vm, {diagnostic.level, String(vm.heap, diagnostic.message), String(vm.heap, diagnostic.file), diagnostic.line});
  if (!handlers->current.given.is_set()) handlers->current = std::move(handler);
  return !result.is_false();
}

std::string located(const Diagnostic& diagnostic) {
  return concat(diagnostic.message, " in ", diagnostic.file, " on line ", diagnostic.line);
}

}  // namespace

std::string_view Diagnostic::level_name() const {
  if (level == level::parse) return "Parse error";
  if (level == level::recoverable_error) return "Recoverable fatal error";
  if ((level & level::fatal) != 0) return "Fatal error";
  if ((level & (level::notice | level::user_notice)) != 0) return "Notice";
  return (level & (level::deprecated | level::user_deprecated)) != 0 ? "Deprecated" : "Warning";
}

void HandlerStack::pop() {
  Handler previous;
  if (!displaced.empty()) {
    previous = std::move(displaced.back());
    displaced.pop_back();
  }
  std::swap(current, previous);
}

void Vm::raise(int level, TextPieces message) { raise_at(level, join_pieces(message), position()); }

void Vm::raise_at(int level, std::string message, SourcePosition position) {
  const bool is_fatal = (level & level::fatal) != 0;
  if (is_fatal ? failure == Failure::Fatal : failed()) return;
  if (!warnings_throw.empty() && (level & (level::warning | level::user_warning)) != 0) {
    throw_new(warnings_throw, message);
    return;
  }
  const Diagnostic diagnostic{level, std::move(message), std::string(position.file), position.line, position.column};
  if (call_handler(*this, diagnostic)) return;
  context().last_error = diagnostic;
  if (is_fatal) {
    runs_destructors = false;
    exit_status = 255;
    fatal_error = diagnostic;
    if (const auto* watch = states.find<FatalErrorWatch>()) watch->happened(*this);
    restore_failure({Failure::Fatal});
  }
  if ((error_reporting & level) == 0) return;
  if (setting_is_on(*settings.get("log_errors")))
    log_line(*this, concat("PHP ", diagnostic.level_name(), ":  ", located(diagnostic)));
  if (!host.take_diagnostic(diagnostic)) display(diagnostic);
}

void Vm::display(const Diagnostic& diagnostic) {
  if (!settings.display_errors) return;
  const std::string text = located(diagnostic) + "\n";
  if (const std::string_view target = *settings.get("display_errors");
      target == "2" || equals_ignoring_case(target, "stderr")) {
    flush_output();
    host.write_log(concat(diagnostic.level_name(), ": ", text));
  } else {
    write(concat("\n", diagnostic.level_name(), ": ", text));
  }
  host.diagnostic_displayed(diagnostic);
}

}  // namespace minphp
