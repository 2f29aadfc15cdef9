// A result's rows as PHP arrays.
#pragma once

#include <mariadb/mysql.h>

#include <span>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::mysql {

class Columns {
 public:
  Columns() = default;
  // Unless `is_typed`, numbers are given as strings.
  Columns(Heap& heap, std::span<const MYSQL_FIELD> fields, bool is_typed);

  // The row that was fetched last, of a query or of a statement. Past the memory limit it is cut short.
  [[nodiscard]] Array read(Heap& heap, MYSQL_ROW row, const unsigned long* lengths) const;
  [[nodiscard]] Array read(Heap& heap, MYSQL_STMT& statement) const;

 private:
  enum class Form : std::uint8_t { Text, Integer, Float };
  struct Column {
    String name;
    Form form;
  };

  static Form form_of(enum_field_types type);
  static Value convert(Heap& heap, Form form, std::string_view text);

  std::vector<Column> columns_;
};

}  // namespace minphp::mysql
