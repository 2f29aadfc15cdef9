// WaitGroup, Barrier and Lock.
#include "stdlib/concurrency/coroutine/swoole.h"
#include "vm/sdk/builtin.h"

namespace minphp::swoole {
namespace {

struct WaitGroup final : BuiltinState {
  std::int64_t count = 0;
  WaitList waiters;
};

Result<void> change_count(Call& call, std::int64_t delta, std::string_view exception) {
  auto& group = call.state<WaitGroup>();
  std::int64_t count = 0;
  if (__builtin_add_overflow(group.count, delta, &count) || count < 0) {
    return call.vm().throw_new(exception, "WaitGroup misuse: negative counter");
  }
  group.count = count;
  if (count > 0 || group.waiters.empty()) return {};
  return Loop::of(call.vm()).hand_over(call, return_null, group.waiters, Wake::Ready);
}

Result<void> add(Call& call, std::int64_t delta) { return change_count(call, delta, "InvalidArgumentException"); }
Result<void> done(Call& call) { return change_count(call, -1, "BadMethodCallException"); }
std::int64_t count(Call& call) { return call.state<WaitGroup>().count; }

bool group_awaited(Call& call) { return succeeded(call.vm(), Loop::of(call.vm()).wake_reason()); }

Result<bool> wait_for_group(Call& call, double timeout) {
  auto& group = call.state<WaitGroup>();
  Loop& loop = Loop::of(call.vm());
  ++loop.current().joins;
  if (group.count == 0) return true;
  loop.enlist(group.waiters);
  return loop.suspend(call, body_of<group_awaited>, timeout_deadline(timeout));
}

// Its end, when the last holder lets go, is what wakes the waiters.
struct Barrier final : BuiltinState {
  WaitList waiters;
};

ObjectRef make_barrier(Call& call) { return instantiate(call.vm(), "Swoole\\Coroutine\\Barrier"); }

Result<void> wait_for_barrier(Call& call, Reference& variable, double timeout) {
  Barrier* barrier = variable.value.is_object() ? state_if<Barrier>(variable.value.as_object()) : nullptr;
  if (barrier == nullptr) return call.type_error(1, "must be of type Swoole\\Coroutine\\Barrier");
  Value held = variable.value;
  Loop& loop = Loop::of(call.vm());
  ++loop.current().joins;
  if (!assign(call.vm(), variable, nullptr) || held.counted()->is_unique()) return {};
  loop.enlist(barrier->waiters);
  held = nullptr;
  return loop.suspend(call, return_null, timeout_deadline(timeout));
}

struct Lock final : BuiltinState {
  std::int64_t owner = 0;  // a strand's id
  WaitList waiters;
};

bool try_lock(Call& call) {
  auto& lock = call.state<Lock>();
  const std::int64_t self = Loop::of(call.vm()).current().id;
  if (lock.owner == 0) lock.owner = self;
  return lock.owner == self;
}

bool lock_after_wait(Call& call) {
  const Wake wake = Loop::of(call.vm()).wake_reason();
  return (wake != Wake::Cancelled && try_lock(call)) || succeeded(call.vm(), wake);
}

Result<bool> lock(Call& call, std::int64_t operation, double timeout) {
  constexpr std::int64_t without_waiting = 4;  // LOCK_NB
  if (try_lock(call)) return true;
  if ((operation & without_waiting) != 0) return false;
  Loop& loop = Loop::of(call.vm());
  loop.enlist(call.state<Lock>().waiters);
  return loop.suspend(call, body_of<lock_after_wait>, timeout_deadline(timeout));
}

Result<bool> unlock(Call& call) {
  auto& lock = call.state<Lock>();
  if (std::exchange(lock.owner, 0) == 0) return false;
  if (Strand* next = lock.waiters.first()) return next->loop().hand_over(call, return_true, *next);
  return true;
}

void construct_lock(Call& /*call*/, bool /*shared*/) {}

constexpr auto group_methods =
    builtin_table(builtin<add>("__construct(int $delta = 0)"), builtin<add>("add(int $delta = 1): void"),
                  builtin<done>("done(): void"), builtin<wait_for_group>("wait(float $timeout = -1.0): bool"),
                  builtin<count>("count(): int"));

constexpr auto barrier_methods =
    builtin_table(builtin<make_barrier>(R"(static make(): Swoole\Coroutine\Barrier)"),
                  builtin<wait_for_barrier>("static wait(&$barrier, float $timeout = -1.0): void"));

constexpr auto lock_methods = builtin_table(builtin<construct_lock>("__construct(bool $shared = false)"),
                                            builtin<lock>("lock(int $operation = 2, float $timeout = -1.0): bool"),
                                            builtin<try_lock>("trylock(): bool"), builtin<unlock>("unlock(): bool"));

constexpr auto classes =
    builtin_table(builtin_class<WaitGroup>(R"(class Swoole\Coroutine\WaitGroup; unserializable)", group_methods),
                  builtin_class<Barrier>(R"(class Swoole\Coroutine\Barrier; unserializable)", barrier_methods),
                  builtin_class<Lock>(R"(class Swoole\Coroutine\Lock; unserializable)", lock_methods));

constexpr auto class_aliases = builtin_table(alias(R"(Co\WaitGroup)", R"(Swoole\Coroutine\WaitGroup)"),
                                             alias(R"(Co\Barrier)", R"(Swoole\Coroutine\Barrier)"),
                                             alias(R"(Co\Lock)", R"(Swoole\Coroutine\Lock)"));

}  // namespace

extern constexpr Builtins synchronization_builtins{.classes = classes, .class_aliases = class_aliases};

}  // namespace minphp::swoole
