#include "stdlib/servers/server/foundation/tasks.h"

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/php/standard/serialize/serialize.h"

namespace minphp::server {
namespace {

constexpr std::int64_t most_queued_bytes = 256 << 20;

// The state of a Swoole\Server\Task. The task has ended when nothing holds it any more.
struct RunningTask final : BuiltinState {
  static constexpr std::string_view refuses_new = "Instantiation of class Swoole\\Server\\Task is not allowed";
  enum Slot : std::uint8_t { DataSlot, IdSlot, WorkerSlot };

  void trace(Tracer& tracer) const override { tracer(server); }
  void finalize(Vm& /*vm*/, Object& /*self*/) { answer(String::empty_string(), true); }

  bool answer(String packed, bool is_last) {
    Role* role = server ? server->state<Server>().role : nullptr;
    if (role == nullptr) return false;
    role->post({{MessageKind::Result, is_last, giver, id}, std::move(packed)});
    if (is_last) {
      --role->tasks()->in_progress;
      server = nullptr;
    }
    return true;
  }

  ObjectRef server;  // null once it has ended
  std::int64_t id = 0;
  std::int32_t giver = 0;
};

class TaskCall final : public HandlerCall {
 public:
  TaskCall(Server& server, Tasks& tasks, ObjectRef task)
      : HandlerCall(server.handlers, "Task"), tasks_(tasks), task_(std::move(task)) {}

  void starting() override {
    HandlerCall::starting();
    tasks_.by_coroutine[coroutine_ = Loop::of(*task_->klass().vm).current().id] = task_.get();
  }

 private:
  void failed() override {
    if (task_) task_->state<RunningTask>().answer(String::empty_string(), true);
  }
  void ended(Vm& vm, const Value& result) override {
    tasks_.by_coroutine.erase(coroutine_);
    const ObjectRef task = std::move(task_);
    if (!result.is_set()) return;
    String packed = pack(vm, result);
    if (!vm.failed()) task->state<RunningTask>().answer(std::move(packed), task->is_unique());
  }

