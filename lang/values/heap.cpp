#include "lang/values/heap.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <new>

#include "base/platform/memory.h"
#include "lang/values/managed.h"

namespace minphp {
namespace {

constexpr std::size_t first_chunk_bytes = std::size_t{8} << 10;
constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

// The system is asked for this much more than the heap needs, which leaves the script room to end in order.
constexpr std::size_t safety_margin = std::size_t{24} << 20;
constexpr std::size_t growth_between_probes = std::size_t{8} << 20;

}  // namespace

Heap::Heap(HeapObserver* observer) : observer_(observer) {}

Heap::~Heap() {
  abandon_values();
  destroy_managed();
  ::operator delete(shapes_);  // all that it holds lies in the heap
  for (void* chunk : chunks_) std::free(chunk);
}

std::vector<Heap::Remains> Heap::destroy_managed() {
  std::vector<Remains> remains;
  while (managed_ != nullptr) {
    Counted* header = managed_;
    remains.push_back({header, managed_->bytes()});
    header->count += outlasting;
    const std::uint32_t count = header->count;
    managed_->~Managed();
    new (header) Counted(Counted::Kind::Managed);
    header->count = count;
  }
  return remains;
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
      chunk_cursor_ = static_cast<char*>(checked_memory(std::aligned_alloc(huge ? bytes : page_bytes, bytes)));
      chunk_end_ = chunk_cursor_ + bytes;
      chunks_.push_back(chunk_cursor_);
      if (huge) platform::prefer_huge_pages(chunk_cursor_, bytes);
    }
    page = reinterpret_cast<Page*>(std::exchange(chunk_cursor_, chunk_cursor_ + page_bytes));
  }
  *page = {.heap = this, .free_bytes = 0};
  page_cursor_ = reinterpret_cast<char*>(page + 1);
  page_end_ = reinterpret_cast<char*>(page) + page_bytes;
  reserved_ += page_bytes;
  note_growth();
}

bool Heap::is_wasteful() const {
  constexpr std::size_t tolerated = std::size_t{32} << 20;
  const bool has_grown = reserved_ > reclaimed_at_ + (reclaimed_at_ / 8);
  return has_grown && (reserved_ > limit_ || reserved_ - used_ > std::max(used_, tolerated));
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
  const auto emptied = std::ranges::partition(pages, std::not_fn(is_empty));
  for (Page* page : pages) page->free_bytes = 0;
  std::ranges::sort(emptied);
  empty_pages_.insert(empty_pages_.end(), std::reverse_iterator(emptied.end()), std::reverse_iterator(emptied.begin()));
  reserved_ -= emptied.size() * page_bytes;
  const auto lie_apart = [](Page* one, Page* next) {
    return page_of(reinterpret_cast<char*>(one) + page_bytes) != next;
  };
  for (auto first = emptied.begin(); first != emptied.end();) {
    const auto gap = std::adjacent_find(first, emptied.end(), lie_apart);
    const auto end = gap == emptied.end() ? gap : gap + 1;
    platform::drop_pages(*first, static_cast<std::size_t>(end - first) * page_bytes);
    first = end;
  }
  large_.free_spares();
  reclaimed_at_ = last_full_at_ = reserved_;
}

void* Heap::allocate_large(std::size_t bytes) {
  if (observer_ != nullptr) observer_->large_block_taken(bytes);
  return large_.allocate(bytes);
}

void Heap::free_large(void* block) { large_.free(block); }

void* Heap::reallocate(void* block, std::size_t old_bytes, std::size_t new_bytes) {
  if (old_bytes > largest_small && new_bytes > largest_small) {
    if (observer_ != nullptr) observer_->large_block_taken(new_bytes);
    return large_.reallocate(block, new_bytes);
  }
  void* moved = allocate(new_bytes);
  std::memcpy(moved, block, std::min(old_bytes, new_bytes));
  free(block, old_bytes);
  return moved;
}

bool Heap::system_has_room(std::size_t bytes) {
  is_starved_ = false;
  if (platform::has_room_for(bytes + (2 * largest_array_) + growth_between_probes + safety_margin)) {
    has_had_grace_ = false;
    assured_ = reserved_ + bytes + growth_between_probes;
    return true;
  }
  // Once, a part of the margin is let go, for shutdown functions and for the host's next call.
  if (!std::exchange(has_had_grace_, true)) assured_ = reserved_ + growth_between_probes;
  largest_array_ = std::min(largest_array_, used_);
  return false;
}

bool Heap::fits(std::size_t bytes) {
  return used_ + bytes <= limit_ && !is_too_scattered(bytes) &&
         (reserved_ + bytes <= assured_ || system_has_room(bytes));
}

bool Heap::admit(std::size_t count, std::size_t each) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, each, &bytes)) return refuse(SIZE_MAX);
  if (requests_until_refusal != 0 && --requests_until_refusal == 0) return refuse(bytes);
  // No machine has this much, and a host without a limit must still get an error.
  constexpr std::size_t absurd = std::size_t{1} << 35;
  if (bytes >= absurd || bytes > limit_) return refuse(bytes);
  if (fits(bytes)) return true;
  if (observer_ != nullptr) observer_->make_room();
  return fits(bytes) || refuse(bytes);
}

bool Heap::admit_scratch(std::size_t bytes) {
  const auto fits = [&] {
    return (reserved_ + bytes) / 2 <= limit_ && (bytes < growth_between_probes || platform::has_room_for(bytes));
  };
  if (!fits() && observer_ != nullptr) observer_->make_room();
  return fits() || refuse(bytes);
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
  if (observer_ == nullptr) return;
  if (reserved_ > assured_ && !is_starved_) is_starved_ = !system_has_room();
  if (reserved_ <= 2 * used_) last_full_at_ = reserved_;
  if (used_ > watermark_ || used_ > limit_ || is_starved_ || grows_wastefully()) observer_->heap_grew();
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
    destroy_or_suspect(next);
  } while (!waiting.empty() || !nesting_.postponed.empty());
  nesting_.depth = 0;
}

}  // namespace minphp
