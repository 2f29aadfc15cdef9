// A statement, emulated or prepared on the server. Its rows are kept as PHP's values: all of them if the connection
// buffers, and else only the current one.
#include <mariadb/mysqld_error.h>

#include <algorithm>
#include <array>

#include "stdlib/databases/pdo_mysql/session.h"

namespace minphp::pdo_mysql {
namespace {

namespace type = pdo::parameter_type;
using mysql::Form;
using Phase = mysql::Connection::Phase;

#define MINPHP_TYPE(name) std::pair<enum_field_types, std::string_view>(MYSQL_TYPE_##name, #name)
constexpr std::array type_names{MINPHP_TYPE(STRING),
                                MINPHP_TYPE(VAR_STRING),
                                MINPHP_TYPE(BIT),
                                MINPHP_TYPE(TINY),
                                MINPHP_TYPE(SHORT),
                                MINPHP_TYPE(LONG),
                                MINPHP_TYPE(LONGLONG),
                                MINPHP_TYPE(INT24),
                                MINPHP_TYPE(FLOAT),
                                MINPHP_TYPE(DOUBLE),
                                MINPHP_TYPE(DECIMAL),
                                MINPHP_TYPE(NEWDECIMAL),
                                MINPHP_TYPE(GEOMETRY),
                                MINPHP_TYPE(TIMESTAMP),
                                MINPHP_TYPE(YEAR),
                                MINPHP_TYPE(SET),
                                MINPHP_TYPE(ENUM),
                                MINPHP_TYPE(DATE),
                                MINPHP_TYPE(NEWDATE),
                                MINPHP_TYPE(TIME),
                                MINPHP_TYPE(DATETIME),
                                MINPHP_TYPE(TINY_BLOB),
                                MINPHP_TYPE(BLOB),
                                MINPHP_TYPE(MEDIUM_BLOB),
                                MINPHP_TYPE(LONG_BLOB),
                                MINPHP_TYPE(JSON),
                                std::pair<enum_field_types, std::string_view>(MYSQL_TYPE_NULL, "NULL")};
#undef MINPHP_TYPE

constexpr std::array<std::pair<unsigned, std::string_view>, 5> flag_names{{{NOT_NULL_FLAG, "not_null"},
                                                                           {PRI_KEY_FLAG, "primary_key"},
                                                                           {MULTIPLE_KEY_FLAG, "multiple_key"},
                                                                           {UNIQUE_KEY_FLAG, "unique_key"},
                                                                           {BLOB_FLAG, "blob"}}};

struct Field {
  Form form;
  enum_field_types type;
  unsigned flags;
  String table;
};

Value number_of_bits(Heap& heap, std::string_view bytes) {
  std::uint64_t number = 0;
  for (const unsigned char byte : bytes) number = (number << 8) | byte;
  return number <= INT64_MAX ? Value(number) : Value(String(heap, std::to_string(number)));
}

class Statement final : public pdo::Statement {
 public:
  Statement(Session& session, const String& text)
      : pdo::Statement(session, text), session_(session), link_(session.link), heap_(session.vm.heap), cells_(heap_) {}
  ~Statement() override {
    if (session_.reader == this) session_.reader = nullptr;
    if (handle_ != nullptr && link_.is_open()) link_.discard(*handle_);
  }

  // What the server cannot prepare is emulated.
  bool set_up(Call& call) {
    is_emulated = session_.emulates_prepares;
    if (is_emulated) return true;
    std::optional<pdo::NativeSql> native =
        with_native_marks(call, *this, session_.dialect(), pdo::NativeMarks::QuestionMarks);
    if (!native || !session_.make_ready(error)) return false;
    native_ = std::move(*native);
    if (link_.send_prepare(native_.text) && link_.receive()) handle_ = link_.statement();
    is_emulated = handle_ == nullptr && link_.error.code == ER_UNSUPPORTED_PS;
    return handle_ != nullptr || is_emulated || session_.note_error(error);
  }

  bool locate(Call& call, pdo::Binding& parameter) override {
    if (is_emulated || (native_.names.empty() && !parameter.name)) return true;
    if (parameter.name) {
      const Value* position = native_.positions->find(parameter.name);
      if (position != nullptr) parameter.position = position->as_int();
    } else if (const Value* name = native_.names->find(parameter.position)) {
      parameter.name = name->as_string();
    }
    return (parameter.name && parameter.position >= 0) || raise(call, "HY093", "parameter was not defined");
  }

  bool execute(Call& call) override {
    Array values;
    if (is_emulated ? !(sent_sql = with_quoted_values(call, *this, session_.dialect())) : !gather_values(call, values))
      return false;
    finish();
    if (!session_.make_ready(error)) return false;
    const bool is_sent = is_emulated ? link_.send_query(sent_sql) : link_.send_execute(*handle_, values);
    return (is_sent && link_.receive() && take_result()) || session_.note_error(error);
  }

  bool next_row(Call& /*call*/, pdo::Orientation /*orientation*/, std::int64_t /*offset*/) override {
    if (has_row_) next_cell_ += fields_.size();
    if (next_cell_ >= cells_.size() && is_reading() && link_.phase() == Phase::Rows) {
      forget_rows();
      if (!read_row()) session_.note_error(error);
    }
    has_row_ = next_cell_ < cells_.size();
    return has_row_;
  }

