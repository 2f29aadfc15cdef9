// The values in a result's rows, as PHP has them.
#pragma once

#include <mariadb/mysql.h>

#include <span>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::mysql {

enum class Form : std::uint8_t { Text, Integer, Float };

struct Column {
  String name;
  Form form;
};

Form form_of(enum_field_types type);
// Unless `is_typed`, numbers are given as strings.
std::vector<Column> columns_of(Heap& heap, std::span<const MYSQL_FIELD> fields, bool is_typed);

// Past the memory limit, these give null.
Value value_of_text(Heap& heap, Form form, std::string_view text);
// Of the row that the statement has fetched last.
Value value_in_statement(Heap& heap, Form form, MYSQL_STMT& statement, unsigned column);

}  // namespace minphp::mysql
