// A statement. Most run only once, so the first run sends the SQL with its values in one round trip, and only a second
// prepares it under a name.
#include <algorithm>
#include <array>
#include <charconv>

#include "stdlib/databases/pdo_pgsql/session.h"

namespace minphp::pdo_pgsql {
namespace {

namespace type = pdo::parameter_type;

enum TypeOid : std::uint16_t {
  Bool = 16,
  Bytes = 17,
  Int8 = 20,
  Int2 = 21,
  Int4 = 23,
  ObjectId = 26,
  Float4 = 700,
  Float8 = 701
};

constexpr std::array<std::pair<Oid, std::string_view>, 11> common_types{{{Bool, "bool"},
                                                                         {Bytes, "bytea"},
                                                                         {Int8, "int8"},
                                                                         {Int2, "int2"},
                                                                         {Int4, "int4"},
                                                                         {Float4, "float4"},
                                                                         {Float8, "float8"},
                                                                         {25, "text"},
                                                                         {1043, "varchar"},
                                                                         {1082, "date"},
                                                                         {1114, "timestamp"}}};

template <typename Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

bool option_or(Vm& vm, const Array& options, std::int64_t number, bool usual) {
  const Value* given = options->find(number);
  return given != nullptr ? to_int(vm, Value(*given)) != 0 : usual;
}

class Statement final : public pdo::Statement {
 public:
  Statement(Session& session, const String& text)
      : pdo::Statement(session, text), session_(session), link_(session.link) {}
  ~Statement() override {
    if (!prepared_name_.empty()) session_.run_later("DEALLOCATE " + prepared_name_);
    if (is_declared_) session_.run_later("CLOSE " + cursor_name_);
  }

  bool set_up(Call& call, const Array& options) {
    Vm& vm = call.vm();
    if (option_or(vm, options, pdo::attribute::cursor, false)) cursor_name_ = session_.new_name("crsr");
    is_emulated =
        !cursor_name_.empty() || option_or(vm, options, pdo::attribute::emulate_prepares, session_.emulates_prepares);
    may_be_named_ = !option_or(vm, options, attribute::disable_prepares, session_.disables_prepares);
    is_lazy_ = cursor_name_.empty() && !option_or(vm, options, pdo::attribute::prefetch, session_.prefetches);
    if (is_emulated) return true;
    std::optional<pdo::NativeSql> native =
        with_native_marks(call, *this, session_.dialect(), pdo::NativeMarks::DollarNumbers);
    if (native) native_ = std::move(*native);
    return native.has_value();
  }

  bool locate(Call& call, pdo::Binding& parameter) override {
    if (is_emulated) return true;
    if (parameter.name) {
      const Value* position = native_.positions->find(parameter.name);
      parameter.position = position != nullptr ? position->as_int() : pdo::Binding::no_position;
    }
    // SQL may also have $1 itself.
    const bool is_known = static_cast<std::size_t>(parameter.position) < native_.parameter_count ||
                          (native_.parameter_count == 0 && !parameter.name);
    return is_known || raise(call, "HY093", parameter.name ? parameter.name.view() : "parameter was not defined");
  }

  bool execute(Call& call) override {
    reply_ = {};
    row_ = -1;
    is_streaming_ = false;
    if (is_emulated && !(sent_sql = with_quoted_values(call, *this, session_.dialect()))) return false;
    const std::optional<Parameters> values = is_emulated ? Parameters() : gather_values(call);
    if (!values) return false;
    session_.tidy();
    if (!cursor_name_.empty()) return declare_cursor();
    if (!(is_emulated ? link_.begin(sent_sql.c_str()) : send(*values)))
      return !error.is_set() && link_.note_error(error);
    command_ = link_.command_number();
    is_streaming_ = is_lazy_ && PQsetSingleRowMode(link_.handle()) != 0;
    return read_reply() && begin_rows();
  }

  bool next_row(Call& /*call*/, pdo::Orientation orientation, std::int64_t offset) override {
    if (!cursor_name_.empty()) return scroll(orientation, offset);
    if (row_ + 1 >= PQntuples(reply_.get())) {
      if (!is_streaming_ || command_ != link_.command_number()) return false;
      row_ = -1;
      if (!read_reply() || PQntuples(reply_.get()) == 0) return false;
    }
    ++row_;
    return true;
  }

