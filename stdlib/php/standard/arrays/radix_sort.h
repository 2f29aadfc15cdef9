// Stable sorts for operands that are all of one type. Their order is total, so these give what comparing would.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "vm/sdk/builtin.h"

namespace minphp {

class Vm;

struct [[gnu::packed, gnu::aligned(4)]] RankedPosition {
  std::uint64_t rank;
  std::uint32_t position;
};

inline std::uint64_t rank_of(std::int64_t number) { return static_cast<std::uint64_t>(number) ^ (1ULL << 63); }

// `number` is not NAN.
inline std::uint64_t rank_of(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(number + 0.0);  // The sum turns -0.0 into 0.0.
  return (bits >> 63) != 0 ? ~bits : bits | (1ULL << 63);
}

// Lowest rank first.
void sort_by_rank(Heap& heap, std::span<RankedPosition> items);

// By the bytes of `strings[item.position]`. The ranks are overwritten. A limit can cut it short.
void sort_by_bytes(Vm& vm, std::span<RankedPosition> items, std::span<const String> strings, bool descending);

}  // namespace minphp
