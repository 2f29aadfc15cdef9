#include "stdlib/concurrency/scheduler/task.h"
#include "stdlib/support/room.h"
#include "vm/sdk/objects.h"

namespace minphp::tasks {
namespace {

Task& task_in(const Value& entry) { return static_cast<Task&>(*entry.counted()); }

class Worker;

// A worker is needed for each task that is blocked in a call, and one for all the rest.
struct Workers final : LastingState {
  static constexpr std::size_t most_idle = 8;

  explicit Workers(Vm& vm);

  Callable body;
  std::vector<std::unique_ptr<Worker>> all;
  std::vector<Worker*> idle;
};

class Worker final : public Coroutine {
 public:
  Worker(Vm& vm, Workers& pool) : Coroutine(vm), pool_(pool), index_(pool.all.size()) { vm.heap.charge(charged_bytes); }
  ~Worker() override { vm_.heap.refund(charged_bytes); }

  // Takes turns for as long as the next in line is a task at a yield.
  static Value work(Vm& vm, Frame& /*frame*/) {
    auto& self = static_cast<Worker&>(vm.coroutine());
    Loop& loop = Loop::of(vm);
    for (;;) {
      if (std::exchange(self.is_in_turn_, false)) {
        vm.restore_failure(std::exchange(self.failure_, {}));
        self.task_->finish_turn(vm, self.spare_context_);
      } else {
        self.task_ = Ref<Task>(&static_cast<Task&>(loop.current()));
        self.is_in_turn_ = !self.task_->take_turn(vm, self.spare_context_);
        if (self.is_in_turn_) return {};
      }
      self.share_context(self.spare_context_.get());
      if (vm.failed()) return {};
      Strand& next = loop.next_in_line();
      if (next.is_in_coroutine() || !next.is_task()) return nullptr;
      loop.begin_turn(next);
    }
  }

 private:
  static constexpr std::size_t charged_bytes = sizeof(Coroutine) + sizeof(CallContext);

  Coroutine& finished(Value /*result*/) override {
    if (!is_in_turn_) return Loop::of(vm_).pass_on();
    // A task that was blocked has reached a yield, or its end. work() lost its native stack meanwhile, so it starts
    // over.
    pop_frame(vm_, *vm_.frame);
    failure_ = vm_.take_failure();
    start(pool_.body);
    return *this;
  }

  void retired() override {
    task_ = nullptr;
    if (pool_.idle.size() < Workers::most_idle) {
      pool_.idle.push_back(this);
      return;
    }
    std::vector<std::unique_ptr<Worker>>& all = pool_.all;
    all.back()->index_ = index_;
    std::swap(all[index_], all.back());
    all.pop_back();
  }

  Workers& pool_;
  std::size_t index_;
  bool is_in_turn_ = false;
  PendingFailure failure_;
  Ref<Task> task_;  // kept until another strand's turn has begun
  std::unique_ptr<CallContext> spare_context_ = std::make_unique<CallContext>();
};

Workers::Workers(Vm& vm) {
  Class& scheduler = vm.registry.builtin_class("Minphp\\Scheduler");
  body = Callable(*vm.registry.make_builtin("static run(): mixed", Worker::work, &scheduler), scheduler);
}

}  // namespace

Coroutine& start_worker(Vm& vm) {
  auto& pool = vm.state<Workers>();
  if (pool.idle.empty()) pool.idle.push_back(pool.all.emplace_back(std::make_unique<Worker>(vm, pool)).get());
  Worker& worker = *pool.idle.back();
  pool.idle.pop_back();
  worker.start(pool.body);
  return worker;
}

TaskSet::~TaskSet() {
  for (const auto [key, entry] : live_) task_in(entry).set = nullptr;
  for (const Ref<Task>& task : unclaimed_) task->set = nullptr;
}

void TaskSet::trace(Tracer& tracer) const {
  tracer(live_);
  for (const Ref<Task>& task : unclaimed_) tracer(task);
  failures_.trace(tracer);
}

void TaskSet::add(Task& task, bool has_id) {
  task.key = has_id ? --last_spare_key_ : next_id_++;
  if (!has_id) task.task_id = task.key;
  task.set = this;
  if (!live_->is_unique()) live_ = Array::hash(vm_.heap);
  live_->add(task.key, Ref<Task>(&task));
  if (is_running_) task.schedule();
}

Task* TaskSet::find(std::int64_t id) const {
  const Value* entry = id >= 0 ? live_->find(id) : nullptr;
  return entry != nullptr ? &task_in(*entry) : nullptr;
}

void TaskSet::run() {
  if (runner_context_ != nullptr) {
    vm_.throw_error("The scheduler is already running");
    return;
  }
  Loop& loop = Loop::of(vm_);
  ++loop.current().joins;
  runner_context_ = &vm_.context();
  is_running_ = failures_.first() == nullptr;
  if (is_running_) {
    for (const auto [key, entry] : live_) task_in(entry).schedule();
  }
  while (is_running_ && !live_.empty()) {
    loop.enlist(runner_);
    if (loop.wait() != Wake::Ready) break;
  }
  pause();
  runner_context_ = nullptr;
  if (!vm_.failed()) throw_failures();
}

// A task that is blocked in a call goes on to its next yield.
void TaskSet::pause() {
  if (!std::exchange(is_running_, false)) return;
  for (const auto [key, entry] : live_) task_in(entry).pause();
}

void TaskSet::task_ended(Task& task) {
  const bool is_unclaimed = task.exception && !task.is_claimed;
  if (is_unclaimed) {
    task.unclaimed_index = unclaimed_.size();
    unclaimed_.emplace_back(&task);
  } else {
    task.set = nullptr;
  }
  live_->remove(task.key);
  if (is_unclaimed && task.handle == nullptr) settle(task);
  if (live_.empty()) runner_.wake_all();
}

void TaskSet::settle(Task& task) {
  task.set = nullptr;
  if (!std::exchange(task.is_claimed, true)) add_failure(task.exception);
  unclaimed_.back()->unclaimed_index = task.unclaimed_index;
  std::swap(unclaimed_[task.unclaimed_index], unclaimed_.back());
  const Ref<Task> settled = std::move(unclaimed_.back());
  unclaimed_.pop_back();
  give_back_room(unclaimed_);
}

void TaskSet::add_failure(ObjectRef exception) {
  const bool is_first = failures_.first() == nullptr;
  failures_.add(std::move(exception));
  if (!is_first) return;
  pause();
  runner_.wake_all();
}

void TaskSet::throw_failures() {
  if (live_.empty()) {
    live_ = Array();
    const std::vector<Ref<Task>> never_joined(unclaimed_.begin(), unclaimed_.end());
    for (const Ref<Task>& task : never_joined) settle(*task);
  }
  if (ObjectRef failure = failures_.take()) vm_.throw_object(std::move(failure));
}

void TaskSet::finalize(Vm& /*vm*/, Object& /*self*/) {
  if (is_running_) return;
  while (!unclaimed_.empty()) settle(*unclaimed_.back());
  throw_failures();
}

}  // namespace minphp::tasks
