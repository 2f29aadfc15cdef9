#include "vm/jit/x64/code_memory.h"

#include <sys/mman.h>

#include <cstring>

#include "lang/values/counted.h"
#include "vm/engine/forks.h"

namespace minphp {

// Anonymous memory takes no descriptor, and is what perf looks up in a map.
CodeMemory::CodeMemory() : forks_seen_(forks_on_either_side()) {
  void* writable = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (writable == MAP_FAILED) return;
  writable_ = static_cast<std::uint8_t*>(writable);
  // Within reach of the engine's own code, calls into it are direct. The system chooses if that place is taken.
  constexpr std::uintptr_t places = 16;
  const std::uintptr_t own_code = reinterpret_cast<std::uintptr_t>(&destroy_or_suspect) / bytes;
  const std::uintptr_t place = own_code + 40 + (reinterpret_cast<std::uintptr_t>(writable) / bytes % places);
  void* executable = mmap(reinterpret_cast<void*>(place * bytes), bytes, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (executable == MAP_FAILED) return;
  // With an old size of 0, this maps the same pages a second time.
  if (mremap(writable, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, executable) != MAP_FAILED &&
      mprotect(executable, bytes, PROT_READ | PROT_EXEC) == 0) {
    executable_ = static_cast<std::uint8_t*>(executable);
  } else {
    munmap(executable, bytes);
  }
}

bool CodeMemory::make_writable() {
  const std::uint32_t forks = forks_on_either_side();
  if (forks == forks_seen_) return true;
  const CodeMemory copy;
  if (!copy.is_usable()) return false;
  std::memcpy(copy.writable(0), writable(0), common_end);
  std::memcpy(copy.writable(bytes / 2), writable(bytes / 2), rare_end - (bytes / 2));
  const auto replace = [](std::uint8_t* old, std::uint8_t* fresh) {
    return mremap(fresh, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, old) != MAP_FAILED;
  };
  if (!replace(writable_, copy.writable_) || !replace(executable_, copy.executable_)) return false;
  forks_seen_ = forks;
  return true;
}

CodeMemory::~CodeMemory() {
  if (writable_ != nullptr) munmap(writable_, bytes);
  if (executable_ != nullptr) munmap(executable_, bytes);
}

}  // namespace minphp
