// Swoole\Coroutine\Http\Server: it serves from the coroutine that starts it, and leaves processes and signals alone.
#include "stdlib/servers/server/web/response.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {
namespace {

struct Route {
  String prefix;
  Callable handler;
};

struct CoroutineServer final : BuiltinState {
  enum Slot : std::uint8_t { HostSlot, PortSlot, SslSlot, SettingsSlot };

  void trace(Tracer& tracer) const override {
    for (const Route& route : routes) route.handler.trace(tracer);
    tracer(settings.given);
  }

  Settings settings;
  Listener listener;
  std::vector<Route> routes;   // the longest first
  Trigger* on_stop = nullptr;  // while it runs
};

class RoutedSite final : public Site {
 public:
  RoutedSite(Vm& vm, const std::vector<Route>& routes) : Site(vm), routes_(routes) {}

  Strand* answer(Connection& connection, const ObjectRef& request, const ObjectRef& response) override {
    const std::string_view path = request->state<Request>().path;
    for (const Route& route : routes_) {
      if (!equals_ignoring_case(path.substr(0, route.prefix.size()), route.prefix)) continue;
      return make_request_handler(connection, route.handler, request, response);
    }
    response->state<Response>().set_status(404);
    response->state<Response>().end();
    return nullptr;
  }

 private:
  const std::vector<Route>& routes_;
};

Result<void> construct(Call& call, const String& host, std::int64_t port, bool is_encrypted, bool reuses_port) {
  auto& server = call.state<CoroutineServer>();
  if (server.listener.socket || server.on_stop != nullptr) {
    return call.vm().throw_error("Constructor of ", call.self().klass().display_name(), " can only be called once");
  }
  if (port < 0 || port > UINT16_MAX) return call.value_error(2, "must be between 0 and 65535");
  Listener listener{.is_encrypted = is_encrypted};
  if (!listener.open(call, host, port, reuses_port) || server.on_stop != nullptr) return {};
  server.listener = std::move(listener);
  assign(call.vm(), call.self().slot(CoroutineServer::HostSlot), host);
  assign(call.vm(), call.self().slot(CoroutineServer::PortSlot), server.listener.port);
  assign(call.vm(), call.self().slot(CoroutineServer::SslSlot), is_encrypted);
  return {};
}

bool set(Call& call, const Array& options) {
  auto& server = call.state<CoroutineServer>();
  if (server.on_stop != nullptr) call.warning("server is running, so this can no longer be changed");
  return server.on_stop == nullptr && server.settings.add(call, options, false) &&
         assign(call.vm(), call.self().slot(CoroutineServer::SettingsSlot), server.settings.given);
}

void handle(Call& call, const String& prefix, Callable handler) {
  std::vector<Route>& routes = call.state<CoroutineServer>().routes;
  for (Route& route : routes) {
    if (equals_ignoring_case(route.prefix, prefix)) return std::swap(route.handler, handler);
  }
  const auto is_shorter = [&](const Route& route) { return route.prefix.size() < prefix.size(); };
  routes.insert(std::find_if(routes.begin(), routes.end(), is_shorter), {prefix, std::move(handler)});
}

Result<bool> start(Call& call) {
  Vm& vm = call.vm();
  auto& server = call.state<CoroutineServer>();
  const auto refuse = [&vm](std::string_view why) {
    return vm.throw_new("Swoole\\Exception", "The server cannot start: ", why);
  };
  if (server.on_stop != nullptr) return refuse("it has been started already");
  if (!server.listener.socket) return refuse("it is not listening");

  Dispatcher dispatcher(vm);
  Deadline give_up_at = never;
  Trigger on_stop(dispatcher,
                  [&] { give_up_at = std::min(give_up_at, deadline_after(server.settings.max_wait_time)); });
  server.on_stop = &on_stop;
  const std::shared_ptr<Sessions> sessions =
      Sessions::map(1, static_cast<std::size_t>(server.settings.max_connections));
  if (!sessions) refuse(std::strerror(errno));
  if (sessions && server.listener.configure(call, server.settings)) {
    const auto handlers = std::make_shared<Handlers>(vm, server.settings);
    const HandoverQueue no_handovers;
    RoutedSite site(vm, server.routes);
    Service service({dispatcher, server.settings, server.listener, no_handovers, *sessions, 0, handlers}, site);
    while (give_up_at == never && dispatcher.turn()) {
    }
    service.drain(Service::Ending::Stopped);
    while (give_up_at != never && !service.is_empty() && monotonic_nanoseconds() < give_up_at &&
           dispatcher.turn(deadline_after(leaving_poll_period))) {
    }
    service.give_up();
    handlers->is_serving = false;
  }
  server.on_stop = nullptr;
  return true;
}

void shutdown(Call& call) {
  auto& server = call.state<CoroutineServer>();
  if (server.on_stop != nullptr) server.on_stop->schedule();
}

constexpr auto members = builtin_table(
    member("public $host = null"), member("public $port = -1"), member("public $ssl = false"),
    member("public $settings = null"),
    builtin<construct>("__construct(string $host, int $port = 0, bool $ssl = false, bool $reuse_port = false)"),
    builtin<set>("set(array $settings): bool"), builtin<handle>("handle(string $pattern, callable $callback): void"),
    builtin<start>("start(): bool"), builtin<shutdown>("shutdown(): void"));
constexpr auto classes = builtin_table(
    builtin_class<CoroutineServer>(R"(final class Swoole\Coroutine\Http\Server; unserializable)", members));
constexpr auto class_aliases = builtin_table(alias(R"(Co\Http\Server)", R"(Swoole\Coroutine\Http\Server)"));

}  // namespace

extern constexpr Builtins coroutine_server_builtins{.classes = classes, .class_aliases = class_aliases};

}  // namespace minphp::server
