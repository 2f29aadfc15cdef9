// Swoole\Timer. Each call of a callback is a coroutine of its own.
#include <algorithm>
#include <map>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "vm/sdk/scheduling.h"

namespace minphp::swoole {
namespace {

constexpr std::int64_t millisecond = 1'000'000;

class Alarm;

struct Alarms final : LastingState {
  // The loop is the older state, and so hears of the end of an entry first.
  explicit Alarms(Vm& vm) : loop(Loop::of(vm)), by_id(vm.heap) {}

  Alarm* find(std::int64_t id);
  bool clear(std::int64_t id);
  void entry_ended(Vm& vm, EntryEnd end) override;
  void save(Vm& /*vm*/) override { saved = {last_id, rounds}; }
  void go_back(Vm& /*vm*/) override { std::tie(last_id, rounds) = saved; }

  Loop& loop;
  std::map<std::int64_t, Alarm, std::less<>, HeapAllocator<std::pair<const std::int64_t, Alarm>>> by_id;
  std::int64_t last_id = 0;
  std::int64_t rounds = 0;
  std::pair<std::int64_t, std::int64_t> saved;
};

class Alarm final : public Timer {
 public:
  Alarm(Alarms& alarms, std::int64_t id) : alarms_(alarms), id_(id) {}
  ~Alarm() {
    if (is_armed()) alarms_.loop.timers.disarm(*this);
  }

  void expired() override;
  void dropped() override { alarms_.clear(id_); }

  Callable callback;
  Array arguments;
  SourcePosition origin;
  std::uint32_t within = 0;  // see Strand
  Inherited inherited;
  Deadline due = 0;
  std::int64_t interval = 0;  // 0 if it rings once
  std::int64_t calls = 0;
  std::int64_t unstarted_call = 0;  // the id of a coroutine that clear() can still stop

 private:
  Alarms& alarms_;
  std::int64_t id_;
};

class AlarmCall final : public RoutineObserver {
 public:
  AlarmCall(Alarms& alarms, std::int64_t id) : alarms_(alarms), id_(id) {}

  void discarded() override {
    Alarm* alarm = alarms_.find(id_);
    if (alarm == nullptr) return;
    alarm->unstarted_call = 0;
    if (alarm->interval == 0) alarms_.clear(id_);
  }
  void starting() override {
    Alarm* alarm = alarms_.find(id_);
    if (alarm == nullptr) return;
    alarm->unstarted_call = 0;
    ++alarm->calls;
    // The coroutine holds the callback and its arguments too, so this frees neither.
    if (alarm->interval == 0) alarms_.by_id.erase(id_);
  }
  void finished(Vm& /*vm*/, Value /*result*/) override {}

