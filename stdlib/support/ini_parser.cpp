#include "stdlib/support/ini_parser.h"

#include <array>
#include <cstdlib>

#include "base/text.h"
#include "stdlib/support/ini_scanner.h"

namespace minphp {
namespace {

using Kind = IniToken::Kind;

// Of parentheses, operators and ${...} within each other.
constexpr int deepest_nesting = 64;

std::string name_of(const IniToken& token) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Kind::Mark)> names{
      "end of file", "END_OF_LINE", "TC_SECTION", "TC_LABEL",      "TC_OFFSET",        "TC_RAW",
      "TC_CONSTANT", "TC_NUMBER",   "TC_STRING",  "TC_WHITESPACE", "TC_QUOTED_STRING", "TC_DOLLAR_CURLY",
      "TC_VARNAME",  "TC_FALLBACK", "BOOL_TRUE",  "BOOL_FALSE",    "NULL_NULL"};
  return token.kind == Kind::Mark ? concat("'", token.text, "'")
                                  : std::string(names[static_cast<std::size_t>(token.kind)]);
}

void append_unescaped(std::string& out, std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\' && at + 1 < text.size() && std::string_view("\\\"$").find(text[at + 1]) != std::string::npos)
      ++at;
    out += text[at];
  }
}

// The operators work on 32 bits, as PHP's do.
std::int32_t as_operand(const IniValue& value) {
  return static_cast<std::int32_t>(std::strtoll(value.text.c_str(), nullptr, 10));
}
IniValue as_result(std::int32_t number) { return {concat(number), IniValue::Kind::Number}; }

// After an error the token is End for good, so that each rule returns.
class Parser {
 public:
  Parser(std::string_view text, bool is_raw, IniReader& reader) : scanner_(text, is_raw), reader_(reader) {}

  std::optional<std::string> parse(std::string_view file) {
    for (advance(); token_.kind != Kind::End;) statement();
    if (error_.empty()) return std::nullopt;
    return concat(error_, " in ", file, " on line ", scanner_.line(), "\n");
  }

 private:
  void advance(std::size_t bytes = 0) {
    if (!error_.empty()) return;
    token_ = scanner_.next();
    if (!reader_.may_go_on(bytes)) fail("memory exhausted");
  }
  void fail(std::string message) {
    if (error_.empty()) error_ = std::move(message);
    token_ = {};
  }
  void fail_expecting(std::string_view expected) {
    fail(concat("syntax error, unexpected ", name_of(token_), expected.empty() ? "" : ", expecting ", expected));
  }
  bool accept(char mark) {
    if (!token_.is_mark(mark)) return false;
    advance();
    return true;
  }
  void expect(char mark, std::string_view expected) {
    if (!accept(mark)) fail_expecting(expected);
  }
  bool descend() {
    if (++depth_ > deepest_nesting) fail("memory exhausted");
    return error_.empty();
  }

  void statement() {
    const IniToken first = token_;
    if (first.kind != Kind::EndOfLine && first.kind != Kind::Section && first.kind != Kind::Label &&
        first.kind != Kind::Offset) {
      return fail_expecting("");
    }
    advance();
    if (first.kind == Kind::Section) {
      const IniValue name = pieces(false);
      expect(']', "']'");
      if (error_.empty()) reader_.section(name.text);
    } else if (first.kind == Kind::Offset) {
      const IniValue offset = pieces(true);
      expect(']', "']'");
      expect('=', "'='");
      assignment(first.text, offset.text);
    } else if (first.kind == Kind::Label && accept('=')) {
      assignment(first.text, std::nullopt);
    }
  }

  void assignment(std::string_view key, std::optional<std::string_view> offset) {
    const IniValue given = value();
    if (error_.empty()) reader_.entry(key, offset, given);
  }

  IniValue value() {
    const Kind kind = token_.kind;
    if (kind != Kind::True && kind != Kind::False && kind != Kind::Null && kind != Kind::EndOfLine) return expression();
    advance();
    if (kind == Kind::True) return {"1", IniValue::Kind::True};
    return {"", kind == Kind::False  ? IniValue::Kind::False
                : kind == Kind::Null ? IniValue::Kind::Null
                                     : IniValue::Kind::Text};
  }

  // All three operators bind alike, from the left.
  IniValue expression() {
    IniValue left = operand();
    while (token_.is_mark('|') || token_.is_mark('&') || token_.is_mark('^')) {
      const char mark = token_.text[0];
      const std::int32_t first = as_operand(left);
      advance();
      const std::int32_t second = as_operand(operand());
      left = as_result(mark == '|' ? first | second : mark == '&' ? first & second : first ^ second);
    }
    return left;
  }

  IniValue operand() {
    IniValue result;
    if (!descend()) return result;
    if (accept('~')) {
      result = as_result(~as_operand(operand()));
    } else if (accept('!')) {
      result = as_result(as_operand(operand()) == 0 ? 1 : 0);
    } else if (accept('(')) {
      result = expression();
      expect(')', "'^' or '|' or '&' or ')'");
    } else if (starts_piece()) {
      result = pieces(true);
    } else {
      fail_expecting("");
    }
    --depth_;
    return result;
  }

  [[nodiscard]] bool starts_piece() const {
    const Kind kind = token_.kind;
    return kind == Kind::Raw || kind == Kind::Constant || kind == Kind::Number || kind == Kind::Text ||
           kind == Kind::Whitespace || kind == Kind::DollarCurly || token_.is_mark('"');
  }

  // Words, quoted texts and variables side by side, which are joined.
  IniValue pieces(bool knows_constants) {
    IniValue joined;
    for (bool is_first = true; starts_piece(); is_first = false) {
      if (token_.kind != Kind::Whitespace)
        joined.kind = is_first && token_.kind == Kind::Number ? IniValue::Kind::Number : IniValue::Kind::Text;
      if (token_.kind == Kind::DollarCurly) {
        append_variable(joined.text);
      } else if (accept('"')) {
        append_quoted(joined.text);
      } else {
        const std::optional<std::string> known =
            knows_constants && token_.kind == Kind::Constant ? reader_.constant(token_.text) : std::nullopt;
        joined.text += known ? *known : token_.text;
        advance(joined.text.size());
      }
    }
    return joined;
  }

  void append_quoted(std::string& out) {
    while (token_.kind == Kind::QuotedText || token_.kind == Kind::DollarCurly) {
      if (token_.kind == Kind::DollarCurly) {
        append_variable(out);
      } else {
        append_unescaped(out, token_.text);
        advance(out.size());
      }
    }
    expect('"', "TC_DOLLAR_CURLY or TC_QUOTED_STRING or '\"'");
  }

  void append_variable(std::string& out) {
    if (!descend()) return;
    advance(out.size());
    if (token_.kind != Kind::VariableName) return fail_expecting("TC_VARNAME");
    const std::string_view name = token_.text;
    advance();
    IniValue fallback;
    if (token_.kind == Kind::Fallback) {
      advance();
      fallback = pieces(true);
      expect('}', "'}'");
    } else {
      expect('}', "TC_FALLBACK or '}'");
    }
    out += reader_.variable(name).value_or(std::move(fallback.text));
    --depth_;
  }

  IniScanner scanner_;
  IniReader& reader_;
  IniToken token_;
  std::string error_;
  int depth_ = 0;
};

}  // namespace

std::optional<std::string> parse_ini(std::string_view text, std::string_view file, bool is_raw, IniReader& reader) {
  return Parser(text, is_raw, reader).parse(file);
}

}  // namespace minphp
