#include "vm/coroutines/vm_stack.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace minphp {
namespace {

using Segment = VmStack::Segment;

// Beyond the first frame, the first segment has room for the built-in in which most coroutines park.
constexpr std::size_t first_headroom = 112;
constexpr std::size_t largest_bytes = std::size_t{256} << 10;

char* end_of(Segment* segment) { return reinterpret_cast<char*>(segment) + segment->bytes; }

void free_segment(Heap& heap, Segment* segment) {
  if (segment != nullptr) heap.free(segment, segment->bytes);
}

}  // namespace

bool VmStack::is_deep() const {
  return segment != nullptr && segment->previous != nullptr && segment->previous->bytes >= largest_bytes;
}

void VmStack::make_room(Heap& heap, std::size_t bytes) {
  // Of the segments that returns have emptied, the largest is kept.
  while (segment != nullptr && (top <= reinterpret_cast<char*>(segment) || top > end_of(segment))) {
    Segment* emptied = std::exchange(segment, segment->previous);
    if (spare == nullptr || spare->bytes < emptied->bytes) std::swap(spare, emptied);
    free_segment(heap, emptied);
  }
  limit = segment != nullptr ? end_of(segment) : nullptr;
  // A small segment that has overflowed once is not filled again, so that no loop keeps crossing its end.
  if (segment != nullptr && segment->bytes >= largest_bytes && has_room(bytes)) return;

  const std::size_t needed = sizeof(Segment) + bytes;
  if (spare == nullptr || spare->bytes < needed) {
    free_segment(heap, spare);
    const std::size_t size =
        segment == nullptr ? needed + first_headroom : std::max(needed, std::min(3 * segment->bytes, largest_bytes));
    spare = new (std::memset(heap.allocate(size), 0, size)) Segment{.bytes = size};
  }
  spare->previous = segment;
  segment = std::exchange(spare, nullptr);
  top = reinterpret_cast<char*>(segment + 1);
  limit = end_of(segment);
}

void VmStack::free(Heap& heap) {
  free_segment(heap, spare);
  while (segment != nullptr) free_segment(heap, std::exchange(segment, segment->previous));
  *this = {};
}

}  // namespace minphp
