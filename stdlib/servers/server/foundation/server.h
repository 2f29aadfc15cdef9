// The state of a Swoole\Server and of its subclasses, which differ only in their Application.
#pragma once

#include <array>
#include <memory>

#include "stdlib/servers/server/foundation/link.h"
#include "stdlib/servers/server/foundation/service.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {

// clang-format off
#define MINPHP_SERVER_EVENTS(X)                                                                        \
  X(Start) X(ManagerStart) X(BeforeReload) X(AfterReload) X(WorkerError) X(BeforeShutdown)             \
  X(ManagerStop) X(Shutdown) X(WorkerStart) X(WorkerExit) X(WorkerStop) X(Task) X(Finish)              \
  X(PipeMessage) X(Connect) X(Receive) X(Close) X(Request) X(Handshake) X(Open) X(Message)
// clang-format on
#define MINPHP_ENUMERATOR(name) name,
#define MINPHP_NAME(name) std::string_view(#name),
enum class Event : std::uint8_t { MINPHP_SERVER_EVENTS(MINPHP_ENUMERATOR) };
constexpr std::array event_names{MINPHP_SERVER_EVENTS(MINPHP_NAME)};
#undef MINPHP_NAME
#undef MINPHP_ENUMERATOR
#undef MINPHP_SERVER_EVENTS

// SWOOLE_BASE and SWOOLE_PROCESS. They differ only in the default number of workers.
enum class Mode : std::uint8_t { Base = 1, Process = 2 };
enum class Delivery : std::uint8_t { Send, SendAndClose, Abort };

class Server;
class Tasks;

// What this process is to a running server: the supervisor or a worker.
class Role {
 public:
  // To the supervisor, or through it.
  virtual void post(Message message) = 0;
  // Parks the caller while much that has been posted is still unsent.
  virtual void wait_for_room() {}
  // Null where this process has no connections, or no task workers to talk to.
  virtual Service* service() { return nullptr; }
  virtual Tasks* tasks() { return nullptr; }

 protected:
  ~Role() = default;
};

struct ServerKind {
  Event required_event;
  std::unique_ptr<Application> (*make_application)(Server& server);
};

class Server final : public BuiltinState {
 public:
  enum Slot : std::uint8_t {
    SettingSlot,
    ConnectionsSlot,
    HostSlot,
    PortSlot,
    TypeSlot,
    SslSlot,
    ModeSlot,
    MasterPidSlot,
    ManagerPidSlot,
    WorkerIdSlot,
    TaskWorkerSlot,
    WorkerPidSlot,
  };

  explicit Server(Vm& engine) : vm(engine) {}
  void trace(Tracer& tracer) const override;

  // The constructor of any kind.
  void construct(Call& call, const ServerKind& of_kind, std::string_view host, std::int64_t port, std::int64_t in_mode,
                 std::int64_t socket_type);
  // Returns when the server has stopped, and in a worker's process never.
  void run(Call& call);

  [[nodiscard]] ObjectRef object() const { return ObjectRef(&Object::holding(*this)); }
  void set_property(Slot slot, Value value) const;
  [[nodiscard]] const Callable& handler(Event event) const { return callbacks[static_cast<std::size_t>(event)]; }
  // A routine for the event's handler, or null if there is none. The server is the first of the arguments.
  [[nodiscard]] Strand* announce(Event event, Arguments arguments) const;
  // For the last events of a process: it calls the handler in this strand, and so waits for it.
  void call_handler(Event event, Arguments arguments) const;

  // Null unless the connection is open, in any process.
  [[nodiscard]] const Session* find_session(std::int64_t id) const;
  // To a connection of any process. It may park the caller.
  bool deliver(std::int64_t id, String bytes, Delivery delivery = Delivery::Send) const;

  Vm& vm;
  const ServerKind* kind = nullptr;  // null until the constructor has run
  Mode mode = Mode::Base;
  Settings settings;
  Listener listener;
  std::array<Callable, event_names.size()> callbacks;

  // From start() on.
  std::int32_t worker_count = 0;
  std::int32_t worker_id = -1;
  std::int32_t master_pid = 0;
  std::int32_t manager_pid = 0;  // the master's, if there are workers
  std::shared_ptr<Sessions> sessions;
  std::shared_ptr<Handlers> handlers;
  HandoverQueue handovers;
  Role* role = nullptr;  // null unless it is running
};

// Null, after a warning, unless the server whose method this is runs.
Server* running(Call& call);
// The part of deliver() that the connection's own process does.
bool deliver_here(Connection& connection, String bytes, Delivery delivery, bool may_wait);

// Lets a Swoole\Connection\Iterator see the table.
void share_sessions(const Value& connection_list, std::shared_ptr<Sessions> sessions);
// Those that this process may run on.
std::int64_t processor_count();

// A subclass's constructor.
template <const ServerKind& kind>
void construct_server(Call& call, std::string_view host, std::int64_t port, std::int64_t mode, std::int64_t type) {
  call.state<Server>().construct(call, kind, host, port, mode, type);
}
#define MINPHP_SERVER_CONSTRUCTOR \
  R"(__construct(string $host = "0.0.0.0", int $port = 0, int $mode = SWOOLE_BASE, int $sock_type = SWOOLE_SOCK_TCP))"

// SWOOLE_SOCK_ constants, and SWOOLE_SSL.
enum SocketType : std::uint16_t { Tcp = 1, Tcp6 = 3, UnixStream = 5, WithTls = 512 };

extern const ServerKind tcp_kind;
extern const Builtins connection_list_builtins;
extern const Builtins task_builtins;

}  // namespace minphp::server
