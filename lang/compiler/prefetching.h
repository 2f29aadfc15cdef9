// Walking a long list of a tree that is larger than the processor's cache.
//
// A node is made after its children, so the nodes of one item lie between that item and the one before. A walk starts
// at the last of them, an order that the processor does not foresee.
#pragma once

#include <algorithm>
#include <cstdint>

#include "grammar/ast.h"

namespace minphp {

// Gives a child of the list, and has the processor fetch the nodes of one that comes soon after it. GCC drops a call
// that only prefetches, so this must be inlined.
[[gnu::always_inline]] inline const Node* child_fetching_ahead(const Node& list, std::size_t index) {
  constexpr std::size_t distance = 3;
  constexpr std::uintptr_t cache_line = 64;
  constexpr std::uintptr_t most_bytes = 2048;
  if (index + distance < list.children().size()) {
    const auto before = reinterpret_cast<std::uintptr_t>(list.child(index + distance - 1));
    const auto item = reinterpret_cast<std::uintptr_t>(list.child(index + distance));
    for (std::uintptr_t at = item - std::min(item - before, most_bytes); item != 0 && at < item + cache_line;
         at += cache_line)
      __builtin_prefetch(reinterpret_cast<const void*>(at));
  }
  return list.child(index);
}

}  // namespace minphp
