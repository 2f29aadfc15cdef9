#include "grammar/string_literal.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>

#include "base/utf8.h"
#include "grammar/characters.h"
#include "grammar/number_literal.h"

namespace minphp {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view mixed_indentation = "Invalid indentation - tabs and spaces cannot be mixed";

// Decodes the escapes of a double-quoted string, a shell command or a heredoc. No escape is shorter than its value.
class EscapeDecoder {
 public:
  EscapeDecoder(TreeBuilder& tree, const Node& string, char quote)
      : tree_(tree), rest_(string.text()), counted_(rest_.data()), line_(string.line), quote_(quote) {}

  std::string_view decode() {
    char* const start = out_ = tree_.allocate_text(rest_.size());
    while (!rest_.empty()) {
      const char c = take();
      if (c == '\\' && !rest_.empty()) {
        escape();
      } else {
        put(c);
      }
    }
    return {start, static_cast<std::size_t>(out_ - start)};
  }

 private:
  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }
  void put(char c) { *out_++ = c; }
  void put_byte(int value) { put(static_cast<char>(value)); }
  [[nodiscard]] bool at_digit(int base, std::size_t index = 0) const {
    return index < rest_.size() && static_cast<int>(digit_value(rest_[index])) < base;
  }

  Lexeme here() {
    line_ += count_newlines({counted_, static_cast<std::size_t>(rest_.data() - counted_)});
    counted_ = rest_.data();
    return {nullptr, 0, line_};
  }

  void escape() {
    constexpr std::string_view letters = "ntrvef\\$";
    constexpr std::string_view meanings = "\n\t\r\v\x1b\f\\$";
    if (const std::size_t index = letters.find(rest_.front()); index != npos) {
      take();
      put(meanings[index]);
    } else if (quote_ != '\0' && rest_.front() == quote_) {
      put(take());
    } else if (at_digit(8)) {
      octal();
    } else if (to_lower(rest_.front()) == 'x' && at_digit(16, 1)) {
      take();
      put_byte(number(16, 2));
    } else if (rest_.starts_with("u{")) {
      code_point();
    } else {
      put('\\');
    }
  }

  int number(int base, int most_digits) {
    int value = 0;
    for (; most_digits > 0 && at_digit(base); --most_digits) value = value * base + take_digit();
    return value;
  }

  void octal() {
    const std::string_view digits = rest_.substr(0, 3);
    const int value = number(8, 3);
    if (value > 0xff) {
      tree_.report(SourceMessage::Kind::CompileWarning,
                   "Octal escape sequence overflow \\" + std::string(digits) + " is greater than \\377", here());
    }
    put_byte(value);
  }

  int take_digit() { return static_cast<int>(digit_value(take())); }

  void code_point() {
    constexpr int too_large = 0x110000;
    rest_.remove_prefix(2);
    const bool has_digits = at_digit(16);
    int value = 0;
    while (at_digit(16)) value = std::min(value * 16 + take_digit(), too_large);
    if (!has_digits || !rest_.starts_with('}')) {
      tree_.parse_error("Invalid UTF-8 codepoint escape sequence", here());
    } else if (value == too_large) {
      tree_.parse_error("Invalid UTF-8 codepoint escape sequence: Codepoint too large", here());
    } else {
      take();
      put_utf8(value);
    }
  }

  void put_utf8(int value) {
    std::array<char, 4> bytes{};
    for (const char byte : std::string_view(bytes.data(), utf8::write(value, bytes.data()))) put_byte(byte);
  }

  TreeBuilder& tree_;
  std::string_view rest_;
  const char* counted_;  // `line_` is the line of this byte
  std::uint32_t line_;
  char quote_;
  char* out_ = nullptr;
};

void decode_escapes(TreeBuilder& tree, Node& string, char quote) {
  if (string.text().find('\\') != npos) string.set_text(EscapeDecoder(tree, string, quote).decode());
}

std::string_view decode_single_quoted(TreeBuilder& tree, std::string_view text) {
  char* const decoded = tree.allocate_text(text.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && i + 1 < text.size() && (text[i + 1] == '\\' || text[i + 1] == '\'')) ++i;
    decoded[size++] = text[i];
  }
  return {decoded, size};
}

