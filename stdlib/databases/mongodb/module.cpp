// The legacy MongoDB driver's API on libmongoc. MongoClient and MongoDB are here.
#include "stdlib/databases/mongodb/scope.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace mongodb {

extern const Builtins collection_builtins;
extern const Builtins cursor_builtins;
extern const Builtins type_builtins;

namespace {

constexpr std::size_t connected_slot = 0;

bool connect(Call& call, const Scope& scope) {
  const bool is_connected = Server::connect(call, scope.server);
  call.self().slot(connected_slot) = is_connected;
  return is_connected;
}

void construct_client(Call& call, std::optional<std::string_view> address, const Array& options) {
  Scope scope;
  scope.server = Server::at(call.vm(), address && !address->empty() ? *address : "localhost:27017", options);
  if (!scope.server) return;
  scope.database = call.string("admin");
  call.state<Scope>() = scope;
  const Value* connects = options->find_text("connect");
  if (connects == nullptr || is_truthy(connects->dereferenced())) connect(call, scope);
}

bool close_client(Call& call, const Scope& scope, const Value& /*all*/) {
  scope.server->close_idle_connections();
  call.self().slot(connected_slot) = false;
  return true;
}

String hosts(Call& call, const Scope& scope) {
  StringBuilder text(call.heap());
  for (const mongoc_host_list_t* host = mongoc_uri_get_hosts(scope.server->uri()); host != nullptr; host = host->next) {
    text << std::string_view(host->host_and_port) << (host->next != nullptr ? "," : "");
  }
  return text.finish();
}

void place_database(Call& call, Object& database, Object& client, const String& name) {
  using namespace std::string_view_literals;
  constexpr std::size_t longest_name = 63;
  std::optional<Scope> scope = Scope::of(call.vm(), client);
  if (!scope) return;
  if (name.empty() || name.size() > longest_name ||
      name.view().find_first_of("\0 ./\\\""sv) != std::string_view::npos ||
      !bson_utf8_validate(name.c_str(), name.size(), false)) {
    refuse(call.vm(), BadName, "Database name is empty, too long or contains invalid characters");
    return;
  }
  scope->database = name;
  database.state<Scope>() = *scope;
}

ObjectRef select_database(Call& call, const String& name) {
  ObjectRef database = instantiate(call.vm(), "MongoDB");
  if (database) place_database(call, *database, call.self(), name);
  return database;
}

ObjectRef select_collection_in(Call& call, const Value& database, const String& name) {
  const ObjectRef selected =
      database.is_object() ? ObjectRef(&database.as_object()) : select_database(call, database.as_string());
  return call.failed() ? nullptr : make_collection(call, *selected, name);
}

Value list_databases(Call& call, const Scope& scope) {
  return scope.result_of(call, Document(call.vm()).add("listDatabases", 1), nullptr);
}

void construct_database(Call& call, Object& client, const String& name) {
  place_database(call, call.self(), client, name);
}
String database_name(Call& /*call*/, const Scope& scope) { return scope.database; }
ObjectRef select_collection(Call& call, const String& name) { return make_collection(call, call.self(), name); }

ObjectRef create_collection(Call& call, const Scope& scope, const String& name, const Array& options) {
  ObjectRef collection = select_collection(call, name);
  scope.result_of(call, Document(call.vm()).add("create", name).add_all(options), nullptr);
  return collection;
}

Value run_command(Call& call, const Scope& scope, const Value& command, const Array& given) {
  Options options(call.vm(), given);
  const Timeout timeout = options.take_timeout();
  return options.finish() ? scope.reply_to(call, Document(call.vm()).add_all(command), timeout) : Value();
}

Value drop_database(Call& call, const Scope& scope) {
  return scope.reply_to(call, Document(call.vm()).add("dropDatabase", 1));
}

Value drop_collection(Call& call, const Scope& scope, const Value& collection) {
  const std::optional<Scope> given =
      collection.is_object() ? Scope::of(call.vm(), collection.as_object()) : std::nullopt;
  return scope.reply_to(call, Document(call.vm()).add("drop", given ? Value(given->collection) : collection));
}

Array collection_names(Call& call, const Scope& scope) {
  Results results(call.vm(), scope);
  Array names(call.heap());
  if (!results.start(call, Document(call.vm()).add("listCollections", 1).add("nameOnly", true))) return names;
  for (Value found; (found = results.next(call)).is_array();) {
    const Value* name = found.as_array()->find_text("name");
    if (name != nullptr && name->is_string() && !name->as_string().view().starts_with("system.")) names->append(*name);
  }
  return names;
}

Array list_collections(Call& call, const Scope& scope) {
  Array collections(call.heap());
  for (const auto [key, name] : collection_names(call, scope)) {
    if (!call.failed()) collections->append(select_collection(call, name.as_string()));
  }
  return collections;
}

constexpr auto client_members = builtin_table(
    member("const DEFAULT_HOST = 'localhost'"), member("const DEFAULT_PORT = 27017"),
    member("public $connected = false"),
    builtin<construct_client>("__construct(?string $server = null, array $options = [])"),
    method<connect>("connect(): tentative bool"),
    method<close_client>("close(bool|string $connection = false): tentative bool"),
    method<hosts>("__toString(): string"), builtin<select_database>("__get(string $dbname): tentative MongoDB"),
    builtin<select_database>("selectDB(string $name): tentative MongoDB"),
    builtin<select_collection_in>(
        "selectCollection(MongoDB|string $db, string $collection): tentative MongoCollection"),
    method<list_databases>("listDBs(): tentative array"));

constexpr auto database_members = builtin_table(
    builtin<construct_database>("__construct(MongoClient $conn, string $name)"),
    method<database_name>("__toString(): string"),
    builtin<select_collection>("__get(string $name): tentative MongoCollection"),
    builtin<select_collection>("selectCollection(string $name): tentative MongoCollection"),
    method<create_collection>("createCollection(string $name, array $options = []): tentative MongoCollection"),
    method<drop_collection>("dropCollection(MongoCollection|string $coll): tentative array"),
    method<collection_names>("getCollectionNames(): tentative array"),
    method<list_collections>("listCollections(): tentative array"),
    method<run_command>("command(array|object $command, array $options = []): tentative array"),
    method<drop_database>("drop(): tentative array"));

constexpr auto classes = builtin_table(builtin_class<Scope>("class MongoClient; unserializable sealed", client_members),
                                       builtin_class<Scope>("class MongoDB; unserializable sealed", database_members));

constexpr Builtins client_builtins{.classes = classes};
constexpr std::array parts{&client_builtins, &collection_builtins, &cursor_builtins, &type_builtins};

}  // namespace
}  // namespace mongodb

extern constexpr Module mongodb_module{"mongo", mongodb::parts};

}  // namespace minphp
