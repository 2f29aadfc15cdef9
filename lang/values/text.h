// Small text tools for names and messages.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace minphp {

constexpr char to_lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte + ('a' - 'A')) : byte; }
constexpr bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

constexpr bool equals_ignoring_case(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (to_lower(left[i]) != to_lower(right[i])) return false;
  }
  return true;
}

// Unseeded, so that built-in tables can be indexed at compile time.
constexpr std::uint32_t name_hash(std::string_view name) {
  std::uint32_t hash = 0x811c'9dc5;
  for (const char byte : name) hash = (hash ^ static_cast<unsigned char>(byte | 0x20)) * 0x0100'0193;
  return hash;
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
