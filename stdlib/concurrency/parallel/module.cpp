// Minphp\parallel(): a call on another thread, whose end looks to the caller like that of a plain call.
#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/concurrency/parallel/pool.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/objects.h"

namespace minphp {
namespace parallel {
namespace {

// The job's calls come first, and then those that led to the job.
Failed rethrow(Call& call, Object& throwable) {
  Value& trace = unfolded_trace(throwable);
  if (trace.is_array()) {
    const Array outer = backtrace(call.vm(), &call.frame(), {.with_arguments = call.vm().settings.trace_has_arguments});
    for (const auto [key, entry] : outer) trace.edit_array(call.heap()).append(entry);
  }
  return call.vm().throw_object(ObjectRef(&throwable));
}

Result<Value> conclude(Call& call, const Outcome& outcome) {
  Vm& vm = call.vm();
  // If both have run out of time, the caller's message names the limit that the host set.
  if (!vm.limits.check()) return Failed{};
  if (outcome.failure == Failure::Exit) return vm.exit(outcome.exit_status);
  if (outcome.failure == Failure::Fatal) {
    const Diagnostic& error = outcome.fatal_error;
    // No handler may take it, and a host must not take a script's own error for a limit.
    vm.raise_at(error.level == level::error ? level::error : level::core_error, error.message,
                {error.file, error.line, error.column});
    return Failed{};
  }
  Value value = unpack(vm, outcome.value);
  if (vm.failed()) return Failed{};
  if (outcome.failure == Failure::Exception) return rethrow(call, value.as_object());
  return value;
}

Result<Value> run(Call& call, const Callable& callback, NamedVariadic rest) {
  Vm& vm = call.vm();
  // Each job would have a pool of its own, with no end to the threads.
  if (vm.states.find<BorrowedCode>() != nullptr) return vm.throw_error("Minphp\\parallel() cannot be called in a job");
  const std::array<Value, 2> parts{Closure::from_callable(vm, callback), rest.arguments};
  Parcel parcel = pack(vm, Array::list(vm.heap, parts));
  auto& pool = vm.state<Pool>();
  if (!vm.failed()) pool.program().record(vm);
  if (vm.failed()) return Failed{};

  const std::size_t bytes = parcel.size();
  const auto job = std::make_shared<Job>(Surroundings::of(vm), std::move(parcel));
  vm.heap.charge(bytes);
  const Wake wake = pool.run(vm, job);
  vm.heap.refund(bytes);
  if (wake == Wake::Ready) return conclude(call, job->outcome);
  if (wake == Wake::Closed) return vm.throw_error("The process was forked, and the job has stayed with the parent");
  return vm.failed() ? Failed{} : vm.throw_new(swoole::canceled_exception, "The coroutine was canceled");
}

bool is_thread_count(Vm& vm, std::string_view value) {
  return (vm.frame == nullptr || vm.settings.script_may_raise_limits) && string_to_int(value) >= 0;
}

constexpr auto functions = builtin_table(builtin<run>(R"(Minphp\parallel(callable $callback, mixed ...$args): mixed)"));
constexpr auto settings = builtin_table(setting(threads_setting, "0", is_thread_count));
constexpr Builtins builtins{.functions = functions, .settings = settings};
constexpr std::array<const Builtins*, 1> parts{&builtins};

}  // namespace
}  // namespace parallel

extern constexpr Module parallel_module{"minphp", parallel::parts};

}  // namespace minphp
