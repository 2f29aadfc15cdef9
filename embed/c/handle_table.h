// Handles
//
// C gives no help in keeping a pointer valid, so the C API hands out numbers that it can check. The low bits of a
// handle are the index of its entry in a table. The rest are a serial number, which no other handle in the process has,
// and the entry keeps the whole handle. So one comparison refuses a handle that has been freed, that is of another
// kind, or that is from another engine, even though entries are used again. Serial numbers come round only after 2^40.
//
// Entries never move, so a call can work on an item in place while the script makes more. And the table keeps the lists
// of entries that it has outgrown, so find() needs no lock while another thread adds or removes other items.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace minphp::api::c {

inline constexpr std::uint64_t serials_in_block = 1024;

// The first of a block of serial numbers. It is never 0, and so no handle is.
std::uint64_t reserve_serials();

template <typename Item>
class HandleTable {
 public:
  struct Entry {
    // While there is none, a number that does not lead to this entry.
    std::atomic<std::uint64_t> handle;
    std::uint32_t index = 0;
    std::uint32_t uses = 0;  // one for the handle, and one for each Pin
    Entry* next_free = nullptr;
    Item item{};
  };

  // Keeps an item in its place during a call, in which the host may free its handle.
  class Pin {
   public:
    Pin(HandleTable& table, Entry& entry) : table_(table), entry_(entry) { ++entry.uses; }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin() { table_.end_use(entry_); }

    Item* operator->() const { return &entry_.item; }

   private:
    HandleTable& table_;
    Entry& entry_;
  };

  static constexpr std::uint32_t capacity = 16'000'000;

  constexpr HandleTable() = default;
  HandleTable(const HandleTable&) = delete;
  HandleTable& operator=(const HandleTable&) = delete;
  ~HandleTable() {
    for (std::uint32_t index = 0; index < size_; ++index) delete list_.load()[index];
  }

  // Null if the handle is not one of this table's.
  [[nodiscard]] Entry* find(std::uint64_t handle) const {
    const std::uint32_t index = handle & ((1U << index_bits) - 1);
    if (index >= size_.load(std::memory_order_acquire)) return nullptr;
    Entry* entry = list_.load(std::memory_order_acquire)[index];
    return entry->handle.load(std::memory_order_relaxed) == handle ? entry : nullptr;
  }

  // An entry with a new handle, whose item owns nothing. Null if the table is full.
  Entry* add() {
    if ((free_ == nullptr || serial_ % serials_in_block == 0) && !restock()) [[unlikely]] {
      return nullptr;
    }
    Entry* entry = std::exchange(free_, free_->next_free);
    entry->uses = 1;
    entry->handle.store((serial_++ << index_bits) | entry->index, std::memory_order_relaxed);
    return entry;
  }

  void remove(Entry& entry) {
    entry.handle.store(~entry.index, std::memory_order_relaxed);
    end_use(entry);
  }

 private:
  static constexpr int index_bits = 24;
  static constexpr std::uint32_t first_list_size = 16;

  // Sees to it that there is a free entry and a serial number.
  [[gnu::noinline]] bool restock() {
    if (serial_ % serials_in_block == 0) serial_ = reserve_serials();
    if (free_ != nullptr) return true;
    const std::uint32_t size = size_;
    if (size == capacity) return false;
    if (size == 0 || (size >= first_list_size && std::has_single_bit(size))) {
      Entry** longer = lists_.emplace_back(std::make_unique<Entry*[]>(std::max(2 * size, first_list_size))).get();
      std::copy_n(list_.load(), size, longer);
      list_.store(longer, std::memory_order_release);
    }
    free_ = list_.load()[size] = new Entry{.handle = ~size, .index = size};
    size_.store(size + 1, std::memory_order_release);
    return true;
  }

  void end_use(Entry& entry) {
    if (--entry.uses > 0) return;
    entry.next_free = std::exchange(free_, &entry);
    if constexpr (requires { entry.item.owns_nothing(); }) {
      if (entry.item.owns_nothing()) return;
    }
    empty(entry.item);
  }

  // The destructor can run PHP code, which may use the entry again.
  [[gnu::noinline]] static void empty(Item& item) { [[maybe_unused]] const Item dropped = std::exchange(item, {}); }

  std::atomic<Entry**> list_ = nullptr;
  std::atomic<std::uint32_t> size_ = 0;
  Entry* free_ = nullptr;
  std::uint64_t serial_ = 0;
  std::vector<std::unique_ptr<Entry*[]>> lists_;
};

}  // namespace minphp::api::c
