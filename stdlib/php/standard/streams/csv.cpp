#include "stdlib/php/standard/streams/csv.h"

#include "stdlib/io/stream_builtin.h"
#include "vm/sdk/builtin.h"

namespace minphp {
namespace {

std::string_view without_line_break(std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

class RecordParser {
 public:
  // A field whose enclosure is still open at the end of the line goes on in the next line of `source`, if there is one.
  RecordParser(Call& call, CsvDialect dialect, String line, Stream* source)
      : call_(call), dialect_(dialect), source_(source) {
    start_line(std::move(line));
  }

  Array parse() {
    Array fields(call_.heap(), 8);
    if (rest_.empty()) {
      fields->append(nullptr);
      return fields;
    }
    do {
      fields->append(open_enclosure() ? enclosed_field() : call_.string(without_line_break(take_until_separator())));
    } while (take(dialect_.separator) && call_.vm().tick());
    return fields;
  }

 private:
  void start_line(String line) {
    line_ = std::move(line);
    rest_ = without_line_break(line_);
    line_break_ = line_.view().substr(rest_.size());
  }

  bool take(char byte) {
    if (!rest_.starts_with(byte)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_until_separator() { return take(rest_.find(dialect_.separator)); }

  // White space before an enclosure is dropped.
  bool open_enclosure() {
    std::size_t at = 0;
    while (at < rest_.size() && rest_[at] != dialect_.separator && is_space(rest_[at])) ++at;
    if (at < rest_.size() && rest_[at] == dialect_.enclosure) rest_.remove_prefix(at);
    return take(dialect_.enclosure);
  }

  // The escape only hides the next byte from this search: both stay in the field.
  std::string_view take_until_enclosure() {
    const char escape = dialect_.escape.value_or(dialect_.enclosure);
    std::size_t at = 0;
    while (at < rest_.size() && rest_[at] != dialect_.enclosure) at += rest_[at] == escape ? 2 : 1;
    return take(at);
  }

  String enclosed_field() {
    std::string_view piece = take_until_enclosure();
    if (!rest_.empty() && (rest_.size() == 1 || rest_[1] == dialect_.separator) &&
        dialect_.separator != dialect_.enclosure) {
      rest_.remove_prefix(1);
      return call_.string(piece);
    }
    StringBuilder field(call_.heap());
    for (;; piece = take_until_enclosure()) {
      field << piece;
      if (take(dialect_.enclosure)) {
        if (!take(dialect_.enclosure)) break;
        field << dialect_.enclosure;
        continue;
      }
      field << line_break_;
      String next = source_ != nullptr && !call_.failed() ? source_->read_line(call_) : String();
      if (!next) break;
      start_line(std::move(next));
    }
    field << take_until_separator();
    return field.finish();
  }

  Call& call_;
  CsvDialect dialect_;
  Stream* source_;
  String line_;
  std::string_view rest_;
  std::string_view line_break_;
};

Result<Array> str_getcsv(Call& call, const String& text, std::string_view separator, std::string_view enclosure,
                         std::string_view escape) {
  const std::optional<CsvDialect> dialect = csv_dialect_arguments(call, 2, separator, enclosure, escape);
  if (!dialect) return Failed{};
  return RecordParser(call, *dialect, text, nullptr).parse();
}

Result<Value> fgetcsv(Call& call, Stream& stream, std::optional<std::int64_t> length, std::string_view separator,
                      std::string_view enclosure, std::string_view escape) {
  const std::optional<CsvDialect> dialect = csv_dialect_arguments(call, 3, separator, enclosure, escape);
  if (!dialect) return Failed{};
  const std::int64_t most = length.value_or(0);
  if (most < 0 || most == INT64_MAX) return call.value_error(2, "must be between 0 and ", INT64_MAX - 1);
  String line = stream.read_line(call, most == 0 ? SIZE_MAX : static_cast<std::size_t>(most));
  if (!line) return false;
  return RecordParser(call, *dialect, std::move(line), &stream).parse();
}

void write_field(StringBuilder& out, std::string_view field, const CsvDialect& dialect) {
  const char escape = dialect.escape.value_or(dialect.enclosure);
  bool needs_enclosure = false;
  for (const char byte : field) {
    needs_enclosure |= byte == dialect.separator || byte == dialect.enclosure || byte == escape || byte == '\n' ||
                       byte == '\r' || byte == '\t' || byte == ' ';
  }
  if (!needs_enclosure) {
    out << field;
    return;
  }
  out << dialect.enclosure;
  bool escaped = false;
  for (const char byte : field) {
    if (byte == dialect.escape) {
      escaped = true;
    } else if (!escaped && byte == dialect.enclosure) {
      out << byte;
    } else {
      escaped = false;
    }
    out << byte;
  }
  out << dialect.enclosure;
}

Result<Value> fputcsv(Call& call, Stream& stream, const Array& fields, std::string_view separator,
                      std::string_view enclosure, std::string_view escape, std::string_view line_break) {
  const std::optional<CsvDialect> dialect = csv_dialect_arguments(call, 3, separator, enclosure, escape);
  if (!dialect) return Failed{};
  return write_csv_record(call, stream, fields, *dialect, line_break);
}

constexpr auto functions = builtin_table(
    builtin<str_getcsv>(R"(str_getcsv(string $string, string $separator = ",", string $enclosure = "\"", )"
                        R"(string $escape = "\\"): array)"),
    builtin<fgetcsv>(R"(fgetcsv(resource $stream, ?int $length = null, string $separator = ",", )"
                     R"(string $enclosure = "\"", string $escape = "\\"): array|false)"),
    builtin<fputcsv>(R"(fputcsv(resource $stream, array $fields, string $separator = ",", string $enclosure = "\"", )"
                     R"(string $escape = "\\", string $eol = "\n"): int|false)"));

}  // namespace

bool check_csv_characters(Call& call, std::size_t first, std::string_view separator, std::string_view enclosure,
                          std::string_view escape) {
  if (separator.size() != 1 || enclosure.size() != 1) {
    call.value_error(separator.size() != 1 ? first : first + 1, "must be a single character");
  } else if (escape.size() > 1) {
    call.value_error(first + 2, "must be empty or a single character");
  }
  return !call.failed();
}

std::optional<CsvDialect> csv_dialect_arguments(Call& call, std::size_t first, std::string_view separator,
                                                std::string_view enclosure, std::string_view escape) {
  if (check_csv_characters(call, first, separator, enclosure, escape) && call.argument_count() < first + 2)
    call.deprecated("the $escape parameter must be provided as its default value will change");
  if (call.failed()) return std::nullopt;
  return CsvDialect{separator[0], enclosure[0], escape.empty() ? std::nullopt : std::optional(escape[0])};
}

Array parse_csv_record(Call& call, String line, CsvDialect dialect, Stream* source) {
  return RecordParser(call, dialect, std::move(line), source).parse();
}

Value write_csv_record(Call& call, Stream& stream, const Array& fields, CsvDialect dialect,
                       std::string_view line_break) {
  StringBuilder out(call.heap(), 128);
  std::size_t left = fields.size();
  for (const auto [key, field] : fields) {
    const String text = to_string(call.vm(), field);
    if (call.failed()) return {};
    write_field(out, text, dialect);
    if (--left > 0) out << dialect.separator;
  }
  out << line_break;
  if (call.failed()) return {};
  return or_false(stream.write(call, out.view()));
}

extern constexpr Builtins csv_builtins{.functions = functions};

}  // namespace minphp
