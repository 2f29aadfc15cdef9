// The part of Supervisor that starts, replaces and ends workers.
#include "stdlib/servers/server/foundation/supervisor.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "base/platform/processes.h"
#include "base/platform/signals.h"
#include "base/platform/sockets.h"
#include "stdlib/support/random.h"

namespace minphp::server {
namespace {

constexpr double review_period = 0.05;
// Beyond max_wait_time, for a worker's last handlers and destructors.
constexpr double time_to_exit = 5;
constexpr double pause_after_failed_start = 1;
constexpr double pause_after_short_life = 0.1;
constexpr std::int64_t short_life = 1'000'000'000;

// The child has the script's variables, but none of its coroutines, timers or signal handlers.
pid_t fork_engine(Vm& vm) {
  vm.output.flush();
  const pid_t parent = getpid();
  // Until the child has let go of them, its handlers would report signals to the parent's loop.
  const platform::BlockedSignals blocked;
  const pid_t child = fork();
  if (child == 0) {
    if (!platform::end_with_parent(parent)) _exit(255);
    Loop::of(vm).start_afresh();
    if (auto* random = vm.states.find<RandomGenerator>()) random->seed_from_system(random->variant());
  }
  return child;
}

}  // namespace

Supervisor::Child::Child(Supervisor& supervisor, pid_t its_pid, Assignment assignment)
    : pid(its_pid),
      worker_id(assignment.worker_id),
      seat(assignment.seat),
      exit_notice(platform::open_exit_notice(pid)),
      on_exit(supervisor.dispatcher_,
              [this, &supervisor] {
                has_exited = true;
                supervisor.review_.schedule();
              }),
      link(supervisor.dispatcher_, std::move(assignment.link),
           [this, &supervisor](Message message) { supervisor.route(this, std::move(message)); }) {}

Supervisor::Supervisor(Server& server)
    : server_(server),
      vm_(server.vm),
      dispatcher_(vm_),
      review_(dispatcher_, [this] { review(); }),
      on_stop_(dispatcher_, [this] { stop(); }),
      on_reload_(dispatcher_, [this] { reload(false); }),
      on_task_reload_(dispatcher_, [this] { reload(true); }),
      next_start_(server.worker_count + server.settings.task_worker_count),
      waiting_(server.settings.task_worker_count + 1),
      memory_limit_(vm_.heap.limit()) {
  // Its queues have their own bounds, and it must not die of what the workers send.
  vm_.heap.set_limit(Heap::unlimited);
  server_.role = this;
  on_stop_.on_signal(SIGTERM);
  on_reload_.on_signal(SIGUSR1);
  on_task_reload_.on_signal(SIGUSR2);
}

Supervisor::~Supervisor() {
  vm_.heap.set_limit(memory_limit_);
  server_.role = nullptr;
  if (assignment_) return;
  // Workers are left only if the script is ending abruptly.
  for (const Child& child : children_) kill(child.pid, SIGKILL);
  for (const Child& child : children_) waitpid(child.pid, nullptr, 0);
}

std::optional<Assignment> Supervisor::run() {
  // The first workers are forked before any handler has run, and then wait for these two.
  fill_vacancies();
  for (const Event event : {Event::Start, Event::ManagerStart}) {
    if (!assignment_) dispatcher_.run_ahead(server_.announce(event, {server_.object()}));
  }
  if (!assignment_) {
    vm_.output.flush();
    has_begun_ = true;
    for (Child& child : children_) child.link.send({{MessageKind::Begin}});
    review_.schedule();
  }
  // Forking here, between turns, leaves nothing of the supervisor's on the worker's native stack.
  while (!assignment_ && !vm_.failed() && (give_up_at_ == never || !children_.empty())) {
    if (!dispatcher_.turn() && !vm_.failed()) stop();
    if (std::exchange(looks_for_vacancies_, false)) fill_vacancies();
  }
  // A moved-from optional is still engaged, which tells the destructor where it is.
  if (assignment_) return std::move(assignment_);
  review_.after(-1);
  wait_for_stragglers(dispatcher_, give_up_at_);
  server_.call_handler(Event::ManagerStop, {server_.object()});
  return std::nullopt;
}

bool Supervisor::has_event_workers() const {
  return std::any_of(children_.begin(), children_.end(),
                     [this](const Child& child) { return !is_task_worker(child.worker_id); });
}

// Task workers stay until nobody can give them more, and they have done all that was given.
bool Supervisor::is_needed(std::int32_t worker_id) const {
  if (give_up_at_ == never) return true;
  return is_task_worker(worker_id) && (has_event_workers() || waiting_count_ > 0) &&
         monotonic_nanoseconds() < give_up_at_;
}

Supervisor::Child* Supervisor::on_duty(std::int32_t worker_id) {
  const auto found = std::find_if(children_.begin(), children_.end(), [&](const Child& child) {
    return child.worker_id == worker_id && child.is_on_duty();
  });
  return found != children_.end() ? &*found : nullptr;
}

void Supervisor::review() {
  for (auto child = children_.begin(); child != children_.end();) {
    if (!child->exit_notice && platform::has_ended(child->pid)) child->has_exited = true;
    if (child->has_exited) reap(*child);
    child = child->has_exited ? children_.erase(child) : std::next(child);
  }
  const std::int64_t now = monotonic_nanoseconds();
  bool is_any_outdated = false;
  for (Child& child : children_) {
    if (!is_needed(child.worker_id)) dismiss(child, MessageKind::Stop);
    if (now >= child.kill_at) kill(child.pid, SIGKILL);
    is_any_outdated = is_any_outdated || (child.is_outdated && !child.is_leaving());
  }
  resume_senders();
  if (!is_any_outdated && std::exchange(is_reloading_, false)) {
    dispatcher_.run(server_.announce(Event::AfterReload, {server_.object()}));
  }
  looks_for_vacancies_ = true;
  review_.after(review_period);
}

void Supervisor::fill_vacancies() {
  std::vector<bool> is_filled(next_start_.size());
  std::vector<bool> is_taken(server_.sessions->seats().size());
  for (const Child& child : children_) {
    if (!child.is_outdated && !child.is_leaving()) is_filled[child.worker_id] = true;
    is_taken[child.seat] = true;
  }
  const std::int64_t now = monotonic_nanoseconds();
  for (std::int32_t id = 0; id < std::ssize(is_filled) && !assignment_ && !vm_.failed(); ++id) {
    if (is_filled[id] || now < next_start_[id] || !is_needed(id)) continue;
    const auto seat = std::find(is_taken.begin(), is_taken.end(), false);
    if (seat == is_taken.end()) return;
    *seat = true;
    spawn(id, static_cast<std::uint32_t>(seat - is_taken.begin()));
  }
}

void Supervisor::spawn(std::int32_t worker_id, std::uint32_t seat) {
  std::array<int, 2> ends{-1, -1};
  const bool has_link = platform::open_socket_pair(AF_UNIX, SOCK_STREAM, 0, platform::Blocking::No, ends);
  Assignment ours{worker_id, seat, OwnedDescriptor(ends[0])};
  Assignment theirs{worker_id, seat, OwnedDescriptor(ends[1])};
  server_.sessions->seats()[seat].worker_id = worker_id;
  // The first workers count as accepting already, or the quickest would take all of a burst.
  server_.sessions->seats()[seat].is_accepting = !has_begun_ && !is_task_worker(worker_id);
  const pid_t pid = has_link ? fork_engine(vm_) : -1;
  if (pid == 0) {
    assignment_ = std::move(theirs);
    return;
  }
  if (pid > 0) {
    Child& child = children_.emplace_back(*this, pid, std::move(ours));
    if (has_begun_) child.link.send({{MessageKind::Begin}});
    if (!child.exit_notice || child.on_exit.on_readable(child.exit_notice.get())) return;
    kill(pid, SIGKILL);
    child.has_exited = true;
  }
  server_.handlers->log(LogLevel::Error, concat("Cannot start worker ", worker_id, ": ", std::strerror(errno)));
  next_start_[worker_id] = deadline_after(pause_after_failed_start);
}

void Supervisor::reap(Child& child) {
  child.link.receive_the_rest();
  int status = 0;
  waitpid(child.pid, &status, 0);
  server_.sessions->vacate(child.seat);
  while (!child.tasks.empty()) {
    pass_result(&child, {{MessageKind::Result, true, child.tasks.back().source_pid, child.tasks.back().number}});
  }
  if (!child.is_leaving() && monotonic_nanoseconds() - child.started_at < short_life) {
    next_start_[child.worker_id] = deadline_after(child.is_ready ? pause_after_short_life : pause_after_failed_start);
  }
  if (status == 0) return;
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const int code = signal == 0 ? WEXITSTATUS(status) : 0;
  server_.handlers->log(LogLevel::Warning, concat("Worker ", child.worker_id, " (pid ", child.pid, ") ended ",
                                                  signal != 0 ? "by signal " : "with status ", signal + code));
  dispatcher_.run(server_.announce(Event::WorkerError, {server_.object(), child.worker_id, child.pid, code, signal}));
}

void Supervisor::dismiss(Child& child, MessageKind how) {
  if (how == MessageKind::Stop ? std::exchange(child.is_told_to_stop, true) : child.is_leaving()) return;
  child.kill_at = std::min(child.kill_at, deadline_after(server_.settings.max_wait_time + time_to_exit));
  child.link.send({{how}});
  review_.schedule();
}

// Only now do its predecessors leave, so a reload into broken code leaves the old workers serving.
void Supervisor::welcome(Child& child) {
  child.is_ready = true;
  for (Child& other : children_) {
    if (other.worker_id == child.worker_id && other.started_at < child.started_at) dismiss(other, MessageKind::Retire);
  }
  release_held_messages();
  hand_out_tasks();
}

void Supervisor::reload(bool only_task_workers) {
  if (give_up_at_ != never) return;
  dispatcher_.run(server_.announce(Event::BeforeReload, {server_.object()}));
  for (Child& child : children_) {
    if (!only_task_workers || is_task_worker(child.worker_id)) child.is_outdated = true;
  }
  std::fill(next_start_.begin(), next_start_.end(), 0);
  is_reloading_ = true;
  review_.schedule();
}

void Supervisor::stop() {
  if (give_up_at_ != never) return;
  give_up_at_ = deadline_after(server_.settings.max_wait_time);
  is_reloading_ = false;
  dispatcher_.run(server_.announce(Event::BeforeShutdown, {server_.object()}));
  server_.listener.socket = Socket();
  review_.schedule();
}

}  // namespace minphp::server
