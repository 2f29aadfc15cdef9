// The "encoded words" of mail headers (RFC 2047), such as =?UTF-8?Q?caf=C3=A9?=
#include <algorithm>

#include "stdlib/php/mbstring/encoding.h"
#include "stdlib/support/binary_text.h"

namespace minphp {
namespace {

using namespace mbstring;

constexpr std::size_t npos = std::string_view::npos;

bool needs_encoding(char32_t character) {
  return character < ' ' || character > '~' || character == '=' || character == '?' || character == '_';
}

// Writes words as they are while they are ASCII, and from the first that is not, all the rest as encoded words.
class HeaderWriter {
 public:
  HeaderWriter(Vm& vm, Encoding charset, bool is_base64, std::string_view newline, std::size_t indent)
      : vm_(vm), charset_(charset), is_base64_(is_base64), newline_(newline), indent_(indent), out_(vm.heap) {}

  String run(Characters text) {
    while (!text.empty()) {
      // The spaces after the first belong to the next word.
      const auto letters = std::ranges::find_if(text, [](char32_t each) { return each != ' '; });
      const Characters word(text.begin(), std::find(letters, text.end(), U' '));
      const bool is_last = word.size() == text.size();
      if (std::ranges::any_of(word, needs_encoding) || word.size() >= (is_last ? longest_last_word : 74)) {
        separate(column() + mime_name_of(charset_).size() > 55);
        put_encoded(text);
        break;
      }
      separate(column() + word.size() > 74 && !(is_last && out_.size() == 0));
      for (const char32_t character : word) out_ << static_cast<char>(character);
      text = text.subspan(std::min(word.size() + 1, text.size()));
    }
    return out_.finish();
  }

 private:
  static constexpr std::size_t longest_last_word = 90;

  [[nodiscard]] std::size_t column() const { return out_.size() - line_start_ + indent_; }

  void separate(bool with_new_line) {
    if (with_new_line) out_ << newline_;
    if (with_new_line || out_.size() > 0) out_ << ' ';
    if (!with_new_line) return;
    line_start_ = out_.size();
    indent_ = 0;
  }

  static bool is_plain(char byte) {
    return is_alpha(byte) || byte == '!' || byte == '*' || byte == '+' || byte == '-' || byte == '/';
  }

  // They last until the next call.
  std::string_view bytes_of(Encoder& encoder, Characters part) {
    bytes_.truncate(0);
    encoder.put(part);
    encoder.finish();
    return bytes_.view();
  }

  [[nodiscard]] std::size_t payload_size(std::string_view bytes) const {
    return is_base64_ ? (bytes.size() + 2) / 3 * 4 : (3 * bytes.size()) - (2 * std::ranges::count_if(bytes, is_plain));
  }

  void put_payload(std::string_view bytes) {
    if (is_base64_) {
      if (const String payload = encode_base64(vm_.heap, bytes)) out_ << payload.view();
      return;
    }
    for (const char byte : bytes) {
      std::array<char, 3> escaped{'='};
      put_hex_pair(&escaped[1], byte, upper_digits);
      out_ << (is_plain(byte) ? std::string_view(&byte, 1) : std::string_view(escaped.data(), escaped.size()));
    }
  }

  // Each line has as many characters as fit, and at least one.
  void put_encoded(Characters text) {
    const auto encoder = Encoder::make(vm_, charset_, {}, bytes_);
    while (vm_.tick() && !vm_.failed()) {
      out_ << "=?" << mime_name_of(charset_) << (is_base64_ ? "?B?" : "?Q?");
      const std::size_t room = 73 - std::min<std::size_t>(column(), 73);
      std::size_t fitting = 1;
      for (std::size_t excessive = std::min(text.size(), room) + 1; fitting + 1 < excessive && !vm_.failed();) {
        const std::size_t middle = (fitting + excessive) / 2;
        (payload_size(bytes_of(*encoder, text.first(middle))) <= room ? fitting : excessive) = middle;
      }
      put_payload(bytes_of(*encoder, text.first(fitting)));
      out_ << "?=";
      text = text.subspan(fitting);
      if (text.empty()) return;
      separate(true);
    }
  }

