#include "vm/jit/x64/code_memory.h"

#include <sys/mman.h>

#include "lang/values/counted.h"

namespace minphp {

// Anonymous memory takes no descriptor, and is what perf looks up in a map.
CodeMemory::CodeMemory() {
  void* writable = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (writable == MAP_FAILED) return;
  writable_ = static_cast<std::uint8_t*>(writable);
  // Within reach of the engine's own code, calls into it are direct. The system chooses if that place is taken.
  constexpr std::uintptr_t places = 16;
  const std::uintptr_t own_code = reinterpret_cast<std::uintptr_t>(&destroy) / bytes;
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

CodeMemory::~CodeMemory() {
  if (writable_ != nullptr) munmap(writable_, bytes);
  if (executable_ != nullptr) munmap(executable_, bytes);
}

}  // namespace minphp
