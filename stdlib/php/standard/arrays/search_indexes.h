// Indexes for the arrays that in_array() and array_search() go through again and again
//
// A list of keywords, a class's constant or a list from a configuration is searched far more often than it changes.
// Once the searches of one array have cost many times what an index would, it gets one: a table from each of its
// elements to the first position that has it. Only an array of ints and strings can be indexed.
//
// An index holds a count of its array. So the array cannot change under it, since a write makes a copy, and no other
// can come to lie at its address. That keeps a dead array alive for a while, so only small ones are held; an immortal
// array costs nothing to hold. The indexes are on the engine's heap, and are dropped when memory is short.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "vm/sdk/builtin.h"

namespace minphp {

// Reach it by vm.state<SearchIndexes>().
class SearchIndexes final : public ScratchState {
 public:
  // To go through a shorter array is as quick.
  static constexpr std::uint32_t fewest_elements = 12;

  explicit SearchIndexes(Vm& vm) : heap_(vm.heap) {}

  // The first position that holds the needle, or end_position(). Nothing if the caller must search.
  std::optional<std::uint32_t> find(const Array& haystack, const Value& needle, bool strict);
  // After such a search, which has looked at `steps` elements.
  void count_search(const Array& haystack, std::uint32_t steps);

  void drop_caches(Vm& /*vm*/) override { clear(); }

 private:
  struct Index {
    Array haystack;
    Array positions;
    std::size_t longest_string = 0;
    bool has_ints = false;
    bool has_numeric_strings = false;
    std::size_t bytes = 0;  // that it keeps in use
  };
  // An array that may deserve an index. The address is only compared, and may be another array's by now.
  struct Candidate {
    const ArrayData* address = nullptr;
    std::uint32_t size = 0;
    std::int64_t steps_left = 0;
  };

  static constexpr std::size_t place_bits = 6;
  static std::size_t place_of(const Array& haystack);
  std::optional<Index> make_index(const Array& haystack);
  void clear();

  Heap& heap_;
  std::array<Index, std::size_t{1} << place_bits> indexes_;
  std::array<Candidate, std::size_t{1} << place_bits> candidates_;
  std::size_t bytes_ = 0;
};

}  // namespace minphp
