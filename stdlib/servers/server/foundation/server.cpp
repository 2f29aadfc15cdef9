#include "stdlib/servers/server/foundation/server.h"

#include <fcntl.h>

#include "base/platform/threads.h"
#include "stdlib/io/local_files.h"
#include "stdlib/servers/server/foundation/supervisor.h"
#include "stdlib/servers/server/foundation/worker.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {
namespace {

constexpr std::string_view exception = "Swoole\\Exception";

// It holds the pid for as long as the server runs.
class PidFile {
 public:
  PidFile(Vm& vm, const std::string& name) {
    if (name.empty()) return;
    path_ = granted_path(vm, name, FileAccess::Write);
    const OwnedDescriptor file = path_ ? open_file(vm, *path_, O_WRONLY | O_CREAT | O_TRUNC) : OwnedDescriptor();
    const std::string text = concat(getpid());
    if (file && write(file.get(), text.data(), text.size()) == std::ssize(text)) return;
    vm.throw_new(exception, "Cannot write the pid_file ", name, ": ", std::strerror(errno));
    path_.reset();
  }
  ~PidFile() {
    if (path_) unlink(path_->c_str());
  }

 private:
  std::optional<std::string> path_;
};

// Empty if nothing is.
std::string obstacle_to(const Server& server, bool forks) {
  if (server.kind == nullptr) return "its constructor has not run";
  if (server.sessions) return "it has been started already";
  const bool lacks_task_handler = server.settings.task_worker_count > 0 && !server.handler(Event::Task);
  if (lacks_task_handler || !server.handler(server.kind->required_event)) {
    const Event missing = lacks_task_handler ? Event::Task : server.kind->required_event;
    return concat("it needs a handler for the ", event_names[static_cast<std::size_t>(missing)], " event");
  }
  if (!forks) return {};
  const SystemGrants& grants = server.vm.system.grants();
  if (!grants.processes || !grants.signals) return "workers need the host's grants of processes and signals";
  if (!Loop::of(server.vm).current().is_main()) return "workers can only be started by the main script";
  return {};
}

}  // namespace

Server* running(Call& call) {
  auto& server = call.state<Server>();
  if (server.role == nullptr) call.warning("server is not running");
  return server.role != nullptr ? &server : nullptr;
}

std::int64_t processor_count() { return static_cast<std::int64_t>(platform::usable_processors()); }

void Server::trace(Tracer& tracer) const {
  for (const Callable& callback : callbacks) callback.trace(tracer);
  tracer(settings.given);
}

void Server::set_property(Slot slot, Value value) const {
  assign(vm, Object::holding(*this).slot(slot), std::move(value));
}

void Server::construct(Call& call, const ServerKind& of_kind, std::string_view host, std::int64_t port,
                       std::int64_t in_mode, std::int64_t socket_type) {
  const std::int64_t type = socket_type & ~WithTls;
  if (kind != nullptr) {
    vm.throw_error("Constructor of ", call.self().klass().display_name(), " can only be called once");
  } else if (port < 0 || port > UINT16_MAX) {
    call.value_error(2, "must be between 0 and 65535");
  } else if (in_mode != static_cast<int>(Mode::Base) && in_mode != static_cast<int>(Mode::Process)) {
    call.value_error(3, "must be SWOOLE_BASE or SWOOLE_PROCESS");
  } else if (type != Tcp && type != Tcp6 && type != UnixStream) {
    call.value_error(4, "must be SWOOLE_SOCK_TCP, SWOOLE_SOCK_TCP6 or SWOOLE_SOCK_UNIX_STREAM");
  }
  if (call.failed() || !listener.open(call, type == UnixStream ? concat("unix:", host) : host, port)) return;
  kind = &of_kind;
  mode = static_cast<Mode>(in_mode);
  listener.is_encrypted = (socket_type & WithTls) != 0;
  set_property(ConnectionsSlot, instantiate(vm, "Swoole\\Connection\\Iterator"));
  set_property(HostSlot, call.string(host));
  set_property(PortSlot, listener.port);
  set_property(TypeSlot, type);
  set_property(SslSlot, listener.is_encrypted);
  set_property(ModeSlot, in_mode);
}

