// Comma-separated values, read and written as PHP does it, which is laxer than RFC 4180.
#pragma once

#include <optional>
#include <string_view>

#include "stdlib/io/stream.h"

namespace minphp {

struct CsvDialect {
  char separator = ',';
  char enclosure = '"';
  std::optional<char> escape = '\\';
};

// `first` is the number of the separator's argument. The enclosure and the escape follow it. False on failure.
bool check_csv_characters(Call& call, std::size_t first, std::string_view separator, std::string_view enclosure,
                          std::string_view escape);
// The same, with the deprecation of a call that leaves out the escape.
std::optional<CsvDialect> csv_dialect_arguments(Call& call, std::size_t first, std::string_view separator,
                                                std::string_view enclosure, std::string_view escape);

// A field whose enclosure is still open at the end of the line goes on in `source`, if there is one.
Array parse_csv_record(Call& call, String line, CsvDialect dialect, Stream* source);
// Gives what fputcsv() returns.
Value write_csv_record(Call& call, Stream& stream, const Array& fields, CsvDialect dialect,
                       std::string_view line_break);

}  // namespace minphp
