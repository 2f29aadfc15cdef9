#include "stdlib/php/mbstring/encoding.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstring>

namespace minphp::mbstring {
namespace {

struct Preferences final : ModuleState {
  Encoding internal = Encoding::Utf8;
};

// Reading a shorter string again is no slower than remembering that it is valid.
constexpr std::size_t shortest_remembered = 256;

// Threads share immortal strings, so their marks are kept here. They last as long as the engine anyway.
struct ValidLiterals final : ModuleState {
  Array texts;  // as keys
};

// Each encoding's own name comes first, in the order of the enum.
constexpr std::pair<std::string_view, Encoding> names[] = {
    {"UTF-8", Encoding::Utf8},           {"ASCII", Encoding::Ascii},      {"ISO-8859-1", Encoding::Latin1},
    {"8bit", Encoding::Bytes},           {"utf8", Encoding::Utf8},        {"US-ASCII", Encoding::Ascii},
    {"ANSI_X3.4-1968", Encoding::Ascii}, {"ISO8859-1", Encoding::Latin1}, {"latin1", Encoding::Latin1},
    {"binary", Encoding::Bytes}};

using Block [[gnu::vector_size(16)]] = unsigned char;
constexpr std::size_t block_bytes = sizeof(Block);

Block load(const char* bytes) {
  Block block;
  std::memcpy(&block, bytes, block_bytes);
  return block;
}

// Of bytes that are each 0 or 0xff.
template <typename Mask>
std::size_t count_set(Mask mask) {
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(mask);
  constexpr std::uint64_t ones = 0x0101'0101'0101'0101;
  return (((halves[0] & ones) + (halves[1] & ones)) * ones) >> 56;
}

struct Walk {
  std::size_t bytes = 0;
  std::size_t characters = 0;
  bool is_sound = true;
};

// Goes on a block at a time while the UTF-8 is sound, and stops at the start of a character. The three bytes before
// the walk's position are read too, and must be sound.
void walk_blocks(std::string_view text, std::size_t most, Walk& walk) {
  const std::size_t start = walk.bytes;
  for (; walk.bytes + block_bytes <= text.size() && walk.characters + block_bytes <= most; walk.bytes += block_bytes) {
    const char* at = text.data() + walk.bytes;
    const Block bytes = load(at);
    const Block before = load(at - 1);
    const auto continues = (bytes & 0xc0) == 0x80;
    const auto must_continue = (before >= 0xc0) | (load(at - 2) >= 0xe0) | (load(at - 3) >= 0xf0);
    const auto out_of_range = (bytes > 0xf4) | ((bytes & 0xfe) == 0xc0) | ((before == 0xe0) & (bytes < 0xa0)) |
                              ((before == 0xed) & (bytes > 0x9f)) | ((before == 0xf0) & (bytes < 0x90)) |
                              ((before == 0xf4) & (bytes > 0x8f));
    if (count_set((continues ^ must_continue) | out_of_range) != 0) break;
    walk.characters += block_bytes - count_set(continues);
  }
  if (walk.bytes == start) return;
  // The last character may be cut short, so it is taken again.
  while (is_continuation(text[--walk.bytes])) {
  }
  --walk.characters;
}

// Over at most `most` characters of UTF-8.
Walk walk_utf8(std::string_view text, std::size_t most) {
  const std::size_t ascii = ascii_prefix(text.substr(0, most));
  Walk walk{ascii, ascii};
  for (std::size_t sound_from = 0; walk.bytes < text.size() && walk.characters < most; ++walk.characters) {
    if (walk.bytes >= sound_from + 3) walk_blocks(text, most, walk);
    std::string_view rest = text.substr(walk.bytes);
    const bool is_malformed = take_character(rest, Encoding::Utf8) == malformed;
    walk.bytes = text.size() - rest.size();
    if (is_malformed) {
      walk.is_sound = false;
      sound_from = walk.bytes;
    }
  }
  return walk;
}

}  // namespace

std::string_view name_of(Encoding encoding) { return names[static_cast<std::size_t>(encoding)].first; }

std::optional<Encoding> find_encoding(std::string_view name) {
  for (const auto& [known, encoding] : names) {
    if (known == name || equals_ignoring_case(known, name)) return encoding;
  }
  return std::nullopt;
}

Encoding& internal_encoding(Vm& vm) { return vm.state<Preferences>().internal; }

std::optional<Encoding> encoding_argument(Call& call, std::size_t number) {
  const Value& name = call.argument(number);
  if (!name.is_string()) return internal_encoding(call.vm());
  const auto encoding = find_encoding(name.as_string());
  if (!encoding) call.value_error(number, "must be a valid encoding, \"", name.as_string(), "\" given");
  return encoding;
}

bool can_encode(std::int64_t character, Encoding encoding) {
  if (character < 0) return false;
  if (encoding != Encoding::Utf8) return character < (encoding == Encoding::Ascii ? 0x80 : 0x100);
  return character < 0xd800 || (character > 0xdfff && character <= 0x10ffff);
}

void put_character(StringBuilder& out, char32_t character, Encoding encoding) {
  if (character < 0x80 || encoding != Encoding::Utf8 || character > 0x10ffff) {
    out << (can_encode(character, encoding) ? static_cast<char>(character) : '?');
  } else if (char* room = out.reserve(4)) {
    out.advance(
        utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), reinterpret_cast<utf8proc_uint8_t*>(room)));
  }
}

std::size_t ascii_prefix(std::string_view text) {
  std::size_t size = 0;
  for (; size + block_bytes <= text.size(); size += block_bytes) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(load(text.data() + size));
    if (((halves[0] | halves[1]) & 0x8080'8080'8080'8080) != 0) break;
  }
  while (size < text.size() && (text[size] & 0x80) == 0) ++size;
  return size;
}

bool is_valid(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Utf8) return walk_utf8(text, SIZE_MAX).is_sound;
  return encoding != Encoding::Ascii || ascii_prefix(text) == text.size();
}

bool is_known_utf8(Vm& vm, const String& text) {
  if (text.size() < shortest_remembered) return false;
  if (!text->is_immortal()) return text->is_marked_utf8();
  return vm.state<ValidLiterals>().texts->find_verbatim(text.get()) != nullptr;
}

bool is_utf8(Vm& vm, const String& text) {
  if (is_known_utf8(vm, text)) return true;
  if (!is_valid(text, Encoding::Utf8)) return false;
  if (text.size() < shortest_remembered) return true;
  if (text->is_immortal()) {
    vm.state<ValidLiterals>().texts.edit(vm.heap).add(Key::verbatim(text.get()), nullptr);
  } else {
    text->mark_utf8();
  }
  return true;
}

std::size_t character_count(std::string_view text, Encoding encoding) {
  return encoding == Encoding::Utf8 ? walk_utf8(text, SIZE_MAX).characters : text.size();
}

std::size_t byte_offset(std::string_view text, std::size_t count, Encoding encoding) {
  return encoding == Encoding::Utf8 && count < text.size() ? walk_utf8(text, count).bytes
                                                           : std::min(count, text.size());
}

String convert(Heap& heap, std::string_view text, Encoding from, Encoding to) {
  if (from == to && is_valid(text, from)) return {heap, text};
  StringBuilder out(heap, text.size());
  while (!text.empty()) {
    const std::size_t ascii = ascii_prefix(text);
    out << text.substr(0, ascii);
    text.remove_prefix(ascii);
    if (!text.empty()) put_character(out, take_character(text, from), to);
  }
  return out.finish();
}

}  // namespace minphp::mbstring
