#include "vm/model/vm_stack.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace minphp {
namespace {

using Segment = VmStack::Segment;

// Beyond the first frame, the first segment has room for the built-in in which most coroutines park.
constexpr std::size_t first_headroom = 112;
constexpr std::size_t largest_small_bytes = std::size_t{16} << 10;

char* end_of(Segment* segment) { return reinterpret_cast<char*>(segment) + segment->bytes; }

void free_segment(Heap& heap, Segment* segment) {
  if (segment != nullptr) heap.free(segment, segment->bytes);
}

}  // namespace

bool VmStack::is_deep() const {
  constexpr int most_large_segments = 4;
  int large = 0;
  for (const Segment* each = segment; each != nullptr && each->bytes >= largest_segment_bytes; each = each->previous) {
    if (++large > most_large_segments) return true;
  }
  return false;
}

// Of each kind of spare, the largest is kept.
void VmStack::trim(Heap& heap) {
  while (segment != nullptr && (top <= reinterpret_cast<char*>(segment) || top > end_of(segment))) {
    Segment* emptied = std::exchange(segment, segment->previous);
    Segment*& spare = emptied->bytes <= largest_small_bytes ? small_spare : large_spare;
    if (spare == nullptr || spare->bytes < emptied->bytes) std::swap(spare, emptied);
    free_segment(heap, emptied);
  }
  limit = segment != nullptr ? end_of(segment) : nullptr;
}

void VmStack::make_room(Heap& heap, std::size_t bytes) {
  trim(heap);
  // A small segment that has overflowed once is not filled again, so that no loop keeps crossing its end.
  if (segment != nullptr && segment->bytes >= largest_segment_bytes && has_room(bytes)) return;

  const std::size_t needed = sizeof(Segment) + bytes;
  const std::size_t size = segment == nullptr ? needed + first_headroom
                                              : std::max(needed, std::min(3 * segment->bytes, largest_segment_bytes));
  Segment*& spare = size <= largest_small_bytes ? small_spare : large_spare;
  if (spare == nullptr || spare->bytes < needed) {
    free_segment(heap, spare);
    spare = new (std::memset(heap.allocate(size), 0, size)) Segment{.bytes = size};
  }
  spare->previous = segment;
  segment = std::exchange(spare, nullptr);
  top = reinterpret_cast<char*>(segment + 1);
  limit = end_of(segment);
}

void VmStack::free_spares(Heap& heap) {
  free_segment(heap, std::exchange(small_spare, nullptr));
  free_segment(heap, std::exchange(large_spare, nullptr));
}

void VmStack::free(Heap& heap) {
  free_spares(heap);
  while (segment != nullptr) free_segment(heap, std::exchange(segment, segment->previous));
  *this = {};
}

}  // namespace minphp
