// Source text to tokens. Every byte lands in exactly one token, whitespace and comments included, and no input is an
// error: judging the tokens is left to the parser.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "grammar/token.h"

namespace minphp {

class Lexer {
 public:
  enum class Mode : std::uint8_t {
    Html,
    Code,
    Property,      // after -> or ?->, where a keyword is a plain name
    VariableName,  // after ${ in a string
    Offset,        // inside the brackets of "$array[key]"
    DoubleQuotes,
    Backticks,
    Heredoc,
    Nowdoc,
    HeredocEnd,
  };

  // `mode` is Html or Code. The source must outlive the lexer and its tokens.
  Lexer(std::string_view source, Mode mode, std::uint32_t line = 1)
      : cursor_(source.data()), end_(source.data() + source.size()), line_(line), mode_(mode) {}

  // Whether `<?` alone opens code, as it does at first.
  void allow_short_tags(bool are_allowed) { has_short_tags_ = are_allowed; }

  // At the end of the source, an End token, again and again.
  Token next() {
    start_ = cursor_;
    const std::uint32_t line = line_;
    const TokenKind kind = cursor_ == end_ ? TokenKind::End : mode_ == Mode::Code ? scan_code() : scan();
    return {kind, line, text()};
  }
  // Passes over the whitespace that next() would give in code.
  void skip_space() {
    if (cursor_ != end_ && static_cast<unsigned char>(*cursor_) <= ' ' && mode_ == Mode::Code) skip_some_space();
  }

  [[nodiscard]] Mode mode() const { return mode_; }
  [[nodiscard]] std::uint32_t line() const { return line_; }
  // Of the last T_CONSTANT_ENCAPSED_STRING.
  [[nodiscard]] bool string_has_backslash() const { return string_has_backslash_; }
  [[nodiscard]] std::string_view rest() const { return {cursor_, static_cast<std::size_t>(end_ - cursor_)}; }
  void stop() { cursor_ = end_; }

 private:
  // The patterns, in lexer.re.
  TokenKind scan_html();
  TokenKind scan_code();
  TokenKind scan_property();
  TokenKind scan_variable_name();
  TokenKind scan_offset();
  TokenKind scan_template();

  // What a pattern cannot find, in lexer.cpp.
  void skip_some_space();
  TokenKind scan();
  TokenKind short_tag();
  TokenKind inline_html();
  TokenKind line_comment();
  TokenKind block_comment();
  TokenKind single_quoted();
  TokenKind double_quoted();
  TokenKind quoted_text(char quote);
  TokenKind heredoc_start();
  TokenKind heredoc_text();
  TokenKind heredoc_end();
  [[nodiscard]] const char* end_of_quoted_text(const char* from, char quote) const;
  [[nodiscard]] bool at_interpolation(const char* at) const;
  [[nodiscard]] bool at_heredoc_end() const;

  [[nodiscard]] char peek(const char* at) const { return at < end_ ? *at : '\0'; }
  [[nodiscard]] std::string_view text() const { return {start_, static_cast<std::size_t>(cursor_ - start_)}; }

  // These return `kind`, so that a rule is one statement.
  TokenKind multiline(TokenKind kind);
  TokenKind become(Mode mode, TokenKind kind) {
    mode_ = mode;
    return kind;
  }
  TokenKind enter(Mode mode, TokenKind kind) {
    outer_modes_.push_back(mode_);
    return become(mode, kind);
  }
  TokenKind leave(TokenKind kind) {
    if (outer_modes_.empty()) return kind;
    mode_ = outer_modes_.back();
    outer_modes_.pop_back();
    return kind;
  }

  const char* start_ = nullptr;
  const char* cursor_;
  const char* end_;
  std::uint32_t line_;
  Mode mode_;
  bool has_short_tags_ = true;
  bool string_has_backslash_ = false;
  std::vector<Mode> outer_modes_;
  std::vector<std::string_view> heredoc_labels_;
};

// What token_get_all() gives: no End token, and all that follows `__halt_compiler();` as inline HTML.
std::vector<Token> tokenize(std::string_view source, Lexer::Mode mode = Lexer::Mode::Html, bool has_short_tags = true);

}  // namespace minphp
