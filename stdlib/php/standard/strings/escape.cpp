// Escaping with backslashes, quoted-printable, and nl2br.
#include "stdlib/php/standard/strings/linear_builtin.h"
#include "stdlib/support/string_blocks.h"

namespace minphp {
namespace {

// The letters that stand for the bytes from \a to \r.
constexpr std::string_view control_letters = "abtnvfr";

constexpr auto is_backslash = [](auto bytes) { return bytes == '\\'; };

char* put_escaped(char* out, char byte) {
  out[0] = '\\';
  out[1] = byte == '\0' ? '0' : byte;
  return out + 2;
}

String addslashes(Call& call, const String& text) {
  return rewrite_bytes<2>(
      call.heap(), text, [](auto bytes) { return (bytes == '\'') | (bytes == '"') | (bytes == '\\') | (bytes == 0); },
      [](const char*& at, char* out) { return put_escaped(out, *at++); });
}

String quotemeta(Call& call, const String& text) {
  const auto is_special = [](auto bytes) {
    const auto is_operator = in_range<'(', '+'>(bytes);
    const auto is_bracket = in_range<'[', '^'>(bytes);
    return is_operator | is_bracket | (bytes == '.') | (bytes == '?') | (bytes == '$');
  };
  return rewrite_bytes<2>(call.heap(), text, is_special,
                          [](const char*& at, char* out) { return put_escaped(out, *at++); });
}

String stripslashes(Call& call, const String& text) {
  const char* const end = text.c_str() + text.size();
  return rewrite_bytes<1>(call.heap(), text, is_backslash, [end](const char*& at, char* out) {
    if (++at == end) return out;
    *out = *at == '0' ? '\0' : *at;
    ++at;
    return out + 1;
  });
}

String addcslashes(Call& call, const String& text, std::string_view list) {
  if (text.empty()) return text;
  const ByteSet escaped = byte_set_with_ranges(call, list);
  std::string_view rest = text;
  std::size_t plain = escaped.span(rest, false);
  if (plain == rest.size()) return text;
  StringBuilder out(call.heap(), text.size() + 8);
  for (; plain < rest.size(); plain = escaped.span(rest, false)) {
    const auto code = static_cast<unsigned char>(rest[plain]);
    out << rest.substr(0, plain) << '\\';
    if (code >= ' ' && code <= '~') {
      out << rest[plain];
    } else if (code >= '\a' && code <= '\r') {
      out << control_letters[code - '\a'];
    } else {
      out << lower_digits[code >> 6] << lower_digits[(code >> 3) & 7] << lower_digits[code & 7];
    }
    rest.remove_prefix(plain + 1);
  }
  out << rest;
  return out.finish();
}

// The byte that an escape sequence stands for. `at` starts after its backslash.
char read_c_escape(const char*& at) {
  const auto read_number = [&at](unsigned base, int most_digits) {
    unsigned code = 0;
    for (; most_digits > 0 && digit_value(*at) < base; --most_digits) {
      code = (code * base) + digit_value(*at++);
    }
    return static_cast<char>(code);
  };
  if (digit_value(*at) < 8) return read_number(8, 3);
  const char letter = *at++;
  if (letter == 'x' && is_hex_digit(*at)) return read_number(16, 2);
  const std::size_t control = control_letters.find(letter);
  return control == std::string_view::npos ? letter : static_cast<char>('\a' + control);
}

String stripcslashes(Call& call, const String& text) {
  const char* const end = text.c_str() + text.size();
  return rewrite_bytes<1>(call.heap(), text, is_backslash, [end](const char*& at, char* out) {
    *out = ++at == end ? '\\' : read_c_escape(at);
    return out + 1;
  });
}

String nl2br(Call& call, const String& text, bool use_xhtml) {
  const std::string_view tag = use_xhtml ? "<br />" : "<br>";
  const auto is_line_break = [](auto bytes) { return (bytes == '\n') | (bytes == '\r'); };
  return rewrite_bytes<8>(call.heap(), text, is_line_break, [=](const char*& at, char* out) {
    out = put_bytes(out, tag);
    *out++ = *at++;
    if (is_line_break(*at) && *at != at[-1]) *out++ = *at++;
    return out;
  });
}

// The columns that the rest of a UTF-8 sequence will take, which PHP keeps on the same line.
int columns_to_follow(unsigned char lead) {
  if (lead < 0x80) return 0;
  if (lead < 0xe0) return 3;
  return lead < 0xf0 ? 6 : 9;
}

String quoted_printable_encode(Call& call, const String& text) {
  constexpr int longest_line = 75;
  constexpr unsigned char highest_lead = 0xf4;
  StringBuilder out(call.heap(), text.size());
  int column = 0;
  for (const char *at = text.c_str(), *const end = at + text.size(); at < end; ++at) {
    if (at[0] == '\r' && at[1] == '\n') {
      out << "\r\n";
      ++at;
      column = 0;
      continue;
    }
    const auto code = static_cast<unsigned char>(*at);
    const bool is_escaped = code < ' ' || code > '~' || code == '=' || (code == ' ' && at[1] == '\r');
    const int width = is_escaped ? 3 : 1;
    column += width;
    if (code <= highest_lead && column + columns_to_follow(code) > longest_line) {
      out << "=\r\n";
      column = width;
    }
    if (is_escaped) {
      out << '=' << upper_digits[code >> 4] << upper_digits[code & 15];
    } else {
      out << *at;
    }
  }
  return out.finish();
}

String quoted_printable_decode(Call& call, const String& given) {
  const String text = part_of(call.heap(), given, until_nul(given));
  const auto is_equals = [](auto bytes) { return bytes == '='; };
  return rewrite_bytes<1>(call.heap(), text, is_equals, [](const char*& at, char* out) {
    ++at;
    if (is_hex_digit(at[0]) && is_hex_digit(at[1])) {
      *out = hex_pair(std::exchange(at, at + 2));
      return out + 1;
    }
    const char* line_end = at + std::strspn(at, " \t");
    if (*line_end != '\0' && *line_end != '\r' && *line_end != '\n') {
      *out = '=';
      return out + 1;
    }
    if (*line_end == '\r') ++line_end;
    at = *line_end == '\n' ? line_end + 1 : line_end;
    return out;
  });
}

constexpr auto functions =
    builtin_table(linear_builtin<addslashes>("addslashes(string $string): string"),
                  linear_builtin<stripslashes>("stripslashes(string $string): string"),
                  linear_builtin<addcslashes>("addcslashes(string $string, string $characters): string"),
                  linear_builtin<stripcslashes>("stripcslashes(string $string): string"),
                  linear_builtin<quotemeta>("quotemeta(string $string): string"),
                  linear_builtin<nl2br>("nl2br(string $string, bool $use_xhtml = true): string"),
                  linear_builtin<quoted_printable_encode>("quoted_printable_encode(string $string): string"),
                  linear_builtin<quoted_printable_decode>("quoted_printable_decode(string $string): string"));

}  // namespace

extern constexpr Builtins string_escape_builtins{.functions = functions};

}  // namespace minphp
