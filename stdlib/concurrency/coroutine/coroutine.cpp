// Swoole\Coroutine, go() and defer().
#include <optional>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "vm/sdk/builtin.h"
#include "vm/sdk/scheduling.h"

namespace minphp::swoole {
namespace {

// Strand::awaited in Co::yield().
constexpr char awaits_resume = 0;

// 0 stands for the running coroutine. The main script is none.
Strand* find_coroutine(Call& call, std::int64_t id) {
  const Loop& loop = Loop::of(call.vm());
  return loop.strands.find(id == 0 ? loop.current().id : id);
}

Failed refuse_outside_coroutine(Call& call) {
  return call.vm().throw_new("Swoole\\Error", "API must be called in the coroutine");
}

Value return_child_id(Vm& vm, Frame& /*frame*/) { return Loop::of(vm).current().last_child_id; }

Result<Value> create(Call& call, Callable body, Variadic arguments) {
  if (!may_start_coroutine(call)) return false;
  Loop& loop = Loop::of(call.vm());
  Strand& child =
      make_routine(call.vm(), std::move(body), arguments.empty() ? Array() : Array::list(call.heap(), arguments));
  loop.current().last_child_id = child.id;
  return loop.hand_over(call, return_child_id, child);
}

Result<void> defer(Call& call, Callable callback) {
  Strand* self = find_coroutine(call, 0);
  if (self == nullptr) return refuse_outside_coroutine(call);
  self->extras().deferred.push_back(std::move(callback));
  return {};
}

Value report_wake(Vm& vm, Frame& /*frame*/) {
  const Wake wake = Loop::of(vm).wake_reason();
  return wake == Wake::Ready || succeeded(vm, wake);
}

Result<bool> yield(Call& call) {
  Loop& loop = Loop::of(call.vm());
  loop.current().awaited = &awaits_resume;
  return loop.suspend(call, report_wake);
}

Result<bool> resume(Call& call, std::int64_t id) {
  Loop& loop = Loop::of(call.vm());
  Strand* strand = loop.strands.find(id);
  if (strand == nullptr || strand->awaited != &awaits_resume) [[unlikely]] {
    call.warning("can not resume the coroutine which is in IO operation or non-existent");
    return false;
  }
  return loop.hand_over(call, return_true, *strand);
}

Result<bool> cancel(Call& call, std::int64_t id, bool with_exception) {
  Loop& loop = Loop::of(call.vm());
  Strand* strand = loop.strands.find(id);
  if (strand == nullptr) return fail_with(call.vm(), NoSuchCoroutine);
  if (strand == &loop.current() || (!with_exception && !strand->is_cancellable())) {
    return fail_with(call.vm(), CannotCancel);
  }
  if (!with_exception) return loop.hand_over(call, return_true, *strand, Wake::Cancelled);
  loop.interrupt(*strand, strand->make_exception(canceled_exception, "The coroutine was canceled"));
  strand = loop.strands.find(id);
  if (strand == nullptr || !strand->is_cancellable() || call.failed()) return true;
  return loop.hand_over(call, return_true, *strand, Wake::Failed);
}

bool is_canceled(Call& call) { return Loop::of(call.vm()).wake_reason() == Wake::Cancelled; }

bool join(Call& call, const Array& ids, double timeout) {
  Vm& vm = call.vm();
  std::vector<std::int64_t> awaited;
  for (const auto [key, id] : ids) awaited.push_back(to_int(vm, id));
  Loop& loop = Loop::of(vm);
  ++loop.current().joins;
  std::erase_if(awaited, [&](std::int64_t id) { return loop.strands.find(id) == nullptr; });
  if (awaited.empty()) return fail_with(vm, InvalidParameters);
  for (const std::int64_t id : awaited) {
    Strand& strand = *loop.strands.find(id);
    if (&strand == &loop.current() || !strand.extras().joiners.empty()) return fail_with(vm, WrongOperation);
  }
  const Deadline deadline = timeout_deadline(timeout);
  for (const std::int64_t id : awaited) {
    Strand* strand = loop.strands.find(id);
    if (strand == nullptr) continue;
    loop.enlist(strand->extras().joiners);
    const Wake wake = loop.wait(deadline);
    if (wake != Wake::Closed && !succeeded(vm, wake)) return false;
  }
  return true;
}

struct OwnTimeLimit final : ScratchState {
  std::optional<TimeLimit> limit;
};

Result<bool> set_time_limit(Call& call, double seconds) {
  Strand* self = find_coroutine(call, 0);
  if (self == nullptr) return refuse_outside_coroutine(call);
  std::optional<TimeLimit>& limit = call.vm().local_state<OwnTimeLimit>().limit;
  limit.reset();
  if (seconds > 0) limit.emplace(*self, seconds);
  return true;
}

std::int64_t get_id(Call& call) { return Loop::of(call.vm()).current().id; }
bool exists(Call& call, std::int64_t id) { return Loop::of(call.vm()).strands.find(id) != nullptr; }

Value get_parent_id(Call& call, std::int64_t id) {
  const Strand* strand = find_coroutine(call, id);
  return strand != nullptr ? Value(strand->parent_id) : Value(false);
}

std::int64_t get_elapsed(Call& call, std::int64_t id) {
  const Strand* strand = find_coroutine(call, id);
  return strand != nullptr ? (monotonic_nanoseconds() - strand->started_at) / 1'000'000 : -1;
}

Value get_context(Call& call, std::int64_t id) {
  Strand* strand = find_coroutine(call, id);
  if (strand == nullptr) {
    fail_with(call.vm(), NoSuchCoroutine);
    return nullptr;
  }
  ObjectRef& context = strand->extras().context;
  if (!context) context = instantiate(call.vm(), "Swoole\\Coroutine\\Context");
  return context;
}

Value get_backtrace(Call& call, std::int64_t id, std::int64_t flags, std::int64_t limit) {
  const Strand* strand = id == 0 || id == get_id(call) ? &Loop::of(call.vm()).current() : find_coroutine(call, id);
  if (strand == nullptr) return fail_with(call.vm(), NoSuchCoroutine);
  const Frame* frame = strand->top_frame();
  if (frame == nullptr) return Array();
  return backtrace(call.vm(), frame,
                   {.with_arguments = (flags & 2) == 0, .with_objects = (flags & 1) != 0, .limit = limit});
}

void print_backtrace(Call& call, std::int64_t id, std::int64_t flags, std::int64_t limit) {
  const Value trace = get_backtrace(call, id, flags, limit);
  if (trace.is_array()) call.vm().output.write(format_trace(call.vm(), trace.as_array(), false));
}

Value list(Call& call) {
  const std::vector<std::int64_t> ids = Loop::of(call.vm()).strands.ids();
  Array items(call.heap(), ids.size());
  for (const std::int64_t id : ids) items->append(id);
  return make_iterator(call.vm(), "Swoole\\Coroutine\\Iterator", std::move(items));
}

Array stats(Call& call) {
  const Loop& loop = Loop::of(call.vm());
  Array figures = Array::hash(call.heap());
  figures->set_text("event_num", loop.outside_wait_count());
  figures->set_text("coroutine_num", loop.strands.size());
  figures->set_text("coroutine_peak_num", loop.strands.peak_size());
  figures->set_text("coroutine_last_cid", loop.last_id());
  return figures;
}

Value get_options(Call& call) {
  const Array& given = call.vm().state<Options>().given;
  return given.empty() ? Value(nullptr) : Value(given);
}

template <bool allowed>
bool allow_preemption(Call& call) {
  return std::exchange(Loop::of(call.vm()).current().is_preemptible, allowed) != allowed;
}

constexpr auto methods = builtin_table(
    builtin<create>("static create(callable $func, mixed ...$params): int|false"),
    builtin<defer>("static defer(callable $callback): void"),
    builtin<apply_options>("static set(array $options): void"), builtin<get_options>("static getOptions(): ?array"),
    builtin<exists>("static exists(int $cid): bool"), builtin<yield>("static yield(): bool"),
    builtin<yield>("static suspend(): bool"), builtin<resume>("static resume(int $cid): bool"),
    builtin<cancel>("static cancel(int $cid, bool $throw_exception = false): bool"),
    builtin<is_canceled>("static isCanceled(): bool"),
    builtin<join>("static join(array $cid_array, float $timeout = -1.0): bool"),
    builtin<set_time_limit>("static setTimeLimit(float $timeout): bool"), builtin<stats>("static stats(): array"),
    builtin<get_id>("static getCid(): int"), builtin<get_id>("static getuid(): int"),
    builtin<get_parent_id>("static getPcid(int $cid = 0): int|false"),
    builtin<get_context>(R"(static getContext(int $cid = 0): ?Swoole\Coroutine\Context)"),
    builtin<get_backtrace>("static getBackTrace(int $cid = 0, int $options = 1, int $limit = 0): array|false"),
    builtin<print_backtrace>("static printBackTrace(int $cid = 0, int $options = 0, int $limit = 0): void"),
    builtin<get_elapsed>("static getElapsed(int $cid = 0): int"),
    builtin<list>(R"(static list(): Swoole\Coroutine\Iterator)"),
    builtin<list>(R"(static listCoroutines(): Swoole\Coroutine\Iterator)"),
    builtin<allow_preemption<true>>("static enableScheduler(): bool"),
    builtin<allow_preemption<false>>("static disableScheduler(): bool"),
    builtin<sleep>("static sleep(float $seconds): bool"),
    builtin<resolve_first>(
        "static gethostbyname(string $domain_name, int $type = AF_INET, float $timeout = -1.0): string|false"),
    builtin<read_file>("static readFile(string $filename, int $flag = 0): string|false"),
    builtin<write_file>("static writeFile(string $filename, string $fileContent, int $flags = 0): int|false"),
    builtin<exec>("static exec(string $command, bool $get_error_stream = false): array|false"));

constexpr auto classes = builtin_table(builtin_class(R"(class Swoole\Coroutine; unserializable)", methods),
                                       builtin_class(R"(class Swoole\Coroutine\Context extends ArrayObject; dynamic)"),
                                       builtin_class(R"(class Swoole\Coroutine\Iterator extends ArrayIterator)"));

constexpr auto functions =
    builtin_table(builtin<create>(R"(Swoole\Coroutine\go(callable $func, mixed ...$params): int|false)"),
                  builtin<defer>(R"(Swoole\Coroutine\defer(callable $callback): void)"));

constexpr auto class_aliases =
    builtin_table(short_name("Co", R"(Swoole\Coroutine)"), alias(R"(Co\Context)", R"(Swoole\Coroutine\Context)"),
                  alias(R"(Co\Iterator)", R"(Swoole\Coroutine\Iterator)"));

constexpr auto function_aliases =
    builtin_table(short_name("go", R"(Swoole\Coroutine\go)"), short_name("defer", R"(Swoole\Coroutine\defer)"),
                  alias(R"(Co\go)", R"(Swoole\Coroutine\go)"), alias(R"(Co\defer)", R"(Swoole\Coroutine\defer)"),
                  alias("swoole_coroutine_create", R"(Swoole\Coroutine\go)"),
                  alias("swoole_coroutine_defer", R"(Swoole\Coroutine\defer)"));

}  // namespace

extern constexpr Builtins coroutine_builtins{
    .functions = functions, .classes = classes, .class_aliases = class_aliases, .function_aliases = function_aliases};

}  // namespace minphp::swoole
