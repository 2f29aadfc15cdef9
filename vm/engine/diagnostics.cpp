#include "vm/engine/diagnostics.h"

#include "vm/engine/error_log.h"
#include "vm/engine/fatal_error_watch.h"
#include "vm/engine/host.h"
#include "vm/engine/vm.h"
#include "vm/scheduling/loop.h"

namespace minphp {
namespace {

constexpr int unhandled_levels = level::error | level::parse | level::core_error | level::core_warning |
                                 level::compile_error | level::compile_warning;

// False if the diagnostic is still to be shown.
bool call_handler(Vm& vm, const Diagnostic& diagnostic) {
  HandlerStack& serving = vm.error_handlers();
  HandlerStack::Handler handler = serving.current();
  if (!handler.callable || (diagnostic.level & handler.levels & ~unhandled_levels) == 0) return false;
  // It is out of service while it runs, but only for this strand: it may wait.
  HandlerStack& own = vm.own_error_handlers();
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

void HandlerStack::Link::trace(Tracer& tracer) const {
  handler.callable.trace(tracer);
  tracer(handler.given);
  tracer(displaced);
}

void HandlerStack::push(Heap& heap, Handler next) { top_ = Managed::make<Link>(heap, std::move(next), top_); }

// In these two the old link goes last, because freeing a handler can run PHP code.
void HandlerStack::pop() {
  const Ref<Link> popped = std::move(top_);
  if (popped) top_ = popped->displaced;
}

void HandlerStack::replace(Heap& heap, Handler next) {
  const Ref<Link> replaced = std::move(top_);
  top_ = Managed::make<Link>(heap, std::move(next), replaced ? replaced->displaced : Ref<Link>());
}

HandlerStack& Vm::own_error_handlers() {
  const Loop* loop = Loop::existing(*this);
  return loop == nullptr || loop->current().is_main() ? main_error_handlers : loop->current().error_handlers;
}

HandlerStack& Vm::error_handlers() {
  HandlerStack& own = own_error_handlers();
  return own.empty() ? main_error_handlers : own;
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
  context().last_error.emplace(heap, diagnostic);
  if (is_fatal) {
    runs_destructors = false;
    exit_status = 255;
    fatal_error = diagnostic;
    main_coroutine().context().last_error.emplace(heap, diagnostic);  // for the shutdown functions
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
