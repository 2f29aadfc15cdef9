// Running coroutines to their end, and the options for that: Co\run, Coroutine\Scheduler, Event, Runtime and Co::set.
#include <algorithm>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp::swoole {
namespace {

constexpr std::int64_t default_time_slice = 10'000'000;

void set_preemption(Vm& vm, bool is_on) {
  if (!is_on && Loop::existing(vm) == nullptr) return;
  std::int64_t& time_slice = Loop::of(vm).time_slice;
  if (is_on != (time_slice != 0)) time_slice = is_on ? default_time_slice : 0;
}

// These size or trace parts of Swoole that minphp does without, so every value is met.
bool tunes_swoole_itself(std::string_view name) {
  constexpr std::array<std::string_view, 11> names{"stack_size",       "c_stack_size",       "aio_core_worker_num",
                                                   "aio_worker_num",   "aio_max_wait_time",  "aio_max_idle_time",
                                                   "dns_cache_expire", "dns_cache_capacity", "enable_signalfd",
                                                   "log_level",        "trace_flags"};
  return std::ranges::find(names, name) != names.end();
}

// False if there is no such option.
bool apply_option(Vm& vm, std::string_view name, const Value& value) {
  auto& options = vm.state<Options>();
  if (name == "max_coroutine" || name == "max_coro_num") {
    const std::int64_t most = to_int(vm, value);
    options.max_coroutines = most > 0 ? most : INT64_MAX;
  } else if (name == "max_exec_msec") {
    const double milliseconds = to_float(vm, value);
    Loop::of(vm).time_slice = milliseconds > 0 ? static_cast<std::int64_t>(std::min(milliseconds, 1e12) * 1e6) : 0;
  } else if (name == "enable_preemptive_scheduler") {
    set_preemption(vm, is_truthy(value));
  } else if (name == "enable_deadlock_check") {
    Loop::of(vm).reports_deadlocks = is_truthy(value);
  } else if (name == "hook_flags") {
    Loop::of(vm).hooks.chosen = to_int(vm, value);
  } else if (name == "socket_connect_timeout") {
    options.socket_connect_timeout = to_float(vm, value);
  } else if (name == "socket_timeout") {
    options.socket_read_timeout = options.socket_write_timeout = to_float(vm, value);
  } else if (name == "socket_read_timeout") {
    options.socket_read_timeout = to_float(vm, value);
  } else if (name == "socket_write_timeout") {
    options.socket_write_timeout = to_float(vm, value);
  } else {
    return tunes_swoole_itself(name);
  }
  return true;
}

void start_now(Call& call, const Callable& body, const Array& arguments) {
  if (may_start_coroutine(call)) Loop::of(call.vm()).hand_over(make_routine(call.vm(), body, arguments));
}

void wait_for_all(Call& call) { Loop::of(call.vm()).run_to_end(); }

bool run(Call& call, const Callable& body, Variadic arguments) {
  Hooks& hooks = Loop::of(call.vm()).hooks;
  ++hooks.runs;
  start_now(call, body, Array::list(call.heap(), arguments));
  wait_for_all(call);
  --hooks.runs;
  return true;
}

bool defer_event(Call& call, Callable callback) {
  Strand& routine = make_routine(call.vm(), std::move(callback));
  routine.parent_id = Strand::main_id;
  routine.loop().wake(routine);
  return true;
}

struct Batch final : BuiltinState {
  struct Job {
    Callable body;
    Array arguments;
    std::int64_t copies;
  };

  explicit Batch(Vm& vm) : jobs(vm.heap) {}
  void trace(Tracer& tracer) const override {
    for (const Job& job : jobs) {
      job.body.trace(tracer);
      tracer(job.arguments);
    }
  }

