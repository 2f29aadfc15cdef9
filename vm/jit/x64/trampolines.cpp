// The code that leads from C++ into compiled blocks and back.
#include <cstring>

#include "vm/jit/x64/layout.h"
#include "vm/jit/x64/runtime.h"

namespace minphp {

Jit::Trampolines write_trampolines(CodeMemory& memory) {
  using namespace x86;
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  Assembler a(&holder);
  const auto here = [&] { return memory.address(memory.common_end + static_cast<std::uint32_t>(a.offset())); };
  constexpr std::array saved{rbx, rbp, r12, r13, r14, r15};
  Jit::Trampolines result{};

  result.enter = reinterpret_cast<decltype(result.enter)>(const_cast<void*>(here()));
  for (const Gpq& each : saved) a.push(each);
  a.sub(rsp, layout::native_frame_bytes);
  a.mov(vm_register, rdi);
  a.mov(qword_ptr(rsp), rdi);
  a.mov(frame_register, rsi);
  a.jmp(rdx);

  result.stop = here();
  a.mov(rax, MINPHP_VM(qword, jit));
  a.mov(MINPHP_FIELD(qword, rax, Jit, exit_pc), 0);
  result.exit = here();
  a.add(rsp, layout::native_frame_bytes);
  for (std::size_t i = saved.size(); i-- > 0;) a.pop(saved[i]);
  a.ret();

  result.transfer = here();
  a.mov(rdi, vm_register);
  a.mov(rsi, rax);
  a.mov(rax, asmjit::imm(Jit::transfer));
  a.call(rax);
  a.mov(frame_register, MINPHP_VM(qword, frame));
  a.jmp(rax);

  // The block may go on with what its registers hold.
  result.stub = here();
  a.pop(rdx);
  const auto spill = [](std::size_t index) { return qword_ptr(rsp, layout::spills + static_cast<int>(8 * index)); };
  for (std::size_t i = 0; i < first_lasting; ++i) a.mov(spill(i), value_registers[i]);
  for (std::size_t i = 0; i < LocalFacts::register_count; ++i) a.movsd(spill(first_lasting + i), float_register(i));
  a.mov(rdi, vm_register);
  a.mov(rsi, frame_register);
  a.mov(rax, asmjit::imm(Jit::hit_stub));
  a.call(rax);
  for (std::size_t i = 0; i < first_lasting; ++i) a.mov(value_registers[i], spill(i));
  for (std::size_t i = 0; i < LocalFacts::register_count; ++i) a.movsd(float_register(i), spill(first_lasting + i));
  a.jmp(rax);

  std::memcpy(memory.writable(memory.common_end), a.bufferData(), a.offset());
  memory.common_end += static_cast<std::uint32_t>(a.offset());
  return result;
}

}  // namespace minphp
