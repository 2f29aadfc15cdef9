// The code that leads from C++ into compiled blocks and back.
#include <cstring>

#include "vm/jit/x64/layout.h"
#include "vm/jit/x64/runtime.h"

namespace minphp {

Trampolines write_trampolines(CodeCache& cache) {
  using namespace x86;
  CodeMemory& memory = cache.memory;
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  Assembler a(&holder);
  const auto here = [&] { return memory.address(memory.common_end + static_cast<std::uint32_t>(a.offset())); };
  constexpr std::array saved{rbx, rbp, r12, r13, r14, r15};
  Trampolines result{};

  result.enter = reinterpret_cast<decltype(result.enter)>(const_cast<void*>(here()));
  for (const Gpq& each : saved) a.push(each);
  a.sub(rsp, layout::native_frame_bytes);
  a.mov(vm_register, rdi);
  a.mov(qword_ptr(rsp), rdi);
  a.mov(byte_ptr(rsp, layout::is_carried), cl);
  a.mov(rax, MINPHP_VM(qword, machine_code.activations.innermost));
  a.mov(qword_ptr(rsp, layout::outer_activation), rax);
  a.mov(MINPHP_VM(qword, machine_code.activations.innermost), rsp);
  a.mov(frame_register, rsi);
  a.jmp(rdx);

  const auto leave = [&] {
    a.mov(rcx, qword_ptr(rsp, layout::outer_activation));
    a.mov(MINPHP_VM(qword, machine_code.activations.innermost), rcx);
    a.add(rsp, layout::native_frame_bytes);
    for (std::size_t i = saved.size(); i-- > 0;) a.pop(saved[i]);
    a.ret();
  };
  result.stop = here();
  a.xor_(eax, eax);
  leave();

  result.exit = here();
  a.mov(rax, MINPHP_VM(qword, machine_code.jit));
  a.mov(rax, MINPHP_FIELD(qword, rax, Jit, exit_pc));
  leave();

  result.come_back = here();
  a.mov(rcx, MINPHP_VM(qword, machine_code.jit));
  a.mov(rax, MINPHP_FIELD(qword, rcx, Jit, returning.payload));
  a.mov(edx, MINPHP_FIELD(dword, rcx, Jit, returning.tag));
  a.jmp(MINPHP_FIELD(qword, rcx, Jit, returning.code));

  result.builtin = here();
  a.mov(rdi, vm_register);
  a.lea(rcx, ptr(rsp, layout::values));
  a.movzx(r8d, byte_ptr(rsp, layout::is_carried));
  a.mov(rax, asmjit::imm(Jit::finish_builtin));
  a.call(rax);
  a.mov(frame_register, MINPHP_VM(qword, frame));
  a.jmp(rax);

  result.callee = here();
  const asmjit::Label transfer = a.newLabel();
  a.test(rax, rax);
  a.short_().jz(transfer);
  a.mov(rcx, MINPHP_VM(qword, frame));
  a.mov(rsi, MINPHP_FIELD(qword, rcx, Frame, function));
  a.cmp(rax, MINPHP_FIELD(qword, rsi, Function, entry));
  a.short_().jne(transfer);
  // A hidden function returns to its built-in.
  a.cmp(frame_register, MINPHP_FIELD(qword, rcx, Frame, caller));
  a.short_().jne(transfer);
  a.test(MINPHP_FIELD(dword, rcx, Frame, flags),
         Frame::IsGenerator | Frame::IsScript | Frame::HasExtras | Frame::AsksPresence);
  a.short_().jnz(transfer);
  a.or_(MINPHP_FIELD(dword, rcx, Frame, flags), Frame::HasCompiledCaller);
  a.mov(MINPHP_FIELD(qword, rcx, Frame, compiled_return), rdx);
  a.mov(rsi, MINPHP_FIELD(qword, rsi, Function, compiled_entry));
  a.test(rsi, rsi);
  a.short_().jz(transfer);
  a.sub(MINPHP_VM(dword, limits.budget), 1);
  a.short_().jle(transfer);
  a.mov(frame_register, rcx);
  a.jmp(rsi);

  a.bind(transfer);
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
  a.mov(rcx, asmjit::imm(&cache));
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
