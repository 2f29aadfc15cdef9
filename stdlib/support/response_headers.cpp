#include "stdlib/support/response_headers.h"

#include <algorithm>

#include "stdlib/support/request.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool starts_ignoring_case(std::string_view text, std::string_view prefix) {
  return equals_ignoring_case(text.substr(0, prefix.size()), prefix);
}

std::string_view without_trailing_spaces(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view value_in(std::string_view line) {
  line.remove_prefix(line.find(':') + 1);
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

std::int64_t status_in(std::string_view status_line) {
  const std::size_t space = status_line.find(' ');
  return space == npos ? 200 : string_to_int(status_line.substr(space));
}

// Empty unless the type is one of text, and names no character set of its own.
std::string_view charset_to_add(Vm& vm, std::string_view type) {
  return type.starts_with("text/") && type.find("charset=") == npos ? vm.settings.get("default_charset").value_or("")
                                                                    : "";
}

}  // namespace

bool may_change_headers(Vm& vm) {
  if (!headers_are_sent(vm)) return true;
  const OutputStart& start = vm.output.start;
  vm.warning("Cannot modify header information - headers already sent",
             start.file.empty() ? "" : concat(" by (output started at ", start.file, ":", start.line, ")"));
  return false;
}

bool set_response_header(Vm& vm, std::string_view line, bool replaces, std::int64_t status) {
  if (!may_change_headers(vm) || line.empty()) return false;
  line = without_trailing_spaces(line);
  if (const std::size_t bad = line.find_first_of(std::string_view("\r\n\0", 3)); bad != npos) {
    vm.warning(line[bad] == '\0' ? "Header may not contain NUL bytes"
                                 : "Header may not contain more than a single header, new line detected");
    return false;
  }
  auto& headers = vm.state<ResponseHeaders>();
  String text(vm.heap, line);
  if (starts_ignoring_case(line, "HTTP/")) {
    headers.set_status(status != 0 ? status : status_in(line));
    headers.status_line = std::move(text);
    return true;
  }

  const std::string_view label = line.substr(0, line.find(':') + 1);
  if (equals_ignoring_case(label, "Content-Type:")) {
    headers.needs_content_type = false;
    if (const std::string_view charset = charset_to_add(vm, value_in(line)); !charset.empty())
      text = String(vm.heap, concat("Content-type: ", value_in(line), ";charset=", charset));
  } else if (equals_ignoring_case(label, "Location:")) {
    if (headers.status / 100 != 3 && headers.status != 201) headers.set_status(302);
  } else if (equals_ignoring_case(label, "WWW-Authenticate:")) {
    headers.set_status(401);
  }
  if (status != 0) headers.set_status(status);
  if (replaces && !label.empty()) headers.remove_starting_with(vm, label);
  headers.lines.push_back(std::move(text));
  return true;
}

void remove_response_header(Vm& vm, std::string_view name) {
  if (!may_change_headers(vm) || name.empty()) return;
  if (name.find(':') != npos) return vm.warning("Header to delete may not contain colon.");
  vm.state<ResponseHeaders>().remove_starting_with(vm, concat(without_trailing_spaces(name), ":"));
}

std::optional<std::string_view> response_header(Vm& vm, std::string_view name) {
  const std::vector<String>& lines = vm.state<ResponseHeaders>().lines;
  const std::string label = concat(name, ":");
  const auto found = std::find_if(lines.rbegin(), lines.rend(),
                                  [&label](const String& line) { return starts_ignoring_case(line, label); });
  return found == lines.rend() ? std::nullopt : std::optional(value_in(*found));
}

void ResponseHeaders::set_status(std::int64_t code) {
  if (std::exchange(status, code) != code) status_line = {};
}

void ResponseHeaders::remove_starting_with(Vm& vm, std::string_view prefix) {
  vm.tick(static_cast<std::int32_t>(lines.size()));
  std::erase_if(lines, [prefix](const String& line) { return starts_ignoring_case(line, prefix); });
}

void ResponseHeaders::complete(Vm& vm) {
  constexpr std::int64_t not_modified = 304;
  auto& headers = vm.state<ResponseHeaders>();
  if (page_request(vm) != nullptr && std::exchange(headers.needs_content_type, false) &&
      headers.status != not_modified) {
    const std::string_view type = vm.settings.get("default_mimetype").value_or("text/html");
    const std::string_view charset = charset_to_add(vm, type);
    if (!type.empty())
      headers.lines.emplace_back(vm.heap, concat("Content-type: ", type, charset.empty() ? "" : "; charset=", charset));
  }
  const Callable callback = std::exchange(headers.callback, {});
  if (!callback) return;
  // The first output may be the message of a fatal error.
  PendingFailure earlier = vm.take_failure();
  callback.call(vm);
  vm.restore_failure(std::move(earlier));
}

}  // namespace minphp
