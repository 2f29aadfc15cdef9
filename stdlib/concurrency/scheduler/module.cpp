// Minphp\Scheduler and Minphp\Task, with the methods of the well-known tutorial.
#include "stdlib/concurrency/scheduler/task.h"
#include "stdlib/io/stream.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace tasks {
namespace {

Ref<Task> add_task(Call& call, Object& generator) {
  Ref<Task> task = Managed::make<Task>(call.heap(), call.vm(), ObjectRef(&generator));
  call.state<TaskSet>().add(*task, false);
  return task;
}

void construct_nothing(Call& /*call*/) {}
std::int64_t new_task(Call& call, Object& generator) { return add_task(call, generator)->task_id; }
ObjectRef spawn(Call& call, Object& generator) { return add_task(call, generator)->object(call.vm()); }
void run_all(Call& call) { call.state<TaskSet>().run(); }

ObjectRef get_task(Call& call, std::int64_t id) {
  Task* task = call.state<TaskSet>().find(id);
  return task != nullptr ? task->object(call.vm()) : nullptr;
}

bool kill_task(Call& call, const Value& which) {
  auto& set = call.state<TaskSet>();
  const Ref<Task> task(which.is_int() ? set.find(which.as_int()) : task_of(call.vm(), which.as_object()));
  if (!task || task->set != &set || task->has_ended()) return false;
  task->kill();
  return true;
}

template <Readiness readiness>
ObjectRef await_stream(Call& call, Resource& stream, double timeout) {
  if (stream_argument(call, 1, stream) == nullptr) return nullptr;
  return make_request(call.vm(), call.argument(1), timeout, readiness);
}

Result<ObjectRef> sleep(Call& call, double seconds) {
  if (!(seconds >= 0)) return call.value_error(1, "must be greater than or equal to 0");
  return make_request(call.vm(), {}, seconds);
}

ObjectRef join(Call& call, Object& task, double timeout) { return make_request(call.vm(), ObjectRef(&task), timeout); }

Result<void> construct_task(Call& call, std::int64_t id, Object& generator) {
  Ref<Task>& task = call.state<TaskHandle>().task;
  if (task) return call.vm().throw_error("Cannot call constructor twice");
  task = Managed::make<Task>(call.heap(), call.vm(), ObjectRef(&generator));
  task->task_id = id;
  task->handle = &call.self();
  return {};
}

Result<std::int64_t> get_task_id(Call& call) {
  const Task* task = task_of(call.vm(), call.self());
  if (task == nullptr) return Failed{};
  return task->task_id;
}

void set_send_value(Call& call, const Value& value) {
  if (Task* task = task_of(call.vm(), call.self())) task->send_value = value;
}

Result<Value> run_one(Call& call) {
  Task* task = task_of(call.vm(), call.self());
  if (task == nullptr) return Failed{};
  if (task->set != nullptr && !task->has_ended()) return call.vm().throw_error("A scheduler is running this task");
  return task->advance(call.vm());
}

bool is_finish(Call& call) {
  const Task* task = task_of(call.vm(), call.self());
  if (task == nullptr) return false;
  // valid() would start the generator, which is for the scheduler to do.
  return task->set != nullptr ? task->has_ended() : !task->generator().valid(call.vm());
}

// The tutorial's methods have no return types, so that subclasses which follow it are compatible.
constexpr auto scheduler_methods =
    builtin_table(builtin<construct_nothing>("__construct()"), builtin<new_task>("new_task(Generator $coroutine)"),
                  builtin<spawn>(R"(spawn(Generator $coroutine): Minphp\Task)"),
                  builtin<get_task>(R"(get_task(int $id): ?Minphp\Task)"),
                  builtin<kill_task>(R"(kill_task(Minphp\Task|int $task))"), builtin<run_all>("run()"),
                  builtin<await_stream<Readiness::Readable>>(
                      R"(static readable(resource $stream, float $timeout = -1.0): Minphp\Wait)"),
                  builtin<await_stream<Readiness::Writable>>(
                      R"(static writable(resource $stream, float $timeout = -1.0): Minphp\Wait)"),
                  builtin<sleep>(R"(static sleep(float $seconds): Minphp\Wait)"),
                  builtin<join>(R"(static join(Minphp\Task $task, float $timeout = -1.0): Minphp\Wait)"));

constexpr auto task_methods =
    builtin_table(builtin<construct_task>("__construct(int $id, Generator $coroutine)"),
                  builtin<get_task_id>("get_task_id()"), builtin<set_send_value>("set_send_value(mixed $value)"),
                  builtin<run_one>("run()"), builtin<is_finish>("is_finish()"));

constexpr auto wait_methods = builtin_table(builtin<construct_nothing>("private __construct()"));

constexpr auto classes =
    builtin_table(builtin_class<TaskSet>(R"(class Minphp\Scheduler; unserializable)", scheduler_methods),
                  builtin_class<TaskHandle>(R"(class Minphp\Task; unserializable)", task_methods),
                  builtin_class<Request>(R"(final class Minphp\Wait; unserializable sealed)", wait_methods),
                  builtin_class(R"(class Swoole\Exception extends Exception)"),
                  builtin_class(R"(class Swoole\Coroutine\CanceledException extends Swoole\Exception)"),
                  builtin_class(R"(class Swoole\Coroutine\TimeoutException extends Swoole\Exception)"));

constexpr auto class_aliases =
    builtin_table(short_name("Scheduler", R"(Minphp\Scheduler)"), short_name("Task", R"(Minphp\Task)"));

constexpr Builtins scheduler_builtins{.classes = classes, .class_aliases = class_aliases};
constexpr std::array parts{&scheduler_builtins};

// Finding a class by name would cost more than the rest of a wait.
struct WaitClass final : LastingState {
  explicit WaitClass(Vm& vm) : klass(vm.registry.builtin_class("Minphp\\Wait")) {}
  Class& klass;
};

}  // namespace

ObjectRef make_request(Vm& vm, Value subject, double seconds, Readiness readiness) {
  ObjectRef made = instantiate(vm, vm.state<WaitClass>().klass);
  if (!made) return nullptr;
  auto& request = made->state<Request>();
  request.subject = std::move(subject);
  request.seconds = seconds;
  request.readiness = readiness;
  return made;
}

Task* task_of(Vm& vm, Object& handle) {
  Task* task = handle.state<TaskHandle>().task.get();
  if (task == nullptr) vm.throw_error("The Task constructor has not been called");
  return task;
}

TaskHandle::~TaskHandle() {
  if (task) task->handle = nullptr;
}

// Nobody can join a task that has ended once its object is gone.
void TaskHandle::finalize(Vm& /*vm*/, Object& /*self*/) {
  if (task && task->has_ended() && task->set != nullptr) task->set->settle(*task);
}

}  // namespace tasks

extern constexpr Module scheduler_module{"minphp", tasks::parts};

}  // namespace minphp
