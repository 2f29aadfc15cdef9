// A process that serves connections or does tasks. Without a supervisor, it is the script's own.
#pragma once

#include <optional>

#include "stdlib/servers/server/foundation/supervisor.h"
#include "stdlib/servers/server/foundation/tasks.h"

namespace minphp::server {

class Worker final : public Role {
 public:
  Worker(Server& server, Assignment assignment);
  ~Worker() { server_.role = nullptr; }

  void run_alone();
  [[noreturn]] void run_and_exit();

  void post(Message message) override;
  void wait_for_room() override;
  Service* service() override { return service_ ? &*service_ : nullptr; }
  Tasks* tasks() override { return link_ ? &tasks_ : nullptr; }

 private:
  [[nodiscard]] bool is_task_worker() const { return server_.worker_id >= server_.worker_count; }
  void run();
  void open_service();
  void receive(const Message& message);
  void resign();
  void leave(Service::Ending ending);
  [[nodiscard]] bool is_done() const;

  Server& server_;
  Vm& vm_;
  std::uint32_t seat_;
  std::int32_t pid_ = getpid();
  Dispatcher dispatcher_;
  Trigger on_stop_;
  Trigger on_reload_;
  Trigger on_task_reload_;
  std::optional<Link> link_;
  Tasks tasks_;
  std::unique_ptr<Application> application_;
  std::optional<Service> service_;
  Service::Ending ending_ = Service::Ending::None;
  Deadline give_up_at_ = never;  // once it is leaving
  bool has_begun_ = false;
};

}  // namespace minphp::server
