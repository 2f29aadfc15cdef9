#include "stdlib/php/standard/arrays/radix_sort.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "stdlib/support/array_building.h"

namespace minphp {
namespace {

using Items = std::span<RankedPosition>;

constexpr std::size_t longest_short_run = 24;
constexpr int most_digit_bits = 11;

void insert_each(Items items) {
  for (std::size_t next = 1; next < items.size(); ++next) {
    const RankedPosition item = items[next];
    std::size_t place = next;
    for (; place > 0 && items[place - 1].rank > item.rank; --place) items[place] = items[place - 1];
    items[place] = item;
  }
}

// The leading bits of a rank's distance from the lowest one.
struct Digit {
  std::uint64_t lowest;
  int shift;

  [[nodiscard]] std::size_t of(const RankedPosition& item) const { return (item.rank - lowest) >> shift; }
};

// Gives the size of the largest group. It is not inlined, so that the counters stay out of the recursion's frames.
[[gnu::noinline]] std::size_t group_by_digit(Items items, RankedPosition* spare, Digit digit, std::size_t digits) {
  std::array<std::uint32_t, std::size_t{1} << most_digit_bits> starts;
  std::fill_n(starts.begin(), digits, 0);
  for (const RankedPosition& item : items) ++starts[digit.of(item)];
  std::uint32_t total = 0;
  std::uint32_t largest = 0;
  for (std::uint32_t& start : std::span(starts).first(digits)) {
    largest = std::max(largest, start);
    total += std::exchange(start, total);
  }
  for (const RankedPosition& item : items) spare[starts[digit.of(item)]++] = item;
  std::copy_n(spare, items.size(), items.begin());
  return largest;
}

// Leaves each item within a short run of its place.
void sort_roughly(Items items, RankedPosition* spare) {
  std::uint64_t lowest = UINT64_MAX;
  std::uint64_t highest = 0;
  for (const RankedPosition& item : items) {
    lowest = std::min(lowest, std::uint64_t{item.rank});
    highest = std::max(highest, std::uint64_t{item.rank});
  }
  if (lowest == highest) return;
  const int digit_bits = std::min(static_cast<int>(std::bit_width(items.size())), most_digit_bits);
  const Digit digit{lowest, std::max(static_cast<int>(std::bit_width(highest - lowest)) - digit_bits, 0)};
  const std::size_t largest = group_by_digit(items, spare, digit, ((highest - lowest) >> digit.shift) + 1);
  if (largest <= longest_short_run || digit.shift == 0) return;
  for (std::size_t start = 0, end = 0; start < items.size(); start = end) {
    const std::size_t group = digit.of(items[start]);
    while (end < items.size() && digit.of(items[end]) == group) ++end;
    if (end - start > longest_short_run) sort_roughly(items.subspan(start, end - start), spare);
  }
}

constexpr std::size_t bytes_per_rank = 7;

// Seven bytes from `offset`, then how many remain, up to 8: a string sorts before itself padded with NULs.
std::uint64_t rank_of(const String& text, std::size_t offset) {
  const std::size_t remaining = std::min(text.size() - offset, bytes_per_rank + 1);
  // The word ends within the text. It may start in the String's header, which the shift then drops.
  std::uint64_t word = 0;
  std::memcpy(&word, text.c_str() + offset + remaining - sizeof word, sizeof word);
  if constexpr (std::endian::native == std::endian::little) word = __builtin_bswap64(word);
  return remaining == 0 ? 0 : ((word << (8 * (sizeof word - remaining))) & ~std::uint64_t{0xff}) | remaining;
}

}  // namespace

void sort_by_rank(Heap& heap, Items items) {
  if (items.size() > longest_short_run) {
    auto* spare = static_cast<RankedPosition*>(heap.allocate(items.size_bytes()));
    sort_roughly(items, spare);
    heap.free(spare, items.size_bytes());
  }
  insert_each(items);
}

void sort_by_bytes(Vm& vm, Items items, std::span<const String> strings, bool descending) {
  struct Tie {
    Items items;
    std::size_t offset;  // they agree up to here
  };
  const std::uint64_t flip = descending ? UINT64_MAX : 0;
  HeapVector<Tie> ties(vm.heap);
  for (Tie next{items, 0};; next = ties.back(), ties.pop_back()) {
    const auto [tied, offset] = next;
    for (RankedPosition& item : tied) item.rank = rank_of(strings[item.position], offset) ^ flip;
    sort_by_rank(vm.heap, tied);
    for (std::size_t start = 0, end = 0; start < tied.size(); start = end) {
      const std::uint64_t rank = tied[start].rank;
      while (end < tied.size() && tied[end].rank == rank) ++end;
      if (end - start > 1 && ((rank ^ flip) & 0xff) > bytes_per_rank) {
        ties.push_back({tied.subspan(start, end - start), offset + bytes_per_rank});
      }
    }
    if (ties.empty() || !tick_for(vm, tied.size())) return;
  }
}

}  // namespace minphp
