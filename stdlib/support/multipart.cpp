#include "stdlib/support/multipart.h"

#include <cstring>

#include "stdlib/support/http_fields.h"
#include "vm/sdk/builtin.h"

namespace minphp::http {
namespace {

// The standard allows 70.
constexpr std::size_t longest_boundary = 256;

}  // namespace

MultipartReader::MultipartReader(std::string_view body, std::string_view boundary, std::string_view line_break)
    : rest_(body), line_break_(line_break), delimiter_(concat(line_break, "--", boundary)) {
  if (boundary.empty() || boundary.size() > longest_boundary) {
    has_ended_ = is_malformed_ = true;
    return;
  }
  // Without a preamble, the first delimiter lacks its line break.
  const std::string_view first = std::string_view(delimiter_).substr(line_break.size());
  if (!rest_.starts_with(first) || !pass_end_of_delimiter(first.size())) take_section();
}

// False if the line goes on, and so is content that merely starts like a delimiter.
bool MultipartReader::pass_end_of_delimiter(std::size_t at) {
  std::string_view after = rest_.substr(at);
  has_ended_ = after.starts_with("--");
  after.remove_prefix(std::min(after.find_first_not_of(" \t"), after.size()));
  if (!has_ended_ && !after.starts_with(line_break_)) return false;
  rest_ = after.substr(line_break_.size());
  return true;
}

std::string_view MultipartReader::take_section() {
  const std::string_view whole = rest_;
  for (std::size_t at = 0; at < whole.size();) {
    const void* found = memmem(whole.data() + at, whole.size() - at, delimiter_.data(), delimiter_.size());
    if (found == nullptr) break;
    const std::size_t size = static_cast<const char*>(found) - whole.data();
    at = size + delimiter_.size();
    if (pass_end_of_delimiter(at)) return whole.substr(0, size);
  }
  has_ended_ = is_malformed_ = true;
  return whole;
}

bool MultipartReader::read_fields(Part& part) const {
  while (!part.content.empty()) {
    const std::size_t end = part.content.find(line_break_);
    std::string_view line = part.content.substr(0, end);
    part.content.remove_prefix(std::min(line.size() + line_break_.size(), part.content.size()));
    if (line.empty()) break;
    if (end == std::string_view::npos || line.find(':') == std::string_view::npos) return false;
    const std::string_view name = take_item(line, ':');
    if (equals_ignoring_case(name, "content-type")) part.content_type = trimmed(line);
    if (equals_ignoring_case(name, "content-disposition")) {
      part.name = parameter_of(line, "name").value_or("");
      part.file_name = parameter_of(line, "filename");
    }
  }
  return true;
}

std::optional<Part> MultipartReader::next() {
  if (has_ended_) return std::nullopt;
  Part part{.content = take_section()};
  if (!read_fields(part)) {
    has_ended_ = is_malformed_ = true;
  } else if (is_malformed_) {
    unfinished_ = std::move(part);
  } else {
    return part;
  }
  return std::nullopt;
}

}  // namespace minphp::http
