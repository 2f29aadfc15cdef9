#include "vm/jit/x64/code_memory.h"

#include <asmjit/core.h>

namespace minphp {

CodeMemory::CodeMemory() {
  asmjit::VirtMem::DualMapping mapping{};
  if (asmjit::VirtMem::allocDualMapping(&mapping, bytes, asmjit::VirtMem::MemoryFlags::kAccessRWX) != asmjit::kErrorOk)
    return;
  executable_ = static_cast<std::uint8_t*>(mapping.rx);
  writable_ = static_cast<std::uint8_t*>(mapping.rw);
}

CodeMemory::~CodeMemory() {
  asmjit::VirtMem::DualMapping mapping{executable_, writable_};
  if (is_usable()) asmjit::VirtMem::releaseDualMapping(&mapping, bytes);
}

}  // namespace minphp
