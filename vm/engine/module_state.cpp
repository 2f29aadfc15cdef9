#include "vm/engine/module_state.h"

#include <algorithm>
#include <array>
#include <utility>

namespace minphp {
namespace {

// The highest slot that has been given out, for each StateOwner.
constinit std::array<std::atomic<std::uint32_t>, 2> last_slots{};

std::uint32_t settle_slot(StateOwner owner, std::atomic<std::uint32_t>& slot_of_kind) {
  std::uint32_t slot = slot_of_kind;
  if (slot != 0) return slot;
  const std::uint32_t next = ++last_slots[static_cast<std::size_t>(owner)];
  // If another thread has been quicker, its number holds, and this one stays unused.
  return slot_of_kind.compare_exchange_strong(slot, next) ? next : slot;
}

}  // namespace

void ModuleStates::add(StateOwner owner, std::atomic<std::uint32_t>& slot_of_kind, ModuleState* state) {
  const std::uint32_t slot = settle_slot(owner, slot_of_kind);
  if (slot >= slot_count_) grow_for(slot);
  assert(table_[slot] == nullptr && "a state's constructor does not ask for that state");
  table_[slot] = state;
  table_[slot_count_ + size_++] = state;
}

void ModuleStates::grow_for(std::uint32_t slot) {
  constexpr std::uint32_t step = 4;
  const std::uint32_t count = ((slot / step) + 1) * step;
  auto** const grown = new ModuleState*[2 * std::size_t{count}]();
  std::copy_n(table_, slot_count_, grown);
  std::copy_n(table_ + slot_count_, size_, grown + count);
  delete[] std::exchange(table_, grown);
  slot_count_ = count;
}

void ModuleStates::remove(std::size_t index) {
  ModuleState** const in_order = table_ + slot_count_;
  ModuleState* const state = in_order[index];
  std::copy(in_order + index + 1, in_order + size_--, in_order + index);
  *std::find(table_, in_order, state) = nullptr;
  delete state;
}

void ModuleStates::clear() {
  // A destructor may use the older states, and may make new ones.
  while (size_ > 0) remove(size_ - 1);
  delete[] std::exchange(table_, nullptr);
  slot_count_ = 0;
}

}  // namespace minphp