std::span<Node*> parts_of(Node*& body) { return body->is(NodeKind::String) ? std::span(&body, 1) : body->children(); }

void too_little_indentation(TreeBuilder& tree, std::string_view indentation, Lexeme where) {
  tree.parse_error("Invalid body indentation level (expecting an indentation level of at least " +
                       std::to_string(indentation.size()) + ")",
                   where);
}

// Only a line that holds nothing else may have less indentation than the closing label.
void remove_indentation(TreeBuilder& tree, Node& part, std::string_view indentation, bool is_first, bool is_last) {
  const std::string_view text = part.text();
  char* const result = tree.allocate_text(text.size());
  std::size_t size = 0;
  bool at_line_start = is_first;
  for (std::size_t i = 0;;) {
    for (std::size_t skipped = 0; at_line_start && skipped < indentation.size(); ++skipped, ++i) {
      if (i == text.size() ? is_last : is_newline(text[i])) break;
      if (i < text.size() && text[i] == indentation.front()) continue;
      const Lexeme where{text.data() + i, 0, part.line + count_newlines(text.substr(0, i))};
      if (i < text.size() && is_blank(text[i])) {
        tree.parse_error(std::string(mixed_indentation), where);
      } else {
        too_little_indentation(tree, indentation, where);
      }
      return;
    }
    if (i == text.size()) break;
    at_line_start = is_newline(text[i]);
    result[size++] = text[i++];
  }
  part.set_text({result, size});
}

}  // namespace

Node* quoted_string(TreeBuilder& tree, Lexeme token, bool has_backslash) {
  const char quote = token.text().back();
  Lexeme content = token.without_prefix(*token.start == quote ? 1 : 2);  // it may start with b
  --content.size;
  Node* string = tree.string(content);
  if (!has_backslash) return string;
  string->set_text(quote == '\'' ? decode_single_quoted(tree, content.text())
                                 : EscapeDecoder(tree, *string, quote).decode());
  return string;
}

Node* finish_template(TreeBuilder& tree, Node* body, char quote) {
  for (Node* part : parts_of(body)) {
    if (part->is(NodeKind::String)) decode_escapes(tree, *part, quote);
  }
  return body;
}

Node* finish_heredoc(TreeBuilder& tree, Lexeme opening, Node* body, Lexeme closing) {
  const std::span<Node*> parts = parts_of(body);

  // The last part is always a String, and the newline before the closing label is not part of it.
  Node& last = *parts.back();
  const std::string_view text = last.text();
  if (!text.empty() && is_newline(text.back()))
    last.set_text(text.substr(0, text.size() - (text.ends_with("\r\n") ? 2 : 1)));

  const std::string_view indentation = closing.text().substr(0, closing.text().find_first_not_of(" \t"));
  if (!indentation.empty()) {
    if (!parts.front()->is(NodeKind::String)) {
      too_little_indentation(tree, indentation, opening);
    }
    if (indentation.find_first_not_of(indentation.front()) != npos) {
      tree.parse_error(std::string(mixed_indentation), {nullptr, 0, last.line});
    }
    for (Node* part : parts) {
      if (part->is(NodeKind::String)) remove_indentation(tree, *part, indentation, part == parts[0], part == &last);
    }
  }
  const bool is_nowdoc = opening.text().find('\'') != npos;
  return is_nowdoc ? body : finish_template(tree, body, '\0');
}

Node* interpolated_offset(TreeBuilder& tree, Lexeme digits, bool negative) {
  const std::string_view text = digits.text();
  const bool is_canonical = text == "0" ? !negative : text[0] != '0' && text.find('_') == npos;
  const std::optional<std::int64_t> value = integer_literal(text);
  if (!value || !is_canonical) return tree.string(negative ? Lexeme::of(tree.join({"-", text}), digits.line) : digits);
  Node* key = tree.node(NodeKind::Int);
  key->line = digits.line;
  key->set_integer(negative ? -*value : *value);
  return key;
}

}  // namespace minphp
