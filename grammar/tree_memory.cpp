#include "grammar/tree_memory.h"

#include <algorithm>
#include <new>

namespace minphp {
namespace {

// malloc has a quick path for the first size, and a few of those hold the tree of a line or two.
constexpr std::size_t smallest_block = 1000;
constexpr std::size_t largest_block = std::size_t{60} << 10;

std::size_t block_for(std::size_t bytes) {
  return bytes < 6 * smallest_block ? smallest_block : std::min(bytes, largest_block);
}

}  // namespace

TreeMemory::TreeMemory(std::size_t expected_bytes) {
  const std::size_t size = block_for(expected_bytes);
  cursor_ = add_block(size);
  end_ = cursor_ + size;
}

TreeMemory::~TreeMemory() {
  while (newest_ != nullptr) operator delete(std::exchange(newest_, newest_->older));
}

char* TreeMemory::add_block(std::size_t bytes) {
  newest_ = new (operator new(sizeof(Block) + bytes)) Block{newest_};
  bytes_ += bytes;
  return reinterpret_cast<char*>(newest_ + 1);
}

void* TreeMemory::allocate_in_new_block(std::size_t bytes) {
  const std::size_t size = block_for(bytes_);
  // A long list or text gets a block to itself, and what is left of the present one still serves.
  if (bytes > size / 4) return add_block(bytes);
  char* const block = add_block(size);
  cursor_ = block + bytes;
  end_ = block + size;
  return block;
}

}  // namespace minphp
