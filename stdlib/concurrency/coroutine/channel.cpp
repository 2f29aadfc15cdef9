// Swoole\Coroutine\Channel, and Minphp\select.
//
// Whoever adds or takes a value hands over at once to the first waiter on the other side. So nobody waits at a channel
// that could serve them, and a value is never in the hands of a coroutine that has yet to run.
#include <algorithm>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/support/room.h"
#include "vm/sdk/builtin.h"

namespace minphp::swoole {
namespace {

enum Status : std::int8_t { Ok = 0, Timeout = -1, Closed = -2, Cancelled = -3 };
enum Slot : std::uint8_t { CapacitySlot, StatusSlot };

class Channel final : public BuiltinState {
 public:
  explicit Channel(Vm& vm) : ring_(vm.heap) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool is_full() const { return size_ >= capacity; }
  [[nodiscard]] bool push_would_wait() const { return is_full() && !is_closed; }
  [[nodiscard]] bool pop_would_wait() const { return size_ == 0 && !is_closed; }

  void add(Value value) {
    if (size_ == ring_.size()) [[unlikely]] {
      resize(std::max<std::size_t>(1, size_ * 2));
    }
    at(size_++).initialize(std::move(value));
  }
  Value take() {
    if (size_ < fewest_) [[unlikely]] {
      resize(ring_.size() / 4);
    }
    Value& first = at(0);
    ++head_;
    --size_;
    return std::move(first);
  }

  void trace(Tracer& tracer) const override {
    for (const Value& value : ring_) tracer(value);
  }

  std::size_t capacity = 1;
  bool is_closed = false;
  WaitList producers;
  WaitList consumers;

 private:
  Value& at(std::size_t index) { return ring_[(head_ + index) & (ring_.size() - 1)]; }
  [[gnu::noinline]] void resize(std::size_t slots) {
    HeapVector<Value> resized(slots, ring_.get_allocator());
    for (std::size_t index = 0; index < size_; ++index) resized[index].initialize(std::move(at(index)));
    ring_.swap(resized);
    fewest_ = fewest_for_capacity(slots);
    head_ = 0;
  }

