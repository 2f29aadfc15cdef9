// The class PDO.
#include "stdlib/databases/pdo/objects.h"
#include "stdlib/support/own_methods.h"

namespace minphp::pdo {
namespace {

std::shared_ptr<Connection> connection_as_it_is(Call& call) {
  std::shared_ptr<Connection> connection = call.state<ConnectionObject>().connection;
  if (!connection) call.vm().throw_error(call.self().klass().display_name(), " object is uninitialized");
  return connection;
}

bool is_given(Call& call, const String& sql) {
  if (sql.empty()) call.value_error(1, "must not be empty");
  return !sql.empty();
}

// A statement object on which no constructor has run yet. Null on failure.
ObjectRef make_statement(Call& call, Connection& connection, const StatementClass& chosen, const String& sql,
                         const Array& options) {
  Vm& vm = call.vm();
  Class* klass = chosen.name ? vm.registry.require_class(chosen.name) : &vm.registry.builtin_class("PDOStatement");
  if (klass == nullptr) return nullptr;
  if (chosen.arguments && klass->magic.constructor == nullptr) {
    vm.throw_error("User-supplied statement does not accept constructor arguments");
    return nullptr;
  }
  ObjectRef object = instantiate(vm, *klass);
  if (!object) return nullptr;
  auto& state = object->state<StatementObject>();
  state.owner = ObjectRef(&call.self());
  state.style.mode = connection.fetch_mode;
  if (const Turn turn(connection); turn) state.statement = connection.prepare(call, sql, options);
  if (state.statement) return object;
  connection.report(call);
  return nullptr;
}

Value constructed(Vm& vm, ObjectRef statement, const StatementClass& chosen) {
  if (Function* constructor = statement->klass().magic.constructor) {
    Callable(*constructor, *statement).apply(vm, chosen.arguments.value_or(Array()));
  }
  return statement;
}

Value prepare(Call& call, const String& sql, const Array& options) {
  const std::shared_ptr<Connection> connection = connection_of(call);
  if (!connection || !is_given(call, sql)) return {};
  std::optional<StatementClass> chosen = call.state<ConnectionObject>().statement_class;
  if (const Value* given = options->find(attribute::statement_class)) {
    chosen = StatementClass::read(call, Value(given->dereferenced()), 0);
    if (!chosen) return {};
  }
  ObjectRef statement = make_statement(call, *connection, *chosen, sql, options);
  return statement ? constructed(call.vm(), std::move(statement), *chosen) : Value(false);
}

Value query(Call& call, const String& sql, std::optional<std::int64_t> mode, Variadic mode_arguments) {
  const std::shared_ptr<Connection> connection = connection_of(call);
  if (!connection || !is_given(call, sql)) return {};
  const StatementClass chosen = call.state<ConnectionObject>().statement_class;
  ObjectRef object = make_statement(call, *connection, chosen, sql, {});
  if (!object) return false;
  auto& state = object->state<StatementObject>();
  if (mode && !set_fetch_style(call, state, *mode, 2, mode_arguments)) return false;
  if (run_statement(call, *state.statement)) return constructed(call.vm(), std::move(object), chosen);
  connection->error = state.statement->error;
  return connection->report(call);
}

Value execute(Call& call, const String& sql) {
  const std::shared_ptr<Connection> connection = is_given(call, sql) ? connection_of(call) : nullptr;
  if (!connection) return {};
  std::optional<std::int64_t> changed;
  if (const Turn turn(*connection); turn) changed = connection->execute(call, sql);
  return changed ? Value(*changed) : Value(connection->report(call));
}

// For a method that asks the driver for a string.
template <typename Ask>
Value string_from_driver(Call& call, Ask ask) {
  const std::shared_ptr<Connection> connection = connection_of(call);
  if (!connection) return {};
  String answer;
  if (const Turn turn(*connection); turn) answer = ask(*connection);
  return answer ? Value(std::move(answer)) : Value(connection->report(call));
}

Value quote(Call& call, std::string_view text, std::int64_t type) {
  return string_from_driver(
      call, [&](Connection& connection) { return connection.quote(call, text, type, connection.error); });
}

Value last_insert_id(Call& call, std::optional<std::string_view> sequence) {
  return string_from_driver(call, [&](Connection& connection) { return connection.last_insert_id(call, sequence); });
}

bool in_transaction(Call& call) {
  const std::shared_ptr<Connection> connection = connection_as_it_is(call);
  return connection && connection->is_in_transaction();
}

// `ending` is the SQL that ends a transaction; without it one is begun.
bool control_transaction(Call& call, std::string_view ending) {
  const std::shared_ptr<Connection> connection = connection_as_it_is(call);
  if (!connection) return false;
  bool is_done = false;
  if (const Turn turn(*connection); !turn) {
    return false;
  } else if (connection->is_in_transaction() == ending.empty()) {
    call.vm().throw_new("PDOException",
                        ending.empty() ? "There is already an active transaction" : "There is no active transaction");
  } else {
    is_done = ending.empty() ? connection->begin(call) : connection->execute(call, call.string(ending)).has_value();
  }
  return is_done || connection->report(call);
}
bool begin_transaction(Call& call) { return control_transaction(call, {}); }
bool commit(Call& call) { return control_transaction(call, "COMMIT"); }
bool roll_back(Call& call) { return control_transaction(call, "ROLLBACK"); }

Value error_code(Call& call) {
  const std::shared_ptr<Connection> connection = connection_as_it_is(call);
  return connection ? connection->error.state(call.heap()) : Value();
}

Value error_info(Call& call) {
  const std::shared_ptr<Connection> connection = connection_as_it_is(call);
  return connection ? connection->error.info(call.heap()) : Value();
}

bool set_attribute(Call& call, std::int64_t number, const Value& value) {
  return connection_of(call) && apply_attribute(call, call.state<ConnectionObject>(), number, value, 2);
}

#define MINPHP_LOGIN "(string $dsn, ?string $username = null, ?string $password = null, ?array $options = null)"
constexpr Builtin members[] = {
#include "stdlib/databases/pdo/class_constants.def"
    builtin<construct_connection>("__construct" MINPHP_LOGIN " sensitive $password"),
    builtin<connect>("static connect" MINPHP_LOGIN ": static sensitive $password"),
    builtin<begin_transaction>("beginTransaction(): tentative bool"),
    builtin<commit>("commit(): tentative bool"),
    builtin<error_code>("errorCode(): tentative ?string"),
    builtin<error_info>("errorInfo(): tentative array"),
    builtin<execute>("exec(string $statement): tentative int|false"),
    builtin<attribute_of>("getAttribute(int $attribute): tentative mixed"),
    builtin<available_drivers>("static getAvailableDrivers(): tentative array"),
    builtin<in_transaction>("inTransaction(): tentative bool"),
    builtin<last_insert_id>("lastInsertId(?string $name = null): tentative string|false"),
    builtin<prepare>("prepare(string $query, array $options = []): tentative PDOStatement|false"),
    builtin<query>(
        "query(string $query, ?int $fetchMode = null, mixed ...$fetchModeArgs): tentative PDOStatement|false"),
    builtin<quote>("quote(string $string, int $type = PDO::PARAM_STR): tentative string|false"),
    builtin<roll_back>("rollBack(): tentative bool"),
    builtin<set_attribute>("setAttribute(int $attribute, mixed $value): tentative bool"),
};
#undef MINPHP_LOGIN

constexpr auto exception_members =
    builtin_table(member("protected $code = 0"), member("public ?array $errorInfo = null"));

constexpr auto classes = builtin_table(builtin_class("class PDOException extends RuntimeException", exception_members),
                                       builtin_class<ConnectionObject>("class PDO; unserializable", members));
constexpr auto functions = builtin_table(builtin<available_drivers>("pdo_drivers(): array"));

}  // namespace

constexpr Builtins connection_builtins{.functions = functions, .classes = classes};

void ConnectionObject::trace(Tracer& tracer) const {
  if (statement_class.arguments) tracer(*statement_class.arguments);
  // A persistent connection may have other owners.
  if (connection && !connection->is_persistent) connection->trace(tracer);
}

Function* ConnectionObject::own_method(Vm& vm, std::string_view name) {
  return connection ? method_from_rows(vm, connection->driver->instance_methods, name, "PDO") : nullptr;
}

std::shared_ptr<Connection> connection_of(Call& call, std::string_view driver) {
  std::shared_ptr<Connection> connection = connection_as_it_is(call);
  if (!connection) return nullptr;
  // A call site remembers a method by the object's class, which does not tell the driver.
  if (!driver.empty() && connection->driver->name != driver) {
    call.vm().throw_error("Call to undefined method ", call.frame().function->qualified_name(), "()");
    return nullptr;
  }
  connection->error.clear();
  return connection;
}

}  // namespace minphp::pdo
