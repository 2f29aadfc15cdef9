#include "vm/jit/forking.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "vm/jit/x64/runtime.h"

namespace minphp {

pid_t fork_with_own_code(Vm& vm) {
  const Jit* jit = vm.states.find<Jit>();
  if (jit == nullptr || !jit->memory.is_usable()) return fork();
  const CodeMemory& memory = jit->memory;
  constexpr std::size_t bytes = CodeMemory::bytes;
  // The copy is made first, because the parent may patch its code as soon as fork() returns.
  const CodeMemory copy;
  if (!copy.is_usable()) return -1;
  std::memcpy(copy.writable(0), memory.writable(0), memory.common_end);
  std::memcpy(copy.writable(bytes / 2), memory.writable(bytes / 2), memory.rare_end - (bytes / 2));
  const pid_t child = fork();
  if (child != 0) return child;
  // With an old size of 0, this maps the same pages again, with the same protection.
  const auto replace = [](const void* old, const void* fresh) {
    return mremap(const_cast<void*>(fresh), 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, old) != MAP_FAILED;
  };
  if (!replace(memory.writable(0), copy.writable(0)) || !replace(memory.address(0), copy.address(0))) _exit(255);
  return 0;
}

}  // namespace minphp
