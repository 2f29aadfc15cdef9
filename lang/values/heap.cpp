#include "lang/values/heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "lang/values/managed.h"

namespace minphp {
namespace {

constexpr std::size_t first_chunk_bytes = std::size_t{8} << 10;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

// Only a host that has lifted the memory limit and run out of address space gets no memory here.
void* checked(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

}  // namespace

Heap::~Heap() {
  destroy_managed();
  while (large_blocks_ != nullptr) std::free(std::exchange(large_blocks_, large_blocks_->next));
  for (void* chunk : chunks_) std::free(chunk);
}

void Heap::destroy_managed() {
  abandon_values();
  while (managed_ != nullptr) {
    // Others may still release it, so it stays behind as a header that ignores them.
    Counted* header = managed_;
    managed_->~Managed();
    new (header) Counted(Counted::Kind::Managed);
    header->count = UINT32_MAX / 2;
  }
}

void* Heap::carve(std::size_t bytes) {
  if (static_cast<std::size_t>(page_end_ - page_cursor_) < bytes) start_page();
  return std::exchange(page_cursor_, page_cursor_ + bytes);
}

void Heap::start_page() {
  if (page_cursor_ != page_end_) push_free(page_cursor_, static_cast<std::size_t>(page_end_ - page_cursor_));
  Page* page = nullptr;
  if (!empty_pages_.empty()) {
    page = empty_pages_.back();
    empty_pages_.pop_back();
  } else {
    if (chunk_cursor_ == chunk_end_) {
      const std::size_t bytes = first_chunk_bytes << std::min<std::size_t>(chunks_.size(), 8);
      const bool huge = bytes == huge_page_bytes;
      chunk_cursor_ = static_cast<char*>(checked(std::aligned_alloc(huge ? bytes : page_bytes, bytes)));
      chunk_end_ = chunk_cursor_ + bytes;
      chunks_.push_back(chunk_cursor_);
      if (huge) madvise(chunk_cursor_, bytes, MADV_HUGEPAGE);
    }
    page = reinterpret_cast<Page*>(std::exchange(chunk_cursor_, chunk_cursor_ + page_bytes));
  }
  *page = {.heap = this, .free_bytes = 0};
  page_cursor_ = reinterpret_cast<char*>(page + 1);
  page_end_ = reinterpret_cast<char*>(page) + page_bytes;
  reserved_ += page_bytes;
  note_growth();
  // Pages of free blocks that no size class asks for are looked for at each eighth of the limit beyond it.
  if (reserved_ > limit_ && reserved_ % std::max(limit_ / 8, page_bytes) < page_bytes && observer_ != nullptr)
    observer_->heap_grew();
}

void Heap::reclaim() {
  std::vector<Page*> pages;
  for (std::size_t size_class = 1; size_class < free_lists_.size(); ++size_class) {
    for (const FreeBlock* block = free_lists_[size_class]; block != nullptr; block = block->next) {
      Page* page = page_of(block);
      if (page->free_bytes == 0) pages.push_back(page);
      page->free_bytes += size_class * granule;
    }
  }
  const auto is_empty = [](const Page* page) { return page->free_bytes == page_bytes - sizeof(Page); };
  for (FreeBlock*& list : free_lists_) {
    for (FreeBlock** link = &list; *link != nullptr;) {
      if (is_empty(page_of(*link))) {
        *link = (*link)->next;
      } else {
        link = &(*link)->next;
      }
    }
  }
  for (Page* page : pages) {
    if (is_empty(page)) {
      empty_pages_.push_back(page);
      reserved_ -= page_bytes;
    }
    page->free_bytes = 0;
  }
}

void* Heap::link_large(void* memory, std::size_t bytes) {
  auto* block = new (checked(memory)) LargeBlock{nullptr, large_blocks_, bytes, this};
  if (large_blocks_ != nullptr) large_blocks_->previous = block;
  large_blocks_ = block;
  charge(bytes);
  if (observer_ != nullptr) observer_->large_block_taken(bytes);
  return block + 1;
}

Heap::LargeBlock* Heap::unlink_large(void* block) {
  LargeBlock* large = static_cast<LargeBlock*>(block) - 1;
  (large->previous != nullptr ? large->previous->next : large_blocks_) = large->next;
  if (large->next != nullptr) large->next->previous = large->previous;
  refund(large->bytes);
  return large;
}

void* Heap::allocate_large(std::size_t bytes) { return link_large(std::malloc(sizeof(LargeBlock) + bytes), bytes); }

void Heap::free_large(void* block) { std::free(unlink_large(block)); }

void* Heap::reallocate(void* block, std::size_t old_bytes, std::size_t new_bytes) {
  if (old_bytes > largest_small && new_bytes > largest_small) {
    return link_large(std::realloc(unlink_large(block), sizeof(LargeBlock) + new_bytes), new_bytes);
  }
  void* moved = allocate(new_bytes);
  std::memcpy(moved, block, std::min(old_bytes, new_bytes));
  free(block, old_bytes);
  return moved;
}

bool Heap::admit(std::size_t count, std::size_t each) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes)) return refuse(SIZE_MAX);
  if (requests_until_refusal != 0 && --requests_until_refusal == 0) return refuse(bytes);
  // No machine has this much, and a host without a limit must still get an error.
  constexpr std::size_t absurd = std::size_t{1} << 35;
  return (bytes < absurd && used_ + bytes <= limit_) || refuse(bytes);
}

bool Heap::refuse(std::size_t bytes) {
  if (observer_ != nullptr) observer_->allocation_refused(bytes);
  return false;
}

void Heap::charge(std::size_t bytes) {
  used_ += bytes;
  reserved_ += bytes;
  note_growth();
}

void Heap::note_growth() {
  peak_ = std::max(peak_, used_);
  if ((used_ > watermark_ || used_ > limit_) && observer_ != nullptr) observer_->heap_grew();
}

void Heap::postpone(Counted* dead) {
  if (nesting_.depth >= abandoned) return;
  // Everything after the first postponed value waits too, which keeps the order of destructors.
  nesting_.depth |= postponing;
  nesting_.postponed.push_back(dead);
}

void Heap::free_postponed() {
  std::vector<Counted*> waiting;
  do {
    waiting.insert(waiting.end(), nesting_.postponed.rbegin(), nesting_.postponed.rend());
    nesting_.postponed.clear();
    nesting_.depth = 1;
    Counted* next = waiting.back();
    waiting.pop_back();
    destroy(next);
  } while (!waiting.empty() || !nesting_.postponed.empty());
  nesting_.depth = 0;
}

}  // namespace minphp
