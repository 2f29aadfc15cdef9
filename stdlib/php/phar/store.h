// Where the bytes of an archive are
//
// An archive may be larger than the memory limit, so an entry only says where its bytes lie: in the archive's file,
// which stays open, or in a store for what has been added since that was written. Saving replaces the file by renaming,
// so an entry that points into the old one stays good.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "stdlib/io/owned_descriptor.h"

namespace minphp::phar {

class Store {
 public:
  Store() = default;
  explicit Store(String bytes) : bytes_(std::move(bytes)), size_(bytes_.size()) {}
  Store(OwnedDescriptor file, std::uint64_t size) : file_(std::move(file)), size_(size) {}

  [[nodiscard]] std::uint64_t size() const { return size_; }
  // Null unless all of them are there, and the memory limit allows.
  [[nodiscard]] String read(Vm& vm, std::uint64_t offset, std::uint64_t count) const;
  // A store that grows large moves to a temporary file, if the host grants one.
  bool append(Vm& vm, std::string_view bytes);

 private:
  OwnedDescriptor file_;
  String bytes_ = String::empty_string();
  std::uint64_t size_ = 0;
  bool stays_in_memory_ = false;
};

// Takes the next piece of something, or gives false to stop.
using Consumer = std::function<bool(std::string_view)>;

struct Slice {
  static Slice of(String bytes) {
    const std::size_t size = bytes.size();
    return {std::make_shared<Store>(std::move(bytes)), 0, size};
  }

  // False if some are missing, or the consumer stops.
  bool for_each_piece(Vm& vm, const Consumer& consume) const;

  std::shared_ptr<const Store> store;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

// False, with errno set, unless all of it is written.
bool write_all(int descriptor, std::string_view bytes);

// Reads the fields of a header. Past the end it gives zeros and empty texts, and is no longer whole.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : rest_(bytes) {}

  std::string_view text(std::size_t size) {
    is_whole_ = is_whole_ && size <= rest_.size();
    const std::string_view taken = is_whole_ ? rest_.substr(0, size) : std::string_view();
    rest_.remove_prefix(taken.size());
    return taken;
  }
  // Little-endian.
  std::uint32_t number(std::size_t size = 4) {
    std::uint32_t value = 0;
    for (int shift = -8; const char byte : text(size))
      value |= std::uint32_t{static_cast<unsigned char>(byte)} << (shift += 8);
    return value;
  }
  std::string_view counted_text() { return text(number()); }
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] std::size_t left() const { return rest_.size(); }

 private:
  std::string_view rest_;
  bool is_whole_ = true;
};

inline std::string little_endian(std::uint64_t value, std::size_t size = 4) {
  std::string bytes;
  for (; bytes.size() < size; value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

}  // namespace minphp::phar
