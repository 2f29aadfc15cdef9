// A coroutine's frames: a chain of segments that starts small and grows, so that frames never move.
// A return only sets `top`, perhaps into an earlier segment; the next call notices.
#pragma once

#include <cstddef>

#include "lang/values/heap.h"

namespace minphp {

struct VmStack {
  struct alignas(Heap::granule) Segment {
    Segment* previous;
    std::size_t bytes;
  };

  [[nodiscard]] bool has_room(std::size_t bytes) const {
    return top > reinterpret_cast<char*>(segment) &&
           reinterpret_cast<std::uintptr_t>(top) + bytes <= reinterpret_cast<std::uintptr_t>(limit);
  }
  // Whether the frames fill some hundreds of kilobytes.
  [[nodiscard]] bool is_deep() const;
  void make_room(Heap& heap, std::size_t bytes);
  void free(Heap& heap);

  char* top = nullptr;
  char* limit = nullptr;
  Segment* segment = nullptr;
  Segment* spare = nullptr;
};

}  // namespace minphp
