// Numbers for live things. The number freed last is used first, as PHP does for object ids.
//
// The table also tells the cycle collector which things are young, at no cost to the usual add() and remove(). It lists
// the numbers that have been used since the last collection, and only those are on the free list. The other free
// numbers wait in a reserve, and are listed as they leave it.
#pragma once

#include <cassert>
#include <cstdint>
#include <utility>
#include <vector>

#include "lang/values/counted.h"

namespace minphp {

class Heap;

class NumberTable {
 public:
  explicit NumberTable(Heap& heap) : heap_(heap) {}
  NumberTable(const NumberTable&) = delete;
  NumberTable& operator=(const NumberTable&) = delete;

  // For a number that has no item.
  void remove(std::uint32_t number) {
    assert(!is_free(slots_[number - 1]) && "a number is given back once");
    slots_[number - 1] = (std::uintptr_t{next_free_} << 1) | 1;
    next_free_ = number;
  }
  void remove(std::uint32_t number, const Counted& item) {
    if (item.standing != Counted::Young) [[unlikely]] {
      list(recent_, number);
    }
    remove(number);
  }
  [[nodiscard]] std::uint32_t last() const { return static_cast<std::uint32_t>(slots_.size()); }

  // From now on the free numbers come in ascending order, as if only those in use had ever been given out.
  void restart();

  // For the collector. A listed number may have been freed, or used again, since.
  void list_suspect(std::uint32_t number) { list(suspects_, number); }
  void list_young(std::uint32_t number) { list(recent_, number); }
  [[nodiscard]] std::size_t suspect_count() const { return suspects_.size(); }
  // Each hands over its list, and begins a new one.
  std::vector<std::uint32_t> take_suspects();
  // What is being freed, or has no item, stays listed instead.
  std::vector<std::uint32_t> take_young();
  // What the table has charged to its heap.
  [[nodiscard]] std::size_t bytes() const { return charged_; }

 protected:
  std::uint32_t add(Counted* item) {
    if (next_free_ == 0) [[unlikely]] {
      free_one_number();
    }
    const std::uint32_t number = next_free_;
    next_free_ = static_cast<std::uint32_t>(slots_[number - 1] >> 1);
    slots_[number - 1] = reinterpret_cast<std::uintptr_t>(item);
    return number;
  }
  [[nodiscard]] Counted* at(std::uint32_t number) const {
    const std::uintptr_t slot = slots_[number - 1];
    return is_free(slot) ? nullptr : reinterpret_cast<Counted*>(slot);
  }

 private:
  friend struct MemoryLayout;

  static bool is_free(std::uintptr_t slot) { return (slot & 1) != 0; }
  void free_one_number();
  void list(std::vector<std::uint32_t>& numbers, std::uint32_t number);
  void settle_charge();

  std::vector<std::uintptr_t> slots_;  // a pointer, or the next free number shifted over a set low bit
  std::uint32_t next_free_ = 0;
  std::uint32_t next_reserved_ = 0;
  std::vector<std::uint32_t> recent_;
  std::vector<std::uint32_t> suspects_;
  Heap& heap_;
  std::size_t charged_ = 0;
};

// T starts with its Counted.
template <typename T>
class SlotTable : public NumberTable {
 public:
  using NumberTable::NumberTable;

  // Numbers start at 1. A null item only keeps its number from others.
  std::uint32_t add(T* item) { return NumberTable::add(reinterpret_cast<Counted*>(item)); }
  // Null when the number is free.
  [[nodiscard]] T* at(std::uint32_t number) const { return reinterpret_cast<T*>(NumberTable::at(number)); }
};

}  // namespace minphp
