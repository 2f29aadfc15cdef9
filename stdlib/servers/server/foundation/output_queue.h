// What is yet to be sent on one socket. Large strings are shared rather than copied, and files are read as they go.
#pragma once

#include <cstdint>
#include <vector>

#include "stdlib/servers/server/foundation/transport.h"
#include "vm/sdk/builtin.h"

namespace minphp::server {

class OutputQueue {
 public:
  enum class Outcome : std::uint8_t { Stalled, Progressed, Failed };

  explicit OutputQueue(Heap& heap) : heap_(heap) {}

  [[nodiscard]] bool empty() const { return first_ == pieces_.size(); }
  // The bytes that it holds in memory.
  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] bool has_file() const { return !empty() && pieces_.back().file; }

  void add(String bytes);
  void add_file(OwnedDescriptor file, std::uint64_t offset, std::uint64_t size);
  // Sends what the socket takes, but of a file only so much that other connections get their turns.
  Outcome flush(Transport& transport);
  // Passes over bytes that have been sent.
  void consume(std::size_t count);
  void clear();

  std::size_t added = 0;  // bytes since the owner last set it to 0

 private:
  struct Piece {
    String bytes;  // of a file: the part that has been read, or null
    std::size_t sent = 0;
    OwnedDescriptor file{};
    std::uint64_t file_offset = 0;
    std::uint64_t file_left = 0;
  };

  bool read_more(Piece& piece);

  Heap& heap_;
  std::vector<Piece> pieces_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
};

}  // namespace minphp::server
