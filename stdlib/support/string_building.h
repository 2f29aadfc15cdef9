// Making the result of a string function
//
// Most results are short, and then the call to String's constructor costs as much as the copy, so these are inlined. A
// long result is asked of the memory limit first, and is null if it is refused.
//
// Pieces of text vary in size, so a copy that chooses its method by the size often costs a mispredicted branch. A piece
// that lies in a String needs no choice. It is copied as whole blocks that end where it does, and that may start in the
// String's header. The excess lands before the copy, so such a result is written from its end, and its header last.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/byte_block.h"
#include "base/byte_set.h"
#include "base/digits.h"
#include "stdlib/support/clamped_range.h"
#include "vm/sdk/builtin.h"

namespace minphp {

// Reads "a..z" as a range, and warns about a malformed one.
ByteSet byte_set_with_ranges(const Call& call, std::string_view list);

// The part that substr() selects.
[[gnu::always_inline]] inline std::string_view clamped_part(std::string_view text, std::int64_t offset,
                                                            std::optional<std::int64_t> length) {
  const auto [start, count] = clamped_range(length_of(text), offset, length);
  return {text.data() + start, static_cast<std::size_t>(count)};
}

// String's constructor, inlined for the sizes that most results have.
[[gnu::always_inline]] inline String copy_of(Heap& heap, std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() > 256) return {heap, bytes};
  StringData* const string = StringData::allocate(heap, bytes.size(), bytes.size());
  put_bytes(string->data(), bytes);
  return String::adopt(string);
}

// String::uninitialized(), inlined for those sizes too.
[[gnu::always_inline]] inline String uninitialized_string(Heap& heap, std::size_t size) {
  return size <= 256 ? String::adopt(StringData::allocate(heap, size, size)) : String::uninitialized(heap, size);
}

// Copies `piece`, which is part of a String, so that it ends at `end`, and gives the start of the copy. It may
// overwrite the block before that.
[[gnu::always_inline]] inline char* put_before(char* end, std::string_view piece) {
  static_assert(StringData::header_bytes > block_size);
  const std::ptrdiff_t last = length_of(piece) - block_size;
  char* const start = end - piece.size();
  if (last > block_size) {
    copy_bytes(start, piece);
  } else {
    const std::ptrdiff_t first = std::min<std::ptrdiff_t>(last, 0);
    store_block(start + first, load_block(piece.data() + first));
    store_block(start + last, load_block(piece.data() + last));
  }
  return start;
}

// A string that `fill` writes with put_before(), given its end.
template <typename Fill>
[[gnu::always_inline]] inline String filled_from_end(Heap& heap, std::size_t size, Fill fill) {
  StringData* const string = uninitialized_string(heap, size).leak();
  if (string == nullptr) return {};
  const std::size_t capacity = string->capacity();
  fill(string->data() + size);
  return String::adopt(new (string) StringData(size, capacity));
}

// As copy_of(), and quicker, for a piece that is part of a String.
[[gnu::always_inline]] inline String copy_of_piece(Heap& heap, std::string_view piece) {
  if (piece.size() < 2) return piece.empty() ? String::empty_string() : String::of_byte(piece[0]);
  if (piece.size() > 256) return {heap, piece};
  return filled_from_end(heap, piece.size(),
                         [piece](char* end) __attribute__((always_inline)) { put_before(end, piece); });
}

// `part` lies in `whole`, which is shared if that is all of it.
[[gnu::always_inline]] inline String part_of(Heap& heap, const String& whole, std::string_view part) {
  return part.size() == whole.size() ? whole : copy_of_piece(heap, part);
}

// As put_integer(), and quicker for the sizes, counts and indices that are below 100.
[[gnu::always_inline]] inline char* put_small_integer(char* out, std::int64_t number) {
  if (number < 0 || number >= 100) return put_integer(out, number);
  const auto small = static_cast<unsigned>(number);
  *out = static_cast<char>('0' + (small / 10));
  out += small >= 10 ? 1 : 0;
  *out = static_cast<char>('0' + (small % 10));
  return out + 1;
}

// Appends texts and integers, and asks for room only once.
template <typename... Pieces>
[[gnu::always_inline]] inline void put_all(StringBuilder& out, const Pieces&... pieces) {
  const auto room_for = []<typename Piece>(const Piece& piece) __attribute__((always_inline)) -> std::size_t {
    constexpr std::size_t longest_int = 20;
    if constexpr (std::is_integral_v<Piece>) {
      return longest_int;
    } else {
      return std::string_view(piece).size();
    }
  };
  char* const start = out.reserve((room_for(pieces) + ...));
  if (start == nullptr) return;
  char* at = start;
  const auto put = [&at]<typename Piece>(const Piece& piece) __attribute__((always_inline)) {
    if constexpr (std::is_integral_v<Piece>) {
      static_assert(sizeof piece > 1, "a char would be written as its code");
      at = put_small_integer(at, static_cast<std::int64_t>(piece));
    } else {
      at = put_bytes(at, piece);
    }
  };
  (put(pieces), ...);
  out.advance(at - start);
}

// Fills `size` bytes with copies of `pattern`, which is not empty. The last copy may be cut short.
char* put_repeated(char* out, std::size_t size, std::string_view pattern);

// Counts a pass over so many bytes against the engine's limits. False when one of them has ended the script.
inline bool tick_bytes(Vm& vm, std::size_t bytes) {
  return vm.tick(static_cast<std::int32_t>(std::min<std::size_t>(bytes / 64, Limits::budget_period)) + 1);
}

}  // namespace minphp
