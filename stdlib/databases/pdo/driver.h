// PDO and its drivers
//
// This topic has all that is the same for every database: the classes, the fetch modes, bound values and error modes.
// A driver is a topic of its own, named pdo_NAME, which is loaded when a DSN starts with NAME. Its first part is a
// Driver, and it derives from Connection and Statement.
//
// A driver's method may wait for the server, or run a script's callback, and so other coroutines may run inside it. PDO
// holds a Turn around each, which keeps them off the connection. No destructor waits or has a turn: what it cannot undo
// at once, it leaves for the connection's next command.
//
// A method that fails either sets `error`, which PDO then reports as the error mode says, or leaves the engine failed.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "stdlib/databases/pdo/bindings.h"
#include "stdlib/databases/pdo/errors.h"
#include "vm/sdk/builtin.h"

namespace minphp::pdo {

class Statement;
struct Driver;

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  explicit Connection(Vm& owner) : vm(owner) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  // Null on failure.
  virtual std::unique_ptr<Statement> prepare(Call& call, const String& sql, const Array& options) = 0;
  // The number of rows that it has changed.
  virtual std::optional<std::int64_t> execute(Call& call, const String& sql) = 0;
  // Both are null on failure.
  virtual String quote(Call& call, std::string_view text, std::int64_t type, LastError& problem) = 0;
  virtual String last_insert_id(Call& call, std::optional<std::string_view> sequence) = 0;
  [[nodiscard]] virtual std::string_view boolean_literal(bool truth) const { return truth ? "1" : "0"; }

  virtual bool begin(Call& call) = 0;
  [[nodiscard]] virtual bool is_in_transaction() = 0;

  // Undefined, and false, for one that the driver does not have.
  virtual Value attribute(Call& call, std::int64_t number) = 0;
  virtual bool set_attribute(Call& call, std::int64_t number, const Value& value) = 0;

  // Before a persistent connection is used again. It may ask the server.
  virtual bool is_alive(Call& call) = 0;
  // The last PDO object has let go of it: drop the script's callbacks. False if it is not fit to serve another.
  virtual bool release() = 0;
  virtual void trace(Tracer& /*tracer*/) const {}

  [[nodiscard]] bool is_in_use() const { return turns_ > 0; }
  bool raise(Call& call, std::string_view state, std::string_view detail) {
    return error.raise(call, error_mode, state, detail);
  }
  // Gives false, for the caller to return.
  bool report(Call& call) const {
    error.report(call, error_mode);
    return false;
  }

  Vm& vm;
  const Driver* driver = nullptr;
  LastError error;
  ErrorMode error_mode = ErrorMode::Exception;
  LetterCase letter_case = LetterCase::Natural;
  std::int64_t nulls = 0;
  std::int64_t fetch_mode = fetch::both;
  bool stringifies = false;
  bool is_persistent = false;
  bool is_sealed = false;  // a callback is running that must not use the connection at all

 protected:
  virtual void last_turn_ended() {}

 private:
  friend class Turn;

  const Coroutine* user_ = nullptr;
  int turns_ = 0;
};

struct Column {
  String name;
  std::int64_t length = -1;
  std::int64_t precision = 0;
};

class Statement {
 public:
  Statement(Connection& connection, String text);
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  virtual ~Statement() = default;

  // Finds the position of a parameter that is about to be bound, or refuses it.
  virtual bool locate(Call& /*call*/, Binding& /*parameter*/) { return true; }
  // It sets `row_count` and the columns, as next_result() does too.
  virtual bool execute(Call& call) = 0;
  // False at the end too.
  virtual bool next_row(Call& call, Orientation orientation, std::int64_t offset) = 0;
  // Null if there is no current row. It runs no PHP code. `type` is what a bound column asks for.
  virtual Value value(std::size_t column, std::optional<std::int64_t> type) = 0;
  [[nodiscard]] virtual bool has_several_results() const { return false; }
  virtual bool next_result(Call& /*call*/) { return false; }
  virtual bool close_cursor(Call& call) = 0;
  // If so, and the connection is free when the script drops the statement, finish() is called in a turn.
  [[nodiscard]] virtual bool is_unfinished() const { return false; }
  virtual void finish() {}
  // The driver's part of getColumnMeta().
  virtual bool describe(Call& call, std::size_t column, ArrayData& facts) = 0;
  // As a Connection's.
  [[nodiscard]] virtual bool has_attributes() const { return false; }
  virtual Value attribute(Call& /*call*/, std::int64_t /*number*/) { return {}; }
  virtual bool set_attribute(Call& call, std::int64_t /*number*/, const Value& /*value*/) {
    return raise(call, "IM001", "This driver doesn't support setting attributes");
  }

