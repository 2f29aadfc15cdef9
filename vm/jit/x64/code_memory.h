// Memory for machine code, mapped twice so that no page is both writable and executable.
#pragma once

#include <cstddef>
#include <cstdint>

namespace minphp {

// Common paths fill the first half and rare ones the second, so that the common ones lie close together.
class CodeMemory {
 public:
  static constexpr std::uint32_t bytes = 32U << 20;

  CodeMemory();
  CodeMemory(const CodeMemory&) = delete;
  CodeMemory& operator=(const CodeMemory&) = delete;
  ~CodeMemory();

  // False if the system has refused it.
  [[nodiscard]] bool is_usable() const { return executable_ != nullptr; }
  // A block is far smaller than the room that this asks for.
  [[nodiscard]] bool has_room() const { return common_end + margin < bytes / 2 && rare_end + margin < bytes; }
  [[nodiscard]] const void* address(std::uint32_t offset) const { return executable_ + offset; }
  [[nodiscard]] std::uint32_t offset_of(const void* address) const {
    return static_cast<std::uint32_t>(static_cast<const std::uint8_t*>(address) - executable_);
  }
  [[nodiscard]] std::uint8_t* writable(std::uint32_t offset) const { return writable_ + offset; }

  [[nodiscard]] bool contains(const void* code) const {
    return reinterpret_cast<std::uintptr_t>(code) - reinterpret_cast<std::uintptr_t>(executable_) < bytes;
  }
  [[nodiscard]] std::size_t used() const { return std::size_t{common_end} + rare_end - (bytes / 2); }
  // Must come before any write. A fork() leaves two processes with the same pages, so each moves to a copy of them
  // first. False if the system refuses that.
  bool make_writable();

  std::uint32_t common_end = 0;
  std::uint32_t rare_end = bytes / 2;

 private:
  static constexpr std::uint32_t margin = 256U << 10;

  std::uint8_t* executable_ = nullptr;
  std::uint8_t* writable_ = nullptr;
  std::uint32_t forks_seen_;
};

}  // namespace minphp
