// One engine's memory: size-class free lists for small blocks, malloc for large ones, and a limit over both.
// A block leads back to its heap through its page or its prefix, so values release themselves with no global state.
//
// An allocation never fails. The heap tells its observer when it has grown past a mark, and the engine then collects,
// or ends the script, at its next safe point. A size that a script chooses is put to admit() first.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "lang/values/counted.h"
#include "lang/values/large_blocks.h"
#include "lang/values/slot_table.h"

namespace minphp {

class ArrayCursor;
class ArrayData;
class Managed;
class RecursionGuard;
class ShapeTree;
struct Reference;

class HeapObserver {
 public:
  // The heap has passed its watermark. No value may be touched here: the allocation is still in progress.
  virtual void heap_grew() = 0;
  // A request does not fit. This may free what nothing uses, but runs no PHP code.
  virtual void make_room() = 0;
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

  explicit Heap(HeapObserver* observer = nullptr);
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
    if (bytes > largest_small) return LargeBlocks::heap_of(block);
    return *page_of(block)->heap;
  }

  // Whether `count` items of `each` bytes fit under the limit. If not, the engine's fatal error is already pending.
  [[nodiscard]] bool admit(std::size_t count, std::size_t each = 1);
  // As admit(), for `bytes` that are in use elsewhere for a moment, as the compiler's are. With the heap they
  // may take twice the limit.
  [[nodiscard]] bool admit_scratch(std::size_t bytes);
  // Whether admit() would say yes at once.
  [[nodiscard]] bool has_plenty_for(std::size_t bytes) const {
    return used_ + bytes <= limit_ && reserved_ + bytes <= assured_;
  }
  // Always false: reports a request that no limit would allow.
  bool refuse(std::size_t bytes);

  // Accounts for memory that the engine holds elsewhere on a script's behalf.
  void charge(std::size_t bytes);
  void refund(std::size_t bytes) {
    assert(bytes <= used_ && "only what was charged is refunded");
    used_ -= bytes;
    reserved_ -= bytes;
  }

  // Gives the system back the pages that hold only free blocks, and the large blocks that were kept for reuse.
  void reclaim();
  // Whether so much lies in free blocks that reclaim() is worth its time, if the heap is to lie idle.
  [[nodiscard]] bool is_wasteful() const;
  // As is_wasteful(), for a heap at work: that may yet use its free blocks, unless it has gone on growing past them.
  [[nodiscard]] bool grows_wastefully() const {
    return is_wasteful() && (reserved_ > limit_ || reserved_ > last_full_at_ + (last_full_at_ / 4));
  }
  // Whether the pages that free blocks keep in use have taken the heap too far past its limit.
  [[nodiscard]] bool is_too_scattered(std::size_t more = 0) const {
    return reserved_ + more > limit_ + (limit_ / 4 * 3);
  }
  // Whether the system has lately refused the memory that the heap might next need.
  [[nodiscard]] bool is_starved() const { return is_starved_; }
  [[nodiscard]] bool was_refused_by_system() const { return has_had_grace_; }
  // Asks the system again, and ends that state.
  bool system_has_room(std::size_t bytes = 0);
  // An array may double, or be copied, without asking admit(). This says how large that could be.
  void expect_array_of(std::size_t bytes) { largest_array_ = std::max(largest_array_, bytes); }

  [[nodiscard]] std::size_t used() const { return used_; }
  [[nodiscard]] std::size_t reserved() const { return reserved_; }
  [[nodiscard]] std::size_t peak() const { return peak_ > used_ ? peak_ : used_; }
  void reset_peak() { peak_ = 0; }
  [[nodiscard]] std::size_t limit() const { return limit_; }
  void set_limit(std::size_t bytes) { limit_ = bytes; }
  [[nodiscard]] std::size_t room() const { return limit_ - std::min(limit_, used_); }
  [[nodiscard]] std::size_t watermark() const { return watermark_; }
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
  // Runs the C++ destructor of every Managed that is still alive. Each stays behind as a header, whose count has been
  // raised by `outlasting`, since others may still release it.
  struct Remains {
    const Counted* header;
    std::size_t bytes;
  };
  static constexpr std::uint32_t outlasting = UINT32_MAX / 2;
  std::vector<Remains> destroy_managed();
  [[nodiscard]] Managed* newest_managed() const { return managed_; }

  // Its shapes count as used. Its fixed part is bookkeeping, which a script must not take for a leak.
  ShapeTree& shapes() { return shapes_ != nullptr ? *shapes_ : make_shapes(); }
  // Frees the idle shapes, and the names that nothing uses.
  void sweep_shapes();
  // For a check that no block is left. Shapes that are still held stay.
  void free_shapes();
  // Whether every immortal value that it meets outlasts it, so that its shapes may keep those. It is not so for the
  // heap in which a compiler folds constants.
  bool has_lasting_literals = false;

  // With the engine's table of objects, these are where the cycle collector starts.
  SlotTable<Reference> references{*this};
  std::vector<ArrayData*> suspect_arrays;
  std::vector<Managed*> suspect_managed;

  const RecursionGuard* innermost_guard = nullptr;  // on the running native stack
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

  static Page* page_of(const void* block) {
    return reinterpret_cast<Page*>(reinterpret_cast<std::uintptr_t>(block) & ~(page_bytes - 1));
  }
  void push_free(void* block, std::size_t bytes) {
    auto* freed = static_cast<FreeBlock*>(block);
    freed->next = std::exchange(free_lists_[bytes / granule], freed);
  }
  ShapeTree& make_shapes();
  void* carve(std::size_t bytes);
  void start_page();
  void* allocate_large(std::size_t bytes);
  void free_large(void* block);
  bool fits(std::size_t bytes);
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
  LargeBlocks large_{*this};
  Managed* managed_ = nullptr;
  ShapeTree* shapes_ = nullptr;
  std::size_t reserved_ = 0;
  std::size_t peak_ = 0;
  std::size_t limit_ = unlimited;
  std::size_t watermark_ = unlimited;
  std::size_t reclaimed_at_ = 0;                // what was reserved after the last reclaim()
  std::size_t last_full_at_ = 0;                // what was reserved when the heap last grew with little lying free
  std::size_t assured_ = std::size_t{1} << 20;  // what the system has shown that it would let the heap reserve
  std::size_t largest_array_ = 0;
  bool is_starved_ = false;
  bool has_had_grace_ = false;
  HeapObserver* observer_;
};

// Counts a long text that is kept outside the heap against the memory limit. A short one belongs to its owner's cost.
class TextCharge {
 public:
  TextCharge() = default;
  TextCharge(Heap& heap, std::size_t bytes) : heap_(&heap), bytes_(bytes > longest_free ? bytes : 0) {
    heap.charge(bytes_);
  }
  TextCharge(TextCharge&& other) noexcept : heap_(other.heap_), bytes_(std::exchange(other.bytes_, 0)) {}
  TextCharge& operator=(TextCharge&& other) noexcept {
    std::swap(heap_, other.heap_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~TextCharge() {
    if (bytes_ > 0) heap_->refund(bytes_);
  }

 private:
  static constexpr std::size_t longest_free = 256;

  Heap* heap_ = nullptr;
  std::size_t bytes_ = 0;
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
