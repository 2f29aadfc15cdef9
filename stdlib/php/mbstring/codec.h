// From bytes to characters, and back
//
// A conversion is a decoder that feeds an encoder. The decoder reads a whole text, and hands its characters on in
// batches, so that memory stays small and the indirect call is rare. It gives `malformed` for each sequence that is not
// sound. The encoder keeps its state between batches, and writes a substitute for whatever it cannot encode.
//
// Each family of encodings has a file, with its decoder and a Writer: the step that encodes one character.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "base/utf8.h"
#include "stdlib/php/mbstring/encoding_names.h"
#include "stdlib/support/base64_blocks.h"
#include "vm/sdk/builtin.h"

namespace minphp::mbstring {

using utf8::malformed;
using Characters = std::span<const char32_t>;

// What takes a decoder's characters.
class Consumer {
 public:
  static constexpr std::size_t largest_batch = 256;

  virtual void put(Characters batch) = 0;

  // Where a Batcher gathers. Kept apart from that, it lets the compiler hold the Batcher in registers.
  std::array<char32_t, largest_batch> room;

 protected:
  ~Consumer() = default;
};

// A decoder's output. Its destructor hands on the last batch.
class Batcher {
 public:
  explicit Batcher(Consumer& consumer) : consumer_(consumer) {}
  Batcher(const Batcher&) = delete;
  Batcher& operator=(const Batcher&) = delete;
  [[gnu::always_inline]] ~Batcher() { flush(); }

  [[gnu::always_inline]] void put(char32_t character) {
    consumer_.room[size_++] = character;
    if (size_ == Consumer::largest_batch) [[unlikely]] {
      flush();
    }
  }

  // Takes characters off the text with `take` until it is empty. Each must be at least a byte long.
  template <typename Take>
  [[gnu::always_inline]] void put_all(std::string_view text, Take take) {
    while (!text.empty()) {
      if (size_ > 0) flush();
      char32_t* out = consumer_.room.data();
      const char* const stop = text.data() + std::min(text.size(), Consumer::largest_batch - 1);
      while (text.data() < stop) *out++ = take(text);
      size_ = out - consumer_.room.data();
    }
  }

 private:
  [[gnu::always_inline]] void flush() { consumer_.put({consumer_.room.data(), std::exchange(size_, 0)}); }

  Consumer& consumer_;
  std::size_t size_ = 0;
};

// False if the text breaks a rule of its encoding that does not keep it from being read.
bool decode(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer);

template <typename Visit>
bool for_each_character(Vm& vm, std::string_view text, Encoding encoding, Visit visit) {
  struct Visitor final : Consumer {
    explicit Visitor(Visit& given) : visit(given) {}
    void put(Characters batch) override {
      for (const char32_t character : batch) visit(character);
    }
    Visit& visit;
  } visitor(visit);
  return decode(vm, text, encoding, visitor);
}

// What stands for a character that is malformed, or that the encoding lacks.
struct Substitution {
  enum class Mode : std::uint8_t {
    Character,
    None,
    Long,    // U+20AC
    Entity,  // &#x20AC;
    Marked,  // in UTF-8, the byte 0xFF, which reads as one malformed character again; also for a surrogate
  };

  Mode mode = Mode::Character;
  char32_t character = '?';
};

class Encoder : public Consumer {
 public:
  // Null, with an Error, if the C library lacks the encoding's table.
  static std::unique_ptr<Encoder> make(Vm& vm, Encoding encoding, Substitution substitution, StringBuilder& out);

  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  virtual ~Encoder() = default;

  // Ends the text, after which another may begin.
  virtual void finish() = 0;

  std::size_t errors = 0;
};

// For the files of the families. A Writer has these members, of which `end` is optional:
//   char* write(char32_t character, char* out)   the end of what it wrote, or null if it lacks the character
//   char* end(char* out)
//   static constexpr std::size_t widest          optional too: the most that write() writes, if that is 4 or less
template <typename Writer>
class EncoderOf final : public Encoder {
 public:
  EncoderOf(Writer writer, Substitution substitution, StringBuilder& out)
      : writer_(writer), substitution_(substitution), out_(out) {}

