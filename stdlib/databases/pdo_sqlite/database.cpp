#include "stdlib/databases/pdo_sqlite/database.h"

#include <algorithm>
#include <array>

#include "vm/sdk/scheduling.h"

namespace minphp::pdo_sqlite {
namespace {

constexpr int operations_between_ticks = 1000;
constexpr int steps_of_those = 100;

std::string_view sql_state(int code) {
  switch (code) {
    case SQLITE_NOTFOUND:
      return "42S02";
    case SQLITE_INTERRUPT:
      return "01002";
    case SQLITE_NOLFS:
      return "HYC00";
    case SQLITE_TOOBIG:
      return "22001";
    case SQLITE_CONSTRAINT:
      return "23000";
    default:
      return "HY000";
  }
}

// Where PHP refuses before SQLite is asked.
bool breaks_open_basedir(Vm& vm, std::string_view name) {
  if (vm.system.base_folders.empty() || name.empty() || name == ":memory:") return false;
  return name.starts_with("file:") || !vm.system.is_in_base_folders(name);
}

// These would change SQLite for the whole process.
bool is_process_wide(std::string_view pragma) {
  constexpr std::array<std::string_view, 4> names{"temp_store_directory", "data_store_directory", "soft_heap_limit",
                                                  "hard_heap_limit"};
  return std::ranges::any_of(names, [&](std::string_view name) { return equals_ignoring_case(name, pragma); });
}

}  // namespace

std::shared_ptr<pdo::Connection> Database::open(Call& call, const pdo::Login& login) {
  Vm& vm = call.vm();
  const std::string name(login.source);
  if (breaks_open_basedir(vm, name)) {
    vm.throw_new("PDOException", "open_basedir prohibits opening ", name);
    return nullptr;
  }
  constexpr int kinds = SQLITE_OPEN_READONLY | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_MEMORY |
                        SQLITE_OPEN_SHAREDCACHE | SQLITE_OPEN_PRIVATECACHE | SQLITE_OPEN_NOFOLLOW;
  const Value given = login.option(attribute::open_flags);
  const int flags =
      given.is_undefined() ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : static_cast<int>(to_int(vm, given));
  auto database = std::make_shared<Database>(vm);
  const LibraryScope scope(vm);
  if (vm.system.confines_paths() && chooses_file_system(name)) {
    database->error.set("HY000", SQLITE_AUTH, "the URI may not choose a VFS");
  } else if (const int result =
                 sqlite3_open_v2(name.c_str(), &database->handle_,
                                 (flags & kinds) | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, database->files_->name());
             result == SQLITE_OK) {
    database->restrict_library();
    return database;
  } else {
    database->error.set("HY000", result,
                        database->handle_ != nullptr ? sqlite3_errmsg(database->handle_) : sqlite3_errstr(result));
  }
  const LibraryScope::Pause pause;
  database->error.throw_for_connecting(vm);
  return nullptr;
}

void Database::restrict_library() {
  if (!vm.system.grants().all_files) sqlite3_exec(handle_, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr);
  sqlite3_limit(handle_, SQLITE_LIMIT_WORKER_THREADS, 0);
  sqlite3_progress_handler(
      handle_, operations_between_ticks,
      [](void* self) {
        Vm& engine = static_cast<Database*>(self)->vm;
        return static_cast<Database*>(self)->is_in_use() && (engine.failed() || !engine.tick(steps_of_those)) ? 1 : 0;
      },
      this);
  restore_busy_handler();
  watch_statements();
}

void Database::restore_busy_handler() {
  if (std::exchange(has_busy_handler_, true)) return;
  sqlite3_busy_handler(
      handle_, [](void* self, int earlier_waits) { return static_cast<Database*>(self)->wait_for_lock(earlier_waits); },
      this);
}

void Database::watch_statements() {
  sqlite3_set_authorizer(
      handle_,
      [](void* self, int action, const char* first, const char* second, const char* schema, const char* trigger) {
        return static_cast<Database*>(self)->authorize(action, std::array{first, second, schema, trigger});
      },
      this);
}

int Database::authorize(int action, std::span<const char* const, 4> details) {
  // A name that is computed cannot be looked at here.
  if (action == SQLITE_ATTACH && vm.system.confines_paths() &&
      (details[0] == nullptr || chooses_file_system(details[0]) || breaks_open_basedir(vm, details[0]))) {
    return SQLITE_DENY;
  }
  if (action == SQLITE_PRAGMA && details[1] != nullptr &&
      (is_process_wide(details[0]) || equals_ignoring_case(details[0], "threads"))) {
    return SQLITE_DENY;
  }
  restore_busy_handler();
  // This pragma works on SQLite's own handler, which blocks the thread. So that one stays only while it is compiled.
  if (action == SQLITE_PRAGMA && equals_ignoring_case(details[0], "busy_timeout")) {
    if (details[1] != nullptr) busy_timeout_ = string_to_float(details[1]) / 1000;
    sqlite3_busy_timeout(handle_, static_cast<int>(std::clamp<double>(busy_timeout_ * 1000, 0, INT32_MAX)));
    has_busy_handler_ = false;
  }
  // It takes the address of native code.
  if (action == SQLITE_FUNCTION && equals_ignoring_case(details[1], "fts3_tokenizer")) return SQLITE_DENY;
  return authorizer_ && is_in_use() ? ask_authorizer(action, details) : SQLITE_OK;
}

int Database::wait_for_lock(int earlier_waits) {
  constexpr double first_pause = 0.001;
  constexpr int most_doublings = 5;
  if (!is_in_use() || vm.failed()) return 0;
  if (earlier_waits == 0) busy_deadline_ = deadline_after(busy_timeout_);
  if (busy_timeout_ <= 0 || monotonic_nanoseconds() >= busy_deadline_) return 0;
  const LibraryScope::Pause pause;
  const Deadline next_try = deadline_after(first_pause * (1 << std::min(earlier_waits, most_doublings)));
  return Loop::of(vm).wait(std::min(next_try, busy_deadline_)) == Wake::TimedOut && !vm.failed() ? 1 : 0;
}

Database::~Database() {
  last_turn_ended();
  const LibraryScope scope(vm, LibraryScope::Excess::Granted);
  sqlite3_close_v2(handle_);
}

void Database::discard(sqlite3_stmt* statement) {
  discarded_statements_.push_back(statement);
  if (!is_in_use()) last_turn_ended();
}

void Database::discard(sqlite3_blob* blob) {
  discarded_blobs_.push_back(blob);
  if (!is_in_use()) last_turn_ended();
}

void Database::last_turn_ended() {
  if (handle_ != nullptr) restore_busy_handler();
  if (discarded_statements_.empty() && discarded_blobs_.empty()) return;
  const LibraryScope scope(vm, LibraryScope::Excess::Granted);
  // An unfinished aggregate lets go of its values here, which may discard more.
  for (sqlite3_stmt* statement : std::exchange(discarded_statements_, {})) sqlite3_finalize(statement);
  for (sqlite3_blob* blob : std::exchange(discarded_blobs_, {})) sqlite3_blob_close(blob);
}

bool Database::release() {
  drop_callbacks();
  if (!is_persistent || !is_in_transaction()) return true;
  const LibraryScope scope(vm, LibraryScope::Excess::Granted);
  return !is_in_use() && sqlite3_exec(handle_, "ROLLBACK", nullptr, nullptr, nullptr) == SQLITE_OK;
}

bool Database::note_error(pdo::LastError& problem) const {
  const int code = sqlite3_errcode(handle_);
  return code != SQLITE_OK && problem.set(sql_state(code), code, sqlite3_errmsg(handle_));
}

std::unique_ptr<pdo::Statement> Database::prepare(Call& /*call*/, const String& sql, const Array& options) {
  const Value* cursor = options->find(pdo::attribute::cursor);
  if (cursor != nullptr && to_int(vm, Value(*cursor)) != 0) return nullptr;
  return prepare_statement(*this, sql);
}

std::optional<std::int64_t> Database::execute(Call& /*call*/, const String& sql) {
  const LibraryScope scope(vm);
  if (sqlite3_exec(handle_, sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK) return sqlite3_changes64(handle_);
  note_error(error);
  return std::nullopt;
}

String Database::quote(Call& call, std::string_view text, std::int64_t /*type*/, pdo::LastError& /*problem*/) {
  if (text.find('\0') != std::string_view::npos) {
    constexpr std::string_view complaint = "SQLite PDO::quote does not support null bytes";
    if (error_mode == pdo::ErrorMode::Exception) vm.throw_new("PDOException", complaint);
    if (error_mode == pdo::ErrorMode::Warning) call.warning(complaint);
    return {};
  }
  StringBuilder quoted(vm.heap, text.size() + 2);
  quoted << '\'';
  for (std::size_t at = 0; (at = text.find('\'')) != std::string_view::npos; text.remove_prefix(at + 1)) {
    quoted << text.substr(0, at) << "''";
  }
  quoted << text << '\'';
  return quoted.finish();
}

String Database::last_insert_id(Call& /*call*/, std::optional<std::string_view> /*sequence*/) {
  return String::of_int(vm.heap, sqlite3_last_insert_rowid(handle_));
}

bool Database::begin(Call& call) {
  constexpr std::array<std::string_view, 3> commands{"BEGIN", "BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"};
  return execute(call, call.string(commands[transaction_mode_])).has_value();
}

Value Database::attribute(Call& call, std::int64_t number) {
  if (number == attribute::transaction_mode) return transaction_mode_;
  const bool is_version = number == pdo::attribute::client_version || number == pdo::attribute::server_version;
  return is_version ? Value(call.string(sqlite3_libversion())) : Value();
}

bool Database::set_attribute(Call& /*call*/, std::int64_t number, const Value& value) {
  if (number != pdo::attribute::timeout && number != attribute::extended_result_codes &&
      number != attribute::transaction_mode) {
    return false;
  }
  const std::optional<std::int64_t> given = pdo::int_attribute(vm, value);
  if (!given) return false;
  if (number == pdo::attribute::timeout) {
    busy_timeout_ = static_cast<double>(*given);
  } else if (number == attribute::extended_result_codes) {
    sqlite3_extended_result_codes(handle_, *given != 0 ? 1 : 0);
  } else if (*given >= 0 && *given <= 2) {
    transaction_mode_ = *given;
  } else {
    return false;
  }
  return true;
}

}  // namespace minphp::pdo_sqlite
