// A script's functions, aggregates, collations and authorizer. They run only within a turn, and so never from a
// destructor.
#include <array>

#include "stdlib/databases/pdo_sqlite/database.h"

namespace minphp::pdo_sqlite {
namespace {

// What an aggregate has gathered for one group.
struct Aggregate {
  Value context;  // a reference, for a callback that takes it as one
  std::int64_t rows = 0;
};

bool can_run(const Callback& callback) {
  return callback.each && callback.database->is_in_use() && !callback.database->vm.failed();
}

// SQLite may need much of the stack again if the callback runs a statement.
Value run(Vm& vm, const Callable& given, std::span<const Value> arguments) {
  const Callable callable = given;
  return vm.stack_guard.overflows() ? Value() : callable.call(vm, arguments);
}

void append_values(Heap& heap, std::vector<Value>& arguments, int count, sqlite3_value** values) {
  for (sqlite3_value* value : std::span(values, count)) arguments.push_back(value_of(heap, value));
}

// Runs `work`, which may run PHP code, and makes what it gives the function's result.
template <typename Work>
void give_result(Vm& vm, sqlite3_context* context, Work work) {
  Value result;
  {
    const LibraryScope::Pause pause;
    result = work();
    if (result.is_set() && !result.is_int() && !result.is_float()) result = to_string(vm, result);
  }
  if (result.is_undefined() || vm.failed()) {
    sqlite3_result_error(context, "failed to invoke callback", -1);
  } else if (result.is_int()) {
    sqlite3_result_int64(context, result.as_int());
  } else if (result.is_float()) {
    sqlite3_result_double(context, result.as_float());
  } else if (result.is_string()) {
    sqlite3_result_text64(context, result.as_string().c_str(), result.as_string().size(), SQLITE_TRANSIENT,
                          SQLITE_UTF8);
  }
}

void call_function(sqlite3_context* context, int count, sqlite3_value** values) {
  const auto& callback = *static_cast<Callback*>(sqlite3_user_data(context));
  Vm& vm = callback.database->vm;
  std::vector<Value> arguments;
  append_values(vm.heap, arguments, count, values);
  give_result(vm, context, [&] { return can_run(callback) ? run(vm, callback.each, arguments) : Value(); });
}

// SQLite keeps the pointer, and always calls finish_aggregate() once it has been asked for room.
Aggregate** aggregate_of(sqlite3_context* context, Heap& heap) {
  auto** kept = static_cast<Aggregate**>(sqlite3_aggregate_context(context, sizeof(Aggregate*)));
  if (kept != nullptr && *kept == nullptr) *kept = new Aggregate{Reference::make(heap, nullptr)};
  return kept;
}

void step_aggregate(sqlite3_context* context, int count, sqlite3_value** values) {
  const auto& callback = *static_cast<Callback*>(sqlite3_user_data(context));
  Vm& vm = callback.database->vm;
  Aggregate** const kept = aggregate_of(context, vm.heap);
  if (kept == nullptr) return sqlite3_result_error_nomem(context);
  Aggregate& aggregate = **kept;
  std::vector<Value> arguments{aggregate.context, ++aggregate.rows};
  append_values(vm.heap, arguments, count, values);
  give_result(vm, context, [&] {
    Value result = can_run(callback) ? run(vm, callback.each, arguments) : Value();
    return result.is_undefined() || !assign(vm, aggregate.context, std::move(result)) ? Value() : Value(nullptr);
  });
}

void finish_aggregate(sqlite3_context* context) {
  const auto& callback = *static_cast<Callback*>(sqlite3_user_data(context));
  Vm& vm = callback.database->vm;
  Aggregate** const kept = aggregate_of(context, vm.heap);
  if (kept == nullptr) return sqlite3_result_error_nomem(context);
  give_result(vm, context, [&] {
    const std::unique_ptr<Aggregate> aggregate(std::exchange(*kept, nullptr));
    const std::array<Value, 2> arguments{aggregate->context, aggregate->rows + 1};
    return can_run(callback) ? run(vm, callback.finish, arguments) : Value();
  });
}

int collate(void* data, int left_size, const void* left, int right_size, const void* right) {
  const auto& callback = *static_cast<Callback*>(data);
  if (!can_run(callback)) return 0;
  Vm& vm = callback.database->vm;
  const LibraryScope::Pause pause;
  const auto text = [&](const void* bytes, int size) {
    return pdo::admitted_string(vm.heap, {static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
  };
  const Value order = run(vm, callback.each, std::array{text(left, left_size), text(right, right_size)});
  if (order.is_int()) return static_cast<int>(order.as_int() > 0) - static_cast<int>(order.as_int() < 0);
  if (!vm.failed()) {
    vm.type_error(vm.frame->function->qualified_name(),
                  "(): Return value of the collation callback must be of type int, ", value_name(order), " returned");
  }
  return 0;
}

void forget(void* data) { static_cast<Callback*>(data)->is_registered = false; }

// Releasing a callback can run a destructor, which may add another.
void erase_forgotten(std::list<Callback>& callbacks) {
  std::list<Callback> forgotten;
  for (auto at = callbacks.begin(); at != callbacks.end();) {
    if (const auto looked_at = at++; !looked_at->is_registered) forgotten.splice(forgotten.end(), callbacks, looked_at);
  }
}

}  // namespace

Value value_of(Heap& heap, sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_INTEGER) return sqlite3_value_int64(value);
  if (type == SQLITE_FLOAT) return sqlite3_value_double(value);
  if (type == SQLITE_NULL) return nullptr;
  const void* bytes = type == SQLITE_BLOB ? sqlite3_value_blob(value) : sqlite3_value_text(value);
  if (bytes == nullptr) return String::empty_string();
  return pdo::admitted_string(heap,
                              {static_cast<const char*>(bytes), static_cast<std::size_t>(sqlite3_value_bytes(value))});
}

bool Database::add_function(std::string_view name, int arity, int flags, const Callable& each, const Callable& finish) {
  Callback& added = callbacks_.emplace_back(Callback{this, std::string(name), arity, each, finish});
  int result = SQLITE_OK;
  {
    const LibraryScope scope(vm);
    result = sqlite3_create_function_v2(handle_, added.name.c_str(), arity, SQLITE_UTF8 | (flags & ~0xf), &added,
                                        finish ? nullptr : call_function, finish ? step_aggregate : nullptr,
                                        finish ? finish_aggregate : nullptr, forget);
  }
  erase_forgotten(callbacks_);
  return result == SQLITE_OK;
}

bool Database::add_collation(std::string_view name, const Callable& compare) {
  Callback& added = callbacks_.emplace_back(Callback{this, std::string(name), std::nullopt, compare, {}});
  bool is_added = false;
  {
    const LibraryScope scope(vm);
    is_added =
        sqlite3_create_collation_v2(handle_, added.name.c_str(), SQLITE_UTF8, &added, collate, forget) == SQLITE_OK;
  }
  added.is_registered = is_added;
  erase_forgotten(callbacks_);
  return is_added;
}

void Database::set_authorizer(Callable authorizer) {
  std::swap(authorizer_, authorizer);
  // Statements that have been prepared must be looked at again.
  if (authorizer_) watch_statements();
}

int Database::ask_authorizer(int action, std::span<const char* const, 4> details) {
  if (vm.failed()) return SQLITE_DENY;
  const LibraryScope::Pause pause;
  is_sealed = true;
  std::vector<Value> arguments{action};
  for (const char* detail : details) arguments.push_back(detail != nullptr ? Value(String(vm.heap, detail)) : nullptr);
  int verdict = SQLITE_DENY;
  if (const Value answer = run(vm, authorizer_, arguments); !vm.failed()) {
    const std::string subject =
        concat(vm.frame->function->qualified_name(), "(): Return value of the authorizer callback must be ");
    if (!answer.is_int()) {
      vm.type_error(subject, "of type int, ", value_name(answer), " returned");
    } else if (answer.as_int() < SQLITE_OK || answer.as_int() > SQLITE_IGNORE) {
      vm.throw_new("ValueError", subject, R"(one of Pdo\Sqlite::OK, Pdo\Sqlite::DENY, or Pdo\Sqlite::IGNORE)");
    } else {
      verdict = static_cast<int>(answer.as_int());
    }
  }
  is_sealed = false;
  return verdict;
}

void Database::drop_callbacks() {
  std::vector<Callable> dropped;
  dropped.push_back(std::exchange(authorizer_, {}));
  for (Callback& callback : callbacks_) {
    dropped.push_back(std::exchange(callback.each, {}));
    dropped.push_back(std::exchange(callback.finish, {}));
    if (!is_persistent || is_in_use() || !callback.is_registered) continue;
    const LibraryScope scope(vm, LibraryScope::Excess::Granted);
    if (callback.arity) {
      sqlite3_create_function(handle_, callback.name.c_str(), *callback.arity, SQLITE_UTF8, nullptr, nullptr, nullptr,
                              nullptr);
    } else {
      sqlite3_create_collation(handle_, callback.name.c_str(), SQLITE_UTF8, nullptr, nullptr);
    }
  }
  erase_forgotten(callbacks_);
}

void Database::trace(Tracer& tracer) const {
  authorizer_.trace(tracer);
  for (const Callback& callback : callbacks_) {
    callback.each.trace(tracer);
    callback.finish.trace(tracer);
  }
}

}  // namespace minphp::pdo_sqlite