  Value value(std::size_t index, std::optional<std::int64_t> wanted) override {
    const int column = static_cast<int>(index);
    if (row_ < 0 || row_ >= PQntuples(reply_.get()) || PQgetisnull(reply_.get(), row_, column) != 0) return nullptr;
    const std::string_view text = reply_.text(row_, column);
    switch (PQftype(reply_.get(), column)) {
      case Bool:
        return text == "t";
      case ObjectId:
        if (wanted == type::large_object) return large_object_stream(session_, text, true, false);
        return number_in<std::int64_t>(text);
      case Int2:
      case Int4:
      case Int8:
        return number_in<std::int64_t>(text);
      case Float4:
      case Float8:
        return number_in<double>(text);
      case Bytes:
        return bytes_in(text, wanted == type::string);
      default:
        return pdo::admitted_string(session_.vm.heap, text);
    }
  }

  bool close_cursor(Call& /*call*/) override {
    reply_ = {};
    is_streaming_ = false;
    return true;
  }

  bool describe(Call& call, std::size_t index, ArrayData& facts) override {
    if (!reply_) return false;
    const Oid oid = PQftype(reply_.get(), static_cast<int>(index));
    const Oid table = PQftable(reply_.get(), static_cast<int>(index));
    facts.set_text("pgsql:oid", oid);
    facts.set_text("pgsql:table_oid", table);
    // Another command would end the rows that are still coming.
    const auto look_up = [&](std::string_view key, const char* query, Oid number) {
      const Reply found = is_streaming_ ? Reply() : link_.run(concat(query, number).c_str());
      if (PQntuples(found.get()) > 0) facts.set_text(key, call.string(found.text()));
    };
    if (table != InvalidOid) look_up("table", "SELECT relname FROM pg_catalog.pg_class WHERE oid = ", table);
    const auto* common = std::ranges::find(common_types, oid, [](const auto& row) { return row.first; });
    if (common != common_types.end()) {
      facts.set_text("native_type", call.string(common->second));
    } else {
      look_up("native_type", "SELECT typname FROM pg_catalog.pg_type WHERE oid = ", oid);
    }
    facts.set_text("pdo_type", oid == Bool                                 ? type::boolean
                               : oid == Int2 || oid == Int4 || oid == Int8 ? type::integer
                               : oid == ObjectId || oid == Bytes           ? type::large_object
                                                                           : type::string);
    return true;
  }

  [[nodiscard]] bool has_attributes() const override { return true; }
  Value attribute(Call& /*call*/, std::int64_t number) override {
    if (number != attribute::result_memory_size) return {};
    if (reply_) return PQresultMemorySize(reply_.get());
    error.set("HY000", 0, concat("statement '", sql, "' has not been executed yet"));
    return nullptr;
  }

 private:
  std::optional<Parameters> gather_values(Call& call) {
    Parameters values(parameters.size());
    for (pdo::Binding& parameter : parameters) {
      const Value given = parameter.current();
      const std::int64_t wanted = parameter.plain_type();
      // With a gap, the server refuses the count.
      const auto index = static_cast<std::size_t>(parameter.position);
      if (index >= parameters.size() || given.is_null() || wanted == type::null) continue;
      if (const std::optional<std::string> oid = large_object_in(given)) {
        values.set(index, call.string(*oid));
        continue;
      }
      const bool is_binary = wanted == type::large_object;
      String text = given.is_bool() ? String::of_byte(given.is_true() ? 't' : 'f')
                    : is_binary     ? parameter.large_object(call)
                                    : parameter.convert_to_string(call.vm());
      if (!text) {
        raise(call, "HY105", "Expected a stream resource");
        return std::nullopt;
      }
      values.set(index, std::move(text), is_binary);
    }
    return values;
  }