  Tasks& tasks_;
  ObjectRef task_;
  std::int64_t coroutine_ = 0;
};

// Null, after a warning, if this process cannot give tasks.
Tasks* giver_of(Call& call, std::int64_t worker = -1) {
  const auto& server = call.state<Server>();
  const std::int64_t count = server.settings.task_worker_count;
  Tasks* tasks = server.role != nullptr ? server.role->tasks() : nullptr;
  if (count == 0) {
    call.warning("task method can't be executed without task worker");
  } else if (tasks == nullptr || server.worker_id >= server.worker_count) {
    call.warning("tasks can only be given by a worker that serves connections");
  } else if (worker >= count) {
    call.warning("worker_id must be less than task_worker_num[", count, "]");
  } else {
    return tasks;
  }
  return nullptr;
}

Value wait_for_all(Call& call, const Array& tasks, double timeout, bool marks_missing) {
  Tasks* giver = giver_of(call);
  if (giver == nullptr) return false;
  std::vector<Value> data;
  for (const auto [key, task] : tasks) data.push_back(task.dereferenced());
  const std::vector<String> results = giver->give_and_wait(call, data, -1, timeout);
  Array by_key(call.heap());
  auto result = results.begin();
  for (const auto [key, task] : tasks) {
    if (call.failed()) break;
    if (*result || marks_missing) by_key->set(key, *result ? unpack(call.vm(), *result) : Value(false));
    ++result;
  }
  return by_key;
}

bool finish_task(Call& call, Object& task, const Value& data) {
  const ObjectRef held(&task);
  String packed = pack(call.vm(), data);
  return !call.failed() && task.state<RunningTask>().answer(std::move(packed), false);
}

bool finish_this_task(Call& call, const Value& data) { return finish_task(call, call.self(), data); }

constexpr auto members =
    builtin_table(member("public $data = null"), member("public $id = -1"), member("public $worker_id = -1"),
                  member("public $flags = 0"), builtin<finish_this_task>("finish(mixed $data): bool"));
constexpr auto classes =
    builtin_table(builtin_class<RunningTask>(R"(final class Swoole\Server\Task; unserializable)", members));

}  // namespace

String pack(Vm& vm, const Value& value) {
  StringBuilder out(vm.heap);
  Serializer(vm).write(out, value);
  return out.finish();
}

Value unpack(Vm& vm, const String& packed) {
  Value value = Unserializer(vm, packed).read();
  if (value.is_undefined() && !vm.failed()) vm.throw_error("The data from another worker cannot be unserialized");
  return vm.failed() ? Value() : std::move(value);
}

Value unpack_for_handler(Server& server, const String& packed) {
  Value value = unpack(server.vm, packed);
  server.handlers->absorb_failure("the data from another worker");
  return value;
}

std::optional<std::int64_t> Tasks::send(Call& call, String packed, std::int64_t worker, Expected expected) {
  Sessions::Totals& totals = server_.sessions->totals();
  if (totals.queued_task_bytes > most_queued_bytes) {
    call.warning("the task workers are more than ", most_queued_bytes >> 20, " MB of tasks behind");
    return std::nullopt;
  }
  const std::int64_t id = next_id_++;
  if (expected.batch != nullptr || expected.on_finish) expected_.emplace(id, std::move(expected));
  const auto target = static_cast<std::int32_t>(worker < 0 ? -1 : server_.worker_count + worker);
  server_.role->post({{MessageKind::Task, 0, target, id}, std::move(packed)});
  return id;
}

std::optional<std::int64_t> Tasks::give(Call& call, const Value& data, std::int64_t worker, Callable on_finish) {
  String packed = pack(call.vm(), data);
  server_.role->wait_for_room();
  if (call.failed()) return std::nullopt;
  return send(call, std::move(packed), worker, {on_finish ? std::move(on_finish) : server_.handler(Event::Finish)});
}

std::vector<String> Tasks::give_and_wait(Call& call, std::span<const Value> tasks, std::int64_t worker,
                                         double timeout) {
  const Deadline deadline = swoole::timeout_deadline(timeout);
  // Either all are given or, if one cannot be packed, none.
  std::vector<String> packed;
  for (const Value& task : tasks) packed.push_back(pack(call.vm(), task));
  Batch batch{.results = std::vector<String>(tasks.size())};
  std::vector<std::int64_t> ids;
  while (ids.size() < packed.size() && !call.failed()) {
    const auto id = send(call, std::move(packed[ids.size()]), worker, {.batch = &batch, .position = ids.size()});
    if (!id) break;
    ids.push_back(*id);
    ++batch.missing;
  }
  if (batch.missing > 0) {
    dispatcher_.loop().enlist(batch.waiter);
    swoole::succeeded(call.vm(), dispatcher_.loop().wait(deadline));
  }
  for (const std::int64_t id : ids) expected_.erase(id);
  return std::move(batch.results);
}

void Tasks::take_result(const Message& message) {
  const auto found = expected_.find(message.header.number);
  if (found == expected_.end()) return;
  const Expected expected = found->second;
  if (message.header.flag != 0 || expected.batch != nullptr) expected_.erase(found);
  if (expected.batch != nullptr) {
    if (!message.payload.empty()) expected.batch->results[expected.position] = message.payload;
    if (--expected.batch->missing == 0) expected.batch->waiter.wake_all();
    return;
  }
  const Value data = message.payload.empty() ? Value() : unpack_for_handler(server_, message.payload);
  if (data.is_undefined()) return;
  dispatcher_.run(make_handler(server_.vm, expected.on_finish, {server_.object(), message.header.number, data},
                               std::make_unique<HandlerCall>(server_.handlers, "Finish")));
}

void Tasks::perform(const Message& message) {
  Vm& vm = server_.vm;
  const MessageHeader& header = message.header;
  // This goes ahead of the result, so that no further task is sent.
  if (++performed_ == server_.settings.task_max_request) server_.role->post({{MessageKind::Replace}});
  ObjectRef task = instantiate(vm, "Swoole\\Server\\Task");
  if (!task) return;
  auto& state = task->state<RunningTask>();
  state.server = server_.object();
  state.id = header.number;
  state.giver = header.source_pid;
  ++in_progress;
  Strand* routine = nullptr;
  if (const Value data = unpack_for_handler(server_, message.payload); !data.is_undefined()) {
    task->slot(RunningTask::DataSlot) = data;
    task->slot(RunningTask::IdSlot) = header.number;
    task->slot(RunningTask::WorkerSlot) = header.source_worker;
    const Callable& handler = server_.handler(Event::Task);
    auto observer = std::make_unique<TaskCall>(server_, *this, task);
    routine = server_.settings.tasks_overlap || server_.settings.passes_task_objects
                  ? make_handler(vm, handler, {server_.object(), task}, std::move(observer))
                  : make_handler(vm, handler, {server_.object(), header.number, header.source_worker, data},
                                 std::move(observer));
  }
  task = nullptr;
  dispatcher_.run(routine);
}

Object* Tasks::current_task() const {
  const Strand& current = dispatcher_.loop().current();
  auto found = by_coroutine.find(current.id);
  if (found == by_coroutine.end()) found = by_coroutine.find(current.parent_id);
  return found != by_coroutine.end() ? found->second : nullptr;
}

Value give_task(Call& call, const Value& data, std::int64_t worker, std::optional<Callable> on_finish) {
  Tasks* giver = giver_of(call, worker);
  const auto id = giver != nullptr ? giver->give(call, data, worker, on_finish.value_or(Callable())) : std::nullopt;
  return id ? Value(*id) : Value(false);
}

Value wait_for_task(Call& call, const Value& data, double timeout, std::int64_t worker) {
  Tasks* giver = giver_of(call, worker);
  const String result = giver != nullptr ? giver->give_and_wait(call, {&data, 1}, worker, timeout)[0] : String();
  return result && !call.failed() ? unpack(call.vm(), result) : Value(false);
}

Value wait_for_tasks(Call& call, const Array& tasks, double timeout) {
  return wait_for_all(call, tasks, timeout, true);
}

Value wait_for_some_tasks(Call& call, const Array& tasks, double timeout) {
  return wait_for_all(call, tasks, timeout, false);
}

bool finish_current_task(Call& call, const Value& data) {
  Role* role = call.state<Server>().role;
  Object* task = role != nullptr && role->tasks() != nullptr ? role->tasks()->current_task() : nullptr;
  if (task == nullptr) call.warning("can only be called while a Task handler runs");
  return task != nullptr && finish_task(call, *task, data);
}

extern constexpr Builtins task_builtins{.classes = classes};

}  // namespace minphp::server
