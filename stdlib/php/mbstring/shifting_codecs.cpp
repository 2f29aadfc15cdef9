// The seven-bit East Asian encodings: ISO-2022-JP and its variants, ISO-2022-KR and HZ
//
// Their escape sequences shift among sets of characters. Within a set, a code is that of the matching EUC encoding,
// less its prefix and the high bit of each byte.
#include <algorithm>

#include "stdlib/php/mbstring/character_set.h"
#include "stdlib/php/mbstring/codec.h"

namespace minphp::mbstring {
namespace {

enum class Shift : std::uint8_t { Ascii, Roman, Kana, Wide, Supplement };

constexpr char escape = '\x1b';
constexpr std::string_view korean_announcement = "\x1b$)C";

struct Sequence {
  std::string_view bytes;
  Shift shift;
};

// The first for each shift is the one that is written.
constexpr Sequence japanese[] = {{"\x1b(B", Shift::Ascii}, {"\x1b(J", Shift::Roman},       {"\x1b(I", Shift::Kana},
                                 {"\x1b$B", Shift::Wide},  {"\x1b$(D", Shift::Supplement}, {"\x1b(H", Shift::Ascii},
                                 {"\x1b$@", Shift::Wide},  {"\x1b$(B", Shift::Wide},       {"\x1b$(@", Shift::Wide},
                                 {"\x0e", Shift::Kana},    {"\x0f", Shift::Ascii}};
constexpr Sequence korean[] = {{"\x0f", Shift::Ascii}, {"\x0e", Shift::Wide}, {korean_announcement, Shift::Ascii}};
constexpr Sequence chinese[] = {{"~}", Shift::Ascii}, {"~{", Shift::Wide}};

std::span<const Sequence> sequences_of(Encoding encoding) {
  if (encoding == Encoding::Hz) return chinese;
  if (encoding == Encoding::Iso2022Kr) return korean;
  return japanese;
}

bool is_japanese(Encoding encoding) { return encoding != Encoding::Hz && encoding != Encoding::Iso2022Kr; }
bool is_graphic(unsigned byte) { return byte > ' ' && byte < 0x7f; }

// Plain ISO-2022-JP reads the other sets too, but does not write them, and text that has them is not valid.
bool allows(Encoding encoding, Shift shift) {
  return encoding != Encoding::Iso2022Jp || (shift != Shift::Kana && shift != Shift::Supplement);
}

class ShiftingDecoder {
 public:
  ShiftingDecoder(std::string_view text, Encoding encoding, CharacterSet set, Consumer& consumer)
      : text_(text), encoding_(encoding), set_(set), out_(consumer) {}

  bool run() {
    while (!text_.empty()) {
      if (take_sequence()) continue;
      const unsigned byte = take_byte(text_);
      if (encoding_ == Encoding::Hz && byte == '~') {
        read_after_tilde();
      } else if (encoding_ != Encoding::Hz && byte == escape) {
        skip_unknown_escape();
      } else {
        out_.put(read_character(byte));
      }
    }
    return is_proper_ && (shift_ == Shift::Ascii || (encoding_ != Encoding::Jis && encoding_ != Encoding::Iso2022Jp));
  }

 private:
  bool take_sequence() {
    if (code_of(text_[0]) >= ' ' && text_[0] != '~') return false;
    const auto sequences = sequences_of(encoding_);
    const auto found = std::ranges::find_if(sequences, [this](auto& each) { return text_.starts_with(each.bytes); });
    if (found == sequences.end()) return false;
    text_.remove_prefix(found->bytes.size());
    shift_ = found->shift;
    is_proper_ = is_proper_ && allows(encoding_, shift_);
    return true;
  }

  void read_after_tilde() {
    if (text_.empty()) return;
    const unsigned byte = take_byte(text_);
    if (byte != '\n') out_.put(byte == '~' && shift_ == Shift::Ascii ? byte : malformed);
  }