  void put(Characters batch) override {
    constexpr bool is_narrow = requires { Writer::widest; };
    for (; batch.size() > largest_batch; batch = batch.subspan(largest_batch)) put(batch.first(largest_batch));
    std::array<char, (2 * room_per_character) + (4 * largest_batch)> buffer;
    char* at = buffer.data();
    Writer writer = writer_;  // which no write of a byte can alias
    for (const char32_t character : batch) {
      if (char* const end = writer.write(character, at)) [[likely]] {
        at = end;
        if constexpr (is_narrow) continue;
      } else {
        writer_ = writer;
        at = substitute(character, substitution_, at);
        writer = writer_;
      }
      if (at < buffer.data() + room_per_character) continue;
      out_ << std::string_view(buffer.data(), at);
      at = buffer.data();
    }
    writer_ = writer;
    out_ << std::string_view(buffer.data(), at);
  }

  void finish() override {
    if constexpr (requires(char* at) { writer_.end(at); }) {
      std::array<char, room_per_character> buffer;
      out_ << std::string_view(buffer.data(), writer_.end(buffer.data()));
    }
  }

 private:
  static constexpr std::size_t room_per_character = 512;  // for the longest substitute, in the widest encoding

  [[gnu::noinline]] char* substitute(char32_t character, Substitution how, char* out) {
    using Mode = Substitution::Mode;
    ++errors;
    if (how.mode == Mode::None) return out;
    if (how.mode == Mode::Marked) return put_bytes(out, "\xff");
    if (how.mode == Mode::Character || character == malformed) {
      if (char* const end = writer_.write(how.character, out)) return end;
      const bool has_fallback = how.mode == Mode::Character && how.character != '?';
      return substitute(how.character, {.mode = has_fallback ? Mode::Character : Mode::None}, out);
    }
    const auto put_ascii = [&](std::string_view text) {
      for (const char byte : text) out = writer_.write(code_of(byte), out);
    };
    put_ascii(how.mode == Mode::Long ? "U+" : "&#x");
    for (int shift = (static_cast<int>(std::bit_width(character | 1U)) - 1) / 4 * 4; shift >= 0; shift -= 4) {
      put_ascii(upper_digits.substr((character >> shift) & 15, 1));
    }
    put_ascii(how.mode == Mode::Long ? "" : ";");
    return out;
  }

  Writer writer_;
  Substitution substitution_;
  StringBuilder& out_;
};

// What an encoder is made for.
struct Destination {
  template <typename Writer>
  [[nodiscard]] std::unique_ptr<Encoder> with(Writer writer) const {
    return std::make_unique<EncoderOf<Writer>>(writer, substitution, out);
  }

  Vm& vm;
  Encoding encoding;
  Substitution substitution;
  StringBuilder& out;
};

void decode_unicode(std::string_view text, Encoding encoding, Consumer& consumer);
bool decode_utf7(std::string_view text, Encoding encoding, Consumer& consumer);
void decode_by_table(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer);
bool decode_shifting(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer);
void decode_transfer(Vm& vm, std::string_view text, Encoding encoding, Consumer& consumer);

std::unique_ptr<Encoder> unicode_encoder(const Destination& destination);
std::unique_ptr<Encoder> utf7_encoder(const Destination& destination);
std::unique_ptr<Encoder> table_encoder(const Destination& destination);
std::unique_ptr<Encoder> shifting_encoder(const Destination& destination);
std::unique_ptr<Encoder> transfer_encoder(const Destination& destination);

// The bytes of a character that starts with this one, in an encoding that has_lead_bytes().
std::size_t size_from_lead(char lead, Encoding encoding);

// 64 or more for what is no digit.
constexpr unsigned base64_value(char byte) { return base64_values[code_of(byte)]; }

// Takes the first byte of a text that is not empty.
inline unsigned take_byte(std::string_view& text) {
  const unsigned byte = code_of(text[0]);
  text.remove_prefix(1);
  return byte;
}

}  // namespace minphp::mbstring
