// The encodings that have a table and no state: those of one byte, and the East Asian ones of up to four.
#include <algorithm>

#include "stdlib/php/mbstring/character_set.h"
#include "stdlib/php/mbstring/codec.h"

namespace minphp::mbstring {
namespace {

bool is_between(unsigned byte, unsigned lowest, unsigned highest) { return byte >= lowest && byte <= highest; }

// JIS X 0213 has codes for a letter with a mark.
bool has_marks(Encoding encoding) { return encoding == Encoding::EucJp2004 || encoding == Encoding::ShiftJis2004; }

bool may_take_mark(char32_t character) {
  return character == 0xe6 || is_between(character, 0x254, 0x2e9) || is_between(character, 0x304b, 0x31f7);
}

bool is_mark(char32_t character) { return std::u32string_view(U"\u309a\u0300\u0301\u02e5\u02e9").find(character) < 5; }

// Whether a byte that starts no longer code may be one by itself.
bool stands_alone(unsigned byte, Encoding encoding) {
  return scheme_of(encoding) == Scheme::ShiftJis || (encoding == Encoding::Cp936 && byte == 0x80);
}

std::size_t size_of_next(std::string_view text, Encoding encoding) {
  const unsigned lead = code_of(text[0]);
  if (scheme_of(encoding) == Scheme::Gb18030) {
    if (!is_between(lead, 0x81, 0xfe)) return 1;
    if (text.size() < 2 || !is_digit(text[1]) || is_between(lead, 0x85, 0x8f) || lead > 0xe3) return 2;
    return text.size() > 2 && !is_between(code_of(text[2]), 0x81, 0xfe) ? 3 : 4;
  }
  const std::size_t size = size_from_lead(text[0], encoding);
  return size == 4 && text.size() > 1 && !is_between(code_of(text[1]), 0xa1, 0xb0) ? 2 : size;
}

[[gnu::always_inline]] inline void decode_multibyte(std::string_view text, Encoding encoding, const CharacterSet& set,
                                                    Batcher& out) {
  while (!text.empty()) {
    std::uint32_t code = code_of(text[0]);
    if (code < 0x80) {
      const bool is_jis_roman = encoding == Encoding::ShiftJis2004 && (code == '\\' || code == '~');
      out.put(!is_jis_roman ? code : code == '~' ? U'‾' : U'¥');
      text.remove_prefix(1);
      continue;
    }
    const std::size_t size = size_of_next(text, encoding);
    const bool is_whole = size == 1 ? stands_alone(code, encoding) : size <= text.size();
    for (std::size_t index = 1; is_whole && index < size; ++index) code = (code << 8) | code_of(text[index]);
    text.remove_prefix(std::min(size, text.size()));
    const char32_t character = is_whole ? set.character_of(code) : malformed;
    out.put(character);
    if (!has_marks(encoding) || !may_take_mark(character)) continue;
    if (const char32_t mark = set.table().mark_of(code); mark != CodeTable::absent) out.put(mark);
  }
}

struct TableWriter {
  char* write(char32_t character, char* out) const {
    const std::uint32_t code = set.code_of(character);
    return code != CharacterSet::absent ? CodeTable::put_code(code, out) : nullptr;
  }

  CharacterSet set;
};

// Holds back a letter until it knows whether a mark follows.
struct MarkWriter {
  char* write(char32_t character, char* out) {
    if (held != 0 && is_mark(character)) {
      const std::array pair{held, character};
      const std::uint32_t code = plain.set.table().code_of_characters({pair.data(), pair.size()});
      if (code <= 0xffff) {
        held = 0;
        return CodeTable::put_code(code, out);
      }
    }
    if (plain.set.code_of(character) == CharacterSet::absent) return nullptr;
    out = end(out);
    if (!may_take_mark(character)) return plain.write(character, out);
    held = character;
    return out;
  }

  char* end(char* out) { return held != 0 ? plain.write(std::exchange(held, 0), out) : out; }

  TableWriter plain;
  char32_t held = 0;
};

}  // namespace

std::size_t size_from_lead(char lead, Encoding encoding) {
  const unsigned byte = code_of(lead);
  switch (scheme_of(encoding)) {
    case Scheme::Utf8:
      return is_between(byte, 0xc2, 0xf7) ? std::countl_one(static_cast<unsigned char>(byte)) : 1;
    case Scheme::ShiftJis: {
      const unsigned last = encoding == Encoding::ShiftJis ? 0xef : 0xfc;
      return is_between(byte, 0x81, 0x9f) || is_between(byte, 0xe0, last) ? 2 : 1;
    }
    case Scheme::EucJp:
      if (byte == 0x8f && encoding != Encoding::Cp51932) return 3;
      return byte == 0x8e || is_between(byte, 0xa1, 0xfe) ? 2 : 1;
    case Scheme::EucTw:
      if (byte == 0x8e) return 4;
      return is_between(byte, 0xa1, 0xfe) ? 2 : 1;
    default: {
      const bool is_euc = encoding == Encoding::EucCn || encoding == Encoding::EucKr || encoding == Encoding::Big5;
      return is_between(byte, is_euc ? 0xa1 : 0x81, 0xfe) ? 2 : 1;
    }
  }
}

void decode_by_table(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer) {
  const auto set = CharacterSet::of(vm, encoding);
  if (!set) return;
  Batcher out(consumer);
  if (scheme_of(encoding) == Scheme::SingleByte) {
    out.put_all(text, [table = *set](std::string_view& rest) { return table.character_of(take_byte(rest)); });
  } else {
    decode_multibyte(text, encoding, *set, out);
  }
}

std::unique_ptr<Encoder> table_encoder(const Destination& destination) {
  const auto set = CharacterSet::of(destination.vm, destination.encoding);
  if (!set) return nullptr;
  return has_marks(destination.encoding) ? destination.with(MarkWriter{{*set}}) : destination.with(TableWriter{*set});
}

}  // namespace minphp::mbstring
