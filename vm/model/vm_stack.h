// The VM stack
//
// A coroutine's frames lie in a chain of segments that starts small and grows, so that a parked coroutine is cheap and
// a frame never moves. A return only sets `top`, perhaps into an earlier segment. The next call then fails has_room(),
// and make_room() brings `segment` and `limit` up to date.
#pragma once

#include <cstddef>

#include "lang/values/heap.h"

namespace minphp {

struct VmStack {
  struct alignas(Heap::granule) Segment {
    Segment* previous;
    std::size_t bytes;
  };

  static constexpr std::size_t largest_segment_bytes = std::size_t{256} << 10;

  [[nodiscard]] bool has_room(std::size_t bytes) const {
    return top > reinterpret_cast<char*>(segment) &&
           reinterpret_cast<std::uintptr_t>(top) + bytes <= reinterpret_cast<std::uintptr_t>(limit);
  }
  // Whether the frames fill more than a megabyte.
  [[nodiscard]] bool is_deep() const;
  void make_room(Heap& heap, std::size_t bytes);
  // Frees the segments that returns have emptied, but for a spare or two.
  void trim(Heap& heap);
  void free_spares(Heap& heap);
  void free(Heap& heap);

  char* top = nullptr;
  char* limit = nullptr;
  Segment* segment = nullptr;
  // A coroutine that parks keeps the segment that it is in, so only one that is deep already gets the large spare.
  Segment* small_spare = nullptr;
  Segment* large_spare = nullptr;
};

}  // namespace minphp
