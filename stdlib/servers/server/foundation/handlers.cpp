#include "stdlib/servers/server/foundation/handlers.h"

#include <fcntl.h>

#include <ctime>

#include "stdlib/io/local_files.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/system.h"

namespace minphp::server {
namespace {

// A message may quote a client. Its further lines are indented, so that none can pass for an entry.
std::string log_entry(LogLevel level, std::string_view message) {
  const std::time_t now = std::time(nullptr);
  std::tm fields{};
  std::array<char, 32> time{};
  std::strftime(time.data(), time.size(), "%F %T", gmtime_r(&now, &fields));
  const char* label = level == LogLevel::Error ? "ERROR" : level == LogLevel::Warning ? "WARNING" : "INFO";
  std::string entry = concat("[", time.data(), " #", getpid(), "] ", label, " ");
  // The trace of an endless recursion takes megabytes.
  constexpr std::size_t longest_message = 16 << 10;
  for (const char byte : message.substr(0, longest_message)) {
    entry += byte == '\n' || !is_control(byte) ? byte : '?';
    if (byte == '\n') entry += "    ";
  }
  return entry + (message.size() > longest_message ? "...\n" : "\n");
}

std::string describe(Vm& vm, const ObjectRef& exception) {
  const String text = to_string(vm, exception);
  if (!vm.failed()) return std::string(text.view());
  if (vm.failures.kind != Failure::Fatal) vm.take_failure();
  return std::string(exception->klass().display_name());
}

}  // namespace

Handlers::Handlers(Vm& vm, const Settings& settings)
    : within(innermost_file_run(vm)), vm_(vm), log_file_(settings.log_file), log_level_(settings.log_level) {}

// The file is opened for each entry, so it can be rotated without a signal.
void Handlers::log(LogLevel level, std::string_view message) const {
  if (static_cast<std::int64_t>(level) < log_level_) return;
  const std::string entry = log_entry(level, message);
  const std::optional<std::string> path =
      log_file_.empty() ? std::nullopt : vm_.system.resolve(log_file_, FileAccess::Write);
  if (path) {
    const OwnedDescriptor file(
        open(path->c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, creation_mode(vm_, 0666)));
    if (file && write(file.get(), entry.data(), entry.size()) == std::ssize(entry)) return;
  }
  vm_.output.flush();
  vm_.host.write_log(entry);
}

void Handlers::absorb_failure(std::string_view subject) const {
  // The script's own handler and the exception's destructor may fail in their turn.
  for (bool is_first = true; vm_.failed() && vm_.failures.kind != Failure::Fatal; is_first = false) {
    const PendingFailure failure = vm_.take_failure();
    if (failure.kind == Failure::Exit) {
      // Once the server has stopped, this is how the engine abandons a coroutine.
      if (is_serving)
        log(LogLevel::Error, concat("exit(", std::exchange(vm_.failures.exit_status, 0), ") in ", subject));
    } else if (failure.kind == Failure::Exception) {
      log(LogLevel::Error, concat("In ", subject, ": Uncaught ", describe(vm_, failure.exception)));
      const Callable handler = vm_.diagnostics.exception_handlers.current().callable;
      if (is_first && handler) handler.call(vm_, {failure.exception});
    }
  }
}

HandlerCall::HandlerCall(std::shared_ptr<Handlers> handlers, std::string_view event)
    : handlers_(std::move(handlers)), event_(event) {
  ++handlers_->running;
}

void HandlerCall::unwound(Vm& /*vm*/) {
  failed();
  handlers_->absorb_failure(subject());
}

void HandlerCall::finished(Vm& vm, Value result) {
  if (vm.failed()) unwound(vm);
  ended(vm, result);
  result = nullptr;
  if (vm.failed()) unwound(vm);
}

Strand* make_handler(Vm& vm, const Callable& handler, Arguments arguments, std::unique_ptr<RoutineObserver> observer) {
  Strand& routine = make_routine(vm, handler, Array::list(vm.heap, arguments), std::move(observer));
  routine.parent_id = Strand::main_id;
  return &routine;
}

}  // namespace minphp::server
