// The part of a string or an array that an offset and a length name, as substr() and array_slice() take them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace minphp {

struct ClampedRange {
  std::int64_t start;
  std::int64_t count;
};

// Negative numbers count from the end, no length means all the rest, and nothing is out of range.
[[gnu::always_inline]] inline ClampedRange clamped_range(std::int64_t size, std::int64_t offset,
                                                         std::optional<std::int64_t> length) {
  const std::int64_t start = offset < 0 ? std::max<std::int64_t>(size + offset, 0) : std::min(offset, size);
  const std::int64_t rest = size - start;
  const std::int64_t wanted = length.value_or(rest);
  return {start, wanted < 0 ? std::max<std::int64_t>(rest + wanted, 0) : std::min(wanted, rest)};
}

}  // namespace minphp
