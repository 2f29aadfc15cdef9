// A set of bytes, such as the list that trim() or strspn() is given.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace minphp {

class ByteSet {
 public:
  constexpr ByteSet() = default;
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char byte : bytes) add(byte);
  }

  constexpr void add(char byte) { members_[static_cast<unsigned char>(byte)] = true; }
  // Both ends are included.
  constexpr void add_range(unsigned char lowest, unsigned char highest) {
    std::fill(members_.begin() + lowest, members_.begin() + highest + 1, true);
  }
  [[nodiscard]] constexpr bool contains(char byte) const { return members_[static_cast<unsigned char>(byte)]; }

  // How many bytes at the start of `text` are all members, or all not.
  [[nodiscard]] std::size_t span(std::string_view text, bool of_members) const {
    std::size_t size = 0;
#pragma GCC unroll 4
    for (; size < text.size(); ++size) {
      if (contains(text[size]) != of_members) break;
    }
    return size;
  }

 private:
  std::array<bool, 256> members_{};
};

}  // namespace minphp
