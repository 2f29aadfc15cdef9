// Swoole\Coroutine\MySQL and its statements. A method fails by giving false, with the reason in `errno` and `error`.
#include <memory>

#include "stdlib/concurrency/coroutine/swoole.h"
#include "stdlib/databases/mysql/connection.h"
#include "stdlib/databases/mysql/settings.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace mysql {
namespace {

using Phase = Connection::Phase;

// Both classes start with the same properties.
enum Slot : std::uint8_t { AffectedRows, InsertId, ErrorText, ErrorCode, FirstOwn };
enum ClientSlot : std::uint8_t { ServerInfo = FirstOwn, Socket, Connected, ConnectErrorCode, ConnectErrorText };
constexpr std::size_t statement_id_slot = FirstOwn;

struct Client final : BuiltinState {
  std::shared_ptr<Connection> connection;
  bool defers = false;
  bool fetch_mode = false;
};

struct Statement final : BuiltinState {
  static constexpr std::string_view refuses_new = "Use Swoole\\Coroutine\\MySQL::prepare() to make a statement";

  ~Statement() override {
    if (handle != nullptr && connection->is_open()) connection->discard(*handle);
  }
  void trace(Tracer& tracer) const override { tracer(client); }

  ObjectRef client;
  std::shared_ptr<Connection> connection;  // the client may have another by now
  MYSQL_STMT* handle = nullptr;
};

Value unsigned_value(Heap& heap, std::uint64_t number) {
  return number <= INT64_MAX ? Value(number) : Value(String(heap, std::to_string(number)));
}

// One method call on a client or a statement, which has the connection to itself.
class Exchange {
 public:
  Exchange(Call& call, double timeout) : call_(call), statement_(state_if<Statement>(call.self())) {
    client_ = statement_ != nullptr ? statement_->client : ObjectRef(&call.self());
    connection_ = statement_ != nullptr ? statement_->connection : client().connection;
    if (!connection_) connection_ = std::make_shared<Connection>(call.vm());
    timeout_ = timeout != 0 ? timeout : call.vm().state<swoole::Options>().socket_read_timeout;
  }

  // Runs `step` on an open connection, and then updates the properties.
  template <typename Step>
  Value run(Step step) {
    if (!claim()) return false;
    Value result = connection_->is_open() ? Value(step(*connection_))
                                          : Value(connection_->fail({CR_CONNECTION_ERROR, "MySQL is not connected"}));
    release();
    return result;
  }

  bool connect(const Settings& settings) {
    if (!claim()) return false;
    connection_->close();
    connection_->is_in_use = false;  // its statements outlive it
    connection_ = client().connection = std::make_shared<Connection>(call_.vm());
    client().fetch_mode = settings.fetch_mode;
    connection_->types_text_rows = settings.strict_type;
    claim();
    const bool is_open = connection_->open(call_, settings.login);
    const Error error = connection_->error;
    release();
    client_->slot(ConnectErrorCode) = error.code;
    client_->slot(ConnectErrorText) = call_.string(error.message());
    return is_open;
  }

  // What a command gives once it has been sent.
  Value answer_or_defer() { return client().defers ? Value(true) : answer(); }

  Value answer() {
    if (!connection_->receive()) return false;
    return connection_->is_preparing() ? make_statement() : result();
  }

  // The result that has just begun.
  Value result() {
    if (connection_->phase() == Phase::Rows) return client().fetch_mode ? Value(true) : remaining_rows();
    counts_ = {connection_->affected_rows(), connection_->insert_id()};
    return true;
  }

  Value remaining_rows() {
    Array rows(call_.heap());
    for (Value row; !(row = connection_->fetch_row()).is_null();) {
      if (row.is_false()) return false;
      rows->append(std::move(row));
    }
    return rows;
  }

  // A statement reads only its own results. The client reads any, so those of a dropped statement too.
  [[nodiscard]] bool is_at(Phase phase) const {
    return connection_->phase() == phase &&
           (statement_ == nullptr || (statement_->handle != nullptr && statement_->handle == connection_->statement()));
  }

 private:
  [[nodiscard]] Client& client() const { return client_->state<Client>(); }

  bool claim() {
    if (std::exchange(connection_->is_in_use, true)) {
      call_.vm().throw_error("The MySQL connection is in use by another coroutine");
      return false;
    }
    connection_->error = {};
    connection_->deadline = swoole::timeout_deadline(timeout_);
    return true;
  }

  // Overwriting a property can run a destructor, so the connection is left first.
  void release() {
    connection_->is_in_use = false;
    const Error error = std::move(connection_->error);
    if (connection_ == client().connection) {
      const int socket = connection_->is_open() ? connection_->descriptor() : -1;
      client_->slot(Socket) = socket;
      client_->slot(Connected) = socket >= 0;
    }
    report_to(*client_, error);
    if (statement_ != nullptr) report_to(call_.self(), error);
  }

