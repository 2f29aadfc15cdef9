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

TokenKind TokenStream::next(ParserValue& value) {
  constexpr std::uint32_t tokens_between_questions = 8192;
  read();
  if (++tokens_read_ % tokens_between_questions == 0 && must_stop && must_stop(tree_.bytes())) [[unlikely]] {
    tree_.compile_error(std::string(stopped_message));
  }
  value.lexeme = Lexeme::of(last_.text, last_.line);
  switch (last_.kind) {
    case T_LNUMBER:
    case T_DNUMBER:
      value.node = number();
      break;
    case T_CONSTANT_ENCAPSED_STRING:
      value.node = quoted_string(tree_, value.lexeme);
      break;
    case T_OPEN_TAG_WITH_ECHO:
      last_.kind = T_ECHO;
      break;
    case T_CLOSE_TAG:
      last_.kind = character_token(';');
      tree_.move_to(value.lexeme);  // its newline counts only once the next token is read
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
        tree_.parse_error("The (real) cast has been removed, use (float) instead", value.lexeme);
      }
      break;
    default:
      break;
  }
  return last_.kind;
}

void TokenStream::read() {
  const bool in_offset = lexer_.mode() == Lexer::Mode::Offset;
  do {
    lexer_.skip_space();
    new (&last_) Token(lexer_.next());  // A copy would load at once what was stored by field, which stalls.
    if (last_.kind == T_COMMENT || last_.kind == T_DOC_COMMENT) check_comment();
  } while (is_ignorable(last_.kind));
  tree_.move_to(Lexeme::of(last_.text, lexer_.line()));
  if (!in_offset || last_.kind == End) check_brackets();
}

void TokenStream::check_comment() {
  const std::string_view text = last_.text;
  if (last_.kind == T_DOC_COMMENT) doc_comment_ = text;
  if (text.starts_with("/*") && !text.substr(2).ends_with("*/")) {
    tree_.parse_error("Unterminated comment starting line " + std::to_string(last_.line), Lexeme::of(text, last_.line));
  }
}

void TokenStream::check_brackets() {
  switch (static_cast<int>(last_.kind)) {
    case '(':
    case '[':
    case '{':
    case static_cast<int>(T_ATTRIBUTE):
    case static_cast<int>(T_CURLY_OPEN):
    case static_cast<int>(T_DOLLAR_OPEN_CURLY_BRACES):
      brackets_.push_back({last_.text.back(), last_.line});
      break;
    case '}':
      doc_comment_ = {};
      [[fallthrough]];
    case ')':
    case ']':
      close_bracket(last_.text.front());
      break;
    case static_cast<int>(End):
      if (!brackets_.empty()) report_unclosed('\0');
      break;
    default:
      break;
  }
}

void TokenStream::close_bracket(char closing) {
  constexpr std::string_view pairs = "()[]{}";
  if (brackets_.empty()) {
    tree_.parse_error(std::string("Unmatched '") + closing + '\'', tree_.position());
  } else if (pairs[pairs.find(closing) - 1] != brackets_.back().character) {
    report_unclosed(closing);
  } else {
    brackets_.pop_back();
  }
}

void TokenStream::report_unclosed(char closing) {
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
    node->integer = integer_literal(last_.text).value_or(0);
  } else {
    node->real = float_literal(last_.text);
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
