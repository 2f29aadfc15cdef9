// Raising, handling and logging errors; assertions; stack traces.
#include "stdlib/support/appending_offer.h"
#include "stdlib/support/failed_assertion.h"
#include "stdlib/support/trace_options.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scripts.h"
#include "vm/sdk/system.h"

namespace minphp {
namespace {

std::int64_t error_reporting(Call& call, std::optional<std::int64_t> levels) {
  Vm& vm = call.vm();
  const int before = vm.diagnostics.error_reporting;
  if (levels && *levels != before) {
    vm.settings.set("error_reporting", concat(*levels), Settings::Origin::Script);
    vm.diagnostics.error_reporting = static_cast<int>(*levels);
  }
  return before;
}

Result<bool> trigger_error(Call& call, const String& message, std::int64_t error_level) {
  if (error_level == level::user_error) {
    call.vm().deprecated(
        "Passing E_USER_ERROR to trigger_error() is deprecated since 8.4, throw an exception or call exit with a "
        "string message instead");
    if (call.failed()) return Failed{};
  } else if (error_level != level::user_warning && error_level != level::user_notice &&
             error_level != level::user_deprecated) {
    return call.value_error(2, "must be one of E_USER_ERROR, E_USER_WARNING, E_USER_NOTICE, or E_USER_DEPRECATED");
  }
  call.vm().raise(static_cast<int>(error_level), {message});
  return true;
}

Value handler_of(const HandlerStack& handlers) {
  return handlers.has_handler() ? handlers.current().given : Value(nullptr);
}

void install(Call& call, HandlerStack& handlers, const std::optional<Callable>& callback, int levels = level::all) {
  call.vm().housekeeping.has_leftovers = true;
  handlers.push(call.heap(), {.callable = callback.value_or(Callable()), .given = call.argument(1), .levels = levels});
}

bool uninstall(Call& call, HandlerStack& handlers) {
  call.vm().housekeeping.has_leftovers = true;
  handlers.pop();
  return true;
}

Value get_error_handler(Call& call) { return handler_of(call.vm().diagnostics.error_handlers()); }

Value set_error_handler(Call& call, const std::optional<Callable>& callback, std::int64_t levels) {
  Value before = get_error_handler(call);
  install(call, call.vm().diagnostics.own_error_handlers(), callback, static_cast<int>(levels));
  return before;
}

bool restore_error_handler(Call& call) { return uninstall(call, call.vm().diagnostics.own_error_handlers()); }

Value get_exception_handler(Call& call) { return handler_of(call.vm().diagnostics.exception_handlers); }

Value set_exception_handler(Call& call, const std::optional<Callable>& callback) {
  Value before = get_exception_handler(call);
  install(call, call.vm().diagnostics.exception_handlers, callback);
  return before;
}

bool restore_exception_handler(Call& call) { return uninstall(call, call.vm().diagnostics.exception_handlers); }

Value error_get_last(Call& call) {
  const auto& last = call.vm().context().last_error;
  if (!last) return nullptr;
  Array error = Array::hash(call.heap(), 4);
  error->set_text("type", last->level);
  error->set_text("message", call.string(last->message));
  error->set_text("file", call.string(last->file));
  error->set_text("line", last->line);
  return error;
}

void error_clear_last(Call& call) { call.vm().context().last_error.reset(); }

Result<bool> append_to_file(Call& call, std::string_view path, std::string_view bytes) {
  const Module* const streams = find_module(call.vm(), "streams");
  if (streams == nullptr) return call.value_error(2, "cannot be 3 without the module streams");
  return static_cast<const AppendingOffer*>(streams->parts.back())->append_to_file(call, path, bytes);
}

Result<bool> error_log(Call& call, std::string_view message, std::int64_t message_type,
                       std::optional<std::string_view> destination, std::optional<std::string_view> /*headers*/) {
  enum : std::uint8_t { ToMail = 1, ToNetwork = 2, ToFile = 3, ToHost = 4 };
  Vm& vm = call.vm();
  if (destination && destination->find('\0') != std::string_view::npos) {
    return call.value_error(3, "must not contain any null bytes");
  }
  if (message_type == ToMail) return call.value_error(2, "cannot be 1: sending mail is not supported");
  if (message_type == ToNetwork) return vm.throw_new("ValueError", "TCP/IP option is not available for error logging");
  if (message_type == ToFile) return append_to_file(call, destination.value_or(""), message);
  if (message_type != ToHost) {
    log_line(vm, message);
    return true;
  }
  vm.output.flush();
  vm.host.write_log(concat(message, "\n"));
  return true;
}

Result<bool> assert_that(Call& call, const Value& assertion, const Value& description) {
  if (to_bool(call.vm(), assertion)) return true;
  if (const auto* options = call.vm().states.find<AssertionOptions>()) return options->fail(call, description);
  return throw_assertion_error(call.vm(), description);
}

Array debug_backtrace(Call& call, std::int64_t flags, std::int64_t limit) {
  return limit < 0 ? Array() : backtrace(call.vm(), call.frame().caller, trace_options(flags, limit));
}

void debug_print_backtrace(Call& call, std::int64_t flags, std::int64_t limit) {
  call.vm().output.write(format_trace(call.vm(), debug_backtrace(call, flags, limit), false));
}

constexpr auto functions = builtin_table(
    builtin<error_reporting>("error_reporting(?int $error_level = null): int"),
    builtin<trigger_error>("trigger_error(string $message, int $error_level = E_USER_NOTICE): true"),
    builtin<trigger_error>("user_error(string $message, int $error_level = E_USER_NOTICE): true"),
    builtin<set_error_handler>("set_error_handler(?callable $callback, int $error_levels = E_ALL)"),
    builtin<restore_error_handler>("restore_error_handler(): true"),
    builtin<get_error_handler>("get_error_handler(): ?callable"),
    builtin<set_exception_handler>("set_exception_handler(?callable $callback)"),
    builtin<restore_exception_handler>("restore_exception_handler(): true"),
    builtin<get_exception_handler>("get_exception_handler(): ?callable"),
    builtin<error_get_last>("error_get_last(): ?array"), builtin<error_clear_last>("error_clear_last(): void"),
    builtin<error_log>("error_log(string $message, int $message_type = 0, ?string $destination = null, "
                       "?string $additional_headers = null): bool"),
    builtin<assert_that>("assert(mixed $assertion, Throwable|string|null $description = null): bool"),
    builtin<debug_backtrace>("debug_backtrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT, int $limit = 0): array"),
    builtin<debug_print_backtrace>("debug_print_backtrace(int $options = 0, int $limit = 0): void"));

constexpr auto classes = builtin_table(builtin_class("class AssertionError extends Error"));

constexpr auto constants = builtin_table(constant("DEBUG_BACKTRACE_PROVIDE_OBJECT", trace_provides_object),
                                         constant("DEBUG_BACKTRACE_IGNORE_ARGS", trace_ignores_arguments));

constexpr auto settings = builtin_table(setting("error_log", {}, apply_error_log));

}  // namespace

extern constexpr Builtins error_handling_builtins{
    .functions = functions, .classes = classes, .constants = constants, .settings = settings};

}  // namespace minphp
