// A heap's blocks that are too large for its pages. They come from malloc, with a prefix that names the heap.
//
// malloc gives very large blocks straight back to the system, so that the next one costs a fault for each page; a few
// are kept here for reuse instead. It never gives back the holes between smaller ones unless it is asked to, so that is
// done when they may add up to half of the heap's limit.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#if defined(__SANITIZE_ADDRESS__)
#define MINPHP_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MINPHP_ADDRESS_SANITIZER 1
#endif
#endif

namespace minphp {

class Heap;

class LargeBlocks {
 public:
  explicit LargeBlocks(Heap& heap);
  LargeBlocks(const LargeBlocks&) = delete;
  LargeBlocks& operator=(const LargeBlocks&) = delete;
  ~LargeBlocks();

  // These charge and refund the heap.
  void* allocate(std::size_t bytes);
  void* reallocate(void* block, std::size_t bytes);
  void free(void* block);
  void free_spares();

  static Heap& heap_of(const void* block) { return *(static_cast<const Prefix*>(block) - 1)->heap; }

 private:
  struct alignas(16) Prefix {
    Prefix* previous;
    Prefix* next;
    std::size_t bytes;
    Heap* heap;
  };

  void* link(void* memory, std::size_t bytes);
  Prefix* unlink(void* block);
  Prefix* take_spare(std::size_t bytes);
  void give_back(Prefix* block);

  Heap& heap_;
  Prefix* newest_ = nullptr;
  std::vector<Prefix*> spares_;  // oldest first
  std::size_t spare_bytes_ = 0;
  // Bytes that were freed and not asked for again, by the power of four of their blocks' size.
  std::array<std::size_t, 20> holes_{};
  std::size_t hole_bytes_ = 0;
};

// For memory that was asked of the system without asking Heap::admit(). It ends the process if there is none.
void* checked_memory(void* memory);

}  // namespace minphp
