#include "vm/model/inline_caches.h"

namespace minphp {

Value* FieldCache::search(const ArrayData& array, const Value& name) {
  Value* const found = array.find_verbatim(name.as_string().get());
  if (found == nullptr) return nullptr;
  const auto position = static_cast<std::uint8_t>(array.position_of(found));
  if (array.is_record()) {
    shape_number = array.shape_id() - Shape::first_id;
    in_record = position;
  } else {
    in_table = position;
  }
  return found;
}

}  // namespace minphp
