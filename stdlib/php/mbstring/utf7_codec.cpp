// UTF-7 (RFC 2152), and its variant for the names of IMAP folders (RFC 3501). Both are ASCII with runs of UTF-16 in
// base64.
#include "base/byte_set.h"
#include "stdlib/php/mbstring/codec.h"

namespace minphp::mbstring {
namespace {

// These end a run with no "-" before them.
constexpr ByteSet ends_run(" \t\r\n'(),.:?");

bool is_printable(char32_t character) { return character >= ' ' && character <= '~'; }

class Utf7Decoder {
 public:
  Utf7Decoder(std::string_view text, bool is_imap, Consumer& consumer)
      : text_(text), is_imap_(is_imap), out_(consumer) {}

  bool run() {
    const unsigned shift = is_imap_ ? '&' : '+';
    while (!text_.empty()) {
      const unsigned byte = take_byte(text_);
      if (byte != shift) {
        out_.put((is_imap_ ? is_printable(byte) : byte < 0x80) ? byte : malformed);
        is_proper_ = is_proper_ && (is_imap_ || may_stand_alone(static_cast<char>(byte)));
      } else if (text_.starts_with('-')) {
        out_.put(shift);
        text_.remove_prefix(1);
      } else {
        read_run();
      }
    }
    return is_proper_;
  }

 private:
  static bool may_stand_alone(char byte) {
    return is_printable(code_of(byte)) ? byte != '\\' && byte != '~' : byte == 0 || ends_run.contains(byte);
  }

  [[nodiscard]] unsigned value_of(char byte) const {
    if (is_imap_ && (byte == ',' || byte == '/')) return byte == ',' ? 63 : 64;
    return base64_value(byte);
  }

  void read_run() {
    if (!text_.empty() && value_of(text_[0]) >= 64) is_proper_ = false;
    std::uint32_t bits = 0;
    unsigned count = 0;
    for (; !text_.empty() && value_of(text_[0]) < 64; text_.remove_prefix(1)) {
      bits = (bits << 6) | value_of(text_[0]);
      count += 6;
      if (count < 16) continue;
      count -= 16;
      put_unit(bits >> count);
      bits &= (1U << count) - 1;
    }
    const bool is_cut = std::exchange(high_surrogate_, 0) != 0 || bits != 0 || count >= 6;
    const bool is_closed = text_.starts_with('-');
    if (is_cut || (is_imap_ && !is_closed)) out_.put(malformed);
    if (is_closed || (is_imap_ && !text_.empty())) text_.remove_prefix(1);
  }

  void put_unit(char32_t unit) {
    const char32_t high = std::exchange(high_surrogate_, 0);
    const bool is_low = (unit & 0xfc00) == 0xdc00;
    if (high != 0 && is_low) {
      out_.put(0x10000 + ((high & 0x3ff) << 10) + (unit & 0x3ff));
      return;
    }
    if (high != 0) out_.put(malformed);
    if (utf8::is_surrogate(unit) && !is_low) {
      high_surrogate_ = unit;
    } else {
      out_.put(is_low || (is_imap_ && is_printable(unit) && unit != '&') ? malformed : unit);
    }
  }

  std::string_view text_;
  bool is_imap_;
  bool is_proper_ = true;
  char32_t high_surrogate_ = 0;
  Batcher out_;
};

class Utf7Writer {
 public:
  explicit Utf7Writer(bool is_imap) : is_imap_(is_imap) {}

  char* write(char32_t character, char* out) {
    if (character > 0x10'ffff) return nullptr;
    if (is_direct(character)) {
      const auto byte = static_cast<char>(character);
      out = close_run(out, is_imap_ || !ends_run.contains(byte));
      *out++ = byte;
      return byte == '&' ? put_bytes(out, "-") : out;
    }
    if (!std::exchange(is_in_run_, true)) *out++ = is_imap_ ? '&' : '+';
    if (character <= 0xffff) return put_unit(character, out);
    return put_unit(0xdc00 | (character & 0x3ff), put_unit(0xd800 | ((character - 0x10000) >> 10), out));
  }

  char* end(char* out) { return close_run(out, true); }

 private:
  [[nodiscard]] bool is_direct(char32_t character) const {
    if (is_imap_) return is_printable(character);
    const auto byte = static_cast<char>(character);
    return character < 0x80 && (is_alnum(byte) || byte == 0 || byte == '/' || byte == '-' || ends_run.contains(byte));
  }

  [[nodiscard]] char digit(std::uint32_t value) const {
    return is_imap_ && (value & 63) == 63 ? ',' : base64_digits[value & 63];
  }

  char* put_unit(char32_t unit, char* out) {
    bits_ = (bits_ << 16) | unit;
    for (count_ += 16; count_ >= 6; count_ -= 6) *out++ = digit(bits_ >> (count_ - 6));
    return out;
  }

  char* close_run(char* out, bool with_dash) {
    if (!std::exchange(is_in_run_, false)) return out;
    if (count_ > 0) *out++ = digit(bits_ << (6 - count_));
    count_ = 0;
    return with_dash ? put_bytes(out, "-") : out;
  }

  bool is_imap_;
  bool is_in_run_ = false;
  std::uint32_t bits_ = 0;  // of which the last `count_` are still to be written
  unsigned count_ = 0;
};

}  // namespace

bool decode_utf7(std::string_view text, Encoding encoding, Consumer& consumer) {
  return Utf7Decoder(text, encoding == Encoding::Utf7Imap, consumer).run();
}

std::unique_ptr<Encoder> utf7_encoder(const Destination& destination) {
  return destination.with(Utf7Writer(destination.encoding == Encoding::Utf7Imap));
}

}  // namespace minphp::mbstring
