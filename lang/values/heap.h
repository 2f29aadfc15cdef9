// One engine's memory: size-class free lists for small blocks, malloc for large ones, and a limit over both.
// A block leads back to its heap through its page or its prefix, so values release themselves with no global state.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "lang/values/counted.h"
#include "lang/values/slot_table.h"

#if defined(__SANITIZE_ADDRESS__)
#define MINPHP_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MINPHP_ADDRESS_SANITIZER 1
#endif
#endif

namespace minphp {

class ArrayCursor;
class ArrayData;
class Managed;
struct Reference;

class HeapObserver {
 public:
  // The heap has passed its watermark. No value may be touched here: the allocation is still in progress.
  virtual void heap_grew() = 0;
  // admit() is about to return false.
  virtual void allocation_refused(std::size_t bytes) = 0;
  // Filling a block takes time in proportion to its size. No value may be touched here.
  virtual void large_block_taken(std::size_t bytes) = 0;

 protected:
  ~HeapObserver() = default;
};

class Heap {
 public:
  static constexpr std::size_t granule = 16;
  static constexpr std::size_t unlimited = SIZE_MAX / 2;
#ifdef MINPHP_ADDRESS_SANITIZER
  static constexpr std::size_t largest_small = 0;  // The sanitizer only sees blocks that come from malloc.
#else
  static constexpr std::size_t largest_small = 1024;
#endif

  explicit Heap(HeapObserver* observer = nullptr) : observer_(observer) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  static constexpr std::size_t rounded(std::size_t bytes) { return (bytes + granule - 1) & ~(granule - 1); }

  // Never fails. Where a script chooses the size, ask admit() first. `bytes` is not 0.
  void* allocate(std::size_t bytes) {
    if (bytes > largest_small) [[unlikely]] {
      return allocate_large(bytes);
    }
    bytes = rounded(bytes);
    used_ += bytes;
    FreeBlock*& list = free_lists_[bytes / granule];
    FreeBlock* block = list;
    if (block == nullptr) [[unlikely]] {
      return carve(bytes);
    }
    list = block->next;
    return block;
  }

  void free(void* block, std::size_t bytes) {
    if (bytes > largest_small) [[unlikely]] {
      free_large(block);
      return;
    }
    bytes = rounded(bytes);
    used_ -= bytes;
    push_free(block, bytes);
  }

  void* reallocate(void* block, std::size_t old_bytes, std::size_t new_bytes);

  // The heap that gave out `block`, which has `bytes` bytes.
  static Heap& of(const void* block, std::size_t bytes) {
    if (bytes > largest_small) return *(static_cast<const LargeBlock*>(block) - 1)->heap;
    return *page_of(block)->heap;
  }

  // Whether `count` items of `each` bytes fit under the limit. If not, the engine's fatal error is already pending.
  [[nodiscard]] bool admit(std::size_t count, std::size_t each = 1);
  // Always false: reports a request that no limit would allow.
  bool refuse(std::size_t bytes);

  // Accounts for memory that the engine holds elsewhere on a script's behalf.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) {
    used_ -= bytes;
    reserved_ -= bytes;
  }

  // Makes pages that hold only free blocks available to every size class again.
  void reclaim();

  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t reserved() const { return reserved_; }
  [[nodiscard]] std::size_t peak() const { return peak_ > used_ ? peak_ : used_; }
  void reset_peak() { peak_ = 0; }
  [[nodiscard]] std::size_t limit() const { return limit_; }
  void set_limit(std::size_t bytes) { limit_ = bytes; }
  void set_watermark(std::size_t bytes) { watermark_ = bytes; }

  // Runs `free_contents` now or, if frees are already nested deeply, once they have unwound. The order is kept.
  template <typename Free>
  void free_nested(Counted* dead, Free free_contents) {
    if (nesting_.depth >= deepest_free) [[unlikely]] {
      postpone(dead);
      return;
    }
    ++nesting_.depth;
    free_contents();
    if (--nesting_.depth == postponing) [[unlikely]] {
      free_postponed();
    }
  }

