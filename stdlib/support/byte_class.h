// Finding the runs of a class of bytes in a String
//
// Splitting a text into words byte by byte costs a mispredicted branch at each end of each word. A ByteClass is a set
// of bytes in a form that the processor can apply to a whole block, where it has AVX2. It turns a window of 64 bytes
// into one bit for each, and a ClassScanner then finds each boundary in the window by counting zeros.
//
// Like string_blocks.h, this reads whole blocks, and so asks for a text that is part of a String.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "stdlib/support/string_blocks.h"

namespace minphp {

class ByteClass {
 public:
  constexpr ByteClass() = default;
  constexpr explicit ByteClass(std::string_view bytes) {
    for (const char byte : bytes) add(byte);
  }

  constexpr void add(char byte) { rows_[row_of(byte)] |= bit_of(byte); }
  [[nodiscard]] constexpr bool contains(char byte) const { return (rows_[row_of(byte)] & bit_of(byte)) != 0; }
  // A bit for each member among the first `window_size` bytes of the text.
  [[nodiscard]] std::uint64_t members_in_window(std::string_view text) const;

 private:
  // A byte's top bit chooses a half of the table, its low four bits a row there, and the other three a bit of the row.
  static constexpr unsigned row_of(char byte) { return ((code_of(byte) >> 3) & 16) | (code_of(byte) & 15); }
  static constexpr std::uint8_t bit_of(char byte) { return 1U << ((code_of(byte) >> 4) & 7); }

  std::array<std::uint8_t, 32> rows_{};
};

// Keeps the bits of the last window from one search to the next. The class and the text must not change meanwhile.
class ClassScanner {
 public:
  ClassScanner(const ByteClass& members, std::string_view text) : members_(&members), text_(text) {}

  // Each gives the first such position from `from` on, or else the size of the text.
  std::size_t find_member(std::size_t from) { return find(from, 0); }
  std::size_t find_other(std::size_t from) { return find(from, ~std::uint64_t{0}); }

 private:
  // Past the end of the text every byte reads as no member, so a search for one of those stops there.
  [[gnu::always_inline]] std::size_t find(std::size_t from, std::uint64_t inversion) {
    for (; from < text_.size(); from = window_ + window_size) {
      if (from - window_ >= window_size) {
        window_ = from;
        bits_ = members_->members_in_window({text_.data() + from, text_.size() - from});
      }
      if (const std::uint64_t ahead = (bits_ ^ inversion) >> (from - window_)) return from + std::countr_zero(ahead);
    }
    return text_.size();
  }

  const ByteClass* members_;
  std::string_view text_;
  std::size_t window_ = SIZE_MAX / 2;  // where the bits start; at first, beyond any text
  std::uint64_t bits_ = 0;
};

}  // namespace minphp
