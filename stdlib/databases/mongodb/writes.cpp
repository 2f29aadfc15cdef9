// The methods of MongoCollection that insert, update and remove, with the results that the legacy driver gave.
#include "stdlib/databases/mongodb/scope.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {
namespace {

constexpr std::size_t most_documents_a_command = 100'000;
constexpr std::string_view write_exception = "MongoWriteConcernException";

// One call's write concern, which starts as the client's, and its time-out.
class Write {
 public:
  Write(Call& call, const Scope& scope, Options& options)
      : call_(call), scope_(scope), concern_(call.vm()), timeout_(options.take_timeout()) {
    Vm& vm = call.vm();
    const mongoc_write_concern_t* usual = mongoc_uri_get_write_concern(scope.server->uri());
    Value servers = options.take("w");
    if (const Value safe = options.take("safe"); servers.is_null()) servers = safe;
    if (servers.is_null()) servers = usual_servers(usual);
    if (servers.is_bool()) servers = std::int64_t{servers.is_true()};
    if (servers.is_set()) concern_.add("w", servers);
    is_acknowledged_ = !servers.is_int() || servers.as_int() != 0;

    const bool journals = is_truthy(options.take("j"));
    if (is_truthy(options.take("fsync")) || journals || mongoc_write_concern_get_journal(usual))
      concern_.add("j", true);
    Value limit = options.take("wTimeoutMS");
    if (const Value older = options.take("wtimeout"); limit.is_null()) limit = older;
    const std::int64_t milliseconds =
        limit.is_null() ? mongoc_write_concern_get_wtimeout_int64(usual) : to_int(vm, limit);
    if (milliseconds != 0) concern_.add("wtimeout", milliseconds);
    options.finish();
  }

  // Null, with an exception, if anything in it has failed.
  String run(Document& command) {
    Vm& vm = call_.vm();
    if (!bson_empty(concern_.get())) command.add("writeConcern", concern_);
    String reply = Lease(scope_.server).run(call_, scope_.database, command, timeout_);
    if (!check_reply(vm, reply, write_exception)) return {};
    for (const char* path : {"writeErrors.0", "writeConcernError"}) {
      bson_iter_t error;
      if (!find_field(reply, path, error)) continue;
      throw_server_error(vm, fields_of(vm, decode(vm, error)), write_exception);
      return {};
    }
    return reply;
  }

  // For a command with one statement.
  String run(std::string_view name, std::string_view list, const Document& statement) {
    Document command = scope_.command(call_.vm(), name);
    return run(command.add_list(list, Document(call_.vm()).add("0", statement)));
  }

  [[nodiscard]] Value summary(std::initializer_list<std::pair<std::string_view, Value>> counts) const {
    if (call_.failed() || !is_acknowledged_) return true;
    Array fields = Array::hash(call_.heap());
    fields->set_text("ok", 1.0);
    for (const auto& [name, value] : counts) {
      if (!value.is_undefined()) fields->set_text(name, value);
    }
    fields->set_text("err", nullptr);
    fields->set_text("errmsg", nullptr);
    return fields;
  }

 private:
  Value usual_servers(const mongoc_write_concern_t* usual) const {
    if (mongoc_write_concern_get_wmajority(usual)) return call_.string("majority");
    if (const char* tag = mongoc_write_concern_get_wtag(usual)) return call_.string(tag);
    const std::int32_t count = mongoc_write_concern_get_w(usual);
    return count >= 0 ? Value(count) : Value(nullptr);
  }

  Call& call_;
  const Scope& scope_;
  Document concern_;
  Timeout timeout_;
  bool is_acknowledged_ = true;
};

bool check_document(Call& call, const Value& document) {
  if (document.is_array() || document.is_object()) return true;
  call.type_error(1, "must be of type array|object, ", value_name(document), " given");
  return false;
}

// Gives the document an `_id` unless it has one, and says whether it had.
bool identify(Vm& vm, Value& document) {
  if (fields_of(vm, document)->find_text("_id") != nullptr || vm.failed()) return true;
  const String name(vm.heap, "_id");
  if (document.is_array()) {
    document.edit_array(vm.heap).set(name, make_new_id(vm));
  } else {
    write_property(vm, document.as_object(), name, make_new_id(vm), nullptr);
  }
  return false;
}

// The caller's variable shows the new ids.
void write_back(Vm& vm, const Value& argument, const Value& changed) {
  if (argument.is_reference() && changed.is_array() && !vm.failed()) assign(vm, argument.as_reference(), changed);
}

}  // namespace

