#include "lang/values/large_blocks.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>

#include "base/platform/memory.h"
#include "lang/values/heap.h"

namespace minphp {
namespace {

#ifdef MINPHP_ADDRESS_SANITIZER
constexpr bool keeps_spares = false;  // The sanitizer must see each block freed.
#else
constexpr bool keeps_spares = true;
#endif
// A smaller block is kept only until the next is freed, which serves a loop that replaces one text with the next.
constexpr std::size_t smallest_spare = std::size_t{64} << 10;
constexpr std::size_t most_spares = 8;
constexpr std::size_t most_spare_bytes = std::size_t{16} << 20;
constexpr std::size_t tolerated_hole_bytes = std::size_t{2} << 20;

std::size_t size_class(std::size_t bytes) { return std::bit_width(bytes) / 2; }

// A string of a whole number of pages would put the next block from malloc just after its bytes, within their pages.
// That block is often the host's copy of it, and such a copy is slow on AMD processors; see copy_bytes().
std::size_t padded(std::size_t bytes) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t too_near = 128;
  return bytes > page && bytes % page < too_near ? bytes + too_near : bytes;
}

}  // namespace

void* checked_memory(void* memory) {
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}

LargeBlocks::LargeBlocks(Heap& heap) : heap_(heap) {}

LargeBlocks::~LargeBlocks() {
  for (Prefix* spare : spares_) std::free(spare);
  while (newest_ != nullptr) std::free(std::exchange(newest_, newest_->next));
}

void* LargeBlocks::link(void* memory, std::size_t bytes) {
  auto* block = new (checked_memory(memory)) Prefix{nullptr, newest_, bytes, &heap_};
  if (newest_ != nullptr) newest_->previous = block;
  newest_ = block;
  heap_.charge(bytes);
  return block + 1;
}

LargeBlocks::Prefix* LargeBlocks::unlink(void* block) {
  Prefix* prefix = static_cast<Prefix*>(block) - 1;
  (prefix->previous != nullptr ? prefix->previous->next : newest_) = prefix->next;
  if (prefix->next != nullptr) prefix->next->previous = prefix->previous;
  heap_.refund(prefix->bytes);
  return prefix;
}

// The newest that is at most an eighth too large, or null.
LargeBlocks::Prefix* LargeBlocks::take_spare(std::size_t bytes) {
  const auto fits = [bytes](const Prefix* spare) { return spare->bytes - bytes <= bytes / 8; };
  const auto found = std::find_if(spares_.rbegin(), spares_.rend(), fits);
  if (found == spares_.rend()) return nullptr;
  Prefix* spare = *found;
  spares_.erase(std::next(found).base());
  spare_bytes_ -= spare->bytes;
  return spare;
}

void* LargeBlocks::allocate(std::size_t bytes) {
  if (bytes >= smallest_spare) {
    if (Prefix* spare = take_spare(bytes)) return link(spare, spare->bytes);
    // Copies that are each a little longer than the last can only share blocks that have room to spare.
    const auto falls_just_short = [bytes](const Prefix* spare) { return bytes - spare->bytes <= bytes / 32; };
    if (std::ranges::any_of(spares_, falls_just_short) && heap_.has_plenty_for(2 * bytes)) bytes += bytes / 16;
  } else if (!spares_.empty() && spares_.back()->bytes - bytes <= bytes / 8) {
    Prefix* const spare = spares_.back();
    spares_.pop_back();
    spare_bytes_ -= spare->bytes;
    return link(spare, spare->bytes);
  }
  std::size_t& holes = holes_[size_class(bytes)];
  const std::size_t filled = std::min(holes, bytes);
  holes -= filled;
  hole_bytes_ -= filled;
  if (hole_bytes_ > (heap_.limit() / 2) + tolerated_hole_bytes) {
    platform::drop_free_pages_of_malloc();
    holes_ = {};
    hole_bytes_ = 0;
  }
  return link(std::malloc(padded(sizeof(Prefix) + bytes)), bytes);
}

// A text that is built grows by doubling and is then cut to size. realloc() would map and unmap pages for each one, so
// a block of moderate size moves between spares instead.
void* LargeBlocks::reallocate(void* block, std::size_t bytes) {
  constexpr std::size_t largest_moved = std::size_t{4} << 20;
  const std::size_t old_bytes = (static_cast<Prefix*>(block) - 1)->bytes;
  const std::size_t larger = std::max(old_bytes, bytes);
  if (larger >= smallest_spare && larger <= largest_moved && heap_.has_plenty_for(2 * larger)) {
    Prefix* const spare = take_spare(bytes);
    if (spare != nullptr || bytes < old_bytes) {
      void* const moved = spare != nullptr ? link(spare, spare->bytes) : allocate(bytes);
      std::memcpy(moved, block, std::min(old_bytes, bytes));
      free(block);
      return moved;
    }
  }
  return link(std::realloc(unlink(block), sizeof(Prefix) + bytes), bytes);
}

void LargeBlocks::give_back(Prefix* block) {
  holes_[size_class(block->bytes)] += block->bytes;
  hole_bytes_ += block->bytes;
  std::free(block);
}

void LargeBlocks::free(void* block) {
  Prefix* prefix = unlink(block);
  const std::size_t most_bytes = std::min(heap_.limit() / 8, most_spare_bytes);
  if (!keeps_spares || prefix->bytes > most_bytes) return give_back(prefix);
  if (!spares_.empty() && spares_.back()->bytes < smallest_spare) {
    spare_bytes_ -= spares_.back()->bytes;
    give_back(spares_.back());
    spares_.pop_back();
  }
  const bool is_small = prefix->bytes < smallest_spare;
  spares_.push_back(prefix);
  spare_bytes_ += prefix->bytes;
  while (spares_.size() > most_spares + (is_small ? 1 : 0) || spare_bytes_ > most_bytes) {
    spare_bytes_ -= spares_.front()->bytes;
    give_back(spares_.front());
    spares_.erase(spares_.begin());
  }
}

void LargeBlocks::free_spares() {
  for (Prefix* spare : std::exchange(spares_, {})) give_back(spare);
  spare_bytes_ = 0;
}

}  // namespace minphp
