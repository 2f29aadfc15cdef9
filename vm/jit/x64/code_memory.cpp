#include "vm/jit/x64/code_memory.h"

#include <sys/mman.h>

namespace minphp {

// Anonymous memory takes no descriptor, and is what perf looks up in a map.
CodeMemory::CodeMemory() {
  void* writable = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (writable == MAP_FAILED) return;
  writable_ = static_cast<std::uint8_t*>(writable);
  // With an old size of 0, this maps the same pages a second time.
  void* executable = mremap(writable, 0, bytes, MREMAP_MAYMOVE);
  if (executable == MAP_FAILED) return;
  if (mprotect(executable, bytes, PROT_READ | PROT_EXEC) == 0) {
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
