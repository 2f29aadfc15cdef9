#include "stdlib/databases/mysql/rows.h"

#include <array>

#include "vm/sdk/builtin.h"

namespace minphp::mysql {

// A DECIMAL stays text, since a float would lose digits.
Form form_of(enum_field_types type) {
  switch (type) {
    case MYSQL_TYPE_TINY:
    case MYSQL_TYPE_SHORT:
    case MYSQL_TYPE_INT24:
    case MYSQL_TYPE_LONG:
    case MYSQL_TYPE_LONGLONG:
    case MYSQL_TYPE_YEAR:
      return Form::Integer;
    case MYSQL_TYPE_FLOAT:
    case MYSQL_TYPE_DOUBLE:
      return Form::Float;
    default:
      return Form::Text;
  }
}

std::vector<Column> columns_of(Heap& heap, std::span<const MYSQL_FIELD> fields, bool is_typed) {
  std::vector<Column> columns;
  columns.reserve(fields.size());
  for (const MYSQL_FIELD& field : fields) {
    columns.push_back({String(heap, field.name), is_typed ? form_of(field.type) : Form::Text});
  }
  return columns;
}

Value value_of_text(Heap& heap, Form form, std::string_view text) {
  if (form == Form::Float) return string_to_float(text);
  if (form == Form::Integer) {
    // An unsigned one that is too large for an int stays text.
    if (ParsedNumber parsed = parse_number(text); parsed.number.is_int()) return std::move(parsed.number);
  }
  return heap.admit(text.size()) ? Value(String(heap, text)) : Value(nullptr);
}

// It is asked for as text, so that it comes out as it does from a query.
Value value_in_statement(Heap& heap, Form form, MYSQL_STMT& statement, unsigned column) {
  std::array<char, 512> text;  // room for any number or date
  unsigned long length = 0;
  my_bool is_null = 0;
  const auto fetch_into = [&](char* buffer, std::size_t size) {
    MYSQL_BIND binding{.length = &length, .is_null = &is_null, .buffer = buffer};
    binding.buffer_length = size;
    binding.buffer_type = MYSQL_TYPE_STRING;
    mysql_stmt_fetch_column(&statement, &binding, column, 0);
  };
  fetch_into(text.data(), text.size());
  if (is_null != 0) return nullptr;
  if (length < text.size()) return value_of_text(heap, form, {text.data(), length});
  String whole = String::uninitialized(heap, length);
  if (whole) fetch_into(whole->data(), whole.size() + 1);
  return whole;
}

}  // namespace minphp::mysql
