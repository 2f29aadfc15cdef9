#include "stdlib/databases/pdo/placeholders.h"

#include <algorithm>

#include "stdlib/databases/pdo/driver.h"

namespace minphp::pdo {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view escaped_mark = "??";

bool is_in_name(char byte) { return is_digit(byte) || byte == '_' || (to_lower(byte) >= 'a' && to_lower(byte) <= 'z'); }
bool is_in_tag(char byte) { return is_in_name(byte) || static_cast<unsigned char>(byte) >= 0x80; }

class Scanner {
 public:
  Scanner(std::string_view sql, Dialect dialect) : sql_(sql), dialect_(dialect) {}

  // "?", "??" or ":name", as a part of the SQL. Empty after the last.
  std::string_view next() {
    while (at_ < sql_.size()) {
      const std::size_t start = at_++;
      if (sql_[start] == '?') {
        accept('?');
      } else if (sql_[start] != ':') {
        skip_token(start);
        continue;
      } else if (!scan_name(start)) {
        continue;
      }
      return sql_.substr(start, at_ - start);
    }
    return {};
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const { return at_ + ahead < sql_.size() ? sql_[at_ + ahead] : '\0'; }
  bool accept(char byte) {
    if (peek() != byte) return false;
    ++at_;
    return true;
  }
  void skip_past(std::string_view ending) {
    const std::size_t found = sql_.find(ending, at_);
    at_ = found == nowhere ? sql_.size() : found + ending.size();
  }

  // A colon may also be part of a cast, or of a slice such as [1:n].
  bool scan_name(std::size_t colon) {
    if (peek() == ':') {
      while (peek() == ':') ++at_;
      return false;
    }
    while (is_in_name(peek())) ++at_;
    return at_ > colon + 1 && (colon == 0 || sql_[colon - 1] == '_' || !is_in_name(sql_[colon - 1]));
  }

  void skip_quoted(char quote, bool has_escapes) {
    while (at_ < sql_.size()) {
      const char byte = sql_[at_++];
      if (byte == quote && !accept(quote)) return;
      if (byte == '\\' && has_escapes) ++at_;
    }
  }

  void skip_dollar_quoted(std::size_t start) {
    if ((start > 0 && is_in_tag(sql_[start - 1])) || is_digit(peek())) return;
    while (is_in_tag(peek())) ++at_;
    if (accept('$')) skip_past(sql_.substr(start, at_ - start));
  }

  [[nodiscard]] bool follows_escape_prefix(std::size_t quote) const {
    return dialect_.is_postgresql && quote > 0 && to_lower(sql_[quote - 1]) == 'e' &&
           (quote == 1 || !is_in_tag(sql_[quote - 2]));
  }

  void skip_token(std::size_t start) {
    switch (sql_[start]) {
      case '\'':
        return skip_quoted('\'', dialect_.backslash_escapes || follows_escape_prefix(start));
      case '"':
        return skip_quoted('"', dialect_.backslash_escapes && dialect_.is_mysql);
      case '`':
        if (dialect_.is_mysql) skip_quoted('`', false);
        return;
      case '#':
        if (dialect_.is_mysql) skip_past("\n");
        return;
      case '$':
        if (dialect_.is_postgresql) skip_dollar_quoted(start);
        return;
      case '-':
        if (peek() == '-' && (!dialect_.is_mysql || static_cast<unsigned char>(peek(1)) <= ' ')) skip_past("\n");
        return;
      case '/':
        if (accept('*')) skip_past("*/");
        return;
      default:
        return;
    }
  }

  std::string_view sql_;
  Dialect dialect_;
  std::size_t at_ = 0;
};

struct Census {
  std::size_t named = 0;
  std::size_t positional = 0;
  std::size_t escaped = 0;
};

std::optional<Census> count_marks(Call& call, Statement& statement, Dialect dialect) {
  Census census;
  Scanner scanner(statement.sql, dialect);
  for (std::string_view mark; !(mark = scanner.next()).empty();) {
    ++(mark == escaped_mark ? census.escaped : mark == "?" ? census.positional : census.named);
  }
  if (census.named == 0 || census.positional == 0) return census;
  statement.raise(call, "HY093", "mixed named and positional parameters");
  return std::nullopt;
}

// `replace(out, mark)` writes what stands for a mark, and is false on failure.
template <typename Replace>
String rewritten(Call& call, std::string_view sql, Dialect dialect, Replace replace) {
  StringBuilder out(call.heap(), sql.size());
  const char* copied = sql.data();
  Scanner scanner(sql, dialect);
  for (std::string_view mark; !(mark = scanner.next()).empty(); copied = mark.end()) {
    out << std::string_view(copied, mark.begin());
    if (!replace(out, mark) || !call.vm().tick()) return {};
  }
  out << std::string_view(copied, sql.end());
  return call.failed() ? String() : out.finish();
}

bool write_literal(Call& call, Statement& statement, Binding& binding, StringBuilder& out) {
  const Value value = binding.current();
  const std::int64_t type = value.is_null() ? parameter_type::null : binding.type;
  if (type == parameter_type::null) {
    out << "NULL";
  } else if (type == parameter_type::boolean) {
    out << statement.connection().boolean_literal(is_truthy(value));
  } else if (type == parameter_type::integer) {
    const std::int64_t number = to_int(call.vm(), value);
    if (number < 0 && out.view().ends_with('-')) out << ' ';  // or the two would start a comment
    out << number;
  } else {
    const bool is_stream = type == parameter_type::large_object && value.is_resource();
    const String text = is_stream ? binding.large_object(call) : to_string(call.vm(), value);
    if (call.failed()) return false;
    if (!text) return statement.raise(call, "HY105", "Expected a stream resource");
    const String quoted = statement.connection().quote(call, text, type, statement.error);
    if (!quoted) return false;
    out << quoted;
  }
  return !call.failed();
}

}  // namespace

std::optional<NativeSql> with_native_marks(Call& call, Statement& statement, Dialect dialect, NativeMarks marks) {
  if (!count_marks(call, statement, dialect)) return std::nullopt;
  Heap& heap = call.heap();
  NativeSql native;
  native.text = rewritten(call, statement.sql, dialect, [&](StringBuilder& out, std::string_view mark) {
    if (mark == escaped_mark) {
      out << (marks == NativeMarks::QuestionMarks ? mark : "?");
      return true;
    }
    auto position = static_cast<std::int64_t>(native.parameter_count);
    const Value* earlier = native.positions->find_text(mark);
    if (earlier != nullptr && marks == NativeMarks::DollarNumbers) {
      position = earlier->as_int();
    } else {
      ++native.parameter_count;
      if (mark != "?") native.names.edit(heap).set(position, String(heap, mark));
      if (mark != "?" && earlier == nullptr) native.positions.edit(heap).set_text(mark, position);
    }
    if (marks == NativeMarks::QuestionMarks) {
      out << '?';
    } else {
      out << '$' << position + 1;
    }
    return true;
  });
  return native.text ? std::optional(std::move(native)) : std::nullopt;
}

String with_quoted_values(Call& call, Statement& statement, Dialect dialect) {
  const std::optional<Census> census = count_marks(call, statement, dialect);
  if (!census) return {};
  Bindings& bound = statement.parameters;
  const std::size_t marks = census->named + census->positional;
  const auto miscounted = [&] {
    return statement.raise(call, "HY093", "number of bound variables does not match number of tokens");
  };
  // A name may stand in several places.
  if (!bound.empty() && marks != bound.size() && (census->named == 0 || marks < bound.size())) {
    miscounted();
    return {};
  }
  if (marks + census->escaped == 0) return statement.sql;
  std::int64_t position = 0;
  return rewritten(call, statement.sql, dialect, [&](StringBuilder& out, std::string_view mark) {
    if (mark == escaped_mark || bound.empty()) {
      out << (mark == escaped_mark ? "?" : mark);
      return true;
    }
    Binding* binding = mark == "?" ? bound.find(position++) : bound.find(call.string(mark));
    if (binding != nullptr) return write_literal(call, statement, *binding, out);
    return marks != bound.size() ? miscounted() : statement.raise(call, "HY093", "parameter was not defined");
  });
}

}  // namespace minphp::pdo
