// What a MongoClient, a MongoDB or a MongoCollection stands for, and the commands that are run there.
#pragma once

#include "stdlib/databases/mongodb/server.h"
#include "stdlib/databases/mongodb/types.h"
#include "vm/sdk/builtin.h"

namespace minphp::mongodb {

struct Scope : BuiltinState {
  // A copy, since the constructor can be called again during a wait. Nothing, with an Error, if it never has been.
  static std::optional<Scope> of(Vm& vm, Object& object);

  void copy_from(Vm& /*vm*/, Object& original) { *this = original.state<Scope>(); }
  // The start of a command on the collection.
  [[nodiscard]] Document command(Vm& vm, std::string_view name) const;
  // The reply, whatever it says. Undefined, with an exception, if none has come.
  Value reply_to(Call& call, const Document& command, Timeout timeout = {}) const;
  // One field of the reply, or all for a null `field`. A command that has failed is a MongoResultException.
  Value result_of(Call& call, const Document& command, const char* field, Timeout timeout = {}) const;

  std::shared_ptr<Server> server;
  String database;
  String collection;
};

// Makes a method of a function that takes the object's scope after the Call.
template <auto function, typename = decltype(function)>
struct Scoped;
template <auto function, typename Returned, typename... Parameters>
struct Scoped<function, Returned (*)(Call&, const Scope&, Parameters...)> {
  static Value run(Call& call, Parameters... parameters) {
    const std::optional<Scope> scope = Scope::of(call.vm(), call.self());
    return scope ? binding::to_value(function(call, *scope, parameters...)) : Value();
  }
};
template <auto function>
consteval Builtin method(std::string_view signature) {
  return builtin<Scoped<function>::run>(signature);
}

// The documents that a command gives through a cursor on the server. They are decoded one at a time.
class Results {
 public:
  Results(Vm& vm, const Scope& scope) : vm_(vm), scope_(scope), lease_(std::in_place, scope.server) {}
  Results(const Results&) = delete;
  Results& operator=(const Results&) = delete;
  ~Results();

  // Each is false, undefined or empty on failure, and throws again if it is called after one.
  bool start(Call& call, const Document& command);
  bool has_next(Call& call);
  // Null after the last.
  Value next(Call& call);
  Array all(Call& call);
  [[nodiscard]] bool is_dead() const { return id_ == 0; }

  Timeout timeout;
  // The server's own limit is 16 MB, which is much of an engine's memory.
  std::int64_t batch_size = 1000;

 private:
  bool take_batch(Call& call, const Document& command, const char* path);

  Vm& vm_;
  Scope scope_;
  std::optional<Lease> lease_;  // a cursor belongs to the session of the connection that opened it
  std::int64_t id_ = 0;
  String reply_;
  bson_iter_t position_{};
  bool is_at_document_ = false;
  bool has_failed_ = false;
};

// Takes a script's array of options apart, so that none is ignored.
class Options {
 public:
  Options(Vm& vm, Array given) : vm_(vm), rest_(std::move(given)) {}

  // Null if it is missing.
  Value take(std::string_view name);
  Timeout take_timeout();
  // For the server to judge.
  [[nodiscard]] const Array& rest() const { return rest_; }
  // False, with an exception, if any is left.
  bool finish() const;

 private:
  Vm& vm_;
  Array rest_;
};

// Takes `['a', 'b']` as well as `['a' => 1, 'b' => 1]`.
Array projection_of(Vm& vm, const Array& fields);
ObjectRef make_collection(Call& call, Object& database, const String& name);
ObjectRef make_cursor(Vm& vm, const Scope& scope, const Value& query, const Array& fields);
// `limit` and `skip` are 0 for none.
Value count_documents(Call& call, const Scope& scope, const Value& query, std::int64_t limit, std::int64_t skip,
                      Timeout timeout);

// The methods of MongoCollection in writes.cpp.
Value insert(Call& call, const Scope& scope, const Value& document, const Array& options);
Value insert_batch(Call& call, const Scope& scope, const Value& documents, const Array& options);
Value save(Call& call, const Scope& scope, const Value& document, const Array& options);
Value update(Call& call, const Scope& scope, const Value& criteria, const Value& change, const Array& options);
Value remove(Call& call, const Scope& scope, const Value& criteria, const Array& options);

}  // namespace minphp::mongodb
