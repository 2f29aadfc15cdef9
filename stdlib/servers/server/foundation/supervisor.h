// The process that called start(), when there are workers. It keeps one of each id alive, replaces them on a reload,
// and carries their messages.
#pragma once

#include <deque>
#include <list>
#include <optional>

#include "stdlib/servers/server/foundation/server.h"

namespace minphp::server {

// What a worker is given as it is forked.
struct Assignment {
  std::int32_t worker_id = 0;
  std::uint32_t seat = 0;
  OwnedDescriptor link{};
};

class Supervisor final : public Role {
 public:
  explicit Supervisor(Server& server);
  ~Supervisor();

  // It returns in each worker that it forks, with the assignment, and with nothing once all have ended.
  std::optional<Assignment> run();
  void post(Message message) override;

 private:
  struct Child {
    Child(Supervisor& supervisor, pid_t its_pid, Assignment assignment);

    pid_t pid;
    std::int32_t worker_id;
    std::uint32_t seat;
    OwnedDescriptor exit_notice;  // without one, each review asks whether it has ended
    Trigger on_exit;
    Link link;
    std::int64_t started_at = monotonic_nanoseconds();
    Deadline kill_at = never;  // once it has been told to leave
    std::vector<MessageHeader> tasks;
    pid_t paused_for = 0;  // a receiver of its messages that is far behind
    bool is_ready = false;
    bool is_outdated = false;
    bool is_told_to_stop = false;
    bool has_exited = false;

    [[nodiscard]] bool is_leaving() const { return kill_at != never; }
    [[nodiscard]] bool is_on_duty() const { return is_ready && !is_leaving() && !has_exited; }
  };

  [[nodiscard]] bool is_task_worker(std::int32_t worker_id) const { return worker_id >= server_.worker_count; }
  [[nodiscard]] bool has_event_workers() const;
  [[nodiscard]] bool is_needed(std::int32_t worker_id) const;
  Child* on_duty(std::int32_t worker_id);

  // supervisor.cpp
  void review();
  void fill_vacancies();
  void spawn(std::int32_t worker_id, std::uint32_t seat);
  void reap(Child& child);
  void dismiss(Child& child, MessageKind how);
  void welcome(Child& child);
  void reload(bool only_task_workers);
  void stop();

  // routing.cpp
  void route(Child* sender, Message message);
  void forward(Child* sender, Child& receiver, Message message);
  void resume_senders();
  void hand_out_tasks();
  void pass_result(Child* sender, Message message);
  void release_held_messages();

  Server& server_;
  Vm& vm_;
  Dispatcher dispatcher_;
  Trigger review_;
  Trigger on_stop_;
  Trigger on_reload_;
  Trigger on_task_reload_;
  std::list<Child> children_;
  std::vector<Deadline> next_start_;          // by worker id
  std::vector<std::deque<Message>> waiting_;  // tasks by task worker, and last those that any may take
  std::size_t waiting_count_ = 0;
  std::deque<Message> held_;  // for workers that are not ready
  std::optional<Assignment> assignment_;
  std::size_t memory_limit_;
  Deadline give_up_at_ = never;  // once it is stopping
  bool has_begun_ = false;
  bool looks_for_vacancies_ = false;
  bool is_reloading_ = false;
};

}  // namespace minphp::server
