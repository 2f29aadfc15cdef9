// Handling, blocking and awaiting signals.
#include <pthread.h>
#include <unistd.h>

#include "stdlib/php/pcntl/calls.h"
#include "stdlib/php/pcntl/signal_handlers.h"

namespace minphp::pcntl {
namespace {

Result<bool> set_handler(Call& call, std::int64_t number, const Value& handler, bool restarts_calls) {
  if (number < 1) return call.value_error(1, "must be greater than or equal to 1");
  if (number >= NSIG) return call.value_error(1, "must be less than ", NSIG);
  Callable callable;
  if (!handler.is_int()) {
    callable = resolve_callable(call.vm(), handler);
    if (call.failed()) return Failed{};
    if (!callable) return call.type_error(2, "must be of type callable|int, ", value_name(handler), " given");
  } else if (handler.as_int() != SignalHandlers::Default && handler.as_int() != SignalHandlers::Ignore) {
    return call.value_error(2, "must be either SIG_DFL or SIG_IGN when an integer value is given");
  }
  if (!may_use_signals(call)) return false;
  // An alarm is meant to interrupt, unless the script says otherwise.
  if (number == SIGALRM && call.argument_count() < 3) restarts_calls = false;
  if (call.vm().state<SignalHandlers>().set(static_cast<int>(number), handler, std::move(callable), restarts_calls))
    return true;
  fail(call, errno);
  return call.vm().fatal("Error installing signal handler for ", number);
}

Result<Value> get_handler(Call& call, std::int64_t number) {
  if (number < 1 || number >= NSIG) return call.value_error(1, "must be between 1 and ", NSIG - 1);
  const auto* handlers = call.vm().states.find<SignalHandlers>();
  return handlers != nullptr ? handlers->given_for(static_cast<int>(number))
                             : Value(std::int64_t{SignalHandlers::Default});
}

bool dispatch(Call& call) {
  if (auto* handlers = call.vm().states.find<SignalHandlers>()) handlers->dispatch();
  return true;
}

bool set_asynchronous(Call& call, std::optional<bool> is_on) {
  const auto* handlers = call.vm().states.find<SignalHandlers>();
  const bool was_on = handlers != nullptr && handlers->is_asynchronous();
  if (is_on && *is_on != was_on && may_use_signals(call)) call.vm().state<SignalHandlers>().set_asynchronous(*is_on);
  return was_on;
}

std::optional<sigset_t> set_from(Call& call, std::size_t argument, const Array& numbers, bool may_be_empty = false) {
  sigset_t set{};
  sigemptyset(&set);
  if (numbers.empty() && !may_be_empty) call.value_error(argument, "must not be empty");
  for (const auto [key, element] : numbers) {
    Value number = element.dereferenced();
    if (!number.is_int() && !coerce_scalar(call.vm(), number, type_mask::integer)) {
      call.type_error(argument, "signals must be of type int, ", value_name(number), " given");
    } else if (number.as_int() < 1 || number.as_int() >= NSIG) {
      call.value_error(argument, "signals must be between 1 and ", NSIG - 1);
    } else {
      sigaddset(&set, static_cast<int>(number.as_int()));
    }
    if (call.failed()) break;
  }
  return !call.failed() && may_use_signals(call) ? std::optional(set) : std::nullopt;
}

Result<bool> change_mask(Call& call, std::int64_t mode, const Array& numbers, Reference* old_numbers) {
  if (mode != SIG_BLOCK && mode != SIG_UNBLOCK && mode != SIG_SETMASK) {
    return call.value_error(1, "must be one of SIG_BLOCK, SIG_UNBLOCK, or SIG_SETMASK");
  }
  const std::optional<sigset_t> set = set_from(call, 2, numbers, mode == SIG_SETMASK);
  if (!set) return false;
  call.vm().state<SignalHandlers>().keep_hosts_mask();
  // A signal that is let through may be the end of the process.
  call.vm().output.flush();
  sigset_t before{};
  pthread_sigmask(static_cast<int>(mode), &*set, &before);
  Array blocked(call.heap());
  for (int number = 1; number < NSIG; ++number) {
    if (sigismember(&before, number) == 1) blocked->append(number);
  }
  return old_numbers == nullptr || assign(call.vm(), *old_numbers, std::move(blocked));
}

// A negative time is no limit.
Value await_signal(Call& call, const sigset_t& set, Reference* info_out, timespec time) {
  Vm& vm = call.vm();
  vm.output.flush();
  siginfo_t info{};
  int error = 0;
  if (may_block(vm)) {
    if ((time.tv_sec < 0 ? sigwaitinfo(&set, &info) : sigtimedwait(&set, &info, &time)) < 0) error = errno;
  } else {
    const Deadline deadline =
        deadline_after(static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_nsec) / 1e9));
    const timespec at_once{};
    const Wake wake = wait_until(vm, deadline, true, [&] { return sigtimedwait(&set, &info, &at_once) > 0; });
    error = wake == Wake::Ready ? 0 : EINTR;
  }
  if (error != 0) return false;
  if (info_out != nullptr) assign(vm, *info_out, described(vm.heap, info));
  return info.si_signo;
}

Value wait_for_signal(Call& call, const Array& numbers, Reference* info) {
  const std::optional<sigset_t> set = set_from(call, 1, numbers);
  return set ? await_signal(call, *set, info, {.tv_sec = -1}) : false;
}

Result<Value> wait_for_signal_a_while(Call& call, const Array& numbers, Reference* info, std::int64_t seconds,
                                      std::int64_t nanoseconds) {
  const std::optional<sigset_t> set = set_from(call, 1, numbers);
  if (!set) return false;
  if (seconds < 0) return call.value_error(3, "must be greater than or equal to 0");
  if (nanoseconds < 0 || nanoseconds >= 1'000'000'000) return call.value_error(4, "must be between 0 and 1e9");
  if (seconds == 0 && nanoseconds == 0) {
    return call.vm().throw_new("ValueError",
                               "pcntl_sigtimedwait(): At least one of argument #3 ($seconds) or argument #4 "
                               "($nanoseconds) must be greater than 0");
  }
  return await_signal(call, *set, info, {.tv_sec = seconds, .tv_nsec = nanoseconds});
}

std::int64_t set_alarm(Call& call, std::int64_t seconds) {
  return may_use_signals(call) ? alarm(static_cast<unsigned>(seconds)) : 0;
}

constexpr auto functions = builtin_table(
    builtin<set_handler>("pcntl_signal(int $signal, $handler, bool $restart_syscalls = true): bool"),
    builtin<get_handler>("pcntl_signal_get_handler(int $signal)"), builtin<dispatch>("pcntl_signal_dispatch(): bool"),
    builtin<set_asynchronous>("pcntl_async_signals(?bool $enable = null): bool"),
    builtin<change_mask>("pcntl_sigprocmask(int $mode, array $signals, &$old_signals = null): bool"),
    builtin<wait_for_signal>("pcntl_sigwaitinfo(array $signals, &$info = []): int|false"),
    builtin<wait_for_signal_a_while>(
        "pcntl_sigtimedwait(array $signals, &$info = [], int $seconds = 0, int $nanoseconds = 0): int|false"),
    builtin<set_alarm>("pcntl_alarm(int $seconds): int"));

}  // namespace

extern constexpr Builtins signal_builtins{.functions = functions};

}  // namespace minphp::pcntl