  HeapVector<Job> jobs;
};

void add_copies(Call& call, std::int64_t copies, Callable body, Variadic arguments) {
  call.state<Batch>().jobs.push_back({std::move(body), Array::list(call.heap(), arguments), copies});
}
void add(Call& call, Callable body, Variadic arguments) { add_copies(call, 1, std::move(body), arguments); }

Value batch_options(Call& call) { return call.vm().state<Options>().given; }

bool start_batch(Call& call) {
  HeapVector<Batch::Job> jobs(call.heap());
  jobs.swap(call.state<Batch>().jobs);
  if (jobs.empty()) {
    call.warning("no coroutine task");
    return false;
  }
  for (const Batch::Job& job : jobs) {
    for (std::int64_t copy = 0; copy < job.copies && call.vm().tick() && !call.failed(); ++copy) {
      start_now(call, job.body, job.arguments);
    }
  }
  wait_for_all(call);
  return true;
}

bool set_hook_flags(Call& call, std::int64_t flags) {
  Loop::of(call.vm()).hooks.chosen = flags;
  return true;
}
bool enable_hooks(Call& call, const Value& enable, std::int64_t flags) {
  if (enable.is_int()) return set_hook_flags(call, enable.as_int());
  return set_hook_flags(call, enable.is_true() ? flags : 0);
}
std::int64_t get_hook_flags(Call& call) { return Loop::of(call.vm()).hooks.flags(); }

constexpr auto batch_methods =
    builtin_table(builtin<add>("add(callable $func, mixed ...$param): void"),
                  builtin<add_copies>("parallel(int $n, callable $func, mixed ...$param): void"),
                  builtin<apply_options>("set(array $settings): void"), builtin<batch_options>("getOptions(): ?array"),
                  builtin<start_batch>("start(): bool"));

constexpr auto event_methods = builtin_table(builtin<wait_for_all>("static wait(): void"),
                                             builtin<defer_event>("static defer(callable $callback): bool"));

constexpr auto runtime_methods = builtin_table(
    builtin<enable_hooks>("static enableCoroutine(bool|int $enable = true, int $flags = SWOOLE_HOOK_ALL): bool"),
    builtin<get_hook_flags>("static getHookFlags(): int"),
    builtin<set_hook_flags>("static setHookFlags(int $flags): bool"));

constexpr auto classes =
    builtin_table(builtin_class<Batch>(R"(final class Swoole\Coroutine\Scheduler; unserializable)", batch_methods),
                  builtin_class(R"(class Swoole\Event; unserializable)", event_methods),
                  builtin_class(R"(class Swoole\Runtime; unserializable)", runtime_methods));

constexpr auto functions = builtin_table(builtin<run>(R"(Swoole\Coroutine\run(callable $fn, mixed ...$args): bool)"),
                                         builtin<wait_for_all>("swoole_event_wait(): void"),
                                         builtin<defer_event>("swoole_event_defer(callable $callback): bool"),
                                         builtin<apply_options>("swoole_async_set(array $settings): void"));

bool apply_preemption_setting(Vm& vm, std::string_view value) {
  set_preemption(vm, setting_is_on(value));
  return true;
}

constexpr auto settings = builtin_table(setting("swoole.enable_preemptive_scheduler", "0", apply_preemption_setting));
constexpr auto class_aliases = builtin_table(alias(R"(Co\Scheduler)", R"(Swoole\Coroutine\Scheduler)"));
constexpr auto function_aliases = builtin_table(alias(R"(Co\run)", R"(Swoole\Coroutine\run)"));

}  // namespace

void apply_options(Call& call, const Array& options) {
  for (const auto [key, value] : options) {
    const String name = key.to_string(call.heap());
    if (apply_option(call.vm(), name, value.dereferenced())) {
      call.vm().state<Options>().given.edit(call.heap()).set(key, value.dereferenced());
    } else {
      call.warning("The option \"", name, "\" is not supported");
    }
  }
}

extern constexpr Builtins runner_builtins{.functions = functions,
                                          .classes = classes,
                                          .settings = settings,
                                          .class_aliases = class_aliases,
                                          .function_aliases = function_aliases};

}  // namespace minphp::swoole
