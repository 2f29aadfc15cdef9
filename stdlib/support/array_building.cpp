#include "stdlib/support/array_building.h"

namespace minphp {

Array compacted(Heap& heap, const ArrayData& array) {
  Array copy = array_like(heap, array, array.size());
  for (const auto [key, value] : Elements(array)) add_in_order(*copy, key, value.copy_for_container());
  copy->set_next_key(array.next_key());
  return copy;
}

}  // namespace minphp
