// The room of a container that a script grows and shrinks
//
// A HeapVector charges its memory to the engine, but cannot refuse to grow, and never shrinks. So a queue, a heap or a
// channel asks admit_growth() before it adds an element, and calls give_back_room() after it removes some. One doubling
// then cannot leap past the memory limit, and a container that was once large does not stay so.
#pragma once

#include <cstddef>
#include <iterator>

#include "vm/sdk/builtin.h"

namespace minphp {

// A container shrinks once it holds fewer elements than this. The gap to its growth keeps both at a constant cost for
// each element, and small ones are left alone.
constexpr std::size_t fewest_for_capacity(std::size_t capacity) { return capacity > 256 ? capacity / 8 : 0; }

// Without exceptions, the standard library's shrink_to_fit() does nothing.
template <typename T>
[[gnu::noinline]] void shrink_to_fit(HeapVector<T>& elements) {
  elements = HeapVector<T>(std::make_move_iterator(elements.begin()), std::make_move_iterator(elements.end()),
                           elements.get_allocator());
}

// Call it after removing elements.
template <typename T>
void give_back_room(HeapVector<T>& elements) {
  if (elements.size() < fewest_for_capacity(elements.capacity())) [[unlikely]] {
    shrink_to_fit(elements);
  }
}

// Call it before adding an element. False, with the fatal error, if the growth that this needs cannot be had.
template <typename T>
[[nodiscard]] bool admit_growth(const HeapVector<T>& elements) {
  return elements.size() < elements.capacity() || 2 * elements.size() * sizeof(T) <= Heap::largest_small ||
         elements.get_allocator().heap->admit(2 * elements.size(), sizeof(T));
}

}  // namespace minphp
