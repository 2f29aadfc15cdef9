// The memory of one syntax tree, which is taken from the front of a block and freed all at once.
//
// Blocks stay small enough for malloc to keep them, so the next tree, or the code that is made of this one, gets pages
// that the process has already touched. Fresh pages cost more than filling them with nodes does.
#pragma once

#include <cstddef>
#include <utility>

namespace minphp {

class TreeMemory {
 public:
  // `expected_bytes` only sizes the first block.
  explicit TreeMemory(std::size_t expected_bytes);
  TreeMemory(TreeMemory&& other) noexcept
      : cursor_(other.cursor_),
        end_(other.end_),
        newest_(std::exchange(other.newest_, nullptr)),
        bytes_(other.bytes_) {}
  TreeMemory& operator=(TreeMemory&&) = delete;
  ~TreeMemory();

  // Aligned for a pointer.
  void* allocate(std::size_t bytes) {
    bytes = (bytes + alignof(void*) - 1) & ~(alignof(void*) - 1);
    if (static_cast<std::size_t>(end_ - cursor_) < bytes) [[unlikely]] {
      return allocate_in_new_block(bytes);
    }
    return std::exchange(cursor_, cursor_ + bytes);
  }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Block {
    Block* older;
  };

  char* add_block(std::size_t bytes);
  void* allocate_in_new_block(std::size_t bytes);

  char* cursor_ = nullptr;
  char* end_ = nullptr;
  Block* newest_ = nullptr;
  std::size_t bytes_ = 0;
};

}  // namespace minphp
