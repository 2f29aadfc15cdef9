// BASE64, Quoted-Printable, UUENCODE and HTML-ENTITIES, which PHP has deprecated as encodings.
// For the first three, each "character" is a byte.
#include <charconv>

#include "stdlib/php/mbstring/codec.h"
#include "stdlib/php/standard/strings/html_entities.h"
#include "stdlib/support/uuencoding.h"

namespace minphp::mbstring {
namespace {

void decode_base64(std::string_view text, Batcher& out) {
  std::uint32_t bits = 0;
  unsigned count = 0;
  for (const char byte : text) {
    if (byte == '=' || is_blank(byte) || byte == '\r' || byte == '\n') continue;
    if (base64_value(byte) >= 64) {
      out.put(malformed);
      continue;
    }
    bits = (bits << 6) | base64_value(byte);
    count += 6;
    if (count < 24) continue;
    for (; count > 0; count -= 8) out.put((bits >> (count - 8)) & 0xff);
  }
  for (; count >= 8; count -= 8) out.put((bits >> (count - 8)) & 0xff);
}

void decode_quoted_printable(std::string_view text, Batcher& out) {
  while (!text.empty()) {
    const unsigned byte = take_byte(text);
    if (byte != '=' || text.empty()) {
      out.put(byte);
    } else if (text[0] == '\r' || text[0] == '\n') {
      text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    } else if (text.size() >= 2 && is_hex_digit(text[0]) && is_hex_digit(text[1])) {
      out.put(code_of(hex_pair(text.data())));
      text.remove_prefix(2);
    } else {
      out.put('=');
      if (text.size() >= 2 && is_hex_digit(text[0])) out.put(take_byte(text));
      out.put(take_byte(text));
    }
  }
}

void decode_uuencode(std::string_view text, Batcher& out) {
  const auto skip_past = [&text](std::string_view mark) {
    const std::size_t found = text.find(mark);
    text.remove_prefix(found == std::string_view::npos ? text.size() : found + mark.size());
  };
  skip_past("begin ");
  skip_past("\n");
  while (!text.empty()) {
    for (std::size_t left = uuencoded_value(static_cast<char>(take_byte(text))); left > 0; text.remove_prefix(4)) {
      if (text.size() <= 4) return;
      const std::array<char, 3> group = uudecoded_group(text);
      for (std::size_t index = 0; index < 3 && left > 0; ++index, --left) out.put(code_of(group[index]));
    }
    text.remove_prefix(text.empty() ? 0 : 1);
  }
}

// `name` is what stands between "&" and ";". Nothing if that is no reference.
std::optional<char32_t> character_of_reference(Vm& vm, std::string_view name) {
  if (!name.starts_with('#')) {
    const char32_t character = vm.state<Html4Entities>().find(name).first;
    return character != 0 ? std::optional(character) : std::nullopt;
  }
  const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
  name.remove_prefix(is_hex ? 2 : 1);
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number, is_hex ? 16 : 10);
  if (error != std::errc() || end != name.data() + name.size() || number > 0x10'ffff) return std::nullopt;
  return number;
}

void decode_html(Vm& vm, std::string_view text, Batcher& out) {
  while (!text.empty()) {
    char32_t character = take_byte(text);
    if (character == '&') {
      std::size_t size = 0;
      while (size < text.size() && (is_alnum(text[size]) || text[size] == '#')) ++size;
      const bool is_closed = text.substr(size).starts_with(';');
      if (const auto named = is_closed ? character_of_reference(vm, text.substr(0, size)) : std::nullopt) {
        character = *named;
        text.remove_prefix(size + 1);
      }
    }
    out.put(character);
  }
}

class Base64Writer {
 public:
  char* write(char32_t byte, char* out) {
    bits_ = (bits_ << 8) | (byte & 0xff);
    return ++count_ == 3 ? end(out) : out;
  }

  char* end(char* out) {
    if (count_ == 0) return out;
    if (column_ > 72) out = put_bytes(out, "\r\n");
    column_ = (column_ > 72 ? 0 : column_) + 4;
    bits_ <<= 8 * (3 - count_);
    for (unsigned digit = 0; digit < 4; ++digit) {
      *out++ = digit <= count_ ? base64_digits[(bits_ >> (18 - (6 * digit))) & 63] : '=';
    }
    count_ = 0;
    return out;
  }

 private:
  std::uint32_t bits_ = 0;
  unsigned count_ = 0;
  unsigned column_ = 0;
};

class QuotedPrintableWriter {
 public:
  char* write(char32_t byte, char* out) {
    const bool follows_return = std::exchange(is_after_return_, byte == '\r');
    if (byte == '\r' || byte == '\n' || byte == 0) column_ = 0;
    if (byte == '\n' && follows_return) return out;
    if (byte == '\r' || byte == '\n') return put_bytes(out, "\r\n");
    if (column_ >= 72) {
      out = put_bytes(out, "=\r\n");
      column_ = 0;
    }
    const bool is_escaped = byte >= 0x80 || byte == '=';
    if (byte != 0) column_ += is_escaped ? 3 : 1;
    if (is_escaped) return put_hex_pair(put_bytes(out, "="), static_cast<char>(byte), upper_digits);
    *out = static_cast<char>(byte);
    return out + 1;
  }

 private:
  unsigned column_ = 0;
  bool is_after_return_ = false;
};

class UuencodeWriter {
 public:
  char* write(char32_t byte, char* out) {
    if (!std::exchange(has_begun_, true)) out = put_bytes(out, "begin 0644 filename\n");
    line_[size_++] = static_cast<char>(byte);
    return size_ == uuencoded_line_bytes ? end(out) : out;
  }

  char* end(char* out) { return size_ == 0 ? out : put_uuencoded_line({line_.data(), std::exchange(size_, 0)}, out); }

 private:
  std::array<char, uuencoded_line_bytes> line_{};
  std::uint32_t size_ = 0;
  bool has_begun_ = false;
};

struct HtmlWriter {
  char* write(char32_t character, char* out) const {
    if (character < 0x80) {
      *out = static_cast<char>(character);
      return out + 1;
    }
    const auto named = entities->starting_with(character);
    *out++ = '&';
    out = named.empty() ? std::to_chars(put_bytes(out, "#"), out + 11, std::uint32_t{character}).ptr
                        : put_bytes(out, named.front().name);
    return put_bytes(out, ";");
  }

  const HtmlEntities* entities;
};

}  // namespace

void decode_transfer(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer) {
  Batcher out(consumer);
  if (encoding == Encoding::Base64) decode_base64(text, out);
  if (encoding == Encoding::QuotedPrintable) decode_quoted_printable(text, out);
  if (encoding == Encoding::Uuencode) decode_uuencode(text, out);
  if (encoding == Encoding::HtmlEntities) decode_html(vm, text, out);
}

std::unique_ptr<Encoder> transfer_encoder(const Destination& destination) {
  if (destination.encoding == Encoding::Base64) return destination.with(Base64Writer());
  if (destination.encoding == Encoding::QuotedPrintable) return destination.with(QuotedPrintableWriter());
  if (destination.encoding == Encoding::Uuencode) return destination.with(UuencodeWriter());
  return destination.with(HtmlWriter{&destination.vm.state<Html4Entities>()});
}

}  // namespace minphp::mbstring