  HeapVector<Value> ring_;  // its size is a power of two
  std::size_t head_ = 0;
  std::size_t size_ = 0;
  std::size_t fewest_ = 0;  // before it shrinks
};

// Whether it is Ok.
[[gnu::always_inline]] inline bool report(Vm& vm, Object& channel, Status status) {
  Value& slot = channel.slot(StatusSlot);
  if (slot.is_int()) [[likely]] {
    slot.set_raw(tag::integer, status);
  } else {
    assign(vm, slot, std::int64_t{status});
  }
  return status == Ok;
}

void construct_channel(Call& call, std::int64_t size) {
  const std::int64_t capacity = std::max<std::int64_t>(size, 1);
  call.state<Channel>().capacity = static_cast<std::size_t>(capacity);
  assign(call.vm(), call.self().slot(CapacitySlot), capacity);
}

Value pushed(Vm& vm, Frame& frame) { return report(vm, frame.self.as_object(), Ok); }

[[gnu::always_inline]] inline Result<bool> push_without_waiting(Call& call, const Value& value) {
  auto& channel = call.state<Channel>();
  if (channel.is_closed) return report(call.vm(), call.self(), Closed);
  if (channel.is_full()) return report(call.vm(), call.self(), Timeout);
  channel.add(value);
  if (Strand* consumer = channel.consumers.first()) return consumer->loop().hand_over(call, pushed, *consumer);
  return report(call.vm(), call.self(), Ok);
}

Result<bool> push_after_wait(Call& call, const Value& value) {
  if (Loop::of(call.vm()).wake_reason() == Wake::Cancelled) return report(call.vm(), call.self(), Cancelled);
  return push_without_waiting(call, value);
}

Result<bool> push(Call& call, const Value& value, double timeout) {
  auto& channel = call.state<Channel>();
  if (!channel.push_would_wait()) return push_without_waiting(call, value);
  Loop& loop = Loop::of(call.vm());
  loop.enlist(channel.producers);
  return loop.suspend(call, body_of<push_after_wait>, timeout_deadline(timeout));
}

// The value has waited in the place of the time-out.
Value popped(Vm& vm, Frame& frame) {
  report(vm, frame.self.as_object(), Ok);
  return std::exchange(frame.slots()[0], nullptr);
}

[[gnu::always_inline]] inline Result<Value> pop_without_waiting(Call& call) {
  auto& channel = call.state<Channel>();
  if (channel.size() == 0) return report(call.vm(), call.self(), channel.is_closed ? Closed : Timeout);
  Value value = channel.take();
  if (Strand* producer = channel.producers.first()) {
    call.argument(1) = std::move(value);
    return producer->loop().hand_over(call, popped, *producer);
  }
  report(call.vm(), call.self(), Ok);
  return value;
}

Result<Value> pop_after_wait(Call& call) {
  if (Loop::of(call.vm()).wake_reason() == Wake::Cancelled) return report(call.vm(), call.self(), Cancelled);
  return pop_without_waiting(call);
}

Result<Value> pop(Call& call, double timeout) {
  auto& channel = call.state<Channel>();
  if (!channel.pop_would_wait()) return pop_without_waiting(call);
  Loop& loop = Loop::of(call.vm());
  loop.enlist(channel.consumers);
  return loop.suspend(call, body_of<pop_after_wait>, timeout_deadline(timeout));
}

Result<bool> close(Call& call) {
  auto& channel = call.state<Channel>();
  if (std::exchange(channel.is_closed, true)) return false;
  // It cannot be both full and empty.
  WaitList& waiters = channel.producers.empty() ? channel.consumers : channel.producers;
  if (waiters.empty()) return true;
  return Loop::of(call.vm()).hand_over(call, return_true, waiters, Wake::Closed);
}

std::int64_t length(Call& call) { return static_cast<std::int64_t>(call.state<Channel>().size()); }
bool is_empty(Call& call) { return call.state<Channel>().size() == 0; }
bool is_full(Call& call) { return call.state<Channel>().is_full(); }

Array stats(Call& call) {
  const auto& channel = call.state<Channel>();
  Array figures = Array::hash(call.heap());
  figures->set_text("consumer_num", channel.consumers.count());
  figures->set_text("producer_num", channel.producers.count());
  figures->set_text("queue_num", channel.size());
  return figures;
}

// One case of a select: a channel to pop from, or a channel and a value to push.
struct Case {
  [[nodiscard]] bool is_ready() const {
    return value != nullptr ? !channel->push_would_wait() : !channel->pop_would_wait();
  }
  [[nodiscard]] WaitList& own_side() const { return value != nullptr ? channel->producers : channel->consumers; }
  [[nodiscard]] WaitList& other_side() const { return value != nullptr ? channel->consumers : channel->producers; }