  // A destructor frees its own values promptly, and may suspend, so it runs with the outer nesting set aside.
  struct FreeNesting {
    std::uint32_t depth = 0;
    std::vector<Counted*> postponed;
  };
  FreeNesting exchange_nesting(FreeNesting next) { return std::exchange(nesting_, std::move(next)); }

  // From here on nothing is freed singly: the heap is about to go as a whole.
  void abandon_values() { nesting_.depth = abandoned; }
  // Runs the C++ destructor of every Managed that is still alive.
  void destroy_managed();

  // Every cycle passes through an object or a reference, so the collector starts from these.
  SlotTable<Reference> references;
  std::int64_t last_resource_id = 0;

  struct CursorPosition {
    ArrayCursor* cursor;
    std::uint32_t position;
  };
  using CursorPositions = std::multimap<const ArrayData*, CursorPosition>;
  CursorPositions cursor_positions;
  // For stress tests. Unless it is 0, admit() counts it down and refuses the request that ends the count.
  std::uint64_t requests_until_refusal = 0;

 private:
  friend class Managed;
  friend struct MemoryLayout;

  static constexpr std::size_t page_bytes = 4096;
  static constexpr std::uint32_t deepest_free = 64;
  static constexpr std::uint32_t postponing = 1U << 16;
  static constexpr std::uint32_t abandoned = 1U << 24;

  struct FreeBlock {
    FreeBlock* next;
  };
  struct alignas(granule) Page {
    Heap* heap;
    std::size_t free_bytes;  // counted only while reclaiming
  };
  struct alignas(granule) LargeBlock {
    LargeBlock* previous;
    LargeBlock* next;
    std::size_t bytes;
    Heap* heap;
  };

  static Page* page_of(const void* block) {
    return reinterpret_cast<Page*>(reinterpret_cast<std::uintptr_t>(block) & ~(page_bytes - 1));
  }
  void push_free(void* block, std::size_t bytes) {
    auto* freed = static_cast<FreeBlock*>(block);
    freed->next = std::exchange(free_lists_[bytes / granule], freed);
  }
  void* carve(std::size_t bytes);
  void start_page();
  void* allocate_large(std::size_t bytes);
  void free_large(void* block);
  void* link_large(void* memory, std::size_t bytes);
  LargeBlock* unlink_large(void* block);
  void note_growth();
  void postpone(Counted* dead);
  void free_postponed();

  std::size_t used_ = 0;
  FreeNesting nesting_;
  std::array<FreeBlock*, (largest_small / granule) + 1> free_lists_{};
  char* page_cursor_ = nullptr;
  char* page_end_ = nullptr;
  char* chunk_cursor_ = nullptr;
  char* chunk_end_ = nullptr;
  std::vector<void*> chunks_;
  std::vector<Page*> empty_pages_;
  LargeBlock* large_blocks_ = nullptr;
  Managed* managed_ = nullptr;
  std::size_t reserved_ = 0;
  std::size_t peak_ = 0;
  std::size_t limit_ = unlimited;
  std::size_t watermark_ = unlimited;
  HeapObserver* observer_;
};

// Lets a standard container that a script can grow count against the memory limit.
template <typename T>
struct HeapAllocator {
  using value_type = T;
  Heap* heap;

  HeapAllocator(Heap& from) : heap(&from) {}
  template <typename Other>
  HeapAllocator(const HeapAllocator<Other>& other) : heap(other.heap) {}
  T* allocate(std::size_t count) { return static_cast<T*>(heap->allocate(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) { heap->free(block, count * sizeof(T)); }
  bool operator==(const HeapAllocator&) const = default;
};

template <typename T>
using HeapVector = std::vector<T, HeapAllocator<T>>;

}  // namespace minphp
