#include "stdlib/databases/mongodb/scope.h"

#include "vm/sdk/builtin.h"

namespace minphp::mongodb {

std::optional<Scope> Scope::of(Vm& vm, Object& object) {
  if (const auto& scope = object.state<Scope>(); scope.server) return scope;
  vm.throw_error("The ", object.klass().name, " object has not been correctly initialized by its constructor");
  return std::nullopt;
}

Document Scope::command(Vm& vm, std::string_view name) const {
  Document started(vm);
  started.add(name, collection);
  return started;
}

Value Scope::reply_to(Call& call, const Document& command, Timeout timeout) const {
  const String reply = Lease(server).run(call, database, command, timeout);
  return reply ? Value(decode(call.vm(), reply)) : Value();
}

Value Scope::result_of(Call& call, const Document& command, const char* field, Timeout timeout) const {
  const String reply = Lease(server).run(call, database, command, timeout);
  if (!check_reply(call.vm(), reply, "MongoResultException")) return {};
  if (field == nullptr) return decode(call.vm(), reply);
  bson_iter_t found;
  return find_field(reply, field, found) ? decode(call.vm(), found) : nullptr;
}

Results::~Results() {
  if (id_ == 0) return;
  // Document::add() writes nothing while an exception is on its way.
  const Document command(vm_);
  const Document ids(vm_);
  BSON_APPEND_UTF8(command.get(), "killCursors", scope_.collection.c_str());
  BSON_APPEND_INT64(ids.get(), "0", id_);
  BSON_APPEND_ARRAY(command.get(), "cursors", ids.get());
  lease_->run_later(scope_.database, command);
}

bool Results::take_batch(Call& call, const Document& command, const char* path) {
  reply_ = {};
  reply_ = lease_->run(call, scope_.database, command, timeout);
  bson_iter_t batch;
  has_failed_ = !check_reply(vm_, reply_, "MongoCursorException") || !find_field(reply_, path, batch) ||
                !bson_iter_recurse(&batch, &position_);
  if (has_failed_) {
    throw_mongo(vm_, "MongoCursorException", "The reply has no cursor", ConnectionLost);
    return false;
  }
  is_at_document_ = bson_iter_next(&position_);
  id_ = int_field(reply_, "cursor.id");
  if (id_ == 0) lease_.reset();
  return true;
}

bool Results::start(Call& call, const Document& command) {
  if (!take_batch(call, command, "cursor.firstBatch")) return false;
  // A listing has a name of its own, such as "db.$cmd.listCollections".
  if (bson_iter_t name; id_ != 0 && find_field(reply_, "cursor.ns", name) && BSON_ITER_HOLDS_UTF8(&name)) {
    const std::string_view whole = bson_iter_utf8(&name, nullptr);
    scope_.collection = call.string(whole.substr(whole.find('.') + 1));
  } else if (!scope_.collection) {
    scope_.collection = String::empty_string();
  }
  return true;
}

bool Results::has_next(Call& call) {
  // Going on would skip the batch that was lost, or pass for the end.
  if (has_failed_) throw_mongo(vm_, "MongoCursorException", "The cursor has failed before its end", ConnectionLost);
  while (!vm_.failed() && !is_at_document_ && id_ != 0) {
    Document command(vm_);
    BSON_APPEND_INT64(command.get(), "getMore", id_);
    take_batch(call, command.add("collection", scope_.collection).add("batchSize", batch_size), "cursor.nextBatch");
  }
  return !vm_.failed() && is_at_document_;
}

Value Results::next(Call& call) {
  if (!has_next(call)) return nullptr;
  Value document = decode(vm_, position_);
  is_at_document_ = bson_iter_next(&position_);
  has_failed_ = position_.err_off != 0;
  return vm_.failed() || !document.is_array() ? Value(nullptr) : document;
}

Array Results::all(Call& call) {
  Array documents(vm_.heap);
  for (Value document; (document = next(call)).is_array();) documents->append(std::move(document));
  return documents;
}

Value Options::take(std::string_view name) {
  if (rest_->find_text(name) == nullptr) return nullptr;
  return rest_.edit(vm_.heap).remove(String(vm_.heap, name)).dereferenced();
}

Timeout Options::take_timeout() {
  const Value older = take("timeout");
  const Value given = take("socketTimeoutMS");
  if (given.is_null() && older.is_null()) return std::nullopt;
  return to_int(vm_, given.is_null() ? older : given);
}

bool Options::finish() const {
  if (!rest_.empty())
    refuse(vm_, BadOption, "The option '", (*rest_.begin()).key.to_string(vm_.heap), "' is not supported");
  return !vm_.failed();
}

Array projection_of(Vm& vm, const Array& fields) {
  Array projection = Array::hash(vm.heap, fields.size());
  for (const auto [key, given] : fields) {
    const Value& value = given.dereferenced();
    if (!tick_for_text(vm, value)) break;
    if (key.is_int() && value.is_string()) {
      projection->set(value.as_string(), 1);
    } else {
      projection->set(key, value);
    }
  }
  return projection;
}

Value count_documents(Call& call, const Scope& scope, const Value& query, std::int64_t limit, std::int64_t skip,
                      Timeout timeout) {
  Document command = scope.command(call.vm(), "count");
  command.add_document("query", query);
  if (limit != 0) command.add("limit", limit);
  if (skip != 0) command.add("skip", skip);
  return scope.result_of(call, command, "n", timeout);
}

}  // namespace minphp::mongodb
