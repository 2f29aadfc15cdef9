// Making the result of a string function
//
// Most results are short, and then the call to String's constructor costs as much as the copy, so these are inlined. A
// long result is asked of the memory limit first, and is null if it is refused.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/byte_set.h"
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

// Shares `whole` if `part` is all of it.
[[gnu::always_inline]] inline String part_of(Heap& heap, const String& whole, std::string_view part) {
  return part.size() == whole.size() ? whole : copy_of(heap, part);
}

// Fills `size` bytes with copies of `pattern`, which is not empty. The last copy may be cut short.
char* put_repeated(char* out, std::size_t size, std::string_view pattern);

// Counts a pass over so many bytes against the engine's limits. False when one of them has ended the script.
inline bool tick_bytes(Vm& vm, std::size_t bytes) {
  return vm.tick(static_cast<std::int32_t>(std::min<std::size_t>(bytes / 64, Limits::budget_period)) + 1);
}

}  // namespace minphp
