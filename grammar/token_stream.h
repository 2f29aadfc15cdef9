// The tokens as the parser wants them: no whitespace or comments, brackets matched, and literals turned into nodes.
#pragma once

#include <absl/container/inlined_vector.h>

#include <cstdint>
#include <functional>
#include <new>
#include <string_view>
#include <utility>

#include "grammar/lexer.h"
#include "grammar/tree_builder.h"

namespace minphp {

// What a token or a rule leaves on the parser's stack.
union ParserValue {
  Lexeme lexeme;
  Node* node;
  std::uint32_t number;
};

class TokenStream {
 public:
  // parse() explains `must_stop`.
  TokenStream(std::string_view source, Lexer lexer, TreeBuilder& tree,
              const std::function<bool(std::size_t)>& must_stop)
      : source_(source), lexer_(std::move(lexer)), tree_(tree), must_stop_(must_stop) {}

  TokenKind next();
  // Of the last token. Numbers and quoted strings give a node, and all other tokens a lexeme.
  void give_value(ParserValue& value) {
    if (literal_ != nullptr) {
      value.node = std::exchange(literal_, nullptr);
    } else {
      value.lexeme = lexeme();
    }
  }
  [[nodiscard]] const Token& last() const { return last_; }

  // The latest doc comment, unless a declaration has taken it or a closing brace has passed.
  Lexeme take_doc_comment();
  void restore_doc_comment(Lexeme comment) { doc_comment_ = comment.text(); }

  // Ends the stream, and returns the offset of the first byte that was not read.
  std::int64_t halt();

 private:
  static constexpr std::uint32_t tokens_between_questions = 8192;

  struct OpenBracket {
    char character;
    std::uint32_t line;
  };

  [[nodiscard]] Lexeme lexeme() const { return Lexeme::of(last_.text, last_.line); }
  void ask_whether_to_stop();
  void check_comment();
  TokenKind check_token();
  void check_bracket(char character);
  void close_bracket(char opening, char closing);
  void report_mismatch(char closing);
  void check_cast_spelling(std::string_view old_spelling);
  Node* number();

  std::string_view source_;
  Lexer lexer_;
  TreeBuilder& tree_;
  const std::function<bool(std::size_t)>& must_stop_;
  Token last_;
  Node* literal_ = nullptr;  // what has been made of the last token, until the parser takes it
  std::uint32_t tokens_until_question_ = tokens_between_questions;
  std::string_view doc_comment_;
  absl::InlinedVector<OpenBracket, 16> brackets_;
};

// These three are here so that they become part of the parser's loop.

[[gnu::always_inline]] inline TokenKind TokenStream::next() {
  if (--tokens_until_question_ == 0) [[unlikely]] {
    ask_whether_to_stop();
  }
  // The brackets of "$array[key]" are the lexer's own affair.
  const bool counts_brackets = lexer_.mode() != Lexer::Mode::Offset;
  for (;;) {
    lexer_.skip_space();
    new (&last_) Token(lexer_.next());  // A copy would load at once what was stored by field, which stalls.
    const TokenKind kind = last_.kind;
    tree_.move_to(Lexeme::of(last_.text, lexer_.line()));
    if (is_character(kind)) {
      if (counts_brackets) check_bracket(static_cast<char>(kind));
      return kind;
    }
    if (kind == TokenKind::T_VARIABLE || kind == TokenKind::T_STRING) return kind;
    if (!is_ignorable(kind)) return check_token();
    if (kind == TokenKind::T_COMMENT || kind == TokenKind::T_DOC_COMMENT) check_comment();
  }
}

inline void TokenStream::check_bracket(char character) {
  switch (character) {
    case '(':
    case '[':
    case '{':
      return brackets_.push_back({character, last_.line});
    case ')':
      return close_bracket('(', character);
    case ']':
      return close_bracket('[', character);
    case '}':
      doc_comment_ = {};
      return close_bracket('{', character);
    default:
      return;
  }
}

inline void TokenStream::close_bracket(char opening, char closing) {
  if (brackets_.empty() || brackets_.back().character != opening) [[unlikely]] {
    return report_mismatch(closing);
  }
  brackets_.pop_back();
}

}  // namespace minphp
