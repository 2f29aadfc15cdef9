#include "stdlib/support/ini_scanner.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/byte_set.h"
#include "base/text.h"

namespace minphp {
namespace {

using namespace std::string_view_literals;

constexpr ByteSet blanks(" \t");
constexpr ByteSet newlines("\r\n");
constexpr ByteSet operators("&|^~!()");
constexpr ByteSet ends_of_label("=\n\r\t;&|^$~(){}!\"[]");
constexpr ByteSet ends_of_value("= \t\n\r;&|^~()!\"'\0"sv);
constexpr ByteSet ends_of_fallback("\n\r;\"'}");
constexpr ByteSet ends_in_brackets("\n\r;\"']");
constexpr std::size_t npos = std::string_view::npos;

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(blanks.span(text, true));
  while (!text.empty() && blanks.contains(text.back())) text.remove_suffix(1);
  return text;
}

std::size_t skip_digits(std::string_view text, std::size_t at) {
  while (at < text.size() && is_digit(text[at])) ++at;
  return at;
}

// Only an integer may have a sign.
bool is_number(std::string_view text) {
  if (text.starts_with('-')) return text.size() > 1 && skip_digits(text, 1) == text.size();
  const std::size_t point = skip_digits(text, 0);
  return point == text.size() || (text[point] == '.' && text.size() > 1 && skip_digits(text, point + 1) == text.size());
}

bool is_name(std::string_view text) {
  return !is_digit(text[0]) && std::ranges::all_of(text, [](char byte) { return is_alnum(byte) || byte == '_'; });
}

}  // namespace

IniScanner::IniScanner(std::string_view text, bool is_raw) : rest_(text), is_raw_(is_raw) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (rest_.starts_with(byte_order_mark)) rest_.remove_prefix(byte_order_mark.size());
}

IniToken IniScanner::next() {
  if (rest_.empty()) {
    const Mode last = std::exchange(mode_, Mode::Key);
    return {last == Mode::Value || last == Mode::RawValue ? Kind::EndOfLine : Kind::End};
  }
  switch (mode_) {
    case Mode::Key:
      return scan_key();
    case Mode::Value:
      return scan_value();
    case Mode::RawValue:
      return scan_raw_value();
    case Mode::RawSection:
      return scan_raw_section();
    case Mode::Quotes:
      return scan_quotes();
    case Mode::VariableName:
      return scan_variable_name();
    case Mode::Section:
      return rest_[0] == ']' ? close_section() : scan_piece();
    case Mode::Offset:
      if (peek(skip_blanks(0)) != ']') return scan_piece();
      rest_.remove_prefix(skip_blanks(0));
      mode_ = Mode::Key;
      return take(Kind::Mark, 1);
    case Mode::Fallback:
      if (rest_[0] != '}') return scan_piece();
      leave();
      return take(Kind::Mark, 1);
  }
  return {};
}

IniToken IniScanner::scan_key() {
  if (is_at_line_end()) return end_line();
  const std::size_t indent = skip_blanks(0);
  if (peek(indent) == '=') {
    rest_.remove_prefix(indent);
    const IniToken equals = take(Kind::Mark, 1);
    rest_.remove_prefix(skip_blanks(0));
    mode_ = is_raw_ ? Mode::RawValue : Mode::Value;
    return equals;
  }
  if (rest_.substr(0, indent).find('\t') != npos) rest_.remove_prefix(indent);
  if (peek(0) == '[') {
    mode_ = is_raw_ ? Mode::RawSection : Mode::Section;
    return take(Kind::Section, 1);
  }
  const std::size_t size = ends_of_label.span(rest_, false);
  if (rest_.empty()) return {};
  if (size == 0) return take(Kind::Mark, 1);
  const std::string_view label = trimmed(rest_.substr(0, size));
  if (peek(size) == '[') {
    rest_.remove_prefix(skip_blanks(size + 1));
    mode_ = Mode::Offset;
    return {Kind::Offset, label};
  }
  if (const IniToken word = keyword(); word.text.size() >= size) return take(word.kind, word.text.size());
  rest_.remove_prefix(size);
  return {Kind::Label, label};
}

IniToken IniScanner::scan_value() {
  if (is_at_line_end()) return end_line();
  if (operators.contains(rest_[0])) {
    const IniToken mark = take(Kind::Mark, 1);
    rest_.remove_prefix(skip_blanks(0));
    return mark;
  }
  const IniToken word = keyword();
  if (!word.text.empty() && word.text.size() >= plain_text_size()) return take(word.kind, word.text.size());
  if (const IniToken piece = scan_piece(); piece.kind != Kind::End) return piece;
  mode_ = Mode::Key;
  // PHP reads no further than a single quote that is never closed.
  if (rest_[0] == '\'' && peek(1) != '\'') return take(Kind::End, rest_.size());
  return take(Kind::EndOfLine, rest_[0] == '=' ? 0 : 1);
}

IniToken IniScanner::scan_raw_value() {
  if (is_at_line_end()) return end_line();
  if (rest_[0] == '\0') {
    mode_ = Mode::Key;
    return take(Kind::EndOfLine, 1);
  }
  const std::string_view line = rest_.substr(0, newlines.span(rest_, false));
  // In a value that starts with a quote, only a semicolon after the last quote starts a comment.
  std::string_view value = trimmed(line.substr(0, line.find(';', line[0] == '"' ? line.rfind('"') : 0)));
  if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) value = value.substr(1, value.size() - 2);
  rest_.remove_prefix(line.size());
  return {Kind::Raw, value};
}

