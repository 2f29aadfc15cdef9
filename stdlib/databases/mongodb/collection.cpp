// MongoCollection. Its inserts, updates and removals are in writes.cpp.
#include "stdlib/databases/mongodb/scope.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {
namespace {

constexpr std::size_t database_slot = 0;

void place_collection(Call& call, Object& collection, Object& database, const String& name) {
  std::optional<Scope> scope = Scope::of(call.vm(), database);
  if (!scope) return;
  if (name.empty() || name.view().find('\0') != std::string_view::npos) {
    refuse(call.vm(), BadName, "Collection name cannot be empty or contain null bytes");
    return;
  }
  scope->collection = name;
  collection.state<Scope>() = *scope;
  collection.slot(database_slot) = ObjectRef(&database);
}

void construct_collection(Call& call, Object& database, const String& name) {
  place_collection(call, call.self(), database, name);
}

String get_name(Call& /*call*/, const Scope& scope) { return scope.collection; }
String full_name(Call& call, const Scope& scope) { return call.string(concat(scope.database, ".", scope.collection)); }

ObjectRef subcollection(Call& call, const Scope& scope, const String& name) {
  ObjectRef made = instantiate(call.vm(), "MongoCollection");
  if (!made) return nullptr;
  made->state<Scope>() = scope;
  made->state<Scope>().collection = call.string(concat(scope.collection, ".", name));
  made->slot(database_slot) = call.self().slot(database_slot).dereferenced();
  return made;
}

ObjectRef find(Call& call, const Scope& scope, const Value& query, const Array& fields) {
  return make_cursor(call.vm(), scope, query, fields);
}

Value find_one(Call& call, const Scope& scope, const Value& query, const Array& fields, const Array& given) {
  Vm& vm = call.vm();
  Options options(vm, given);
  const Timeout timeout = options.take_timeout();
  Document command = scope.command(vm, "find");
  command.add_document("filter", query).add_document("projection", projection_of(vm, fields));
  command.add("limit", 1).add("singleBatch", true).add_all(options.rest());
  Results results(vm, scope);
  results.timeout = timeout;
  return results.start(call, command) ? results.next(call) : Value();
}

Value count(Call& call, const Scope& scope, const Value& query, const Value& limit_or_options, std::int64_t skip) {
  Vm& vm = call.vm();
  if (limit_or_options.is_int()) return count_documents(call, scope, query, limit_or_options.as_int(), skip, {});
  Options options(vm, limit_or_options.as_array());
  const Timeout timeout = options.take_timeout();
  return scope.result_of(call, scope.command(vm, "count").add_document("query", query).add_all(options.rest()), "n",
                         timeout);
}

Value distinct(Call& call, const Scope& scope, const String& key, const Value& query) {
  return scope.result_of(call, scope.command(call.vm(), "distinct").add("key", key).add_document("query", query),
                         "values");
}

Value find_and_modify(Call& call, const Scope& scope, const Value& query, const Value& change, const Array* fields,
                      const Array& given) {
  Vm& vm = call.vm();
  Options options(vm, given);
  const Timeout timeout = options.take_timeout();
  Document command = scope.command(vm, "findAndModify");
  command.add_document("query", query);
  // An empty one would empty the document.
  if (!fields_of(vm, change).empty()) command.add_document("update", change);
  if (fields != nullptr) command.add_document("fields", projection_of(vm, *fields));
  return scope.result_of(call, command.add_all(options.rest()), "value", timeout);
}

// It takes a list of stages and then options, or else a stage in each argument.
Value aggregate(Call& call, const Scope& scope, const Array& first, Variadic more) {
  Vm& vm = call.vm();
  Array stages = first;
  if (!first->is_list()) {
    stages = Array(vm.heap);
    stages->append(first);
    for (const Value& stage : more) stages->append(stage);
  }
  Options options(vm, first->is_list() && !more.empty() ? more[0].as_array() : Array());
  const Timeout timeout = options.take_timeout();
  Document command = scope.command(vm, "aggregate");
  command.add("pipeline", stages).add("cursor", Document(vm)).add_all(options.rest());
  Results results(vm, scope);
  results.timeout = timeout;
  if (!results.start(call, command)) return {};
  Array reply = Array::hash(vm.heap);
  reply->set_text("result", results.all(call));
  reply->set_text("ok", 1.0);
  return reply;
}

Array index_keys(Heap& heap, const Value& keys) {
  if (keys.is_array()) return keys.as_array();
  Array one = Array::hash(heap);
  one->set(keys.as_string(), 1);
  return one;
}

// As every driver names it: "a_1_b_-1".
String index_name(Vm& vm, const Array& keys) {
  StringBuilder name(vm.heap);
  for (const auto [field, order] : keys) {
    if (vm.failed()) break;
    name << (name.size() > 0 ? "_" : "") << field.to_string(vm.heap).view() << '_'
         << to_string(vm, Value(order)).view();
  }
  return name.finish();
}

Value create_index(Call& call, const Scope& scope, const Value& given_keys, const Array& given) {
  Vm& vm = call.vm();
  const Array keys = index_keys(vm.heap, given_keys);
  Options options(vm, given);
  const Timeout timeout = options.take_timeout();
  Document index(vm);
  index.add_document("key", keys).add_all(options.rest());
  if (options.rest()->find_text("name") == nullptr) index.add("name", index_name(vm, keys));
  return scope.result_of(call, scope.command(vm, "createIndexes").add_list("indexes", Document(vm).add("0", index)),
                         nullptr, timeout);
}

Value delete_index(Call& call, const Scope& scope, const Value& keys) {
  return scope.reply_to(call,
                        scope.command(call.vm(), "dropIndexes").add_document("index", index_keys(call.heap(), keys)));
}

Value index_info(Call& call, const Scope& scope) {
  Results results(call.vm(), scope);
  return results.start(call, scope.command(call.vm(), "listIndexes")) ? results.all(call) : Array();
}

Value drop(Call& call, const Scope& scope) { return scope.reply_to(call, scope.command(call.vm(), "drop")); }

constexpr auto members = builtin_table(
    member("const ASCENDING = 1"), member("const DESCENDING = -1"), member("public $db = null"),
    builtin<construct_collection>("__construct(MongoDB $db, string $name)"), method<full_name>("__toString(): string"),
    method<subcollection>("__get(string $name): tentative MongoCollection"),
    method<get_name>("getName(): tentative string"),
    method<insert>("insert(&?$document, array $options = []): tentative array|bool"),
    method<insert_batch>("batchInsert(&?$a, array $options = []): tentative array|bool"),
    method<save>("save(&?$document, array $options = []): tentative array|bool"),
    method<update>(
        "update(array|object $criteria, array|object $new_object, array $options = []): tentative array|bool"),
    method<remove>("remove(array|object $criteria = [], array $options = []): tentative array|bool"),
    method<find>("find(array|object $query = [], array $fields = []): tentative MongoCursor"),
    method<find_one>("findOne(array|object $query = [], array $fields = [], array $options = []): tentative ?array"),
    method<count>("count(array|object $query = [], array|int $options = [], int $skip = 0): tentative int"),
    method<distinct>("distinct(string $key, array|object $query = []): tentative array"),
    method<find_and_modify>(
        "findAndModify(array|object $query, array|object|null $update = null, ?array $fields = null, "
        "array $options = []): tentative ?array"),
    method<aggregate>("aggregate(array $pipeline, array ...$options): tentative array"),
    method<create_index>("createIndex(array|string $keys, array $options = []): tentative array"),
    method<create_index>("ensureIndex(array|string $keys, array $options = []): tentative array"),
    method<delete_index>("deleteIndex(array|string $keys): tentative array"),
    method<index_info>("getIndexInfo(): tentative array"), method<drop>("drop(): tentative array"));

constexpr auto classes = builtin_table(builtin_class<Scope>("class MongoCollection; unserializable sealed", members));

}  // namespace

ObjectRef make_collection(Call& call, Object& database, const String& name) {
  ObjectRef collection = instantiate(call.vm(), "MongoCollection");
  if (collection) place_collection(call, *collection, database, name);
  return collection;
}

extern constexpr Builtins collection_builtins{.classes = classes};

}  // namespace minphp::mongodb
