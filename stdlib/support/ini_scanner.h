// INI text to tokens
//
// What a byte means in PHP's INI format depends on where it stands: before the `=`, in a value, in quotes, in brackets
// or in `${...}`. So the scanner has a mode for each, and in each the longest token wins. The kinds of token are
// PHP's, since its error messages name them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace minphp {

struct IniToken {
  enum class Kind : std::uint8_t {
    End,
    EndOfLine,
    Section,  // the `[` that opens one
    Label,
    Offset,  // a label and its `[`
    Raw,
    Constant,
    Number,
    Text,
    Whitespace,
    QuotedText,  // with its escapes
    DollarCurly,
    VariableName,
    Fallback,  // `:-`
    True,
    False,
    Null,
    Mark,  // one byte of punctuation
  };

  [[nodiscard]] bool is_mark(char mark) const { return kind == Kind::Mark && text[0] == mark; }

  Kind kind = Kind::End;
  std::string_view text;
};

class IniScanner {
 public:
  // If `is_raw`, a value or a section's name is one token. The text must outlive the scanner and its tokens.
  IniScanner(std::string_view text, bool is_raw);

  IniToken next();
  [[nodiscard]] std::int64_t line() const { return line_; }

 private:
  using Kind = IniToken::Kind;
  enum class Mode : std::uint8_t { Key, Value, RawValue, Section, RawSection, Offset, Quotes, VariableName, Fallback };

  IniToken scan_key();
  IniToken scan_value();
  IniToken scan_raw_value();
  IniToken scan_raw_section();
  IniToken scan_quotes();
  IniToken scan_variable_name();
  // What values, sections, offsets and fallbacks have in common. End if nothing fits.
  IniToken scan_piece();
  IniToken close_section();
  // A line's end with the blanks and the comment before it, given that one follows.
  IniToken end_line();

  // These give a size, from the start of the rest.
  [[nodiscard]] std::size_t skip_blanks(std::size_t from) const;
  [[nodiscard]] std::size_t skip_newline(std::size_t from) const;
  [[nodiscard]] std::size_t plain_text_size() const;
  [[nodiscard]] bool is_at_line_end() const;
  // A word such as `on` with the blanks after it, or an empty token.
  [[nodiscard]] IniToken keyword() const;

  [[nodiscard]] char peek(std::size_t at) const { return at < rest_.size() ? rest_[at] : '\0'; }
  IniToken take(Kind kind, std::size_t size);
  void enter(Mode mode);
  void leave();

  std::string_view rest_;
  bool is_raw_;
  Mode mode_ = Mode::Key;
  std::vector<Mode> outer_modes_;
  std::int64_t line_ = 1;
};

}  // namespace minphp