  [[nodiscard]] Connection& connection() const { return *connection_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  void clear_columns() { columns_.clear(); }
  void add_column(std::string_view name, std::int64_t length = -1, std::int64_t precision = 0);
  bool raise(Call& call, std::string_view state, std::string_view detail = {}) {
    return error.raise(call, connection_->error_mode, state, detail);
  }
  bool report(Call& call) const {
    error.report(call, connection_->error_mode);
    return false;
  }

  String sql;
  String sent_sql;  // with the values in it, if it is emulated
  Bindings parameters;
  bool is_emulated = false;
  bool is_executed = false;
  std::int64_t row_count = 0;
  LastError error;

 private:
  friend class Turn;

  std::shared_ptr<Connection> connection_;
  std::vector<Column> columns_;
  bool is_running_ = false;
};

// While it lives, only this coroutine may use the connection, and nothing else may use the statement. If it is false,
// an Error is pending. Whoever takes one keeps the connection alive.
class Turn {
 public:
  explicit Turn(Connection& connection) : connection_(connection) {
    const Coroutine* const user = &connection.vm.coroutine();
    if (connection.turns_ > 0 && (connection.user_ != user || connection.is_sealed)) [[unlikely]] {
      connection.vm.throw_error(connection.user_ != user ? "The PDO connection is in use by another coroutine"
                                                         : "The PDO connection cannot be used by this callback");
      return;
    }
    connection.user_ = user;
    ++connection.turns_;
    has_connection_ = true;
  }
  explicit Turn(Statement& statement) : Turn(statement.connection()) {
    if (!has_connection_) return;
    is_refused_ = std::exchange(statement.is_running_, true);
    if (is_refused_) [[unlikely]] {
      connection_.vm.throw_error("A PDOStatement cannot be used by a callback of its own");
    } else {
      statement_ = &statement;
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    if (statement_ != nullptr) statement_->is_running_ = false;
    if (has_connection_ && --connection_.turns_ == 0) connection_.last_turn_ended();
  }

  explicit operator bool() const { return has_connection_ && !is_refused_; }

 private:
  Connection& connection_;
  Statement* statement_ = nullptr;
  bool has_connection_ = false;
  bool is_refused_ = false;
};

// What the script gave to the constructor.
struct Login {
  // The value in "name=value;name=value", where ";;" stands for a semicolon.
  [[nodiscard]] std::optional<std::string> field(std::string_view name) const;
  // Undefined if it is missing.
  [[nodiscard]] Value option(std::int64_t number) const;

  std::string_view source;  // the DSN after its first colon
  std::optional<std::string_view> user;
  std::optional<std::string_view> password;
  Array options;
};

struct Driver : Builtins {
  std::string_view name;
  std::string_view class_name;
  // Null, with an exception, on failure.
  std::shared_ptr<Connection> (*connect)(Call& call, const Login& login);
  // Methods that a PDO object has only if it is connected through this driver.
  std::span<const Builtin> instance_methods = {};
};

// The connection of the PDO object whose method is running, with its error cleared. Null, with an Error, if it has
// none, or if `driver` is given and is not the one.
std::shared_ptr<Connection> connection_of(Call& call, std::string_view driver = {});
// The value of an attribute. Nothing, with a TypeError, for another type.
std::optional<std::int64_t> int_attribute(Vm& vm, const Value& value);
std::optional<bool> bool_attribute(Vm& vm, const Value& value);
// A read-only stream, for a large object.
Value stream_of_bytes(Vm& vm, String bytes);
// Null if the memory limit refuses it.
inline Value admitted_string(Heap& heap, std::string_view bytes) {
  constexpr std::size_t always_admitted = 1024;
  return bytes.size() <= always_admitted || heap.admit(bytes.size()) ? Value(String(heap, bytes)) : Value(nullptr);
}

}  // namespace minphp::pdo
