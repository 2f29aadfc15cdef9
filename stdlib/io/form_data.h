// Forms
//
// Turns what a visitor sends (a query, cookies, or a posted form with its files) into the arrays that PHP makes of it.
// No PHP code runs here. Complaints are gathered instead, since they are warnings before a page starts, and exceptions
// in request_parse_body().
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/byte_set.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// Named after the settings that they come from.
struct FormLimits {
  explicit FormLimits(const Vm& vm);

  std::int64_t post_max_size;
  std::int64_t upload_max_filesize;
  std::int64_t max_file_uploads;
  std::int64_t max_input_vars;
  std::int64_t max_multipart_body_parts;
};

enum class FormType : std::uint8_t { None, UrlEncoded, Multipart };

// Of the value of a Content-Type field.
FormType form_type_of(std::string_view content_type);

class FormReader {
 public:
  struct Form {
    Array fields;  // as $_POST
    Array files;   // as $_FILES
  };

  FormReader(Vm& vm, const FormLimits& limits) : vm_(vm), limits_(limits) {}

  Array read_query(std::string_view query);
  Array read_cookies(std::string_view field);
  // False, with a complaint, if a body of that size is past post_max_size.
  bool admits_body(std::uint64_t size);
  Form read_body(std::string_view content_type, std::string_view body);

  std::vector<std::string> complaints;

 private:
  class Multipart;

  Array read_pairs(std::string_view text, const ByteSet& separators);
  bool admits_variable(std::int64_t count);
  void add(Array& variables, std::string_view name, Value value);

  Vm& vm_;
  FormLimits limits_;
};

}  // namespace minphp