Value insert(Call& call, const Scope& scope, const Value& argument, const Array& given) {
  Vm& vm = call.vm();
  Value document = argument.dereferenced();
  if (!check_document(call, document)) return {};
  Options options(vm, given);
  Write write(call, scope, options);
  if (!identify(vm, document)) write_back(vm, argument, document);
  write.run("insert", "documents", Document(vm).add_all(document));
  return write.summary({{"n", 0}});
}

// All are encoded first, so that a document that cannot be leaves the collection as it was.
Value insert_batch(Call& call, const Scope& scope, const Value& argument, const Array& given) {
  Vm& vm = call.vm();
  const Value original = argument.dereferenced();
  if (!original.is_array() || original.as_array().empty())
    refuse(vm, BadOption, "No write ops were included in the batch");
  Options options(vm, given);
  const bool goes_on = is_truthy(options.take("continueOnError"));
  Write write(call, scope, options);
  if (vm.failed()) return {};

  Array identified = original.as_array();
  std::vector<Document> batches;
  std::size_t count = 0;
  for (const auto [key, element] : original.as_array()) {
    Value document = element.dereferenced();
    if (!check_document(call, document)) return {};
    if (!identify(vm, document)) identified.edit(vm.heap).set(key, document);
    Document encoded(vm);
    encoded.add_all(document);
    if (vm.failed()) return {};
    if (batches.empty() || count == most_documents_a_command ||
        batches.back().size() + encoded.size() > Document::largest) {
      batches.emplace_back(vm);
      count = 0;
    }
    batches.back().add(concat(count++), encoded);
  }
  write_back(vm, argument, identified);

  PendingFailure earlier;
  for (const Document& batch : batches) {
    write.run(scope.command(vm, "insert").add_list("documents", batch).add("ordered", !goes_on));
    if (goes_on && vm.failures.kind == Failure::Exception &&
        vm.failures.exception.get()->is_instance_of(write_exception))
      earlier = vm.take_failure();
    if (vm.failed()) break;
  }
  vm.restore_failure(std::move(earlier));
  return write.summary({{"n", 0}});
}

Value save(Call& call, const Scope& scope, const Value& argument, const Array& given) {
  const Value document = argument.dereferenced();
  const Array fields = fields_of(call.vm(), document);
  const Value* id = fields->find_text("_id");
  if (id == nullptr) return insert(call, scope, argument, given);
  // With $eq, an id that is an array cannot pass for an operator.
  Array equal = Array::hash(call.heap());
  equal->set_text("$eq", id->dereferenced());
  Array criteria = Array::hash(call.heap());
  criteria->set_text("_id", std::move(equal));
  Array options = given;
  options.edit(call.heap()).set_text("upsert", true);
  return update(call, scope, criteria, document, options);
}

Value update(Call& call, const Scope& scope, const Value& criteria, const Value& change, const Array& given) {
  Vm& vm = call.vm();
  Options options(vm, given);
  Document statement(vm);
  statement.add_document("q", criteria).add_document("u", change);
  statement.add("upsert", is_truthy(options.take("upsert"))).add("multi", is_truthy(options.take("multiple")));
  Write write(call, scope, options);
  const String reply = write.run("update", "updates", statement);
  if (!reply) return {};
  bson_iter_t found;
  const Value upserted = find_field(reply, "upserted.0._id", found) ? decode(vm, found) : Value();
  const std::int64_t matched = int_field(reply, "n");
  return write.summary({{"nModified", int_field(reply, "nModified")},
                        {"n", matched},
                        {"upserted", upserted},
                        {"updatedExisting", matched > 0 && upserted.is_undefined()}});
}

Value remove(Call& call, const Scope& scope, const Value& criteria, const Array& given) {
  Options options(call.vm(), given);
  Document statement(call.vm());
  statement.add_document("q", criteria).add("limit", is_truthy(options.take("justOne")) ? 1 : 0);
  Write write(call, scope, options);
  const String reply = write.run("delete", "deletes", statement);
  return reply ? write.summary({{"n", int_field(reply, "n")}}) : Value();
}

}  // namespace minphp::mongodb
