#include "stdlib/support/http_fields.h"

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/byte_set.h"
#include "vm/sdk/builtin.h"

namespace minphp::http {
namespace {

constexpr ByteSet token_bytes("!#$%&'*+-.^_`|~0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

struct Reason {
  int status;
  std::string_view phrase;
};
// clang-format off
constexpr Reason reasons[] = {
    {200, "OK"}, {100, "Continue"}, {101, "Switching Protocols"}, {102, "Processing"}, {103, "Early Hints"},
    {201, "Created"}, {202, "Accepted"}, {203, "Non-Authoritative Information"}, {204, "No Content"},
    {205, "Reset Content"}, {206, "Partial Content"}, {207, "Multi-Status"}, {300, "Multiple Choices"},
    {301, "Moved Permanently"}, {302, "Found"}, {303, "See Other"}, {304, "Not Modified"}, {307, "Temporary Redirect"},
    {308, "Permanent Redirect"}, {400, "Bad Request"}, {401, "Unauthorized"}, {402, "Payment Required"},
    {403, "Forbidden"}, {404, "Not Found"}, {405, "Method Not Allowed"}, {406, "Not Acceptable"},
    {407, "Proxy Authentication Required"}, {408, "Request Timeout"}, {409, "Conflict"}, {410, "Gone"},
    {411, "Length Required"}, {412, "Precondition Failed"}, {413, "Content Too Large"}, {414, "URI Too Long"},
    {415, "Unsupported Media Type"}, {416, "Range Not Satisfiable"}, {417, "Expectation Failed"},
    {418, "I'm a teapot"}, {421, "Misdirected Request"}, {422, "Unprocessable Content"}, {423, "Locked"},
    {424, "Failed Dependency"}, {425, "Too Early"}, {426, "Upgrade Required"}, {428, "Precondition Required"},
    {429, "Too Many Requests"}, {431, "Request Header Fields Too Large"}, {451, "Unavailable For Legal Reasons"},
    {500, "Internal Server Error"}, {501, "Not Implemented"}, {502, "Bad Gateway"}, {503, "Service Unavailable"},
    {504, "Gateway Timeout"}, {505, "HTTP Version Not Supported"}, {507, "Insufficient Storage"},
    {508, "Loop Detected"}, {511, "Network Authentication Required"}};
// clang-format on

// Browsers do not escape the backslashes of a file's name, so one that escapes nothing stays.
std::string take_quoted(std::string_view& text) {
  std::string content;
  std::size_t at = 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\' && at + 1 < text.size() && (text[at + 1] == '"' || text[at + 1] == '\\')) ++at;
    content += text[at];
  }
  text.remove_prefix(at);
  take_item(text, ';');
  return content;
}

}  // namespace

bool is_token(std::string_view text) { return !text.empty() && token_bytes.span(text, true) == text.size(); }

bool is_field_value(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101U;
  // Eight bytes at a time, while all lie between a space and a tilde.
  const auto is_plain_at = [text](std::size_t at) {
    const std::uint64_t word = word_at(text, at);
    return (((word - (ones * ' ')) | (word + ones) | word) & (ones * 0x80)) == 0;
  };
  std::size_t at = 0;
  while (at + 8 < text.size() && is_plain_at(at)) at += 8;
  if (text.size() >= 8 && at + 8 >= text.size() && is_plain_at(text.size() - 8)) return true;
  return std::none_of(text.begin() + at, text.end(), [](char byte) { return is_control(byte) && byte != '\t'; });
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_item(std::string_view& list, char separator) {
  const std::string_view item = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(item.size() + 1, list.size()));
  return trimmed(item);
}

bool lists(std::string_view list, std::string_view item) {
  while (!list.empty()) {
    if (equals_ignoring_case(take_item(list, ','), item)) return true;
  }
  return false;
}

std::optional<std::string> parameter_of(std::string_view value, std::string_view name) {
  for (std::size_t equals = 0; (equals = value.find('=')) != std::string_view::npos;) {
    const std::string_view before = value.substr(0, equals);
    value = trimmed(value.substr(equals + 1));
    std::string content = value.starts_with('"') ? take_quoted(value) : std::string(take_item(value, ';'));
    if (equals_ignoring_case(trimmed(before.substr(before.rfind(';') + 1)), name)) return content;
  }
  return std::nullopt;
}

std::string_view reason_phrase(int status) {
  for (const Reason& reason : reasons) {
    if (reason.status == status) return reason.phrase;
  }
  return {};
}

// Not strftime(), whose names depend on the host's locale.
std::string date_of(std::time_t time) {
  std::tm parts{};
  gmtime_r(&time, &parts);
  std::array<char, 96> text{};
  std::snprintf(text.data(), text.size(), "%.3s, %02d %.3s %04d %02d:%02d:%02d GMT",
                &"SunMonTueWedThuFriSat"[3 * parts.tm_wday], parts.tm_mday,
                &"JanFebMarAprMayJunJulAugSepOctNovDec"[3 * parts.tm_mon], parts.tm_year + 1900, parts.tm_hour,
                parts.tm_min, parts.tm_sec);
  return text.data();
}

}  // namespace minphp::http