  void skip_unknown_escape() {
    out_.put(malformed);
    const bool has_introducer = text_.starts_with('$') || text_.starts_with('(');
    if (has_introducer || text_.size() < 2) text_.remove_prefix(std::min<std::size_t>(text_.size(), 1));
  }

  char32_t read_character(unsigned byte) {
    if (byte >= 0x80) {
      is_proper_ = is_proper_ && encoding_ != Encoding::Iso2022Jp;
      return is_japanese(encoding_) && byte >= 0xa1 && byte <= 0xdf ? set_.character_of(0x8e00 | byte) : malformed;
    }
    if (!is_graphic(byte) || shift_ == Shift::Ascii) return byte;
    if (shift_ == Shift::Roman) return byte == '\\' ? U'¥' : byte == '~' ? U'‾' : byte;
    if (shift_ == Shift::Kana) return byte < 0x60 ? set_.character_of(0x8e80 | byte) : byte;
    const unsigned trail = text_.empty() ? 0 : take_byte(text_);
    if (!is_graphic(trail)) return malformed;
    return set_.character_of((shift_ == Shift::Supplement ? 0x8f'8080 : 0x8080) | (byte << 8) | trail);
  }

  std::string_view text_;
  Encoding encoding_;
  CharacterSet set_;
  Shift shift_ = Shift::Ascii;
  bool is_proper_ = true;
  Batcher out_;
};

class ShiftingWriter {
 public:
  ShiftingWriter(Encoding encoding, CharacterSet set) : encoding_(encoding), set_(set) {}

  char* write(char32_t character, char* out) {
    const bool has_roman = is_japanese(encoding_) && encoding_ != Encoding::Iso2022JpMs;
    const bool is_roman = has_roman && (character == U'¥' || (character == U'‾' && encoding_ != Encoding::Iso2022Jp));
    const std::uint32_t code = is_roman ? (character == U'¥' ? '\\' : '~') : set_.code_of(character);
    const Shift shift = is_roman ? Shift::Roman : shift_of(code);
    if (code == CharacterSet::absent || !allows(encoding_, shift)) return nullptr;
    if (encoding_ == Encoding::Iso2022Kr && !std::exchange(has_announced_, true)) {
      out = put_bytes(out, korean_announcement);
    }
    out = enter(shift, out);
    if (encoding_ == Encoding::Hz && code == '~') *out++ = '~';
    return CodeTable::put_code(code & (shift >= Shift::Wide ? 0x7f7f : 0x7f), out);
  }

  char* end(char* out) {
    has_announced_ = false;
    return enter(Shift::Ascii, out);
  }

 private:
  static Shift shift_of(std::uint32_t code) {
    if (code < 0x80) return Shift::Ascii;
    if (code > 0xffff) return Shift::Supplement;
    return code >> 8 == 0x8e ? Shift::Kana : Shift::Wide;
  }

  char* enter(Shift shift, char* out) {
    const Shift before = std::exchange(shift_, shift);
    if (before == shift) return out;
    if (encoding_ == Encoding::Cp50222) {  // It has single bytes for going to the kana and back.
      if (shift == Shift::Kana) return put_bytes(out, "\x0e");
      if (before == Shift::Kana) out = put_bytes(out, "\x0f");
      if (before == Shift::Kana && shift == Shift::Ascii) return out;
    }
    return put_bytes(out, std::ranges::find(sequences_of(encoding_), shift, &Sequence::shift)->bytes);
  }

  Encoding encoding_;
  CharacterSet set_;
  Shift shift_ = Shift::Ascii;
  bool has_announced_ = false;
};

}  // namespace

bool decode_shifting(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer) {
  const auto set = CharacterSet::of(vm, encoding);
  return set && ShiftingDecoder(text, encoding, *set, consumer).run();
}

std::unique_ptr<Encoder> shifting_encoder(const Destination& destination) {
  const auto set = CharacterSet::of(destination.vm, destination.encoding);
  return set ? destination.with(ShiftingWriter(destination.encoding, *set)) : nullptr;
}

}  // namespace minphp::mbstring
