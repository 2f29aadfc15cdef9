// The driver, and the class Pdo\Sqlite.
#include <unistd.h>

#include <algorithm>

#include "stdlib/databases/pdo_sqlite/database.h"
#include "stdlib/support/arguments.h"

namespace minphp {
namespace pdo_sqlite {
namespace {

// Runs `work` on the object's database, in a turn.
template <typename Work>
Value with_database(Call& call, Work work) {
  const auto database = std::static_pointer_cast<Database>(pdo::connection_of(call, "sqlite"));
  if (!database) return {};
  const pdo::Turn turn(*database);
  return turn ? Value(work(database)) : Value();
}

int arity_of(std::int64_t count) { return static_cast<int>(std::clamp<std::int64_t>(count, INT32_MIN, INT32_MAX)); }

Value create_function(Call& call, std::string_view name, const Callable& body, std::int64_t count, std::int64_t flags) {
  return with_database(call, [&](const auto& database) {
    return database->add_function(name, arity_of(count), static_cast<int>(flags), body, {});
  });
}

Value create_aggregate(Call& call, std::string_view name, const Callable& step, const Callable& finish,
                       std::int64_t count) {
  return with_database(
      call, [&](const auto& database) { return database->add_function(name, arity_of(count), 0, step, finish); });
}

Value create_collation(Call& call, std::string_view name, const Callable& compare) {
  return with_database(call, [&](const auto& database) { return database->add_collation(name, compare); });
}

void set_authorizer(Call& call, const std::optional<Callable>& authorizer) {
  with_database(call, [&](const auto& database) {
    database->set_authorizer(authorizer.value_or(Callable()));
    return nullptr;
  });
}

// An extension is native code, which no grant could confine. So it needs those that let a script run any program.
Result<void> load_extension(Call& call, const String& name) {
  if (name.empty()) return call.value_error(1, "must not be empty");
  if (!path_argument(call, 1, name)) return Failed{};
  System& system = call.vm().system;
  const bool is_granted = system.grants().processes && !system.confines_paths();
  const std::optional<std::string> path = is_granted ? system.canonical(name) : std::nullopt;
  with_database(call, [&](const auto& database) {
    if (!path) {
      call.vm().throw_new("PDOException", "Unable to load extension \"", name, "\"");
      return nullptr;
    }
    const LibraryScope scope(call.vm());
    char* problem = nullptr;
    sqlite3_db_config(database->handle(), SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 1, nullptr);
    if (sqlite3_load_extension(database->handle(), path->c_str(), nullptr, &problem) != SQLITE_OK) {
      const bool exists = problem != nullptr && access(path->c_str(), F_OK) == 0;
      call.vm().throw_new("PDOException", exists ? problem : concat("Unable to load extension \"", name, "\""));
    }
    sqlite3_free(problem);
    return nullptr;
  });
  return {};
}

Value open_blob(Call& call, const String& table, const String& column, std::int64_t row, const String* schema,
                std::int64_t flags) {
  if (!path_argument(call, 1, table) || !path_argument(call, 2, column)) return {};
  if (schema != nullptr && !path_argument(call, 4, *schema)) return {};
  const bool is_writable = (flags & SQLITE_OPEN_READWRITE) != 0;
  return with_database(call, [&](const auto& database) -> Value {
    sqlite3_blob* blob = nullptr;
    std::string problem;
    if (const LibraryScope scope(call.vm());
        sqlite3_blob_open(database->handle(), schema != nullptr ? schema->c_str() : "main", table.c_str(),
                          column.c_str(), row, is_writable ? 1 : 0, &blob) != SQLITE_OK) {
      problem = sqlite3_errmsg(database->handle());
    }
    if (blob != nullptr) return blob_stream(call.self(), database, *blob, is_writable);
    call.vm().warning("Unable to open blob: ", problem);
    return false;
  });
}

constexpr auto members = builtin_table(
    member("const int DETERMINISTIC = 2048"), member("const int OPEN_READONLY = 1"),
    member("const int OPEN_READWRITE = 2"), member("const int OPEN_CREATE = 4"),
    member("const int ATTR_OPEN_FLAGS = 1000"), member("const int ATTR_READONLY_STATEMENT = 1001"),
    member("const int ATTR_EXTENDED_RESULT_CODES = 1002"), member("const int ATTR_BUSY_STATEMENT = 1003"),
    member("const int ATTR_EXPLAIN_STATEMENT = 1004"), member("const int ATTR_TRANSACTION_MODE = 1005"),
    member("const int TRANSACTION_MODE_DEFERRED = 0"), member("const int TRANSACTION_MODE_IMMEDIATE = 1"),
    member("const int TRANSACTION_MODE_EXCLUSIVE = 2"), member("const int EXPLAIN_MODE_PREPARED = 0"),
    member("const int EXPLAIN_MODE_EXPLAIN = 1"), member("const int EXPLAIN_MODE_EXPLAIN_QUERY_PLAN = 2"),
    member("const int OK = 0"), member("const int DENY = 1"), member("const int IGNORE = 2"),
    builtin<create_aggregate>(
        "createAggregate(string $name, callable $step, callable $finalize, int $numArgs = -1): bool"),
    builtin<create_collation>("createCollation(string $name, callable $callback): bool"),
    builtin<create_function>(
        "createFunction(string $function_name, callable $callback, int $num_args = -1, int $flags = 0): bool"),
    builtin<load_extension>("loadExtension(string $name): void"),
    builtin<open_blob>(R"(openBlob(string $table, string $column, int $rowid, ?string $dbname = "main", )"
                       R"(int $flags = Pdo\Sqlite::OPEN_READONLY))"),
    builtin<set_authorizer>("setAuthorizer(?callable $callback): void"));

#define MINPHP_OLDER(name, parameters)             \
  "sqliteCreate" name "(string $name, " parameters \
  "): tentative bool deprecated since 8.5, use Pdo\\Sqlite::create" name "() instead"
constexpr auto older_methods = builtin_table(
    builtin<create_function>(MINPHP_OLDER("Function", "callable $callback, int $numArgs = -1, int $flags = 0")),
    builtin<create_aggregate>(MINPHP_OLDER("Aggregate", "callable $step, callable $finalize, int $numArgs = -1")),
    builtin<create_collation>(MINPHP_OLDER("Collation", "callable $callback")));
#undef MINPHP_OLDER

constexpr auto classes =
    builtin_table(builtin_class(R"(class Pdo\Sqlite extends PDO; unserializable sealed)", members));
constexpr pdo::Driver driver{{.classes = classes}, "sqlite", R"(Pdo\Sqlite)", Database::open, older_methods};
constexpr std::array<const Builtins*, 1> parts{&driver};

}  // namespace
}  // namespace pdo_sqlite

extern constexpr Module pdo_sqlite_module{"pdo_sqlite", pdo_sqlite::parts};

}  // namespace minphp
