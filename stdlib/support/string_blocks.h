// Scanning and rewriting a String sixteen bytes at a time
//
// base/byte_block.h works on any text, so it must go byte by byte where fewer than sixteen are left. A String has a
// header before its bytes, which may be read and ignored. So the functions here load whole blocks even for a text of
// three bytes, and most short strings take no loop at all. That is why each asks for a text that is part of a String.
#pragma once

#include <array>
#include <bit>

#include "base/byte_block.h"
#include "base/find.h"
#include "stdlib/support/string_building.h"

namespace minphp {

inline constexpr std::size_t window_size = 64;

// A bit for each byte that passes the test, among the first `window_size` of a text that is part of a String. The
// header of a String is longer than a block, so blocks may start before a short text, and no size needs a branch.
template <typename Test>
[[gnu::always_inline]] inline std::uint64_t passed_in_window(std::string_view text, Test test) {
  static_assert(StringData::header_bytes > block_size);
  const std::ptrdiff_t last = length_of(text) - block_size;
  const std::ptrdiff_t first = std::min<std::ptrdiff_t>(last, 0);
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::ptrdiff_t wanted = 0; wanted < std::ptrdiff_t{window_size}; wanted += block_size) {
    const std::ptrdiff_t start = std::min(wanted, last);
    bits |= std::uint64_t{passed_bits(test(load_block(text.data() + start)))} << (start - first);
  }
  return bits >> -first;
}

// Whether any byte passes the test, in a text that is part of a String.
template <typename Test>
[[gnu::always_inline]] inline bool has_byte(std::string_view text, Test test) {
  const std::ptrdiff_t last = length_of(text) - block_size;
  if (last <= 0) return passed_bits(test(load_block(text.data() + last))) >> -last != 0;
  return find_byte(text.data(), text.data() + text.size(), test) != text.data() + text.size();
}

// Where a byte stands among the first `window_size` of a text that is part of a String.
std::uint64_t places_in_window(std::string_view text, char byte);

// As find_text(), for a text that is part of a String and fits a window.
std::size_t find_in_window(std::string_view text, std::string_view needle);

// std::popcount() is a call into libgcc unless the build may assume an instruction for it.
constexpr std::uint32_t count_bits(std::uint64_t bits) {
  bits -= (bits >> 1) & 0x5555'5555'5555'5555;
  bits = (bits & 0x3333'3333'3333'3333) + ((bits >> 2) & 0x3333'3333'3333'3333);
  return (((bits + (bits >> 4)) & 0x0f0f'0f0f'0f0f'0f0f) * 0x0101'0101'0101'0101) >> 56;
}

// As count_text(), and quicker, for a text that is part of a String.
std::size_t count_in_string(std::string_view text, std::string_view needle);

// As find_text(), and quicker, for a text that is part of a String.
inline std::size_t find_in_string(std::string_view text, std::string_view needle) {
  if (needle.size() != 1)
    return text.size() <= window_size ? find_in_window(text, needle) : find_long_text(text, needle);
  if (const std::uint64_t bits = places_in_window(text, needle[0])) return std::countr_zero(bits);
  return text.size() <= window_size ? not_found : text.find(needle[0], window_size);
}

// Calls `visit` with each position of a byte in a text that is part of a String, for as long as it gives true.
template <typename Visit>
void for_each_place(std::string_view text, char byte, Visit visit) {
  for (std::size_t start = 0; start < text.size(); start += window_size) {
    std::uint64_t bits = places_in_window({text.data() + start, text.size() - start}, byte);
    if (bits == 0) {
      // The C library is faster over a distance, and serves for as long as the places lie far apart.
      for (std::size_t from = start + window_size;
           (start = text.find(byte, from)) != not_found && start >= from + (window_size / 2); from = start + 1) {
        if (!visit(start)) return;
      }
      if (start == not_found) return;
      bits = places_in_window({text.data() + start, text.size() - start}, byte);
    }
    for (; bits != 0; bits &= bits - 1) {
      if (!visit(start + std::countr_zero(bits))) return;
    }
  }
}

// A new string with the size of `text`, which is part of a String. `make` is given each address of a block in the text,
// and gives that block of the result.
template <typename Make>
String map_blocks(Heap& heap, std::string_view text, Make make) {
  return filled_from_end(heap, text.size(), [text, make](char* end) __attribute__((always_inline)) {
    char* const out = end - text.size();
    const std::ptrdiff_t last = length_of(text) - block_size;
#pragma GCC unroll 2
    for (std::ptrdiff_t at = 0; at < last; at += block_size) store_block(out + at, make(text.data() + at));
    store_block(out + last, make(text.data() + last));
  });
}

// A copy of `text`, which is part of a String, in which each block has gone through `change`.
template <typename Change>
String map_bytes(Heap& heap, std::string_view text, Change change) {
  return map_blocks(heap, text, [change](const char* at) -> ByteBlock { return change(load_block(at)); });
}

// Copies `text`, but leaves each byte that is special to `rewrite(at, out)`. That moves `at` on by one byte or more,
// writes at most `growth` bytes, and gives their end. It may read the NUL that ends the text.
template <std::size_t growth, typename Test, typename Rewrite>
String rewrite_bytes(Heap& heap, const String& text, Test is_special, Rewrite rewrite) {
  const char* at = text.c_str();
  const char* const end = at + text.size();
  if (!has_byte(text, is_special)) return text;

  // The buffer holds what any stretch can become, so the inner loop need not ask for room.
  constexpr std::ptrdiff_t stretch = 4096 / growth;
  std::array<char, ((stretch + block_size) * growth) + block_size> buffer;
  const auto rewrite_stretch = [&] {
    char* out = buffer.data();
    const char* from = at;
    for (const char* const stop = from + std::min(end - from, stretch); from < stop;) {
      if (end - from >= 2 * block_size) {
        // One test serves all the special bytes of a block. What follows each is copied unseen, a block at a time.
        const char* const start = from;
        store_block(out, load_block(from));
        for (unsigned bits = passed_bits(is_special(load_block(from))); bits != 0; bits &= bits - 1) {
          const char* const special = start + std::countr_zero(bits);
          if (special < from) continue;
          out += special - from;
          from = special;
          out = rewrite(from, out);
          if (from < start + block_size) store_block(out, load_block(from));
        }
        if (from < start + block_size) out += start + block_size - std::exchange(from, start + block_size);
      } else if (is_special(static_cast<unsigned char>(*from))) {
        out = rewrite(from, out);
      } else {
        *out++ = *from++;
      }
    }
    at = from;
    return std::string_view(buffer.data(), out);
  };

  StringBuilder whole(heap, length_of(text) > stretch ? text.size() : 0);
  while (true) {
    const std::string_view part = rewrite_stretch();
    if (at >= end && whole.size() == 0) return {heap, part};
    whole << part;
    if (at >= end) return whole.finish();
  }
}

}  // namespace minphp
