// sleep() and its like, which park only the coroutine that calls them. Co::cancel() acts as a signal does.
#include <algorithm>

#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"
#include "vm/sdk/signals.h"
#include "vm/sdk/sources.h"

namespace minphp {
namespace {

constexpr std::int64_t second = 1'000'000'000;
constexpr std::string_view not_negative = "must be greater than or equal to 0";

// `then` gives the result once the sleep has ended.
template <auto then>
auto sleep_for(Call& call, double seconds, bool ends_on_signal = true) -> Result<decltype(then(call))> {
  Loop& loop = Loop::of(call.vm());
  if (ends_on_signal) enlist_for_signals(call.vm());
  if (is_hooked(call.vm(), hook::sleep)) return loop.suspend(call, body_of<then>, deadline_after(seconds));
  if (wait_holding_thread(loop, deadline_after(seconds)) == Wake::Failed) return Failed{};
  if constexpr (std::is_void_v<decltype(then(call))>) {
    return {};
  } else {
    return then(call);
  }
}

std::int64_t nanoseconds_left(const Call& call) {
  const Loop& loop = Loop::of(call.vm());
  if (loop.wake_reason() == Wake::TimedOut) return 0;
  return std::max<std::int64_t>(0, loop.deadline() - monotonic_nanoseconds());
}

std::int64_t seconds_left(Call& call) { return nanoseconds_left(call) / second; }

Result<std::int64_t> sleep(Call& call, std::int64_t seconds) {
  if (seconds < 0) return call.value_error(1, not_negative);
  return sleep_for<seconds_left>(call, static_cast<double>(seconds));
}

void slept(Call& /*call*/) {}

Result<void> usleep(Call& call, std::int64_t microseconds) {
  if (microseconds < 0) return call.value_error(1, not_negative);
  return sleep_for<slept>(call, static_cast<double>(microseconds) / 1e6);
}

Value time_left(Call& call) {
  const std::int64_t left = nanoseconds_left(call);
  if (left == 0) return true;
  Array parts = Array::hash(call.heap());
  parts->set_text("seconds", left / second);
  parts->set_text("nanoseconds", left % second);
  return parts;
}

Result<Value> time_nanosleep(Call& call, std::int64_t seconds, std::int64_t nanoseconds) {
  if (seconds < 0) return call.value_error(1, not_negative);
  if (nanoseconds < 0) return call.value_error(2, not_negative);
  if (nanoseconds >= second) {
    return call.vm().throw_new("ValueError",
                               "Nanoseconds was not in the range 0 to 999 999 999 or seconds was negative");
  }
  return sleep_for<time_left>(call, static_cast<double>(seconds) + (static_cast<double>(nanoseconds) / 1e9));
}

bool slept_through(Call& call) { return nanoseconds_left(call) == 0; }

Result<bool> time_sleep_until(Call& call, double timestamp) {
  constexpr std::int64_t latest = UINT64_MAX / second;
  if (!(timestamp >= 0 && timestamp <= latest)) return call.value_error(1, "must be between 0 and ", latest);
  const TimeOfDay now = time_of_day(call.vm());
  const double seconds = (timestamp - static_cast<double>(now.seconds)) - (static_cast<double>(now.microseconds) / 1e6);
  if (seconds <= 0) {
    call.warning("Argument #1 ($timestamp) must be greater than or equal to the current time");
    return false;
  }
  return sleep_for<slept_through>(call, seconds, false);
}

constexpr auto functions =
    builtin_table(builtin<sleep>("sleep(int $seconds): int"), builtin<usleep>("usleep(int $microseconds): void"),
                  builtin<time_nanosleep>("time_nanosleep(int $seconds, int $nanoseconds): array|bool"),
                  builtin<time_sleep_until>("time_sleep_until(float $timestamp): bool"));

constexpr Builtins sleep_builtins{.functions = functions};
constexpr std::array parts{&sleep_builtins};

}  // namespace

extern constexpr Module sleep_module{"standard", parts};

}  // namespace minphp
