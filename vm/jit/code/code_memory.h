// Memory for machine code, in which no page is ever both writable and executable. Code is only added, never changed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace minphp::jit {

class CodeMemory {
 public:
  static constexpr std::uint32_t bytes = 32U << 20;

  CodeMemory();
  CodeMemory(const CodeMemory&) = delete;
  CodeMemory& operator=(const CodeMemory&) = delete;
  ~CodeMemory();

  // False if the system has refused it.
  [[nodiscard]] bool is_usable() const { return start_ != nullptr; }
  [[nodiscard]] std::size_t used() const;
  // Where the next code will run.
  [[nodiscard]] const std::uint8_t* end() const { return end_; }
  [[nodiscard]] bool contains(const void* code) const {
    return reinterpret_cast<std::uintptr_t>(code) - reinterpret_cast<std::uintptr_t>(start_) < bytes;
  }

  // False if there is no room, or the system refuses.
  bool append(std::span<const std::uint8_t> code);

 private:
  std::uint8_t* start_ = nullptr;
  std::uint8_t* end_ = nullptr;
};

}  // namespace minphp::jit
