#include "vm/jit/code/code_memory.h"

#include <cstring>
#include <utility>

#include "base/platform/memory.h"
#include "lang/values/counted.h"

namespace minphp::jit {

// Anonymous memory takes no descriptor, and is what perf looks up in a map.
CodeMemory::CodeMemory() {
  // Within reach of the engine's own code, calls into it are direct. The system chooses if that place is taken.
  constexpr std::uintptr_t places = 16;
  const std::uintptr_t own_code = reinterpret_cast<std::uintptr_t>(&destroy_or_suspect) / bytes;
  const std::uintptr_t place = own_code + 40 + (reinterpret_cast<std::uintptr_t>(this) / sizeof *this % places);
  start_ = static_cast<std::uint8_t*>(platform::map_for_code(bytes, reinterpret_cast<void*>(place * bytes)));
  if (start_ == nullptr) return;
  // The first page stays empty and executable. So the system always sees two mappings, and append() only moves the
  // border between them, which it cannot refuse for their number.
  end_ = start_ + platform::page_bytes();
  if (!platform::set_executable(start_, platform::page_bytes(), true))
    platform::unmap(std::exchange(start_, nullptr), bytes);
}

CodeMemory::~CodeMemory() {
  if (start_ != nullptr) platform::unmap(start_, bytes);
}

std::size_t CodeMemory::used() const { return start_ == nullptr ? 0 : end_ - start_ - platform::page_bytes(); }

bool CodeMemory::append(std::span<const std::uint8_t> code) {
  constexpr std::size_t alignment = 16;
  const std::size_t page = platform::page_bytes();
  std::uint8_t* const first_page = end_ - ((end_ - start_) % page);
  if (code.size() + (2 * page) > static_cast<std::size_t>(start_ + bytes - end_)) return false;
  if (first_page != end_ && !platform::set_executable(first_page, page, false)) return false;
  std::memcpy(end_, code.data(), code.size());
  __builtin___clear_cache(reinterpret_cast<char*>(end_), reinterpret_cast<char*>(end_ + code.size()));
  end_ += (code.size() + alignment - 1) & ~(alignment - 1);
  return platform::set_executable(first_page, end_ - first_page, true);
}

}  // namespace minphp::jit
