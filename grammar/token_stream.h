// The tokens as the parser wants them: no whitespace or comments, brackets matched, and literals turned into nodes.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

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
  TokenStream(std::string_view source, Lexer lexer, TreeBuilder& tree)
      : source_(source), lexer_(std::move(lexer)), tree_(tree) {}

  // Numbers and quoted strings give a node, and all other tokens a lexeme.
  TokenKind next(ParserValue& value);
  [[nodiscard]] const Token& last() const { return last_; }

  // The latest doc comment, unless a declaration has taken it or a closing brace has passed.
  Lexeme take_doc_comment();
  void restore_doc_comment(Lexeme comment) { doc_comment_ = comment.text(); }

  // Ends the stream, and returns the offset of the first byte that was not read.
  std::int64_t halt();

  std::function<bool(std::size_t)> must_stop;  // see parse()

 private:
  struct OpenBracket {
    char character;
    std::uint32_t line;
  };

  void read();
  void check_comment();
  void check_brackets();
  void close_bracket(char closing);
  void report_unclosed(char closing);
  void check_cast_spelling(std::string_view old_spelling);
  Node* number();

  std::string_view source_;
  Lexer lexer_;
  TreeBuilder& tree_;
  Token last_;
  std::uint32_t tokens_read_ = 0;
  std::string_view doc_comment_;
  std::vector<OpenBracket> brackets_;
};

}  // namespace minphp
