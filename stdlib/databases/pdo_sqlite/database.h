// One open SQLite database
//
// SQLite runs on the engine's own thread. Every call of it is made in a LibraryScope, so its memory is charged. A long
// statement meets the time limit through the progress handler, and one that finds the file locked parks its coroutine
// in the busy handler.
#pragma once

#include <sqlite3.h>

#include <list>

#include "stdlib/databases/pdo/driver.h"
#include "stdlib/databases/pdo_sqlite/files.h"
#include "stdlib/support/library_memory.h"

namespace minphp::pdo_sqlite {

namespace attribute {
inline constexpr std::int64_t open_flags = 1000;
inline constexpr std::int64_t read_only_statement = 1001;
inline constexpr std::int64_t extended_result_codes = 1002;
inline constexpr std::int64_t busy_statement = 1003;
inline constexpr std::int64_t explain_statement = 1004;
inline constexpr std::int64_t transaction_mode = 1005;
}  // namespace attribute

class Database;

// A function, an aggregate or a collation of the script's.
struct Callback {
  Database* database;
  std::string name;
  std::optional<int> arity;  // a collation has none
  Callable each;
  Callable finish;  // an aggregate's
  bool is_registered = true;
};

class Database final : public pdo::Connection {
 public:
  explicit Database(Vm& owner) : Connection(owner), files_(FileSystem::of(owner)) {}
  ~Database() override;

  static std::shared_ptr<pdo::Connection> open(Call& call, const pdo::Login& login);

  std::unique_ptr<pdo::Statement> prepare(Call& call, const String& sql, const Array& options) override;
  std::optional<std::int64_t> execute(Call& call, const String& sql) override;
  String quote(Call& call, std::string_view text, std::int64_t type, pdo::LastError& problem) override;
  String last_insert_id(Call& call, std::optional<std::string_view> sequence) override;
  bool begin(Call& call) override;
  bool is_in_transaction() override { return sqlite3_get_autocommit(handle_) == 0; }
  Value attribute(Call& call, std::int64_t number) override;
  bool set_attribute(Call& call, std::int64_t number, const Value& value) override;
  bool is_alive(Call& /*call*/) override { return true; }
  bool release() override;
  void trace(Tracer& tracer) const override;

  [[nodiscard]] sqlite3* handle() const { return handle_; }
  // Gives false, for the caller to return.
  bool note_error(pdo::LastError& problem) const;
  // Each is closed as soon as SQLite is not in the middle of a call.
  void discard(sqlite3_stmt* statement);
  void discard(sqlite3_blob* blob);

  // callbacks.cpp
  bool add_function(std::string_view name, int arity, int flags, const Callable& each, const Callable& finish);
  bool add_collation(std::string_view name, const Callable& compare);
  void set_authorizer(Callable authorizer);

 private:
  void last_turn_ended() override;
  void restrict_library();
  void watch_statements();
  void restore_busy_handler();
  int wait_for_lock(int earlier_waits);
  int authorize(int action, std::span<const char* const, 4> details);
  int ask_authorizer(int action, std::span<const char* const, 4> details);
  void drop_callbacks();

  std::shared_ptr<FileSystem> files_;
  sqlite3* handle_ = nullptr;
  std::int64_t transaction_mode_ = 0;
  bool has_busy_handler_ = false;
  double busy_timeout_ = 60;
  std::int64_t busy_deadline_ = 0;
  std::list<Callback> callbacks_;
  Callable authorizer_;
  std::vector<sqlite3_stmt*> discarded_statements_;
  std::vector<sqlite3_blob*> discarded_blobs_;
};

// statement.cpp
std::unique_ptr<pdo::Statement> prepare_statement(Database& database, const String& sql);
// blob.cpp. It takes over the blob.
Value blob_stream(Object& owner, std::shared_ptr<Database> database, sqlite3_blob& blob, bool is_writable);

// The value as PHP has it. Null if there is no memory for it.
Value value_of(Heap& heap, sqlite3_value* value);

}  // namespace minphp::pdo_sqlite
