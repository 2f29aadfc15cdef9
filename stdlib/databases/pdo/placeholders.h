// Placeholders in SQL
//
// A script marks parameters as `?` or `:name`, and writes `??` for a question mark itself. Neither counts inside a
// string, a quoted name or a comment, whose forms depend on the server. A driver either renames the placeholders to the
// server's own kind, once, or emulates prepared statements by putting the quoted values in their places each time.
#pragma once

#include <optional>
#include <vector>

#include "vm/sdk/builtin.h"

namespace minphp::pdo {

class Statement;

struct Dialect {
  bool backslash_escapes = false;  // in 'text'
  bool is_mysql = false;           // `name`, # comments, and backslashes in "text" as in 'text'
  bool is_postgresql = false;      // E'text' and $tag$text$tag$
};

enum class NativeMarks : std::uint8_t { QuestionMarks, DollarNumbers };

struct NativeSql {
  String text;
  std::size_t parameter_count = 0;
  Array positions;  // by name: the first
  Array names;      // by position
};

// Each fails with an error raised on the statement.
std::optional<NativeSql> with_native_marks(Call& call, Statement& statement, Dialect dialect, NativeMarks marks);
String with_quoted_values(Call& call, Statement& statement, Dialect dialect);

}  // namespace minphp::pdo
