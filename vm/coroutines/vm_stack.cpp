#include "vm/coroutines/vm_stack.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace minphp {
namespace {

// Beyond the first frame, the first segment has room for the built-in in which most coroutines park.
constexpr std::size_t first_headroom = 112;
constexpr std::size_t least_later_bytes = 1024;
constexpr std::size_t largest_bytes = std::size_t{256} << 10;

void free_from(Heap& heap, VmStack::Segment* segment) {
  while (segment != nullptr) {
    VmStack::Segment* dead = std::exchange(segment, segment->spare);
    heap.free(dead, dead->bytes);
  }
}

}  // namespace

void VmStack::push_segment(Heap& heap, std::size_t bytes) {
  const std::size_t needed = sizeof(Segment) + bytes;
  Segment* next = segment != nullptr ? segment->spare : nullptr;
  if (next == nullptr || next->bytes < needed) {
    free_from(heap, next);
    const std::size_t size = segment == nullptr
                                 ? needed + first_headroom
                                 : std::max(needed, std::clamp(4 * segment->bytes, least_later_bytes, largest_bytes));
    next = new (std::memset(heap.allocate(size), 0, size)) Segment{.previous = segment, .bytes = size};
    if (segment != nullptr) segment->spare = next;
  }
  next->previous_top = top;
  segment = next;
  top = reinterpret_cast<char*>(next + 1);
  limit = reinterpret_cast<char*>(next) + next->bytes;
}

void VmStack::pop_segment(Heap& heap) {
  if (segment->bytes >= largest_bytes) free_from(heap, std::exchange(segment->spare, nullptr));
  top = segment->previous_top;
  segment = segment->previous;
  limit = reinterpret_cast<char*>(segment) + segment->bytes;
}

void VmStack::free(Heap& heap) {
  while (segment != nullptr && segment->previous != nullptr) segment = segment->previous;
  free_from(heap, segment);
  *this = {};
}

}  // namespace minphp
