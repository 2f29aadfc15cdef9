// $server->connections. Each foreach walks a copy, so it may wait, and several may run at once.
#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/servers/server/foundation/server.h"

namespace minphp::server {
namespace {

struct ConnectionList final : BuiltinState {
  std::shared_ptr<Sessions> sessions;  // null until the server has started
};

std::vector<std::int64_t> ids_of(const Call& call) {
  const std::shared_ptr<Sessions>& sessions = call.state<ConnectionList>().sessions;
  return sessions ? sessions->ids() : std::vector<std::int64_t>();
}

Value iterate_ids(Call& call) {
  Array list(call.heap());
  for (const std::int64_t id : ids_of(call)) list->append(id);
  return swoole::make_iterator(call.vm(), "ArrayIterator", std::move(list));
}

std::int64_t count_ids(Call& call) { return std::ssize(ids_of(call)); }

constexpr auto methods =
    builtin_table(builtin<iterate_ids>("getIterator(): Iterator"), builtin<count_ids>("count(): int"));
constexpr auto classes = builtin_table(builtin_class<ConnectionList>(
    R"(final class Swoole\Connection\Iterator implements IteratorAggregate, Countable; unserializable)", methods));

}  // namespace

void share_sessions(const Value& connection_list, std::shared_ptr<Sessions> sessions) {
  auto* list = connection_list.is_object() ? state_if<ConnectionList>(connection_list.as_object()) : nullptr;
  if (list != nullptr) list->sessions = std::move(sessions);
}

extern constexpr Builtins connection_list_builtins{.classes = classes};

}  // namespace minphp::server
