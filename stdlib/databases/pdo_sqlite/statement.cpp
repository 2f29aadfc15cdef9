// A prepared statement. execute() takes the first step, so that an error shows there.
#include <array>

#include "stdlib/databases/pdo_sqlite/database.h"

namespace minphp::pdo_sqlite {
namespace {

namespace type = pdo::parameter_type;

// Null on failure, which `is_prepared` tells from SQL that has no statement in it.
sqlite3_stmt* compile(Database& database, const String& sql, pdo::LastError& problem, bool& is_prepared) {
  const LibraryScope scope(database.vm);
  sqlite3_stmt* handle = nullptr;
  // With its NUL, SQLite need not copy the text.
  is_prepared = sqlite3_prepare_v2(database.handle(), sql.c_str(), static_cast<int>(sql.size() + 1), &handle,
                                   nullptr) == SQLITE_OK;
  if (!is_prepared) database.note_error(problem);
  return handle;
}

class Statement final : public pdo::Statement {
 public:
  Statement(Database& database, const String& text, sqlite3_stmt* handle)
      : pdo::Statement(database, text), database_(database), vm_(database.vm), handle_(handle) {}
  ~Statement() override { database_.discard(handle_); }

  bool execute(Call& call) override {
    if (handle_ == nullptr) return false;
    const LibraryScope scope(vm_);
    stop();
    if (!bind_all(call)) return false;
    is_ahead_ = step();
    if (error.is_set() || vm_.failed()) return false;
    if (!is_ahead_) row_count = sqlite3_changes64(database_.handle());
    if (const int count = sqlite3_column_count(handle_); static_cast<std::size_t>(count) != columns().size()) {
      clear_columns();
      for (int index = 0; index < count; ++index) {
        const char* name = sqlite3_column_name(handle_, index);
        add_column(name != nullptr ? name : "");
      }
    }
    return true;
  }

  bool next_row(Call& /*call*/, pdo::Orientation /*orientation*/, std::int64_t /*offset*/) override {
    if (std::exchange(is_ahead_, false)) return true;
    if (!has_row_) return false;
    const LibraryScope scope(vm_);
    return step();
  }

  Value value(std::size_t column, std::optional<std::int64_t> /*type*/) override {
    if (!has_row_) return nullptr;
    sqlite3_value* value = sqlite3_column_value(handle_, static_cast<int>(column));
    if (sqlite3_value_type(value) == SQLITE_INTEGER) return sqlite3_value_int64(value);
    const LibraryScope scope(vm_);
    return value_of(vm_.heap, value);
  }

  bool close_cursor(Call& /*call*/) override {
    const LibraryScope scope(vm_);
    stop();
    return true;
  }

  bool describe(Call& call, std::size_t column, ArrayData& facts) override {
    constexpr std::array<std::pair<std::string_view, std::int64_t>, 5> kinds{{{"integer", type::integer},
                                                                              {"double", type::string},
                                                                              {"string", type::string},
                                                                              {"string", type::string},
                                                                              {"null", type::null}}};
    const LibraryScope scope(vm_);
    const int index = static_cast<int>(column);
    const int kind = has_row_ ? sqlite3_column_type(handle_, index) : SQLITE_NULL;
    facts.set_text("native_type", call.string(kinds[kind - SQLITE_INTEGER].first));
    facts.set_text("pdo_type", kinds[kind - SQLITE_INTEGER].second);
    if (const char* declared = sqlite3_column_decltype(handle_, index)) {
      facts.set_text("sqlite:decl_type", call.string(declared));
    }
    if (const char* table = sqlite3_column_table_name(handle_, index)) facts.set_text("table", call.string(table));
    Array flags(vm_.heap);
    if (kind == SQLITE_BLOB) flags->append(call.string("blob"));
    facts.set_text("flags", std::move(flags));
    return true;
  }

  [[nodiscard]] bool has_attributes() const override { return true; }

  Value attribute(Call& /*call*/, std::int64_t number) override {
    if (number == attribute::read_only_statement) return sqlite3_stmt_readonly(handle_) != 0;
    if (number == attribute::busy_statement) return sqlite3_stmt_busy(handle_) != 0;
    return number == attribute::explain_statement ? Value(sqlite3_stmt_isexplain(handle_)) : Value();
  }

