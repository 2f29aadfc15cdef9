#include "vm/model/object.h"

namespace minphp {

ArrayData& Object::edit_dynamic_properties(Heap& heap) {
  constexpr std::size_t usual_count = 4;
  if (!dynamic_properties) {
    dynamic_properties = Array(heap, usual_count);
  } else if (!dynamic_properties->is_unique()) {
    dynamic_properties = Array::adopt(dynamic_properties->copy(heap));
  }
  return *dynamic_properties;
}

}  // namespace minphp