  bool send(const Parameters& values) {
    if (!std::exchange(has_run_, true) || !may_be_named_) return link_.begin(native_.text.c_str(), values);
    if (prepared_name_.empty()) {
      std::string name = session_.new_name("stmt");
      const Reply reply = link_.run(
          [&](PGconn* handle) { return PQsendPrepare(handle, name.c_str(), native_.text.c_str(), 0, nullptr); });
      if (!reply.is_good()) return link_.note_error(error, reply);
      prepared_name_ = std::move(name);
    }
    return link_.begin(
        [&](PGconn* handle) {
          return PQsendQueryPrepared(handle, prepared_name_.c_str(), values.count(), values.values.data(),
                                     values.lengths.data(), values.formats.data(), 0);
        },
        values.bytes);
  }

  bool read_reply() {
    reply_ = is_streaming_ ? link_.next_reply() : link_.last_reply();
    const bool is_good = reply_.is_good() || link_.note_error(error, reply_);
    if (is_streaming_ && reply_.status() != PGRES_SINGLE_TUPLE) {
      is_streaming_ = false;
      link_.last_reply();
    }
    return is_good;
  }

  bool begin_rows() {
    const PGresult* result = reply_.get();
    if (static_cast<std::size_t>(PQnfields(result)) != columns().size()) {
      clear_columns();
      for (int column = 0; column < PQnfields(result); ++column) {
        add_column(PQfname(result, column), PQfsize(result, column), PQfmod(result, column));
      }
    }
    row_count =
        reply_.status() == PGRES_COMMAND_OK ? number_in<std::int64_t>(PQcmdTuples(reply_.get())) : PQntuples(result);
    return true;
  }

  bool run_for_cursor(const std::string& command) {
    reply_ = link_.run(command.c_str());
    return reply_.is_good() || link_.note_error(error, reply_);
  }

  bool declare_cursor() {
    if (std::exchange(is_declared_, false)) {
      session_.run_later("CLOSE " + std::exchange(cursor_name_, session_.new_name("crsr")));
    }
    is_declared_ = run_for_cursor(concat("DECLARE ", cursor_name_, " SCROLL CURSOR WITH HOLD FOR ", sent_sql));
    return is_declared_ && run_for_cursor("FETCH FORWARD 0 FROM " + cursor_name_) && begin_rows();
  }

  bool scroll(pdo::Orientation orientation, std::int64_t offset) {
    constexpr std::array<std::string_view, 6> words{"NEXT", "BACKWARD", "FIRST", "LAST", "ABSOLUTE ", "RELATIVE "};
    if (orientation == pdo::Orientation::Unknown) return false;
    const std::string_view word = words[static_cast<std::size_t>(orientation)];
    row_ = 0;
    return run_for_cursor(concat("FETCH ", word, word.ends_with(' ') ? concat(offset) : "", " FROM ", cursor_name_)) &&
           PQntuples(reply_.get()) > 0;
  }

  Value bytes_in(std::string_view text, bool as_string) const {
    Vm& vm = session_.vm;
    if (!vm.heap.admit(text.size())) return nullptr;
    std::size_t size = 0;
    unsigned char* plain = PQunescapeBytea(reinterpret_cast<const unsigned char*>(text.data()), &size);
    String bytes(vm.heap, {reinterpret_cast<const char*>(plain), plain != nullptr ? size : 0});
    PQfreemem(plain);
    return as_string ? Value(std::move(bytes)) : pdo::stream_of_bytes(vm, std::move(bytes));
  }

  Session& session_;
  Link& link_;
  pdo::NativeSql native_;
  std::string prepared_name_;
  std::string cursor_name_;  // only if it scrolls
  Reply reply_;
  int row_ = -1;
  std::uint64_t command_ = 0;
  bool may_be_named_ = true;
  bool has_run_ = false;
  bool is_declared_ = false;
  bool is_lazy_ = false;
  bool is_streaming_ = false;  // its rows come one at a time, until the connection's next command
};

}  // namespace

std::unique_ptr<pdo::Statement> prepare_statement(Call& call, Session& session, const String& sql,
                                                  const Array& options) {
  auto statement = std::make_unique<Statement>(session, sql);
  if (statement->set_up(call, options)) return statement;
  session.error = statement->error;
  return nullptr;
}

}  // namespace minphp::pdo_pgsql
