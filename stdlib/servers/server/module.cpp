// Swoole\Server as scripts see it
//
// foundation/ has what every kind of server needs, and knows no HTTP. A Supervisor keeps the Workers alive and carries
// their messages. In each worker a Service accepts Connections, and one Dispatcher serves them all. A Protocol makes
// messages of a connection's bytes, and each goes to the script's handler in a new coroutine. web/ builds the HTTP and
// WebSocket servers on that.
#include <algorithm>

#include "stdlib/servers/server/foundation/server.h"
#include "stdlib/servers/server/foundation/tasks.h"
#include "stdlib/servers/server/web/site.h"

namespace minphp {
namespace server {
namespace {

bool is_unstarted(Call& call) {
  if (call.state<Server>().sessions) call.warning("server is running, so this can no longer be changed");
  return !call.state<Server>().sessions;
}

bool set(Call& call, const Array& options) {
  auto& server = call.state<Server>();
  if (!is_unstarted(call) || !server.settings.add(call, options, true)) return false;
  server.set_property(Server::SettingSlot, server.settings.given);
  return true;
}

Result<bool> on(Call& call, std::string_view name, Callable handler) {
  const auto* event = std::find_if(event_names.begin(), event_names.end(),
                                   [&](std::string_view known) { return equals_ignoring_case(name, known); });
  if (event == event_names.end()) return call.value_error(1, "must be a supported event, \"", name, "\" given");
  if (!is_unstarted(call)) return false;
  call.state<Server>().callbacks[event - event_names.begin()] = std::move(handler);
  return true;
}

bool start(Call& call) {
  call.state<Server>().run(call);
  return true;
}

bool post(Call& call, Message message) {
  const Server* server = running(call);
  if (server != nullptr) server->role->post(std::move(message));
  return server != nullptr;
}

bool shutdown(Call& call) { return post(call, {{MessageKind::Shutdown}}); }
bool reload(Call& call, bool only_task_workers) { return post(call, {{MessageKind::Reload, only_task_workers}}); }

bool is_worker_id(Call& call, std::int64_t id) {
  const auto& server = call.state<Server>();
  const bool is_known = id >= 0 && id < server.worker_count + server.settings.task_worker_count;
  if (!is_known) call.warning("worker_id[", id, "] is invalid");
  return is_known;
}

bool stop_worker(Call& call, std::int64_t id, bool /*waits*/) {
  const Server* server = running(call);
  if (server == nullptr || (id != -1 && !is_worker_id(call, id))) return false;
  const bool is_alone = server->role->tasks() == nullptr && server->worker_id == 0;
  return post(call, {{is_alone ? MessageKind::Shutdown : MessageKind::Replace, 0, static_cast<std::int32_t>(id)}});
}

bool send_message(Call& call, const Value& data, std::int64_t id) {
  const Server* server = running(call);
  if (server == nullptr || !is_worker_id(call, id)) return false;
  if (id == server->worker_id || !server->handler(Event::PipeMessage)) {
    call.warning(id == server->worker_id ? "can't send messages to self" : "there is no handler for PipeMessage");
    return false;
  }
  String packed = pack(call.vm(), data);
  if (server->role != nullptr) server->role->wait_for_room();
  return !call.failed() && post(call, {{MessageKind::Pipe, 0, static_cast<std::int32_t>(id)}, std::move(packed)});
}

bool send(Call& call, std::int64_t id, const String& data, std::int64_t /*server_socket*/) {
  const Server* server = running(call);
  if (server != nullptr && data.empty()) call.warning("data is empty");
  return server != nullptr && !data.empty() && server->deliver(id, data);
}

bool close(Call& call, std::int64_t id, bool resets) {
  const Server* server = running(call);
  return server != nullptr &&
         server->deliver(id, String::empty_string(), resets ? Delivery::Abort : Delivery::SendAndClose);
}

bool exists(Call& call, std::int64_t id) { return call.state<Server>().find_session(id) != nullptr; }

Value client_info(Call& call, std::int64_t id, std::int64_t /*reactor_id*/, bool /*ignores_errors*/) {
  const auto& server = call.state<Server>();
  const Sessions::Place place = server.role != nullptr ? server.sessions->find(id) : Sessions::Place();
  if (place.session == nullptr) return false;
  const Session& session = *place.session;
  Array facts = Array::hash(call.heap());
  if (server.kind->required_event == Event::Message) {
    facts->set_text("websocket_status", static_cast<int>(session.websocket_status));
  }
  facts->set_text("server_port", server.listener.port);
  facts->set_text("remote_port", session.remote_port);
  facts->set_text("remote_ip", call.string(session.remote_address.data()));
  facts->set_text("reactor_id", 0);
  facts->set_text("worker_id", server.sessions->seats()[place.seat].worker_id);
  facts->set_text("connect_time", session.connect_time);
  facts->set_text("last_time", session.last_time);
  return facts;
}

Value client_list(Call& call, std::int64_t after, std::int64_t most) {
  const Server* server = running(call);
  Array list(call.heap());
  for (const std::int64_t id : server != nullptr ? server->sessions->ids() : std::vector<std::int64_t>()) {
    if (id > after && list.size() < most) list->append(id);
  }
  return list.empty() ? Value(false) : Value(list);
}

Value stats(Call& call) {
  const Server* server = running(call);
  if (server == nullptr) return false;
  const Sessions& sessions = *server->sessions;
  const auto connections = static_cast<std::int64_t>(sessions.connection_count());
  std::int64_t requests = 0;
  for (const Seat& seat : sessions.seats()) requests += seat.requests;
  const Service* service = server->role->service();
  Array figures = Array::hash(call.heap());
  figures->set_text("start_time", sessions.totals().start_time);
  figures->set_text("connection_num", connections);
  figures->set_text("accept_count", sessions.totals().accepted.load());
  figures->set_text("close_count", sessions.totals().accepted - connections);
  figures->set_text("worker_num", server->worker_count);
  figures->set_text("task_worker_num", server->settings.task_worker_count);
  figures->set_text("tasking_num", sessions.totals().unfinished_tasks.load());
  figures->set_text("request_count", requests);
  figures->set_text("worker_request_count", service != nullptr ? service->request_count() : 0);
  figures->set_text("coroutine_num", Loop::of(call.vm()).strands.size());
  return figures;
}

Value worker_id(Call& call) {
  const std::int32_t id = call.state<Server>().worker_id;
  return id >= 0 ? Value(id) : Value(false);
}
Value worker_pid(Call& call) { return call.state<Server>().worker_id >= 0 ? Value(getpid()) : Value(false); }
std::int64_t master_pid(Call& call) { return call.state<Server>().master_pid; }
std::int64_t manager_pid(Call& call) { return call.state<Server>().manager_pid; }
std::int64_t cpu_count(Call& /*call*/) { return processor_count(); }

constexpr auto members = builtin_table(
    member("public $setting = null"), member("public $connections = null"), member(R"(public $host = "")"),
    member("public $port = 0"), member("public $type = 0"), member("public $ssl = false"), member("public $mode = 0"),
    member("public $master_pid = 0"), member("public $manager_pid = 0"), member("public $worker_id = -1"),
    member("public $taskworker = false"), member("public $worker_pid = 0"),
    builtin<construct_server<tcp_kind>>(MINPHP_SERVER_CONSTRUCTOR), builtin<set>("set(array $settings): bool"),
    builtin<on>("on(string $event_name, callable $callback): bool"), builtin<start>("start(): bool"),
    builtin<shutdown>("shutdown(): bool"), builtin<reload>("reload(bool $only_reload_taskworker = false): bool"),
    builtin<stop_worker>("stop(int $workerId = -1, bool $waitEvent = false): bool"),
    builtin<send>("send(int $fd, string $send_data, int $serverSocket = -1): bool"),
    builtin<close>("close(int $fd, bool $reset = false): bool"), builtin<exists>("exists(int $fd): bool"),
    builtin<exists>("exist(int $fd): bool"),
    builtin<client_info>("getClientInfo(int $fd, int $reactor_id = -1, bool $ignoreError = false): array|false"),
    builtin<client_info>("connection_info(int $fd, int $reactor_id = -1, bool $ignoreError = false): array|false"),
    builtin<client_list>("getClientList(int $start_fd = 0, int $find_count = 10): array|false"),
    builtin<client_list>("connection_list(int $start_fd = 0, int $find_count = 10): array|false"),
    builtin<give_task>("task(mixed $data, int $taskWorkerIndex = -1, ?callable $finishCallback = null): int|false"),
    builtin<wait_for_task>("taskwait(mixed $data, float $timeout = 0.5, int $taskWorkerIndex = -1): mixed"),
    builtin<wait_for_some_tasks>("taskWaitMulti(array $tasks, float $timeout = 0.5): array|false"),
    builtin<wait_for_tasks>("taskCo(array $tasks, float $timeout = 0.5): array|false"),
    builtin<finish_current_task>("finish(mixed $data): bool"),
    builtin<send_message>("sendMessage(mixed $message, int $dst_worker_id): bool"),
    builtin<stats>("stats(): array|false"), builtin<worker_id>("getWorkerId(): int|false"),
    builtin<worker_pid>("getWorkerPid(): int|false"), builtin<master_pid>("getMasterPid(): int"),
    builtin<manager_pid>("getManagerPid(): int"));

constexpr auto classes =
    builtin_table(builtin_class<Server>(R"(class Swoole\Server; unserializable dynamic)", members));
constexpr auto functions = builtin_table(builtin<cpu_count>("swoole_cpu_num(): int"));
constexpr auto class_aliases =
    builtin_table(alias("swoole_server", R"(Swoole\Server)"), alias("swoole_server_task", R"(Swoole\Server\Task)"));
constexpr auto constants =
    builtin_table(constant("SWOOLE_BASE", Mode::Base), constant("SWOOLE_PROCESS", Mode::Process),
                  constant("SWOOLE_SOCK_TCP", Tcp), constant("SWOOLE_TCP", Tcp), constant("SWOOLE_SOCK_TCP6", Tcp6),
                  constant("SWOOLE_TCP6", Tcp6), constant("SWOOLE_SOCK_UNIX_STREAM", UnixStream),
                  constant("SWOOLE_UNIX_STREAM", UnixStream), constant("SWOOLE_SSL", WithTls));

constexpr Builtins server_builtins{
    .functions = functions, .classes = classes, .constants = constants, .class_aliases = class_aliases};
constexpr std::array parts{&server_builtins,   &task_builtins,       &connection_list_builtins, &request_builtins,
                           &response_builtins, &web_server_builtins, &coroutine_server_builtins};

}  // namespace
}  // namespace server

extern constexpr Module server_module{"swoole", server::parts};

}  // namespace minphp
