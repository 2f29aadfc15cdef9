#include "stdlib/servers/server/foundation/worker.h"

#include <csignal>

#include "vm/sdk/scripts.h"

namespace minphp::server {
namespace {

using Ending = Service::Ending;

}  // namespace

Worker::Worker(Server& server, Assignment assignment)
    : server_(server),
      vm_(server.vm),
      seat_(assignment.seat),
      dispatcher_(vm_),
      on_stop_(dispatcher_,
               [this] {
                 if (link_) {
                   resign();
                 } else {
                   leave(Ending::Stopped);
                 }
               }),
      on_reload_(dispatcher_,
                 [this] {
                   if (!link_) post({{MessageKind::Reload}});
                 }),
      on_task_reload_(dispatcher_, [] {}),
      tasks_(server, dispatcher_) {
  if (assignment.link) link_.emplace(dispatcher_, std::move(assignment.link), [this](const Message& m) { receive(m); });
  server.role = this;
  server.worker_id = assignment.worker_id;
  server.handlers = std::make_shared<Handlers>(vm_, server.settings);
  server.set_property(Server::WorkerIdSlot, server.worker_id);
  server.set_property(Server::WorkerPidSlot, pid_);
  server.set_property(Server::TaskWorkerSlot, is_task_worker());
  if (is_task_worker()) server.listener.socket = Socket();
  on_stop_.on_signal(SIGTERM);
  // These are for a supervisor, but by default they would end the process.
  on_reload_.on_signal(SIGUSR1);
  on_task_reload_.on_signal(SIGUSR2);
}

void Worker::run_alone() {
  dispatcher_.run_ahead(server_.announce(Event::Start, {server_.object()}));
  run();
}

void Worker::run_and_exit() {
  while (!has_begun_ && dispatcher_.turn()) {
  }
  run();
  while (link_->backlog() > 0 && dispatcher_.turn()) {
  }
  server_.handlers->is_serving = false;
  Loop::of(vm_).note_abrupt_end();
  // The script must not go on past start(), and the host must not see this process at all.
  shut_down(vm_);
  _exit(vm_.failures.exit_status);
}

void Worker::run() {
  dispatcher_.run_ahead(server_.announce(Event::WorkerStart, {server_.object(), server_.worker_id}));
  if (vm_.failed()) return;
  if (!is_task_worker()) open_service();
  if (link_) link_->send({{MessageKind::Ready}});
  while (!vm_.failed() && !is_done()) {
    if (!dispatcher_.turn(give_up_at_ == never ? never : deadline_after(leaving_poll_period))) leave(Ending::Stopped);
  }
  if (!vm_.failed() && server_.handlers->running > 0) {
    server_.handlers->log(LogLevel::Warning, concat(server_.handlers->running, " handlers outlasted max_wait_time"));
  }
  if (service_) service_->give_up();
  service_.reset();
  wait_for_stragglers(dispatcher_, give_up_at_);
  server_.call_handler(Event::WorkerStop, {server_.object(), server_.worker_id});
}

void Worker::open_service() {
  application_ = server_.kind->make_application(server_);
  service_.emplace(Service::Setup{dispatcher_, server_.settings, server_.listener, server_.handovers, *server_.sessions,
                                  seat_, server_.handlers},
                   *application_);
  const auto announcer = [this](Event event) -> std::function<Strand*(const Connection&)> {
    if (!server_.handler(event)) return nullptr;
    return [this, event](const Connection& connection) {
      return server_.announce(event, {server_.object(), connection.id(), 0});
    };
  };
  service_->on_connect = announcer(Event::Connect);
  service_->on_close = announcer(Event::Close);
  service_->on_spent = [this] {
    // A protocol is running, so no handler may.
    service_->drain(Ending::Replaced);
    on_stop_.schedule();
  };
  service_->drain(ending_);
}

bool Worker::is_done() const {
  if (give_up_at_ == never) return false;
  if (monotonic_nanoseconds() >= give_up_at_) return true;
  return (!service_ || service_->is_empty()) && server_.handlers->running == 0 && !tasks_.has_unfinished();
}

// A task worker goes on until it is told to leave, since a task may be on its way.
void Worker::resign() {
  link_->send({{MessageKind::Replace}});
  if (!is_task_worker()) leave(Ending::Replaced);
}

void Worker::leave(Ending ending) {
  if (vm_.failed()) return;
  ending_ = std::max(ending_, ending);
  if (give_up_at_ == never) {
    give_up_at_ = deadline_after(server_.settings.max_wait_time);
    if (!link_) dispatcher_.run(server_.announce(Event::BeforeShutdown, {server_.object()}));
    dispatcher_.run(server_.announce(Event::WorkerExit, {server_.object(), server_.worker_id}));
  }
  if (service_) service_->drain(ending_);
}

void Worker::post(Message message) {
  if (link_) {
    message.header.source_worker = server_.worker_id;
    message.header.source_pid = pid_;
    link_->send(std::move(message));
  } else if (message.header.kind == MessageKind::Shutdown) {
    on_stop_.schedule();
  } else if (message.header.kind == MessageKind::Reload) {
    server_.handlers->log(LogLevel::Warning, "There are no workers to reload: set worker_num");
  }
}

void Worker::wait_for_room() {
  if (link_) link_->wait_for_room();
}

void Worker::receive(const Message& message) {
  const MessageHeader& header = message.header;
  switch (header.kind) {
    case MessageKind::Begin:
      has_begun_ = true;
      return;
    case MessageKind::Retire:
      return leave(Ending::Replaced);
    case MessageKind::Stop:
      return leave(Ending::Stopped);
    case MessageKind::Task:
      return tasks_.perform(message);
    case MessageKind::Result:
      return tasks_.take_result(message);
    case MessageKind::Pipe:
      if (const Value data = unpack_for_handler(server_, message.payload); !data.is_undefined()) {
        dispatcher_.run(server_.announce(Event::PipeMessage, {server_.object(), header.source_worker, data}));
      }
      return;
    case MessageKind::Deliver:
      if (Connection* connection = service_ ? service_->find(header.number) : nullptr) {
        deliver_here(*connection, message.payload, static_cast<Delivery>(header.flag), false);
      }
      return;
    default:
      return;
  }
}

}  // namespace minphp::server