IniToken IniScanner::scan_raw_section() {
  if (rest_[0] == ']') return close_section();
  const std::size_t size = rest_.find_first_of("]\r\n");
  return size == npos || size == 0 ? IniToken() : take(Kind::Raw, size);
}

IniToken IniScanner::scan_quotes() {
  if (rest_.starts_with("${")) {
    enter(Mode::VariableName);
    return take(Kind::DollarCurly, 2);
  }
  if (rest_[0] == '"') {
    leave();
    const IniToken quote = take(Kind::Mark, 1);
    rest_.remove_prefix(skip_blanks(0));
    return quote;
  }
  std::size_t size = 0;
  while (size < rest_.size() && rest_[size] != '"' && !rest_.substr(size).starts_with("${")) {
    if (rest_[size++] != '\\' || size == rest_.size()) continue;
    // A quote that ends its line closes the text, as in "C:\path\".
    if (rest_[size] == '"' && (size + 1 == rest_.size() || newlines.contains(rest_[size + 1]))) break;
    ++size;
  }
  for (std::size_t at = 0; at < size; ++at) line_ += skip_newline(at) == at + 1 ? 1 : 0;
  return take(Kind::QuotedText, size);
}

IniToken IniScanner::scan_variable_name() {
  if (rest_.starts_with(":-")) {
    mode_ = Mode::Fallback;
    return take(Kind::Fallback, 2);
  }
  if (rest_[0] == '}') {
    leave();
    return take(Kind::Mark, 1);
  }
  std::size_t size = 0;
  while (size < rest_.size() && !ends_of_label.contains(rest_[size]) && !rest_.substr(size).starts_with(":-")) ++size;
  return size == 0 ? IniToken() : IniToken{Kind::VariableName, trimmed(take(Kind::VariableName, size).text)};
}

IniToken IniScanner::scan_piece() {
  if (rest_.starts_with("${")) {
    enter(Mode::VariableName);
    return take(Kind::DollarCurly, 2);
  }
  if (const std::size_t end = rest_[0] == '\'' && mode_ != Mode::Fallback ? rest_.find('\'', 1) : npos;
      end != npos && end > 1) {
    return {Kind::Raw, take(Kind::Raw, end + 1).text.substr(1, end - 1)};
  }
  const std::size_t indent = skip_blanks(0);
  if (peek(indent) == '"') {
    rest_.remove_prefix(indent);
    enter(Mode::Quotes);
    return take(Kind::Mark, 1);
  }
  const std::string_view text = rest_.substr(0, plain_text_size());
  if (text.empty()) return indent > 0 ? take(Kind::Whitespace, indent) : IniToken();
  return take(is_name(text) ? Kind::Constant : is_number(text) ? Kind::Number : Kind::Text, text.size());
}

IniToken IniScanner::close_section() {
  const IniToken bracket = take(Kind::Mark, 1);
  rest_.remove_prefix(skip_newline(skip_blanks(0)));
  ++line_;
  mode_ = Mode::Key;
  return bracket;
}

IniToken IniScanner::end_line() {
  const std::size_t end = newlines.span(rest_, false);
  const Mode last = std::exchange(mode_, Mode::Key);
  if (end == rest_.size()) return take(last == Mode::Key ? Kind::End : Kind::EndOfLine, rest_.size());
  ++line_;
  return take(Kind::EndOfLine, skip_newline(end));
}

std::size_t IniScanner::skip_blanks(std::size_t from) const {
  while (peek(from) == ' ' || peek(from) == '\t') ++from;
  return from;
}

std::size_t IniScanner::skip_newline(std::size_t from) const {
  if (peek(from) == '\r') ++from;
  return peek(from) == '\n' ? from + 1 : from;
}

std::size_t IniScanner::plain_text_size() const {
  const ByteSet& ends = mode_ == Mode::Value      ? ends_of_value
                        : mode_ == Mode::Fallback ? ends_of_fallback
                                                  : ends_in_brackets;
  std::size_t size = 0;
  while (size < rest_.size() && !ends.contains(rest_[size])) {
    if (rest_[size] == '$') {
      if (peek(size + 1) == '{' || peek(size + 1) == '\0') break;
      size += peek(size + 1) == '\\' ? 3 : 2;
    } else {
      size += rest_[size] == '\\' && mode_ != Mode::Value ? 2 : 1;
    }
  }
  return std::min(size, rest_.size());
}

bool IniScanner::is_at_line_end() const {
  const char next = peek(skip_blanks(0));
  return next == ';' || newlines.contains(next);
}

IniToken IniScanner::keyword() const {
  static constexpr std::array<IniToken, 8> words{{{Kind::True, "true"},
                                                  {Kind::True, "on"},
                                                  {Kind::True, "yes"},
                                                  {Kind::False, "false"},
                                                  {Kind::False, "off"},
                                                  {Kind::False, "none"},
                                                  {Kind::False, "no"},
                                                  {Kind::Null, "null"}}};
  static constexpr ByteSet initials("tTfFoOyYnN");
  if (!initials.contains(peek(0))) return {};
  for (const auto& [kind, word] : words) {
    if (equals_ignoring_case(rest_.substr(0, word.size()), word))
      return {kind, rest_.substr(0, skip_blanks(word.size()))};
  }
  return {};
}

IniToken IniScanner::take(Kind kind, std::size_t size) {
  const IniToken token{kind, rest_.substr(0, size)};
  rest_.remove_prefix(size);
  return token;
}

void IniScanner::enter(Mode mode) { outer_modes_.push_back(std::exchange(mode_, mode)); }

void IniScanner::leave() {
  mode_ = outer_modes_.back();
  outer_modes_.pop_back();
}

}  // namespace minphp
