// The part of Supervisor that carries messages and gives out tasks.
#include <algorithm>

#include "stdlib/servers/server/foundation/supervisor.h"

namespace minphp::server {
namespace {

constexpr std::size_t largest_backlog = 16 << 20;
constexpr std::size_t most_held_messages = 10'000;
constexpr std::size_t most_overlapping_tasks = 1000;

std::int64_t weight_of(const Message& task) { return static_cast<std::int64_t>(task.payload.size() + 2 * sizeof task); }

}  // namespace

void Supervisor::post(Message message) { route(nullptr, std::move(message)); }

void Supervisor::route(Child* sender, Message message) {
  const MessageHeader header = message.header;
  switch (header.kind) {
    case MessageKind::Ready:
      return welcome(*sender);
    case MessageKind::Replace:
      // While the server stops, workers leave in their turn.
      if (Child* child = header.target < 0 ? sender : on_duty(header.target); child && give_up_at_ == never) {
        dismiss(*child, MessageKind::Retire);
      }
      return;
    case MessageKind::Shutdown:
      return on_stop_.schedule();
    case MessageKind::Reload:
      return (header.flag != 0 ? on_task_reload_ : on_reload_).schedule();
    case MessageKind::Task:
      ++server_.sessions->totals().unfinished_tasks;
      server_.sessions->totals().queued_task_bytes += weight_of(message);
      (header.target < 0 ? waiting_.back() : waiting_[header.target - server_.worker_count])
          .push_back(std::move(message));
      ++waiting_count_;
      return hand_out_tasks();
    case MessageKind::Result:
      return pass_result(sender, std::move(message));
    case MessageKind::Pipe:
      for (Child& child : children_) {
        // As the server stops, a worker that is leaving has no successor to wait for.
        const bool receives = child.is_on_duty() || child.is_told_to_stop;
        if (child.worker_id == header.target && receives) return forward(sender, child, std::move(message));
      }
      if (held_.size() < most_held_messages) return held_.push_back(std::move(message));
      return server_.handlers->log(LogLevel::Error, concat("A message is lost: worker ", header.target, " is not up"));
    case MessageKind::Deliver:
      for (Child& child : children_) {
        if (child.seat == static_cast<std::uint32_t>(header.target)) return forward(sender, child, std::move(message));
      }
      return;
    default:
      return;
  }
}

// A sender that outruns its receiver is not read until that has caught up.
void Supervisor::forward(Child* sender, Child& receiver, Message message) {
  receiver.link.send(std::move(message));
  if (sender == nullptr || receiver.link.backlog() <= largest_backlog) return;
  sender->link.pause(true);
  sender->paused_for = receiver.pid;
}

void Supervisor::resume_senders() {
  for (Child& sender : children_) {
    const auto is_behind = [&](const Child& receiver) {
      return receiver.pid == sender.paused_for && receiver.link.backlog() > largest_backlog / 2;
    };
    if (sender.paused_for == 0 || std::any_of(children_.begin(), children_.end(), is_behind)) continue;
    sender.paused_for = 0;
    sender.link.pause(false);
  }
}

void Supervisor::release_held_messages() {
  for (Message& message : std::exchange(held_, {})) route(nullptr, std::move(message));
}

// A worker gets a task only when it is free, so that none waits behind a slow one while another worker is idle.
void Supervisor::hand_out_tasks() {
  const std::size_t capacity = server_.settings.tasks_overlap ? most_overlapping_tasks : 1;
  while (waiting_count_ > 0) {
    Child* chosen = nullptr;
    for (Child& child : children_) {
      if (!is_task_worker(child.worker_id) || !child.is_on_duty() || child.tasks.size() >= capacity) continue;
      const bool has_work = !waiting_.back().empty() || !waiting_[child.worker_id - server_.worker_count].empty();
      if (has_work && (chosen == nullptr || child.tasks.size() < chosen->tasks.size())) chosen = &child;
    }
    if (chosen == nullptr) return;
    std::deque<Message>& own = waiting_[chosen->worker_id - server_.worker_count];
    std::deque<Message>& queue = own.empty() ? waiting_.back() : own;
    server_.sessions->totals().queued_task_bytes -= weight_of(queue.front());
    chosen->tasks.push_back(queue.front().header);
    chosen->link.send(std::move(queue.front()));
    queue.pop_front();
    --waiting_count_;
  }
}

void Supervisor::pass_result(Child* sender, Message message) {
  const MessageHeader header = message.header;
  for (Child& child : children_) {
    if (child.pid == header.target) forward(sender, child, message);
  }
  if (header.flag == 0) return;
  std::erase_if(sender->tasks, [&](const MessageHeader& task) {
    return task.source_pid == header.target && task.number == header.number;
  });
  --server_.sessions->totals().unfinished_tasks;
  hand_out_tasks();
}

}  // namespace minphp::server