  void report_to(Object& object, const Error& error) const {
    object.slot(ErrorCode) = error.code;
    object.slot(ErrorText) = call_.string(error.message());
    if (!counts_) return;
    object.slot(AffectedRows) = unsigned_value(call_.heap(), counts_->first);
    object.slot(InsertId) = unsigned_value(call_.heap(), counts_->second);
  }

  Value make_statement() {
    const ObjectRef object = instantiate(call_.vm(), R"(Swoole\Coroutine\MySQL\Statement)");
    if (!object) return false;
    auto& made = object->state<Statement>();
    made.client = client_;
    made.connection = connection_;
    made.handle = connection_->statement();
    object->slot(statement_id_slot) = made.handle->stmt_id;
    return object;
  }

  Call& call_;
  Statement* statement_;
  ObjectRef client_;
  std::shared_ptr<Connection> connection_;
  double timeout_;
  std::optional<std::pair<std::uint64_t, std::uint64_t>> counts_;  // rows affected, and the id inserted
};

void construct_client(Call& /*call*/) {}

bool connect(Call& call, const Array& options) {
  const std::optional<Settings> settings = Settings::read(call.vm(), options);
  if (!settings) return false;
  // Unlike Swoole's, it leaves out the password, which would show in every dump of the client.
  Array shown = options;
  shown.edit(call.heap()).remove(call.string("password"));
  call.self().slot(ServerInfo) = std::move(shown);
  return Exchange(call, settings->timeout).connect(*settings);
}

bool close_client(Call& call) {
  const std::shared_ptr<Connection> connection = call.state<Client>().connection;
  if (!connection) return true;
  if (connection->is_in_use) {
    connection->interrupt();
    call.state<Client>().connection = nullptr;
  } else {
    connection->close();
  }
  call.self().slot(Socket) = -1;
  call.self().slot(Connected) = false;
  return true;
}

bool get_defer(Call& call) { return call.state<Client>().defers; }
bool set_defer(Call& call, bool defers) {
  call.state<Client>().defers = defers;
  return true;
}

template <bool (Connection::*send)(const String&)>
Value send_sql(Call& call, const String& sql, double timeout) {
  Exchange exchange(call, timeout);
  return exchange.run(
      [&](Connection& connection) { return (connection.*send)(sql) ? exchange.answer_or_defer() : false; });
}

Value control_transaction(Call& call, std::string_view sql, double timeout) {
  Exchange exchange(call, timeout);
  return exchange.run(
      [&](Connection& connection) { return connection.send_query(call.string(sql)) && connection.receive(); });
}
Value begin(Call& call, double timeout) { return control_transaction(call, "BEGIN", timeout); }
Value commit(Call& call, double timeout) { return control_transaction(call, "COMMIT", timeout); }
Value roll_back(Call& call, double timeout) { return control_transaction(call, "ROLLBACK", timeout); }

// It sends nothing, so coroutines that share a client may call it at any time.
Result<Value> escape(Call& call, std::string_view text, std::int64_t flags) {
  if (flags != 0) return call.value_error(2, "must be 0");
  const std::shared_ptr<Connection>& connection = call.state<Client>().connection;
  if (connection && connection->is_open()) return connection->escape(text);
  return call.vm().throw_new(R"(Swoole\Coroutine\MySQL\Exception)",
                             "escape() needs a connection, for its character set");
}

Value receive(Call& call, double timeout) {
  Exchange exchange(call, timeout);
  return exchange.run([&](Connection& connection) {
    return exchange.is_at(Phase::Sent) ? exchange.answer() : connection.fail({ENOMSG, "no message to receive"});
  });
}

Value fetch(Call& call, double timeout) {
  Exchange exchange(call, timeout);
  return exchange.run(
      [&](Connection& connection) { return exchange.is_at(Phase::Rows) ? connection.fetch_row() : nullptr; });
}

Value fetch_all(Call& call, double timeout) {
  Exchange exchange(call, timeout);
  return exchange.run(
      [&](Connection& /*connection*/) { return exchange.is_at(Phase::Rows) ? exchange.remaining_rows() : nullptr; });
}

Value next_result(Call& call, double timeout) {
  Exchange exchange(call, timeout);
  return exchange.run([&](Connection& connection) -> Value {
    while (exchange.is_at(Phase::Rows)) {
      if (connection.fetch_row().is_false()) return false;
    }
    if (!exchange.is_at(Phase::MoreResults)) return nullptr;
    return connection.next_result() ? exchange.result() : false;
  });
}

Result<Value> execute(Call& call, const Array* given, double timeout) {
  const auto& statement = call.state<Statement>();
  Array parameters(call.heap());
  for (const auto [key, element] : given != nullptr ? *given : Array()) {
    const Value value = element.dereferenced();
    if (value.is_array() || value.is_resource()) {
      return call.type_error(1, "must hold only scalars, null and Stringable objects, ", type_name(value), " given");
    }
    parameters->append(value.is_object() ? Value(to_string(call.vm(), value)) : value);
    if (call.failed()) return Failed{};
  }
  Exchange exchange(call, timeout);
  return exchange.run([&](Connection& connection) {
    if (statement.handle == nullptr) return Value(connection.fail({CR_STMT_CLOSED, "The statement has been closed"}));
    return connection.send_execute(*statement.handle, parameters) ? exchange.answer_or_defer() : false;
  });
}

bool close_statement(Call& call) {
  auto& statement = call.state<Statement>();
  if (statement.handle == nullptr || !statement.connection->is_open()) return true;
  statement.connection->discard(*std::exchange(statement.handle, nullptr));
  return true;
}

template <typename... Own>
consteval auto members_with(Own... own) {
  return builtin_table(
      member("public $affected_rows = 0"), member("public $insert_id = 0"), member("public $error = ''"),
      member("public $errno = 0"), own...,
      builtin<receive>("recv(float $timeout = 0): tentative Swoole\\Coroutine\\MySQL\\Statement|array|bool"),
      builtin<fetch>("fetch(float $timeout = 0): tentative array|false|null"),
      builtin<fetch_all>("fetchAll(float $timeout = 0): tentative array|false|null"),
      builtin<next_result>("nextResult(float $timeout = 0): tentative array|bool|null"));
}

constexpr auto client_members = members_with(
    member("public $serverInfo = null"), member("public $sock = -1"), member("public $connected = false"),
    member("public $connect_errno = 0"), member("public $connect_error = ''"),
    builtin<construct_client>("__construct()"), builtin<connect>("connect(array $server_config): tentative bool"),
    builtin<close_client>("close(): tentative bool"),
    builtin<send_sql<&Connection::send_query>>("query(string $sql, float $timeout = 0): tentative array|bool"),
    builtin<send_sql<&Connection::send_prepare>>(
        "prepare(string $query, float $timeout = 0): tentative Swoole\\Coroutine\\MySQL\\Statement|bool"),
    builtin<begin>("begin(float $timeout = 0): tentative bool"),
    builtin<commit>("commit(float $timeout = 0): tentative bool"),
    builtin<roll_back>("rollback(float $timeout = 0): tentative bool"),
    builtin<escape>("escape(string $string, int $flags = 0): tentative string"),
    builtin<get_defer>("getDefer(): tentative bool"),
    builtin<set_defer>("setDefer(bool $defer = true): tentative bool"));

constexpr auto statement_members =
    members_with(member("public $id = 0"),
                 builtin<execute>("execute(?array $params = null, float $timeout = 0): tentative array|bool"),
                 builtin<close_statement>("close(): tentative bool"));

constexpr auto classes = builtin_table(
    builtin_class<Client>(R"(class Swoole\Coroutine\MySQL; unserializable dynamic)", client_members),
    builtin_class<Statement>(R"(final class Swoole\Coroutine\MySQL\Statement; unserializable)", statement_members),
    builtin_class(R"(class Swoole\Coroutine\MySQL\Exception extends Swoole\Exception)"));

constexpr auto class_aliases = builtin_table(alias(R"(Co\MySQL)", R"(Swoole\Coroutine\MySQL)"),
                                             alias(R"(Co\MySQL\Statement)", R"(Swoole\Coroutine\MySQL\Statement)"),
                                             alias(R"(Co\MySQL\Exception)", R"(Swoole\Coroutine\MySQL\Exception)"));

#define MINPHP_CLIENT_ERROR(name) constant("SWOOLE_MYSQLND_" #name, name)
constexpr auto constants =
    builtin_table(MINPHP_CLIENT_ERROR(CR_UNKNOWN_ERROR), MINPHP_CLIENT_ERROR(CR_CONNECTION_ERROR),
                  MINPHP_CLIENT_ERROR(CR_SERVER_GONE_ERROR), MINPHP_CLIENT_ERROR(CR_OUT_OF_MEMORY),
                  MINPHP_CLIENT_ERROR(CR_SERVER_LOST), MINPHP_CLIENT_ERROR(CR_COMMANDS_OUT_OF_SYNC),
                  MINPHP_CLIENT_ERROR(CR_MALFORMED_PACKET), MINPHP_CLIENT_ERROR(CR_INVALID_PARAMETER_NO));
#undef MINPHP_CLIENT_ERROR

constexpr Builtins builtins{.classes = classes, .constants = constants, .class_aliases = class_aliases};
constexpr std::array parts{&builtins};

}  // namespace
}  // namespace mysql

extern constexpr Module mysql_module{"swoole", mysql::parts};

}  // namespace minphp
