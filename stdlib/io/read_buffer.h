// Bytes that have been received and not yet used
//
// Whoever fills the buffer calls reserve(), reads into that room and calls advance(). Whoever empties it looks at
// view() and calls consume(), which only moves an index; the rest is moved to the front when room runs out. The bytes
// count against the memory limit. A server has many idle connections, so their owners release() a buffer that is empty.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "vm/sdk/builtin.h"

namespace minphp {

class ReadBuffer {
 public:
  explicit ReadBuffer(Heap& heap) : heap_(heap) {}
  ReadBuffer(const ReadBuffer&) = delete;
  ReadBuffer& operator=(const ReadBuffer&) = delete;
  ~ReadBuffer() { release(); }

  [[nodiscard]] bool empty() const { return begin_ == end_; }
  [[nodiscard]] std::size_t size() const { return end_ - begin_; }
  [[nodiscard]] std::string_view view() const { return {bytes_ + begin_, size()}; }
  void consume(std::size_t count) { begin_ += count; }

  // Room for `count` more bytes, to be written and then passed to advance(). Empty past the memory limit.
  std::span<char> reserve(std::size_t count) {
    if (empty()) begin_ = end_ = 0;
    if (capacity_ - end_ < count && !make_room(count)) return {};
    return {bytes_ + end_, count};
  }
  void advance(std::size_t count) { end_ += count; }

  // After a long line has been taken.
  void shrink() {
    if (empty()) return release();
    if (size() > capacity_ / 4) return;
    std::memmove(bytes_, bytes_ + begin_, size());
    end_ -= std::exchange(begin_, 0);
    bytes_ = static_cast<char*>(heap_.reallocate(bytes_, std::exchange(capacity_, end_), end_));
  }
  void release() {
    if (bytes_ != nullptr) heap_.free(std::exchange(bytes_, nullptr), capacity_);
    begin_ = end_ = capacity_ = 0;
  }

 private:
  bool make_room(std::size_t count) {
    if (begin_ > 0) {
      std::memmove(bytes_, bytes_ + begin_, size());
      end_ -= std::exchange(begin_, 0);
    }
    if (capacity_ - end_ >= count) return true;
    const std::size_t capacity = end_ + std::max(count, end_ / 2);
    if (!heap_.admit(capacity - capacity_)) return false;
    bytes_ = static_cast<char*>(bytes_ == nullptr ? heap_.allocate(capacity)
                                                  : heap_.reallocate(bytes_, capacity_, capacity));
    capacity_ = capacity;
    return true;
  }

  Heap& heap_;
  char* bytes_ = nullptr;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace minphp
