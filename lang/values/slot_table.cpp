#include "lang/values/slot_table.h"

#include <algorithm>

#include "lang/values/heap.h"

namespace minphp {

void NumberTable::free_one_number() {
  if (next_reserved_ != 0) {
    next_free_ = next_reserved_;
    next_reserved_ = static_cast<std::uint32_t>(std::exchange(slots_[next_free_ - 1], 1) >> 1);
  } else {
    const bool grows = slots_.size() == slots_.capacity();
    slots_.push_back(1);
    next_free_ = last();
    if (grows) settle_charge();
  }
  list(recent_, next_free_);
}

void NumberTable::restart() {
  while (!slots_.empty() && is_free(slots_.back())) slots_.pop_back();
  const auto is_unused = [this](std::uint32_t number) { return number > last() || is_free(slots_[number - 1]); };
  std::erase_if(recent_, is_unused);
  std::erase_if(suspects_, is_unused);
  next_free_ = next_reserved_ = 0;
  for (std::uint32_t number = last(); number > 0; --number) {
    if (is_free(slots_[number - 1]))
      slots_[number - 1] = (std::uintptr_t{std::exchange(next_reserved_, number)} << 1) | 1;
  }
  constexpr std::size_t small = 4096;
  if (slots_.capacity() <= std::max(small, 4 * slots_.size())) return;
  slots_.shrink_to_fit();
  recent_.shrink_to_fit();
  settle_charge();
}

void NumberTable::list(std::vector<std::uint32_t>& numbers, std::uint32_t number) {
  const bool grows = numbers.size() == numbers.capacity();
  numbers.push_back(number);
  if (grows) settle_charge();
}

void NumberTable::settle_charge() {
  // As in PHP, room for the first thousand numbers is the engine's own, so that using one does not look like a leak.
  constexpr std::size_t uncharged = std::size_t{16} << 10;
  const std::size_t bytes = (slots_.capacity() * sizeof(std::uintptr_t)) +
                            ((recent_.capacity() + suspects_.capacity()) * sizeof(std::uint32_t));
  heap_.refund(charged_);
  charged_ = bytes > uncharged ? bytes - uncharged : 0;
  heap_.charge(charged_);
}

std::vector<std::uint32_t> NumberTable::take_suspects() {
  std::vector<std::uint32_t> taken = std::exchange(suspects_, {});
  settle_charge();
  return taken;
}

std::vector<std::uint32_t> NumberTable::take_young() {
  std::vector<std::uint32_t> young = std::exchange(recent_, {});
  std::erase_if(young, [this](std::uint32_t number) {
    std::uintptr_t& slot = slots_[number - 1];
    if (is_free(slot)) {
      // The free list goes in front of the reserve, so numbers still come back in the same order.
      if (slot == 1) slot = (std::uintptr_t{next_reserved_} << 1) | 1;
      return true;
    }
    const bool stays_young = slot == 0 || at(number)->count == 0;
    if (stays_young) recent_.push_back(number);
    return stays_young;
  });
  if (next_free_ != 0) next_reserved_ = std::exchange(next_free_, 0);
  settle_charge();
  return young;
}

}  // namespace minphp
