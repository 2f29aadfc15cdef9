// The encodings whose codes are Unicode's: UTF-8, 16 and 32, UCS-2 and 4, ASCII and ISO-8859-1.
#include "stdlib/php/mbstring/codec.h"

namespace minphp::mbstring {
namespace {

constexpr char32_t byte_order_mark = 0xfeff;
constexpr char32_t last_character = 0x10'ffff;

bool is_little_endian(Encoding encoding) {
  return encoding == Encoding::Ucs2Le || encoding == Encoding::Ucs4Le || encoding == Encoding::Utf16Le ||
         encoding == Encoding::Utf32Le;
}

bool reads_mark(Encoding encoding) {
  return encoding == Encoding::Ucs2 || encoding == Encoding::Ucs4 || encoding == Encoding::Utf16 ||
         encoding == Encoding::Utf32;
}

// Between the machine's order and the text's, either way.
template <typename Unit>
Unit in_order(Unit unit, bool is_little) {
  if (is_little == (std::endian::native == std::endian::little)) return unit;
  return sizeof unit == 2 ? __builtin_bswap16(unit) : __builtin_bswap32(unit);
}

template <typename Unit>
char32_t unit_at(std::string_view text, bool is_little) {
  Unit unit = 0;
  std::memcpy(&unit, text.data(), sizeof unit);
  return in_order(unit, is_little);
}

template <typename Unit, Scheme scheme>
[[gnu::always_inline]] inline void decode_units(std::string_view text, Encoding encoding, Batcher& out) {
  bool is_little = is_little_endian(encoding);
  if (reads_mark(encoding) && text.size() >= sizeof(Unit)) {
    is_little = unit_at<Unit>(text, true) == byte_order_mark;
    if (unit_at<Unit>(text, is_little) == byte_order_mark) text.remove_prefix(sizeof(Unit));
  }
  while (text.size() >= sizeof(Unit)) {
    char32_t character = unit_at<Unit>(text, is_little);
    text.remove_prefix(sizeof(Unit));
    if (scheme == Scheme::Utf32 && (character > last_character || utf8::is_surrogate(character))) character = malformed;
    if (scheme == Scheme::Utf16 && utf8::is_surrogate(character)) {
      const char32_t low = character < 0xdc00 && text.size() >= sizeof(Unit) ? unit_at<Unit>(text, is_little) : 0;
      const bool is_pair = (low & 0xfc00) == 0xdc00;
      character = is_pair ? 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff) : malformed;
      if (is_pair) text.remove_prefix(sizeof(Unit));
    }
    out.put(character);
  }
  if (!text.empty()) out.put(malformed);
}

// As utf8::take(), with the usual characters inline.
constexpr auto take_utf8 = [](std::string_view& text) -> char32_t {
  const unsigned lead = code_of(text[0]);
  if (lead < 0x80) return take_byte(text);
  // The six bits of a continuation byte. Any other gives more.
  const auto bits_at = [&text](std::size_t index) {
    return index < text.size() ? code_of(text[index]) ^ 0x80U : 0xffU;
  };
  if (lead >= 0xc2 && lead < 0xe0 && bits_at(1) < 0x40) {
    const char32_t character = ((lead & 0x1f) << 6) | bits_at(1);
    text.remove_prefix(2);
    return character;
  }
  if (lead > 0xe0 && lead < 0xf0 && lead != 0xed && (bits_at(1) | bits_at(2)) < 0x40) {
    const char32_t character = ((lead & 0xf) << 12) | (bits_at(1) << 6) | bits_at(2);
    text.remove_prefix(3);
    return character;
  }
  std::string_view rest = text;  // so that `text` can stay in registers
  const char32_t character = utf8::take(rest);
  text = rest;
  return character;
};

template <typename Unit, bool has_pairs = false>
struct UnitWriter {
  static constexpr std::size_t widest = 4;

  char* write(char32_t character, char* out) const {
    if (character > highest) return nullptr;
    if (!has_pairs || character <= 0xffff) return put(character, out);
    return put(0xdc00 | (character & 0x3ff), put(0xd800 | ((character - 0x10000) >> 10), out));
  }

  char* put(char32_t code, char* out) const {
    const Unit unit = in_order(static_cast<Unit>(code), is_little);
    std::memcpy(out, &unit, sizeof unit);
    return out + sizeof unit;
  }

  bool is_little;
  char32_t highest;
};

struct ByteWriter {
  static constexpr std::size_t widest = 1;

  char* write(char32_t character, char* out) const {
    *out = static_cast<char>(character);
    return character <= highest ? out + 1 : nullptr;
  }

  char32_t highest;
};

struct Utf8Writer {
  static constexpr std::size_t widest = 4;

  [[gnu::always_inline]] char* write(char32_t character, char* out) const {
    if (character < 0x80) {
      *out = static_cast<char>(character);
      return out + 1;
    }
    if (character < 0x800) {
      out[0] = static_cast<char>(0xc0 | (character >> 6));
      out[1] = static_cast<char>(0x80 | (character & 0x3f));
      return out + 2;
    }
    if (character > last_character || (refuses_surrogates && utf8::is_surrogate(character))) return nullptr;
    if (character > 0xffff) return utf8::write(character, out);
    out[0] = static_cast<char>(0xe0 | (character >> 12));
    out[1] = static_cast<char>(0x80 | ((character >> 6) & 0x3f));
    out[2] = static_cast<char>(0x80 | (character & 0x3f));
    return out + 3;
  }

  bool refuses_surrogates;
};

}  // namespace

void decode_unicode(std::string_view text, Encoding encoding, Consumer& consumer) {
  Batcher out(consumer);
  switch (scheme_of(encoding)) {
    case Scheme::Ucs2:
      decode_units<std::uint16_t, Scheme::Ucs2>(text, encoding, out);
      break;
    case Scheme::Utf16:
      decode_units<std::uint16_t, Scheme::Utf16>(text, encoding, out);
      break;
    case Scheme::Ucs4:
      decode_units<std::uint32_t, Scheme::Ucs4>(text, encoding, out);
      break;
    case Scheme::Utf32:
      decode_units<std::uint32_t, Scheme::Utf32>(text, encoding, out);
      break;
    case Scheme::Utf8:
      out.put_all(text, take_utf8);
      break;
    case Scheme::Ascii:
      for (const char byte : text) out.put(code_of(byte) < 0x80 ? code_of(byte) : malformed);
      break;
    default:
      out.put_all(text, [](std::string_view& rest) { return take_byte(rest); });
  }
}

std::unique_ptr<Encoder> unicode_encoder(const Destination& destination) {
  const bool is_little = is_little_endian(destination.encoding);
  switch (scheme_of(destination.encoding)) {
    case Scheme::Ucs2:
      return destination.with(UnitWriter<std::uint16_t>{is_little, 0xffff});
    case Scheme::Utf16:
      return destination.with(UnitWriter<std::uint16_t, true>{is_little, last_character});
    case Scheme::Ucs4:
      return destination.with(UnitWriter<std::uint32_t>{is_little, malformed - 1});
    case Scheme::Utf32:
      return destination.with(UnitWriter<std::uint32_t>{is_little, last_character});
    case Scheme::Utf8:
      return destination.with(Utf8Writer{destination.substitution.mode == Substitution::Mode::Marked});
    case Scheme::Ascii:
      return destination.with(ByteWriter{0x7f});
    default:
      return destination.with(ByteWriter{0xff});
  }
}

}  // namespace minphp::mbstring
