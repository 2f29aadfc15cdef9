// Splits a multipart/form-data body into its parts. It needs no engine.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace minphp::http {

// The views are of the body.
struct Part {
  std::string name;                      // empty if it has none
  std::optional<std::string> file_name;  // as it was sent, so it may hold a path
  std::string_view content_type;
  std::string_view content;
};

class MultipartReader {
 public:
  MultipartReader(std::string_view body, std::string_view boundary, std::string_view line_break = "\r\n");

  // Nothing after the last part, or where the body is malformed or cut short.
  std::optional<Part> next();
  [[nodiscard]] bool is_malformed() const { return is_malformed_; }
  // The part in whose content the body was cut short, if it was.
  [[nodiscard]] const std::optional<Part>& unfinished() const { return unfinished_; }

 private:
  // Gives what stands before the next delimiter, and moves past that line.
  std::string_view take_section();
  // Moves the fields at the start of the part's content into it. False if they are malformed.
  bool read_fields(Part& part) const;
  bool pass_end_of_delimiter(std::size_t at);

  std::string_view rest_;
  std::string_view line_break_;
  std::string delimiter_;
  std::optional<Part> unfinished_;
  bool has_ended_ = false;
  bool is_malformed_ = false;
};

}  // namespace minphp::http
