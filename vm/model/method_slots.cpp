#include "vm/model/method_slots.h"

#include <span>
#include <utility>

namespace minphp {

void MethodSlots::put(Slot slot) {
  std::uint32_t probe = Selector(slot.selector).hash;
  while (storage_[probe & mask_].selector != nullptr) ++probe;
  storage_[probe & mask_] = slot;
}

// At most a quarter are filled, so that a method is nearly always in its first slot.
std::size_t MethodSlots::add(Selector selector, Function& method) {
  const std::size_t before = storage_ ? mask_ + 1 : 0;
  if (std::size_t{4} * ++size_ > before) {
    const std::size_t count = before == 0 ? 8 : 2 * before;
    const std::unique_ptr<Slot[]> old = std::exchange(storage_, std::make_unique<Slot[]>(count));
    slots_ = storage_.get();
    mask_ = static_cast<std::uint32_t>(count - 1);
    for (const Slot& slot : std::span(old.get(), before)) {
      if (slot.selector != nullptr) put(slot);
    }
  }
  put({selector.identity, &method});
  return (mask_ + 1 - before) * sizeof(Slot);
}

}  // namespace minphp
