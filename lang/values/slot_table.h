// Numbers for live things. The number freed last is used first, as PHP does for object ids.
#pragma once

#include <cstdint>
#include <vector>

namespace minphp {

template <typename T>
class SlotTable {
 public:
  // Numbers start at 1. A null item only keeps its number from others.
  std::uint32_t add(T* item) {
    if (next_free_ == 0) [[unlikely]] {
      slots_.push_back(reinterpret_cast<std::uintptr_t>(item));
      return last();
    }
    const std::uint32_t number = next_free_;
    next_free_ = static_cast<std::uint32_t>(slots_[number - 1] >> 1);
    slots_[number - 1] = reinterpret_cast<std::uintptr_t>(item);
    return number;
  }

  void remove(std::uint32_t number) {
    slots_[number - 1] = (std::uintptr_t{next_free_} << 1) | 1;
    next_free_ = number;
  }

  // Null when the number is free.
  [[nodiscard]] T* at(std::uint32_t number) const {
    const std::uintptr_t slot = slots_[number - 1];
    return (slot & 1) != 0 ? nullptr : reinterpret_cast<T*>(slot);
  }
  [[nodiscard]] std::uint32_t last() const { return static_cast<std::uint32_t>(slots_.size()); }

 private:
  friend struct MemoryLayout;

  std::vector<std::uintptr_t> slots_;  // a pointer, or the next free number shifted over a set low bit
  std::uint32_t next_free_ = 0;
};

}  // namespace minphp
