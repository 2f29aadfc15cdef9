// Coroutines under Swoole's names, and minphp's additions to them.
#include <sys/uio.h>

#include <climits>
#include <cstring>

#include "stdlib/concurrency/coroutine/swoole.h"

namespace minphp {
namespace swoole {
namespace {

std::int64_t last_error(Call& call) { return call.vm().state<Options>().last_error; }
void clear_error(Call& call) { call.vm().state<Options>().last_error = 0; }

const char* describe_error(std::int64_t code) {
  switch (code) {
    case InvalidParameters:
      return "Invalid params";
    case WrongOperation:
      return "Wrong operation";
    case ResolveFailed:
      return "DNS Lookup resolve failed";
    case ResolveTimedOut:
      return "DNS Lookup resolve timeout";
    case CannotCancel:
      return "Coroutine cannot cancel";
    case NoSuchCoroutine:
      return "Coroutine not exists";
    case Canceled:
      return "Coroutine canceled";
    case TimedOut:
      return "Coroutine timedout";
    default:
      return std::strerror(static_cast<int>(code));
  }
}

String error_text(Call& call, std::int64_t code, std::int64_t /*type*/) { return call.string(describe_error(code)); }

constexpr auto functions =
    builtin_table(builtin<last_error>("swoole_last_error(): int"), builtin<clear_error>("swoole_clear_error(): void"),
                  builtin<error_text>("swoole_strerror(int $errno, int $error_type = 0): string"));

constexpr auto classes = builtin_table(builtin_class(R"(class Swoole\Error extends Error)"));

constexpr auto constants = builtin_table(
    constant("SWOOLE_CORO_MAX_NUM_LIMIT", INT64_MAX), constant("SWOOLE_IOV_MAX", IOV_MAX),
    constant("SWOOLE_ERROR_INVALID_PARAMS", InvalidParameters),
    constant("SWOOLE_ERROR_WRONG_OPERATION", WrongOperation),
    constant("SWOOLE_ERROR_DNSLOOKUP_RESOLVE_FAILED", ResolveFailed),
    constant("SWOOLE_ERROR_DNSLOOKUP_RESOLVE_TIMEOUT", ResolveTimedOut),
    constant("SWOOLE_ERROR_CO_CANNOT_CANCEL", CannotCancel), constant("SWOOLE_ERROR_CO_NOT_EXISTS", NoSuchCoroutine),
    constant("SWOOLE_ERROR_CO_CANCELED", Canceled), constant("SWOOLE_ERROR_CO_TIMEDOUT", TimedOut),
    constant("SWOOLE_HOOK_TCP", hook::tcp), constant("SWOOLE_HOOK_UDP", hook::udp),
    constant("SWOOLE_HOOK_UNIX", hook::unix_stream), constant("SWOOLE_HOOK_UDG", hook::unix_datagram),
    constant("SWOOLE_HOOK_SSL", hook::ssl), constant("SWOOLE_HOOK_TLS", hook::tls),
    constant("SWOOLE_HOOK_STREAM_FUNCTION", hook::select), constant("SWOOLE_HOOK_STREAM_SELECT", hook::select),
    constant("SWOOLE_HOOK_FILE", hook::file), constant("SWOOLE_HOOK_SLEEP", hook::sleep),
    constant("SWOOLE_HOOK_PROC", hook::process), constant("SWOOLE_HOOK_CURL", hook::curl),
    constant("SWOOLE_HOOK_NATIVE_CURL", hook::native_curl),
    constant("SWOOLE_HOOK_BLOCKING_FUNCTION", hook::blocking_function), constant("SWOOLE_HOOK_SOCKETS", hook::sockets),
    constant("SWOOLE_HOOK_STDIO", hook::standard_streams), constant("SWOOLE_HOOK_ALL", hook::all),
    constant("SWOOLE_LOG_DEBUG", 0), constant("SWOOLE_LOG_TRACE", 1), constant("SWOOLE_LOG_INFO", 2),
    constant("SWOOLE_LOG_NOTICE", 3), constant("SWOOLE_LOG_WARNING", 4), constant("SWOOLE_LOG_ERROR", 5),
    constant("SWOOLE_LOG_NONE", 6));

constexpr Builtins error_builtins{.functions = functions, .classes = classes, .constants = constants};
constexpr std::array parts{&coroutine_builtins, &runner_builtins,     &channel_builtins, &synchronization_builtins,
                           &timer_builtins,     &structured_builtins, &system_builtins,  &socket_builtins,
                           &race_builtins,      &error_builtins};

}  // namespace
}  // namespace swoole

extern constexpr Module coroutine_module{"swoole", swoole::parts};

}  // namespace minphp
