#include "vm/jit/x64/code_memory.h"

#include <cstring>

#include "base/platform/memory.h"
#include "lang/values/counted.h"
#include "vm/engine/forks.h"

namespace minphp {

// Anonymous memory takes no descriptor, and is what perf looks up in a map.
CodeMemory::CodeMemory() : forks_seen_(forks_on_either_side()) {
  void* writable = platform::map_shared(bytes);
  if (writable == nullptr) return;
  writable_ = static_cast<std::uint8_t*>(writable);
  // Within reach of the engine's own code, calls into it are direct. The system chooses if that place is taken.
  constexpr std::uintptr_t places = 16;
  const std::uintptr_t own_code = reinterpret_cast<std::uintptr_t>(&destroy_or_suspect) / bytes;
  const std::uintptr_t place = own_code + 40 + (reinterpret_cast<std::uintptr_t>(writable) / bytes % places);
  executable_ = static_cast<std::uint8_t*>(
      platform::map_executable_view(writable, bytes, reinterpret_cast<void*>(place * bytes)));
}

bool CodeMemory::make_writable() {
  const std::uint32_t forks = forks_on_either_side();
  if (forks == forks_seen_) return true;
  const CodeMemory copy;
  if (!copy.is_usable()) return false;
  std::memcpy(copy.writable(0), writable(0), common_end);
  std::memcpy(copy.writable(bytes / 2), writable(bytes / 2), rare_end - (bytes / 2));
  const auto replace = [](std::uint8_t* old, std::uint8_t* fresh) {
    return platform::redirect_mapping(old, fresh, bytes);
  };
  if (!replace(writable_, copy.writable_) || !replace(executable_, copy.executable_)) return false;
  forks_seen_ = forks;
  return true;
}

CodeMemory::~CodeMemory() {
  if (writable_ != nullptr) platform::unmap(writable_, bytes);
  if (executable_ != nullptr) platform::unmap(executable_, bytes);
}

}  // namespace minphp
