// Minphp\TaskGroup and Minphp\deadline: no coroutine outlives its scope unnoticed, and no failure is lost.
#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/support/room.h"
#include "vm/sdk/scheduling.h"

namespace minphp::swoole {
namespace {

struct TaskGroup final : BuiltinState {
  explicit TaskGroup(Vm& vm) : children(vm.heap) {}

  void cancel(Vm& vm) {
    if (std::exchange(is_cancelled, true)) return;
    Loop& loop = Loop::of(vm);
    // By index, because freeing an interruption that is replaced can run code that adds a child.
    for (std::size_t index = 0; index < children.size(); ++index) {  // NOLINT(modernize-loop-convert)
      Strand* child = loop.strands.find(children[index].id);
      if (child != nullptr)
        loop.interrupt(*child, child->make_exception(canceled_exception, "The task group was canceled"));
    }
  }

  void fail(Vm& vm, ObjectRef exception) {
    if (is_cancelled && exception->is_instance_of(canceled_exception)) return;
    const bool is_first = failures.first() == nullptr;
    failures.add(std::move(exception));
    if (is_first) cancel(vm);
  }

  void finalize(Vm& vm, Object& /*self*/) {
    if (ObjectRef failure = failures.take()) vm.throw_object(std::move(failure));
  }

  void trace(Tracer& tracer) const override {
    for (const Child& child : children) tracer(child.result);
    failures.trace(tracer);
  }

  struct Child {
    std::int64_t id;  // 0 once it has ended
    Value result;
  };
  HeapVector<Child> children;  // since the last wait()
  std::size_t running = 0;
  FailureChain failures;
  WaitList waiters;
  bool is_cancelled = false;
};

class ChildObserver final : public RoutineObserver {
 public:
  ChildObserver(Object& group, std::size_t index) : group_(&group), index_(index) {}

  void finished(Vm& vm, Value result) override {
    auto& group = group_->state<TaskGroup>();
    group.children[index_] = {0, vm.failed() ? nullptr : std::move(result)};
    if (vm.failures.kind == Failure::Exception) group.fail(vm, vm.take_failure().exception);
    if (--group.running == 0) group.waiters.wake_all();
  }

 private:
  ObjectRef group_;
  std::size_t index_;
};

Result<void> start_child(Call& call, Callable body, Variadic arguments) {
  auto& group = call.state<TaskGroup>();
  if (group.is_cancelled) return {};
  if (!may_start_coroutine(call)) return call.vm().throw_error("The task group cannot start another coroutine");
  Strand& child = make_routine(call.vm(), std::move(body), Array::list(call.heap(), arguments),
                               std::make_unique<ChildObserver>(call.self(), group.children.size()));
  group.children.push_back({child.id, nullptr});
  ++group.running;
  return child.loop().hand_over(call, return_null, child);
}

// Even a waiter that is interrupted leaves only after the children, which it cancels.
void outlast_children(Vm& vm, TaskGroup& group) {
  Loop& loop = Loop::of(vm);
  ++loop.current().joins;
  PendingFailure interruption;
  while (group.running > 0) {
    loop.enlist(group.waiters);
    const Wake wake = loop.wait();
    if (wake == Wake::Ready) continue;
    if (vm.failures.kind == Failure::Exit || vm.failures.kind == Failure::Fatal) break;
    if (loop.current().is_ending()) break;  // So are the children, and no wait can succeed.
    if (wake == Wake::Cancelled) vm.throw_new(canceled_exception, "The coroutine was canceled");
    vm.restore_failure(std::move(interruption));
    interruption = vm.take_failure();
    group.cancel(vm);
    // The engine may be refusing to switch, and then every further wait would fail too.
    if (interruption.exception && interruption.exception->is_instance_of("Error")) break;
  }
  vm.restore_failure(std::move(interruption));
}

Result<Array> wait_for_children(Call& call) {
  auto& group = call.state<TaskGroup>();
  outlast_children(call.vm(), group);
  if (group.running > 0) return Failed{};
  Array results(call.heap(), group.children.size());
  for (TaskGroup::Child& child : group.children) results->append(std::move(child.result));
  group.children.clear();
  give_back_room(group.children);
  group.is_cancelled = false;
  if (ObjectRef failure = group.failures.take()) return call.vm().throw_object(std::move(failure));
  return results;
}

void cancel_children(Call& call) { call.state<TaskGroup>().cancel(call.vm()); }

Result<Value> deadline(Call& call, double seconds, const Callable& body, Variadic arguments) {
  if (!(seconds >= 0)) return call.value_error(1, "must be greater than or equal to 0");
  const TimeLimit limit(Loop::of(call.vm()).current(), seconds);
  return body.call(call.vm(), arguments);
}

constexpr auto group_methods =
    builtin_table(builtin<start_child>("go(callable $callback, mixed ...$args): void"),
                  builtin<wait_for_children>("wait(): array"), builtin<cancel_children>("cancel(): void"));

constexpr auto classes =
    builtin_table(builtin_class<TaskGroup>(R"(final class Minphp\TaskGroup; unserializable sealed)", group_methods));
constexpr auto functions =
    builtin_table(builtin<deadline>(R"(Minphp\deadline(float $seconds, callable $callback, mixed ...$args): mixed)"));

}  // namespace

extern constexpr Builtins structured_builtins{.functions = functions, .classes = classes};

}  // namespace minphp::swoole
