#include "stdlib/servers/server/foundation/output_queue.h"

#include <algorithm>
#include <array>
#include <cerrno>

namespace minphp::server {
namespace {

constexpr std::size_t largest_joined = 16 << 10;
constexpr std::size_t file_block = 128 << 10;
constexpr int file_blocks_a_turn = 8;

}  // namespace

void OutputQueue::add(String bytes) {
  if (bytes.empty()) return;
  size_ += bytes.size();
  added += bytes.size();
  const bool joins = !empty() && !pieces_.back().file && pieces_.back().bytes.size() + bytes.size() <= largest_joined;
  if (!joins || !pieces_.back().bytes.append(heap_, bytes)) pieces_.push_back({.bytes = std::move(bytes)});
}

void OutputQueue::add_file(OwnedDescriptor file, std::uint64_t offset, std::uint64_t size) {
  if (size > 0) pieces_.push_back({.file = std::move(file), .file_offset = offset, .file_left = size});
}

void OutputQueue::clear() {
  pieces_ = std::vector<Piece>();
  first_ = size_ = 0;
}

// False if the file has shrunk, and so cannot make up the length that was promised.
bool OutputQueue::read_more(Piece& piece) {
  piece.bytes = String::uninitialized(heap_, std::clamp<std::uint64_t>(piece.file_left, 2, file_block));
  if (!piece.bytes) return false;
  const ssize_t count = pread(piece.file.get(), piece.bytes->data(), std::min(piece.bytes.size(), piece.file_left),
                              static_cast<off_t>(piece.file_offset));
  if (count <= 0) return false;
  piece.bytes->set_size(count);
  piece.sent = 0;
  piece.file_offset += count;
  piece.file_left -= count;
  size_ += count;
  return true;
}

void OutputQueue::consume(std::size_t count) {
  size_ -= count;
  while (count > 0) {
    Piece& piece = pieces_[first_];
    const std::size_t taken = std::min(count, piece.bytes.size() - piece.sent);
    count -= taken;
    if ((piece.sent += taken) < piece.bytes.size()) break;
    piece.bytes = {};
    if (piece.file_left == 0) ++first_;
  }
  if (2 * first_ >= pieces_.size()) pieces_.erase(pieces_.begin(), pieces_.begin() + std::exchange(first_, 0));
}

OutputQueue::Outcome OutputQueue::flush(Transport& transport) {
  Outcome outcome = Outcome::Stalled;
  for (int blocks = 0; !empty() && blocks < file_blocks_a_turn; outcome = Outcome::Progressed) {
    std::array<iovec, 32> parts;
    std::size_t count = 0;
    for (std::size_t index = first_; index < pieces_.size() && count < parts.size(); ++index) {
      Piece& piece = pieces_[index];
      if (!piece.bytes && (++blocks, !read_more(piece))) return Outcome::Failed;
      parts[count++] = {piece.bytes->data() + piece.sent, piece.bytes.size() - piece.sent};
      if (piece.file) break;
    }
    const ssize_t sent = transport.write({parts.data(), count});
    if (sent < 0) return errno == EAGAIN ? outcome : Outcome::Failed;
    consume(static_cast<std::size_t>(sent));
  }
  return outcome;
}

}  // namespace minphp::server