  Value value(std::size_t column, std::optional<std::int64_t> /*type*/) override {
    return has_row_ ? cells_[next_cell_ + column] : nullptr;
  }

  [[nodiscard]] bool has_several_results() const override { return true; }
  bool next_result(Call& /*call*/) override {
    forget_rows();
    if (!is_reading()) return false;
    while (link_.phase() == Phase::Rows) {
      if (!link_.next_row() && link_.error.code != 0) return session_.note_error(error);
    }
    if (link_.phase() != Phase::MoreResults) return false;
    return (link_.next_result() && take_result()) || session_.note_error(error);
  }

  bool close_cursor(Call& /*call*/) override { return skip_results() || session_.note_error(error); }
  // The server stops a script of several statements if nobody reads their results.
  [[nodiscard]] bool is_unfinished() const override { return is_reading() && link_.phase() != Phase::Idle; }
  void finish() override { skip_results(); }

  bool describe(Call& call, std::size_t column, ArrayData& facts) override {
    const Field& field = fields_[column];
    const auto* name = std::ranges::find(type_names, field.type, [](const auto& row) { return row.first; });
    if (name != type_names.end()) facts.set_text("native_type", call.string(name->second));
    const bool is_integer = mysql::form_of(field.type) == Form::Integer || field.type == MYSQL_TYPE_BIT;
    facts.set_text("pdo_type", is_integer ? type::integer : type::string);
    Array flags(heap_);
    for (const auto& [flag, word] : flag_names) {
      if ((field.flags & flag) != 0) flags->append(call.string(word));
    }
    facts.set_text("flags", std::move(flags));
    facts.set_text("table", field.table);
    return true;
  }

 private:
  [[nodiscard]] bool is_reading() const { return session_.reader == this && link_.is_open(); }

  void forget_rows() {
    cells_.clear();
    next_cell_ = 0;
    has_row_ = false;
  }

  bool skip_results() {
    forget_rows();
    if (cells_.capacity() > fields_.size()) cells_.shrink_to_fit();
    return !is_reading() || link_.skip_results();
  }

  bool gather_values(Call& call, Array& values) {
    const std::size_t count = link_.is_open() ? mysql_stmt_param_count(handle_) : parameters.size();
    std::vector<Value> in_order(count);
    for (pdo::Binding& parameter : parameters) {
      if (static_cast<std::size_t>(parameter.position) >= count) return error.set("HY093");
      Value value = parameter.plain_type() == type::null ? Value(nullptr) : parameter.current();
      if (value.is_set() && !value.is_scalar()) {
        value = parameter.plain_type() == type::large_object ? parameter.large_object(call)
                                                             : parameter.convert_to_string(call.vm());
        if (value.is_null()) return raise(call, "HY105", "Expected a stream resource");
      }
      in_order[parameter.position] = std::move(value);
    }
    if (std::ranges::any_of(in_order, &Value::is_undefined)) return error.set("HY093");
    values = Array::list(heap_, in_order);
    return true;
  }

  bool take_result() {
    session_.reader = this;
    forget_rows();
    clear_columns();
    fields_.clear();
    row_count = link_.phase() == Phase::Rows ? 0 : static_cast<std::int64_t>(link_.affected_rows());
    if (link_.phase() != Phase::Rows) return true;
    for (const MYSQL_FIELD& field : link_.fields()) {
      const bool stays_text = session_.stringifies || (field.flags & ZEROFILL_FLAG) != 0;
      fields_.push_back(
          {stays_text ? Form::Text : mysql::form_of(field.type), field.type, field.flags, String(heap_, field.table)});
      add_column(session_.shows_tables ? concat(field.table, ".", field.name) : field.name,
                 static_cast<std::int64_t>(field.length), field.decimals);
    }
    while (session_.buffers && read_row()) ++row_count;
    return link_.error.code == 0 && !session_.vm.failed();
  }

  bool read_row() {
    if (!link_.next_row()) return false;
    if (cells_.capacity() - cells_.size() < fields_.size() && !heap_.admit(2 * cells_.size(), sizeof(Value)))
      return false;
    for (unsigned column = 0; column < fields_.size(); ++column) {
      Value cell = link_.value(column, fields_[column].form);
      const bool is_bits = fields_[column].type == MYSQL_TYPE_BIT && cell.is_string();
      cells_.push_back(is_bits ? number_of_bits(heap_, cell.as_string()) : std::move(cell));
    }
    return true;
  }

  Session& session_;
  mysql::Connection& link_;
  Heap& heap_;
  MYSQL_STMT* handle_ = nullptr;
  pdo::NativeSql native_;
  std::vector<Field> fields_;
  HeapVector<Value> cells_;
  std::size_t next_cell_ = 0;  // the first of the current row, or of the next if there is none
  bool has_row_ = false;
};

}  // namespace

std::unique_ptr<pdo::Statement> prepare_statement(Call& call, Session& session, const String& sql) {
  auto statement = std::make_unique<Statement>(session, sql);
  if (statement->set_up(call)) return statement;
  session.error = statement->error;
  return nullptr;
}

}  // namespace minphp::pdo_mysql
