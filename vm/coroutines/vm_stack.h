// A coroutine's frames: a chain of segments that starts small and grows, so that frames never move.
#pragma once

#include <cstddef>

#include "lang/values/heap.h"

namespace minphp {

struct VmStack {
  struct alignas(Heap::granule) Segment {
    Segment* previous;
    Segment* spare;  // the one above, kept so that a call in a loop does not allocate each time
    char* previous_top;
    std::size_t bytes;
  };

  // Moves to a segment with room for `bytes`. The frame put there is marked, and calls pop_segment() as it leaves.
  void push_segment(Heap& heap, std::size_t bytes);
  void pop_segment(Heap& heap);
  void free(Heap& heap);

  char* top = nullptr;
  char* limit = nullptr;
  Segment* segment = nullptr;
};

}  // namespace minphp
