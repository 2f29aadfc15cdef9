#include "grammar/lexer.h"

#include "base/text.h"
#include "grammar/characters.h"

namespace minphp {

using enum TokenKind;

void Lexer::skip_some_space() {
  constexpr std::string_view indentation = "    ";
  const char* at = cursor_;
  while (at != end_ && (is_blank(*at) || is_newline(*at))) {
    if (is_blank(*at++)) continue;
    if (at[-1] == '\r' && peek(at) == '\n') ++at;
    ++line_;
    while (std::string_view(at, end_).starts_with(indentation)) at += indentation.size();
  }
  cursor_ = at;
}

TokenKind Lexer::scan() {
  switch (mode_) {
    case Mode::Code:
      return scan_code();
    case Mode::Html:
      return scan_html();
    case Mode::Property:
      return scan_property();
    case Mode::VariableName:
      return scan_variable_name();
    case Mode::Offset:
      return scan_offset();
    case Mode::Nowdoc:
      return heredoc_text();
    case Mode::HeredocEnd:
      return heredoc_end();
    default:
      return scan_template();
  }
}

TokenKind Lexer::multiline(TokenKind kind) {
  const std::string_view token = text();
  if (token.find('\r') != std::string_view::npos) {
    line_ += count_newlines(token);
    return kind;
  }
  // Comments and HTML are long, and searching them is quicker than looking at each byte.
  for (std::size_t at = token.find('\n'); at != std::string_view::npos; at = token.find('\n', at + 1)) ++line_;
  return kind;
}

TokenKind Lexer::short_tag() {
  cursor_ = start_ + 2;
  return has_short_tags_ ? become(Mode::Code, T_OPEN_TAG) : inline_html();
}

TokenKind Lexer::inline_html() {
  const auto opens_code = [this](std::string_view after) {
    return has_short_tags_ || after.starts_with('=') ||
           (equals_ignoring_case(after.substr(0, 3), "php") &&
            (after.size() == 3 || after.find_first_of(" \t\r\n", 3) == 3));
  };
  std::size_t tag = rest().find("<?");
  while (tag != std::string_view::npos && !opens_code(rest().substr(tag + 2, 4))) tag = rest().find("<?", tag + 2);
  cursor_ = tag == std::string_view::npos ? end_ : cursor_ + tag;
  return multiline(T_INLINE_HTML);
}

TokenKind Lexer::line_comment() {
  const char* at = cursor_;
  while (at < end_ && !is_newline(*at) && (*at != '?' || peek(at + 1) != '>')) ++at;
  cursor_ = at;
  return T_COMMENT;
}

TokenKind Lexer::block_comment() {
  const bool is_doc = peek(cursor_) == '*' && (is_blank(peek(cursor_ + 1)) || is_newline(peek(cursor_ + 1)));
  const std::size_t close = rest().find("*/");
  cursor_ = close == std::string_view::npos ? end_ : cursor_ + close + 2;
  return multiline(is_doc ? T_DOC_COMMENT : T_COMMENT);
}

TokenKind Lexer::single_quoted() {
  string_has_backslash_ = false;
  bool may_have_newline = false;
  for (const char* at = cursor_; at < end_; ++at) {
    if (*at == '\'') {
      cursor_ = at + 1;
      return may_have_newline ? multiline(T_CONSTANT_ENCAPSED_STRING) : T_CONSTANT_ENCAPSED_STRING;
    }
    if (*at == '\\' && at + 1 < end_) {
      string_has_backslash_ = true;
      ++at;
    }
    may_have_newline |= code_of(*at) <= '\r';
  }
  cursor_ = end_;
  return T_ENCAPSED_AND_WHITESPACE;
}

bool Lexer::at_interpolation(const char* at) const {
  if (*at == '$') return starts_label(peek(at + 1)) || peek(at + 1) == '{';
  return *at == '{' && peek(at + 1) == '$';
}

const char* Lexer::end_of_quoted_text(const char* from, char quote) const {
  while (from < end_ && *from != quote && !at_interpolation(from)) from += *from == '\\' && from + 1 < end_ ? 2 : 1;
  return from;
}

TokenKind Lexer::double_quoted() {
  const char* stop = end_of_quoted_text(cursor_, '"');
  if (peek(stop) != '"') return become(Mode::DoubleQuotes, character_token('"'));
  cursor_ = stop + 1;
  string_has_backslash_ = text().find('\\') != std::string_view::npos;
  return multiline(T_CONSTANT_ENCAPSED_STRING);
}

TokenKind Lexer::quoted_text(char quote) {
  if (*start_ == quote) return become(Mode::Code, character_token(quote));
  cursor_ = end_of_quoted_text(start_, quote);
  return multiline(T_ENCAPSED_AND_WHITESPACE);
}

TokenKind Lexer::heredoc_start() {
  std::string_view label = text().substr(text().rfind('<') + 1);
  label.remove_prefix(label.find_first_not_of(" \t"));
  mode_ = label.front() == '\'' ? Mode::Nowdoc : Mode::Heredoc;
  if (!starts_label(label.front())) label.remove_prefix(1);
  heredoc_labels_.push_back(label.substr(0, label.find_first_of("'\"\r\n")));
  if (at_heredoc_end()) mode_ = Mode::HeredocEnd;
  return multiline(T_START_HEREDOC);
}

// Asked at the start of a line. As in PHP, a label that ends the source closes nothing.
bool Lexer::at_heredoc_end() const {
  std::string_view line = rest();
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  const std::string_view label = heredoc_labels_.back();
  return line.size() > label.size() && line.starts_with(label) && !continues_label(line[label.size()]);
}

TokenKind Lexer::heredoc_text() {
  const bool interpolates = mode_ == Mode::Heredoc;
  cursor_ = start_;
  while (cursor_ < end_ && !(interpolates && at_interpolation(cursor_))) {
    const char c = *cursor_++;
    if (is_newline(c) && at_heredoc_end()) return become(Mode::HeredocEnd, multiline(T_ENCAPSED_AND_WHITESPACE));
    if (c == '\\' && cursor_ < end_ && !is_newline(*cursor_)) ++cursor_;
  }
  return multiline(T_ENCAPSED_AND_WHITESPACE);
}

TokenKind Lexer::heredoc_end() {
  while (is_blank(*cursor_)) ++cursor_;
  cursor_ += heredoc_labels_.back().size();
  heredoc_labels_.pop_back();
  return become(Mode::Code, T_END_HEREDOC);
}

std::vector<Token> tokenize(std::string_view source, Lexer::Mode mode, bool has_short_tags) {
  constexpr int tokens_after_halt = 3;  // ( ) ;
  std::vector<Token> tokens;
  Lexer lexer(source, mode);
  lexer.allow_short_tags(has_short_tags);
  int remaining = -1;
  for (Token token = lexer.next(); token.kind != End; token = lexer.next()) {
    tokens.push_back(token);
    if (remaining < 0) {
      if (token.kind == T_HALT_COMPILER) remaining = tokens_after_halt;
    } else if (!is_ignorable(token.kind) && --remaining == 0) {
      if (!lexer.rest().empty()) tokens.push_back({T_INLINE_HTML, token.line, lexer.rest()});
      break;
    }
  }
  return tokens;
}

}  // namespace minphp
