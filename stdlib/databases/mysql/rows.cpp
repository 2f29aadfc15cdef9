#include "stdlib/databases/mysql/rows.h"

#include <array>

#include "vm/sdk/builtin.h"

namespace minphp::mysql {

Columns::Columns(Heap& heap, std::span<const MYSQL_FIELD> fields, bool is_typed) {
  columns_.reserve(fields.size());
  for (const MYSQL_FIELD& field : fields) {
    columns_.push_back({String(heap, field.name), is_typed ? form_of(field.type) : Form::Text});
  }
}

// A DECIMAL stays text, since a float would lose digits.
Columns::Form Columns::form_of(enum_field_types type) {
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

Value Columns::convert(Heap& heap, Form form, std::string_view text) {
  if (form == Form::Float) return string_to_float(text);
  if (form == Form::Integer) {
    // An unsigned one that is too large for an int stays text.
    if (ParsedNumber parsed = parse_number(text); parsed.number.is_int()) return std::move(parsed.number);
  }
  return heap.admit(text.size()) ? Value(String(heap, text)) : Value(nullptr);
}

Array Columns::read(Heap& heap, MYSQL_ROW row, const unsigned long* lengths) const {
  Array values = Array::for_fields(heap, columns_.size());
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    values->set_field(columns_[i].name,
                      row[i] == nullptr ? nullptr : convert(heap, columns_[i].form, {row[i], lengths[i]}));
  }
  return values;
}

// Each value is asked for as text, so that it comes out as it does from a query.
Array Columns::read(Heap& heap, MYSQL_STMT& statement) const {
  Array values = Array::for_fields(heap, columns_.size());
  std::array<char, 512> text;  // room for any number or date
  for (unsigned i = 0; i < columns_.size(); ++i) {
    unsigned long length = 0;
    my_bool is_null = 0;
    const auto fetch_into = [&](char* buffer, std::size_t size) {
      MYSQL_BIND binding{.length = &length, .is_null = &is_null, .buffer = buffer};
      binding.buffer_length = size;
      binding.buffer_type = MYSQL_TYPE_STRING;
      mysql_stmt_fetch_column(&statement, &binding, i, 0);
    };
    fetch_into(text.data(), text.size());
    if (is_null != 0) {
      values->set_field(columns_[i].name, nullptr);
    } else if (length < text.size()) {
      values->set_field(columns_[i].name, convert(heap, columns_[i].form, {text.data(), length}));
    } else if (String whole = String::uninitialized(heap, length)) {
      fetch_into(whole->data(), whole.size() + 1);
      values->set_field(columns_[i].name, std::move(whole));
    }
  }
  return values;
}

}  // namespace minphp::mysql
