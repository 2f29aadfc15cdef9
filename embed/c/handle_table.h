// Handles
//
// C gives no help in keeping a pointer valid, so the C API hands out numbers that it can check. The low bits of a
// handle say where its item is in a table. The rest are a serial number, which no other handle in the process has, and
// the entry keeps the whole handle. So one comparison refuses a handle that has been freed, that is of another kind, or
// that is from another engine, even though entries are used again. Serial numbers come round only after 2^40.
//
// Entries never move: the table grows by chunks, each twice as large as the last. So a call can work on an item in
// place while the script makes more, and find() needs no lock while another thread adds or removes other items.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>

namespace minphp::api::c {

inline constexpr std::uint64_t serials_in_block = 1024;

// The first of a block of serial numbers. It is never 0, and so no handle is.
std::uint64_t reserve_serials();

template <typename Item>
class HandleTable {
 public:
  struct Entry {
    std::atomic<std::uint64_t> handle = 0;  // 0 once it is removed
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
    for (const std::atomic<Entry*>& chunk : chunks_) delete[] chunk.load();
  }

  // Null if the handle is not one of this table's.
  [[nodiscard]] Entry* find(std::uint64_t handle) const {
    const Place place(handle & index_mask);
    Entry* chunk = chunks_[place.chunk].load(std::memory_order_acquire);
    if (handle == 0 || chunk == nullptr) return nullptr;
    return chunk[place.offset].handle.load(std::memory_order_relaxed) == handle ? chunk + place.offset : nullptr;
  }

  // An entry with a new handle and an empty item. Null if the table is full.
  Entry* add() {
    if (free_ == nullptr && !grow()) [[unlikely]] {
      return nullptr;
    }
    Entry* entry = std::exchange(free_, free_->next_free);
    if (serial_ % serials_in_block == 0) [[unlikely]] {
      serial_ = reserve_serials();
    }
    entry->uses = 1;
    entry->handle.store((serial_++ << index_bits) | entry->index, std::memory_order_relaxed);
    return entry;
  }

  void remove(Entry& entry) {
    entry.handle.store(0, std::memory_order_relaxed);
    end_use(entry);
  }

 private:
  static constexpr int index_bits = 24;
  static constexpr std::uint64_t index_mask = (std::uint64_t{1} << index_bits) - 1;
  static constexpr int first_chunk_bits = 4;

  struct Place {
    explicit Place(std::uint64_t index)
        : chunk(std::bit_width((index >> first_chunk_bits) + 1) - 1), offset(index - size_of(chunk) + size_of(0)) {}

    std::size_t chunk;
    std::size_t offset;
  };

  static constexpr std::size_t size_of(std::size_t chunk) { return std::size_t{1} << (first_chunk_bits + chunk); }

  [[gnu::noinline]] bool grow() {
    if (size_ == capacity) return false;
    const Place place(size_);
    if (place.offset == 0) chunks_[place.chunk].store(new Entry[size_of(place.chunk)], std::memory_order_release);
    free_ = chunks_[place.chunk].load() + place.offset;
    free_->index = size_++;
    return true;
  }

  void end_use(Entry& entry) {
    if (--entry.uses > 0) return;
    // Its destructor can run PHP code, and so must find the table in order.
    [[maybe_unused]] const Item dropped = std::exchange(entry.item, {});
    entry.next_free = std::exchange(free_, &entry);
  }

  std::array<std::atomic<Entry*>, index_bits - first_chunk_bits + 1> chunks_{};
  Entry* free_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint64_t serial_ = 0;
};

}  // namespace minphp::api::c
