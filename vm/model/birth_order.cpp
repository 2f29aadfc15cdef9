#include "vm/model/birth_order.h"

#include <algorithm>
#include <limits>

#include "vm/model/object.h"

namespace minphp {

void BirthOrder::make_room_for(std::uint32_t id) { by_id_.resize(std::size_t{id} + 1); }

void BirthOrder::sort(std::span<ObjectRef> objects) const {
  std::ranges::stable_sort(objects, {}, [this](const ObjectRef& object) -> std::uint64_t {
    constexpr std::uint64_t last = std::numeric_limits<std::uint64_t>::max();
    const Class::MagicMethods& methods = object->klass().magic;
    if (methods.destructor == nullptr || object->id >= by_id_.size()) return last;
    const std::uint32_t rank = by_id_[object->id] - count_at_collection_;
    if (rank >= count_ - count_at_collection_) return 0;
    return methods.constructor != nullptr ? std::uint64_t{rank} + 1 : last - 1;
  });
}

}  // namespace minphp
