#include "vm/model/object.h"

namespace minphp {

ArrayData& Object::edit_dynamic_properties(Heap& heap) {
  if (!dynamic_properties) {
    dynamic_properties = Array::hash(heap);
  } else if (!dynamic_properties->is_unique()) {
    dynamic_properties = Array::adopt(dynamic_properties->copy(heap));
  }
  return *dynamic_properties;
}

}  // namespace minphp