  Vm& vm_;
  Encoding charset_;
  bool is_base64_;
  std::string_view newline_;
  std::size_t indent_;
  std::size_t line_start_ = 0;
  StringBuilder out_;
  StringBuilder bytes_{vm_.heap, 256};
};

Result<String> encode_header(Call& call, const String& text, EncodingName charset_name,
                             std::optional<std::string_view> transfer, std::string_view newline, std::int64_t indent) {
  const Language& language = language_of(call.vm());
  const auto charset = charset_name ? named_encoding(call, 2) : language.mail_charset;
  if (!charset) return Failed{};
  if (mime_name_of(*charset).empty() || *charset == Encoding::QuotedPrintable) {
    return call.value_error(2, "\"", charset_name.value_or(""), "\" cannot be used for MIME header encoding");
  }
  const char wanted = transfer && !transfer->empty() ? to_upper(transfer->front()) : '\0';
  const bool is_base64 = wanted != 'Q' && (charset_name || language.header_transfer == Encoding::Base64);
  const HeapVector<char32_t> characters = characters_of(call.vm(), text, internal_encoding(call.vm()));
  const auto letters = std::ranges::find_if(characters, [](char32_t each) { return each != ' '; });
  if (std::none_of(letters, characters.end(), [](char32_t each) { return each == ' ' || needs_encoding(each); })) {
    return text;
  }
  return HeaderWriter(call.vm(), *charset, is_base64, until_nul(newline.substr(0, 8)),
                      indent < 0 || indent >= 74 ? 0 : indent)
      .run(characters);
}

String bytes_of_quoted(Heap& heap, std::string_view text) {
  StringBuilder bytes(heap, text.size());
  while (!text.empty()) {
    const auto byte = static_cast<char>(take_byte(text));
    const bool has_pair = byte == '=' && text.size() >= 2;
    if (has_pair && is_hex_digit(text[0]) && is_hex_digit(text[1])) {
      bytes << hex_pair(text.data());
      text.remove_prefix(2);
    } else if (has_pair && (text[0] == '\r' || text[0] == '\n')) {
      text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    } else if (has_pair) {
      // As in PHP, one that is malformed loses its digits.
      bytes << byte;
      text.remove_prefix(2);
    } else {
      bytes << (byte == '_' ? ' ' : byte);
    }
  }
  return bytes.finish();
}

// Decodes the encoded word that the text starts with, if it does, and moves past it. Its end may be missing.
bool take_word(Vm& vm, std::string_view& text, Encoder& out) {
  constexpr std::size_t longest_start = 32;
  const std::size_t name_end = text.starts_with("=?") ? text.substr(0, longest_start).find('?', 2) : npos;
  if (name_end == npos || name_end + 2 >= text.size() || text[name_end + 2] != '?') return false;
  const auto charset = find_encoding(text.substr(2, name_end - 2));
  const char transfer = to_upper(text[name_end + 1]);
  if (!charset || (transfer != 'B' && transfer != 'Q')) return false;
  text.remove_prefix(name_end + 3);
  const std::size_t end = text.find("?=");
  const String payload(vm.heap, text.substr(0, end == npos && text.ends_with('?') ? text.size() - 1 : end));
  text.remove_prefix(end == npos ? text.size() : end + 2);
  if (!payload) return true;
  const String bytes =
      transfer == 'Q' ? bytes_of_quoted(vm.heap, payload) : convert(vm, payload, Encoding::Base64, Encoding::Bytes, {});
  decode(vm, bytes, *charset, out);
  return true;
}

Result<String> decode_header(Call& call, std::string_view text) {
  constexpr std::string_view white_space = " \t\r\n";
  Vm& vm = call.vm();
  StringBuilder out(call.heap(), text.size());
  const auto encoder = Encoder::make(vm, internal_encoding(vm), {}, out);
  if (encoder == nullptr) return Failed{};
  const auto skip_space = [&] { text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size())); };
  // Space between two encoded words does not count.
  bool owes_space = false;
  while (!text.empty() && !call.failed()) {
    if (take_word(vm, text, *encoder)) {
      owes_space = !text.empty() && white_space.find(text[0]) != npos;
      skip_space();
      continue;
    }
    if (std::exchange(owes_space, false)) decode(vm, " ", Encoding::Ascii, *encoder);
    const std::size_t plain = text[0] == '\r' || text[0] == '\n' ? 0 : text.find_first_of("=\r\n", 1);
    decode(vm, text.substr(0, plain), Encoding::Ascii, *encoder);
    text.remove_prefix(std::min(plain, text.size()));
    if (text.empty() || text[0] == '=') continue;
    skip_space();
    if (!text.empty()) decode(vm, " ", Encoding::Ascii, *encoder);
  }
  encoder->finish();
  return out.finish();
}

constexpr auto functions = builtin_table(
    builtin<encode_header>("mb_encode_mimeheader(string $string, ?string $charset = null, ?string $transfer_encoding = "
                           R"(null, string $newline = "\r\n", int $indent = 0): string)"),
    builtin<decode_header>("mb_decode_mimeheader(string $string): string"));

}  // namespace

extern constexpr Builtins mbstring_mime_builtins{.functions = functions};

}  // namespace minphp