 private:
  Alarms& alarms_;
  std::int64_t id_;
};

void Alarm::expired() {
  Loop& loop = alarms_.loop;
  ++alarms_.rounds;
  if (interval != 0) {
    // It keeps to its beat, and skips the beats that have passed.
    due += interval * (1 + ((monotonic_nanoseconds() - due) / interval));
    loop.timers.arm(*this, due);
  }
  if (unstarted_call != 0) return;
  Strand& routine = make_routine(loop.vm(), callback, arguments, std::make_unique<AlarmCall>(alarms_, id_));
  routine.parent_id = Strand::main_id;
  routine.origin = origin;
  routine.within = within;
  routine.inherit(inherited);
  unstarted_call = routine.id;
  loop.wake(routine);
}

Alarm* Alarms::find(std::int64_t id) {
  const auto found = by_id.find(id);
  return found != by_id.end() ? &found->second : nullptr;
}

bool Alarms::clear(std::int64_t id) {
  // Out of the map before it goes, because freeing the callback can run code that uses timers.
  const auto node = by_id.extract(id);
  if (node.empty()) return false;
  loop.timers.disarm(node.mapped());
  if (Strand* routine = loop.strands.find(node.mapped().unstarted_call)) loop.discard(*routine);
  return true;
}

void Alarms::entry_ended(Vm& /*vm*/, EntryEnd end) {
  if (end == EntryEnd::Returned) return;
  std::vector<std::int64_t> orphans;
  for (const auto& [id, alarm] : by_id) {
    if (alarm.inherited.entry == loop.ended_entry()) orphans.push_back(id);
  }
  for (const std::int64_t id : orphans) clear(id);
}

Alarms& alarms_of(const Call& call) { return call.vm().state<Alarms>(); }

template <bool repeats>
Value start(Call& call, std::int64_t milliseconds, Callable callback, Variadic arguments) {
  if (milliseconds < 1) {
    call.warning("Timer must be greater than or equal to 1");
    return false;
  }
  constexpr std::int64_t longest = INT64_MAX / 4 / millisecond;
  const std::int64_t delay = std::min(milliseconds, longest) * millisecond;
  Alarms& alarms = alarms_of(call);
  const std::int64_t id = ++alarms.last_id;
  Alarm& alarm = alarms.by_id.try_emplace(alarms.by_id.end(), id, alarms, id)->second;
  alarm.callback = std::move(callback);
  if (repeats) alarm.arguments.edit(call.heap()).append(id);
  for (const Value& argument : arguments) alarm.arguments.edit(call.heap()).append(argument);
  alarm.origin = call.vm().position();
  alarm.within = innermost_file_run(call.vm());
  alarm.inherited = alarms.loop.inherited();
  alarm.interval = repeats ? delay : 0;
  alarm.due = monotonic_nanoseconds() + delay;
  alarms.loop.timers.arm(alarm, alarm.due);
  return id;
}

bool exists(Call& call, std::int64_t id) { return alarms_of(call).find(id) != nullptr; }
bool clear(Call& call, std::int64_t id) { return alarms_of(call).clear(id); }

bool clear_all(Call& call) {
  Alarms& alarms = alarms_of(call);
  const std::int64_t last_id = alarms.last_id;
  while (!alarms.by_id.empty() && alarms.by_id.begin()->first <= last_id) alarms.clear(alarms.by_id.begin()->first);
  return true;
}

Value info(Call& call, std::int64_t id) {
  const Alarm* alarm = alarms_of(call).find(id);
  if (alarm == nullptr) return nullptr;
  Array facts = Array::hash(call.heap());
  facts->set_text("exec_msec", std::max<std::int64_t>(0, alarm->due - monotonic_nanoseconds()) / millisecond);
  facts->set_text("exec_count", alarm->calls);
  facts->set_text("interval", alarm->interval / millisecond);
  facts->set_text("round", alarms_of(call).rounds);
  facts->set_text("removed", false);
  return facts;
}

Array stats(Call& call) {
  const Alarms& alarms = alarms_of(call);
  Array figures = Array::hash(call.heap());
  figures->set_text("initialized", alarms.last_id != 0);
  figures->set_text("num", alarms.by_id.size());
  figures->set_text("round", alarms.rounds);
  return figures;
}

Value list(Call& call) {
  Array ids(call.heap());
  for (const auto& [id, alarm] : alarms_of(call).by_id) ids->append(id);
  return make_iterator(call.vm(), "Swoole\\Timer\\Iterator", std::move(ids));
}

constexpr auto methods = builtin_table(
    builtin<start<false>>("static after(int $ms, callable $callback, mixed ...$params): int|false"),
    builtin<start<true>>("static tick(int $ms, callable $callback, mixed ...$params): int|false"),
    builtin<exists>("static exists(int $timer_id): bool"), builtin<info>("static info(int $timer_id): ?array"),
    builtin<stats>("static stats(): array"), builtin<list>(R"(static list(): Swoole\Timer\Iterator)"),
    builtin<clear>("static clear(int $timer_id): bool"), builtin<clear_all>("static clearAll(): bool"));

constexpr auto functions = builtin_table(
    builtin<start<false>>("swoole_timer_after(int $ms, callable $callback, mixed ...$params): int|false"),
    builtin<start<true>>("swoole_timer_tick(int $ms, callable $callback, mixed ...$params): int|false"),
    builtin<exists>("swoole_timer_exists(int $timer_id): bool"),
    builtin<info>("swoole_timer_info(int $timer_id): ?array"), builtin<stats>("swoole_timer_stats(): array"),
    builtin<list>(R"(swoole_timer_list(): Swoole\Timer\Iterator)"),
    builtin<clear>("swoole_timer_clear(int $timer_id): bool"), builtin<clear_all>("swoole_timer_clear_all(): bool"));

constexpr auto classes = builtin_table(builtin_class(R"(class Swoole\Timer; unserializable)", methods),
                                       builtin_class(R"(class Swoole\Timer\Iterator extends ArrayIterator)"));

}  // namespace

extern constexpr Builtins timer_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::swoole
