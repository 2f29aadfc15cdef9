#include "grammar/token_stream.h"

#include <string>

#include "base/text.h"
#include "grammar/number_literal.h"
#include "grammar/parse.h"
#include "grammar/string_literal.h"

namespace minphp {
namespace {

using enum TokenKind;

std::string_view cast_word(std::string_view cast) {
  cast.remove_prefix(cast.find_first_not_of("( \t"));
  return cast.substr(0, cast.find_first_of(") \t"));
}

}  // namespace

void TokenStream::ask_whether_to_stop() {
  tokens_until_question_ = tokens_between_questions;
  if (must_stop_ && must_stop_(tree_.bytes())) tree_.compile_error(std::string(stopped_message));
}

// Gives the kind that the parser is to see.
TokenKind TokenStream::check_token() {
  switch (last_.kind) {
    case T_LNUMBER:
    case T_DNUMBER:
      literal_ = number();
      break;
    case T_CONSTANT_ENCAPSED_STRING:
      literal_ = quoted_string(tree_, lexeme(), lexer_.string_has_backslash());
      break;
    case T_ATTRIBUTE:
    case T_CURLY_OPEN:
    case T_DOLLAR_OPEN_CURLY_BRACES:
      brackets_.push_back({last_.text.back(), last_.line});
      break;
    case End:
      if (!brackets_.empty()) report_mismatch('\0');
      break;
    case T_OPEN_TAG_WITH_ECHO:
      last_.kind = T_ECHO;
      break;
    case T_CLOSE_TAG:
      last_.kind = character_token(';');
      tree_.move_to(lexeme());  // its newline counts only once the next token is read
      break;
    case T_INT_CAST:
      check_cast_spelling("integer");
      break;
    case T_BOOL_CAST:
      check_cast_spelling("boolean");
      break;
    case T_STRING_CAST:
      check_cast_spelling("binary");
      break;
    case T_DOUBLE_CAST:
      check_cast_spelling("double");
      if (equals_ignoring_case(cast_word(last_.text), "real")) {
        tree_.parse_error("The (real) cast has been removed, use (float) instead", lexeme());
      }
      break;
    default:
      break;
  }
  return last_.kind;
}

void TokenStream::check_comment() {
  const std::string_view text = last_.text;
  if (last_.kind == T_DOC_COMMENT) doc_comment_ = text;
  if (text.starts_with("/*") && !text.substr(2).ends_with("*/")) {
    tree_.parse_error("Unterminated comment starting line " + std::to_string(last_.line), Lexeme::of(text, last_.line));
  }
}

// `closing` is NUL at the end of the source.
void TokenStream::report_mismatch(char closing) {
  if (brackets_.empty()) return tree_.parse_error(std::string("Unmatched '") + closing + '\'', tree_.position());
  const OpenBracket open = brackets_.back();
  std::string message = std::string("Unclosed '") + open.character + '\'';
  if (open.line != lexer_.line()) message += " on line " + std::to_string(open.line);
  if (closing != '\0') message += std::string(" does not match '") + closing + '\'';
  tree_.parse_error(std::move(message), tree_.position());
}

void TokenStream::check_cast_spelling(std::string_view old_spelling) {
  if (!equals_ignoring_case(cast_word(last_.text), old_spelling)) return;
  const std::string_view message = tree_.join({"Non-canonical cast (", old_spelling, ") is deprecated, use the ",
                                               find_token(last_.kind)->text, " cast instead"});
  tree_.report(SourceMessage::Kind::Deprecated, std::string(message), tree_.position());
}

Node* TokenStream::number() {
  if (is_invalid_octal(last_.text)) tree_.parse_error("Invalid numeric literal", tree_.position());
  Node* node = tree_.node(last_.kind == T_LNUMBER ? NodeKind::Int : NodeKind::Float);
  if (last_.kind == T_LNUMBER) {
    node->set_integer(integer_literal(last_.text).value_or(0));
  } else {
    node->set_real(float_literal(last_.text));
  }
  return node;
}

Lexeme TokenStream::take_doc_comment() { return Lexeme::of(std::exchange(doc_comment_, {}), 0); }

std::int64_t TokenStream::halt() {
  const std::int64_t offset = lexer_.rest().data() - source_.data();
  lexer_.stop();
  return offset;
}

}  // namespace minphp
