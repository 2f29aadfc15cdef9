// Small text tools for names and messages.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/ascii.h"

namespace minphp {

// The four bytes at `at`, the first one lowest.
constexpr std::uint64_t half_word_at(std::string_view text, std::size_t at) {
  const auto byte = [from = text.data() + at](int i) {
    return std::uint32_t{static_cast<unsigned char>(from[i])} << (8 * i);
  };
  return byte(0) | byte(1) | byte(2) | byte(3);
}
constexpr std::uint64_t word_at(std::string_view text, std::size_t at) {
  if (std::is_constant_evaluated() || std::endian::native != std::endian::little)
    return half_word_at(text, at) | (half_word_at(text, at + 4) << 32);
  std::uint64_t word = 0;
  std::memcpy(&word, text.data() + at, sizeof word);
  return word;
}

// The sizes must be equal. Most names and keys are short, and for them two overlapping loads beat memcmp.
bool same_contents(std::string_view left, std::string_view right);
inline bool same_bytes(std::string_view left, std::string_view right) {
  return left.size() == right.size() && same_contents(left, right);
}

constexpr bool equals_ignoring_case(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  std::size_t i = 0;
  while (i + 8 <= left.size() && word_at(left, i) == word_at(right, i)) i += 8;
  for (; i < left.size(); ++i) {
    if (left[i] != right[i] && to_lower(left[i]) != to_lower(right[i])) return false;
  }
  return true;
}

// Blind to case, and unseeded, so that built-in tables can be indexed at compile time.
constexpr std::uint32_t name_hash(std::string_view name) {
  std::uint64_t hash = name.size();
  const auto mix = [&hash](std::uint64_t word) {
    hash = (hash ^ (hash >> 29) ^ (word | 0x2020'2020'2020'2020U)) * 0x9e37'79b9'7f4a'7c15U;
  };
  std::uint64_t last = 0;
  if (name.size() >= 8) {
    for (std::size_t at = 0; at + 8 < name.size(); at += 8) mix(word_at(name, at));
    last = word_at(name, name.size() - 8);
  } else if (name.size() >= 4) {
    last = half_word_at(name, 0) | (half_word_at(name, name.size() - 4) << 32);
  } else {
    for (const char byte : name) last = (last << 8) | static_cast<unsigned char>(byte);
  }
  mix(last);
  mix(0);
  return static_cast<std::uint32_t>(hash >> 32);
}

inline std::int64_t length_of(std::string_view text) { return static_cast<std::int64_t>(text.size()); }

// What stands before the first NUL, for the functions that PHP builds on C strings.
inline std::string_view until_nul(std::string_view text) { return text.substr(0, text.find('\0')); }

// Unlike ==, this compiles to a few instructions when `known` is a constant.
[[gnu::always_inline]] inline bool equals_constant(std::string_view text, std::string_view known) {
  return text.size() == known.size() && std::memcmp(text.data(), known.data(), known.size()) == 0;
}

std::string lowercase(std::string_view text);

// What follows the last backslash.
constexpr std::string_view unqualified(std::string_view name) { return name.substr(name.rfind('\\') + 1); }
constexpr std::string_view without_leading_backslash(std::string_view name) {
  return name.starts_with('\\') ? name.substr(1) : name;
}

// One part of a message: text or an integer.
class TextPiece {
 public:
  template <std::convertible_to<std::string_view> Text>
  TextPiece(const Text& text) : text_(text) {}
  template <std::integral Integer>
    requires(sizeof(Integer) > 1)
  TextPiece(Integer number) : number_(static_cast<std::int64_t>(number)), is_number_(true) {}

  [[nodiscard]] std::size_t text_size() const { return text_.size(); }
  void append_to(std::string& out) const;

 private:
  std::string_view text_;
  std::int64_t number_ = 0;
  bool is_number_ = false;
};

using TextPieces = std::initializer_list<TextPiece>;

std::string join_pieces(TextPieces pieces);

template <typename... Pieces>
std::string concat(const Pieces&... pieces) {
  return join_pieces({pieces...});
}

}  // namespace minphp
