#include "vm/model/throwable.h"

namespace minphp {

void chain_previous(Object& throwable, ObjectRef previous) {
  const auto previous_of = [](Object* link) {
    const Value& slot = slot_of(*link, ThrowableSlot::Previous);
    return slot.is_object() ? &slot.as_object() : nullptr;
  };
  // A script can tie a chain into a loop, so no walk is longer than there are objects.
  const std::uint32_t longest = throwable.klass().instances->last();
  Object* last = &throwable;
  for (std::uint32_t steps = 0; previous_of(last) != nullptr; last = previous_of(last)) {
    if (++steps > longest) return;
  }
  std::uint32_t steps = 0;
  for (Object* link = previous.get(); link != nullptr && steps++ <= longest; link = previous_of(link)) {
    if (link == last) return;
  }
  slot_of(*last, ThrowableSlot::Previous) = std::move(previous);
}

}  // namespace minphp