  // Only a newer SQLite can switch a statement that has been prepared.
  bool set_attribute(Call& call, std::int64_t number, const Value& value) override {
    constexpr std::array<std::string_view, 3> prefixes{"", "EXPLAIN ", "EXPLAIN QUERY PLAN "};
    if (number != attribute::explain_statement) return false;
    if (!value.is_int()) {
      vm_.type_error("explain mode must be of type int, ", value_name(value), " given");
    } else if (value.as_int() < 0 || value.as_int() > 2) {
      vm_.throw_new("ValueError", R"(explain mode must be one of the Pdo\Sqlite::EXPLAIN_MODE_* constants)");
    }
    if (vm_.failed() || has_row_) return false;
    bool is_prepared = false;
    sqlite3_stmt* other = compile(database_, call.string(concat(prefixes[value.as_int()], sql)), error, is_prepared);
    if (is_prepared) database_.discard(std::exchange(handle_, other));
    clear_columns();
    return is_prepared;
  }

 private:
  void stop() {
    if (std::exchange(has_row_, false)) sqlite3_reset(handle_);
    is_ahead_ = false;
  }

  bool step() {
    has_row_ = false;  // for whoever looks while a callback runs
    const int result = sqlite3_step(handle_);
    has_row_ = result == SQLITE_ROW;
    if (has_row_) return true;
    if (result != SQLITE_DONE) database_.note_error(error);
    sqlite3_reset(handle_);
    return false;
  }

  bool bind_all(Call& call) {
    if (has_bound_) sqlite3_clear_bindings(handle_);
    bound_strings_.clear();
    has_bound_ = !parameters.empty();
    for (pdo::Binding& parameter : parameters) {
      if (parameter.position < 0 && parameter.name) {
        parameter.position = sqlite3_bind_parameter_index(handle_, parameter.name.c_str()) - 1;
      }
      const Value value = converted(call, parameter);
      if (value.is_undefined() || vm_.failed()) return false;
      if (bind(parameter, value) != SQLITE_OK) return database_.note_error(error);
    }
    return true;
  }

  // Null, an int or a string. Undefined on failure.
  Value converted(Call& call, pdo::Binding& parameter) {
    const std::int64_t wanted = parameter.plain_type();
    if (wanted == type::statement) return {};
    if (wanted == type::null || parameter.current().is_null()) return nullptr;
    const bool is_number = wanted == type::integer || wanted == type::boolean;
    if (is_number ? parameter.current().is_int() : parameter.current().is_string()) return parameter.current();
    const LibraryScope::Pause pause;
    if (is_number) return parameter.convert_to_int(vm_);
    const String bytes = wanted == type::large_object ? parameter.large_object(call) : parameter.convert_to_string(vm_);
    if (bytes) return bytes;
    raise(call, "HY105", "Expected a stream resource");
    return {};
  }

  int bind(const pdo::Binding& parameter, const Value& value) {
    const int place =
        parameter.position >= 0 && parameter.position < INT32_MAX ? static_cast<int>(parameter.position + 1) : 0;
    if (value.is_null()) return sqlite3_bind_null(handle_, place);
    if (value.is_int()) return sqlite3_bind_int64(handle_, place, value.as_int());
    const String& bytes = bound_strings_.emplace_back(value.as_string());
    const int size = static_cast<int>(bytes.size());
    return parameter.plain_type() == type::large_object
               ? sqlite3_bind_blob(handle_, place, bytes.c_str(), size, SQLITE_STATIC)
               : sqlite3_bind_text(handle_, place, bytes.c_str(), size, SQLITE_STATIC);
  }

  Database& database_;
  Vm& vm_;
  sqlite3_stmt* handle_;
  std::vector<String> bound_strings_;  // which SQLite reads in place
  bool has_bound_ = false;
  bool has_row_ = false;
  bool is_ahead_ = false;  // the script has yet to fetch the row that execute() found
};

}  // namespace

std::unique_ptr<pdo::Statement> prepare_statement(Database& database, const String& sql) {
  bool is_prepared = false;
  sqlite3_stmt* handle = compile(database, sql, database.error, is_prepared);
  return is_prepared ? std::make_unique<Statement>(database, sql, handle) : nullptr;
}

}  // namespace minphp::pdo_sqlite