void Server::run(Call& call) {
  const SystemGrants& grants = vm.system.grants();
  const bool may_fork = grants.processes && grants.signals && Loop::of(vm).current().is_main();
  const std::int64_t count = settings.worker_count > 0           ? settings.worker_count
                             : mode == Mode::Process && may_fork ? processor_count()
                                                                 : 1;
  // One worker that was asked for is supervised too, if it can be.
  const bool forks = count > 1 || settings.task_worker_count > 0 || settings.max_request > 0 ||
                     (may_fork && (settings.worker_count == 1 || mode == Mode::Process));
  if (const std::string obstacle = obstacle_to(*this, forks); !obstacle.empty()) {
    vm.throw_new(exception, "The server cannot start: ", obstacle);
    return;
  }
  if (!listener.configure(call, settings)) return;
  // Old workers may still be finishing as one reload follows another.
  const std::size_t seat_count = forks ? 2 * (count + settings.task_worker_count) + 4 : 1;
  sessions = Sessions::map(seat_count, static_cast<std::size_t>(settings.max_connections));
  if (!sessions || (forks && !handovers.open())) {
    vm.throw_new(exception, "The server cannot start: ", std::strerror(errno));
    return;
  }
  const PidFile pid_file(vm, settings.pid_file);
  worker_count = static_cast<std::int32_t>(count);
  master_pid = getpid();
  manager_pid = forks ? master_pid : 0;
  handlers = std::make_shared<Handlers>(vm, settings);
  settings.given.edit(vm.heap).set_text("worker_num", count);
  settings.given->set_text("task_worker_num", settings.task_worker_count);
  set_property(SettingSlot, settings.given);
  set_property(MasterPidSlot, master_pid);
  set_property(ManagerPidSlot, manager_pid);
  share_sessions(Object::holding(*this).slot(ConnectionsSlot).dereferenced(), sessions);
  if (vm.failed()) return;

  if (!forks) {
    Worker(*this, {}).run_alone();
  } else if (std::optional<Assignment> assignment = Supervisor(*this).run()) {
    Worker(*this, std::move(*assignment)).run_and_exit();
  }
  listener.socket = Socket();
  handovers = {};
  call_handler(Event::Shutdown, {object()});
  handlers->is_serving = false;
  // As in Swoole, timers and coroutines end with the server. Otherwise they would keep the script from ending.
  if (Loop& loop = Loop::of(vm); loop.current().is_main() && !vm.failed()) loop.abandon_strands();
}

Strand* Server::announce(Event event, Arguments arguments) const {
  if (!handler(event) || vm.failed()) return nullptr;
  // A worker that cannot start is of no use, so a failure in these ends the process. Nor does a stop wait for them.
  const bool is_vital = event == Event::Start || event == Event::ManagerStart || event == Event::WorkerStart;
  const std::string_view name = event_names[static_cast<std::size_t>(event)];
  return make_handler(vm, handler(event), arguments,
                      is_vital ? nullptr : std::make_unique<HandlerCall>(handlers, name));
}

void Server::call_handler(Event event, Arguments arguments) const {
  if (!handler(event) || vm.failed()) return;
  Callable(handler(event)).call(vm, arguments);
  handlers->absorb_failure(concat("the ", event_names[static_cast<std::size_t>(event)], " handler"));
}

const Session* Server::find_session(std::int64_t id) const {
  const Session* session = role != nullptr ? sessions->find(id).session : nullptr;
  return session != nullptr && !session->is_closing ? session : nullptr;
}

bool deliver_here(Connection& connection, String bytes, Delivery delivery, bool may_wait) {
  if (delivery == Delivery::Abort) {
    connection.abort(true);
    return true;
  }
  if (delivery == Delivery::Send && may_wait) return connection.push_patiently(std::move(bytes));
  const bool is_sent = bytes.empty() || connection.push(std::move(bytes));
  if (delivery == Delivery::SendAndClose) connection.close();
  return is_sent;
}

bool Server::deliver(std::int64_t id, String bytes, Delivery delivery) const {
  if (find_session(id) == nullptr) return false;
  const Service* service = role->service();
  if (Connection* connection = service != nullptr ? service->find(id) : nullptr) {
    return deliver_here(*connection, std::move(bytes), delivery, true);
  }
  const auto seat = static_cast<std::int32_t>(sessions->find(id).seat);
  role->post({{MessageKind::Deliver, static_cast<std::uint8_t>(delivery), seat, id}, std::move(bytes)});
  role->wait_for_room();
  return true;
}

}  // namespace minphp::server