  Key key = 0;
  Channel* channel = nullptr;  // null if the case is malformed
  const Value* value = nullptr;
};

Case read_case(Key key, const Value& given) {
  const Value* target = &given.dereferenced();
  const Value* value = nullptr;
  if (target->is_array() && target->as_array().size() == 2) {
    value = target->as_array()->find(std::int64_t{1});
    target = target->as_array()->find(std::int64_t{0});
    if (value == nullptr || target == nullptr) return {};
  }
  if (!target->dereferenced().is_object()) return {};
  return {key, state_if<Channel>(target->dereferenced().as_object()), value};
}

struct SelectTurns final : PlainState<SelectTurns> {
  std::uint64_t next() { return (seed = (seed * 6364136223846793005U) + 1442695040888963407U) >> 33; }
  std::uint64_t seed = 1;
};

// The outcome has waited in the place of the time-out.
Value selected(Vm& /*vm*/, Frame& frame) { return std::exchange(frame.slots()[1], nullptr); }

Result<Value> perform(Call& call, const Case& chosen) {
  Channel& channel = *chosen.channel;
  const bool is_ok = chosen.value != nullptr ? !channel.is_closed : channel.size() > 0;
  Value received = nullptr;
  if (is_ok && chosen.value != nullptr) channel.add(chosen.value->dereferenced());
  if (is_ok && chosen.value == nullptr) received = channel.take();
  const std::array<Value, 3> parts{chosen.key.to_value(), std::move(received), is_ok};
  Array outcome = Array::list(call.heap(), parts);
  Strand* waiter = is_ok ? chosen.other_side().first() : nullptr;
  if (waiter == nullptr) return outcome;
  call.argument(2) = std::move(outcome);
  return waiter->loop().hand_over(call, selected, *waiter);
}

Result<Value> select_after_wait(Call& call, const Array& cases);

Result<Value> select_until(Call& call, const Array& cases, bool may_wait, Deadline deadline) {
  // Each case that is ready has the same chance, so that a busy channel starves no other.
  Case chosen;
  std::uint64_t ready = 0;
  for (const auto [key, given] : cases) {
    const Case next = read_case(key, given);
    if (next.channel == nullptr) return call.type_error(1, "must contain only channels and [channel, value] pairs");
    if (next.is_ready() && (++ready == 1 || call.vm().state<SelectTurns>().next() % ready == 0)) chosen = next;
  }
  if (ready > 0) return perform(call, chosen);
  if (!may_wait) return nullptr;
  Loop& loop = Loop::of(call.vm());
  for (const auto [key, given] : cases) loop.enlist(read_case(key, given).own_side());
  return loop.suspend(call, body_of<select_after_wait>, deadline);
}

Result<Value> select_after_wait(Call& call, const Array& cases) {
  const Loop& loop = Loop::of(call.vm());
  if (loop.wake_reason() == Wake::Cancelled) return nullptr;
  return select_until(call, cases, loop.wake_reason() != Wake::TimedOut, loop.deadline());
}

Result<Value> select(Call& call, const Array& cases, double timeout) {
  if (cases.empty()) return call.value_error(1, "must not be empty");
  return select_until(call, cases, timeout != 0, timeout_deadline(timeout));
}

constexpr auto members = builtin_table(
    member("public $capacity = 0"), member("public $errCode = 0"),
    builtin<construct_channel>("__construct(int $size = 1)"),
    builtin<push>("push(mixed $data, float $timeout = -1.0): bool"), builtin<pop>("pop(float $timeout = -1.0): mixed"),
    builtin<close>("close(): bool"), builtin<length>("length(): int"), builtin<is_empty>("isEmpty(): bool"),
    builtin<is_full>("isFull(): bool"), builtin<stats>("stats(): array"));

constexpr auto classes =
    builtin_table(builtin_class<Channel>(R"(class Swoole\Coroutine\Channel; unserializable)", members));
constexpr auto functions =
    builtin_table(builtin<select>(R"(Minphp\select(array $cases, float $timeout = -1.0): ?array)"));
constexpr auto constants =
    builtin_table(constant("SWOOLE_CHANNEL_OK", Ok), constant("SWOOLE_CHANNEL_TIMEOUT", Timeout),
                  constant("SWOOLE_CHANNEL_CLOSED", Closed), constant("SWOOLE_CHANNEL_CANCELED", Cancelled));
constexpr auto class_aliases = builtin_table(short_name("chan", R"(Swoole\Coroutine\Channel)"),
                                             alias(R"(Co\Channel)", R"(Swoole\Coroutine\Channel)"));

}  // namespace

extern constexpr Builtins channel_builtins{
    .functions = functions, .classes = classes, .constants = constants, .class_aliases = class_aliases};

}  // namespace minphp::swoole
