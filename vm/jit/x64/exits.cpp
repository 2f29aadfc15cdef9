// The ways out of a block: guards, jumps to other blocks, and calls into C++.
#include <algorithm>

#include "vm/interpreter/interpreter.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;

// Gives `pc` only if the block can go on as if nothing had happened.
Instruction* serve_for_block(Vm* vm, Instruction* pc, const CodeCache* cache) {
  const std::uint64_t destructors = vm->destructors.run_count;
  if (serve_safe_point(*vm, pc) == nullptr) return nullptr;
  if (vm->failed() || cache->is_retired()) return pc + 1;
  return vm->destructors.run_count != destructors && vm->frame->function->jit_records->is_exposed ? pc + 1 : pc;
}

// A jump to a jump forward goes straight on.
Instruction* past_jumps(Instruction* target) {
  while (target->op == Op::Jump && target->a > 0) target = jump_from(target, target->a);
  return target;
}

}  // namespace

std::uint32_t BlockCompiler::here() const {
  return (is_in_rare_code_ ? cache_.memory.rare_end : cache_.memory.common_end) +
         static_cast<std::uint32_t>(a_.offset());
}

std::size_t BlockCompiler::add_exit(const Stub& stub) {
  exits_.push_back({a_.newLabel(), cache_.add_stub(stub)});
  return exits_.size() - 1;
}

// The label is in the other section, or not bound yet, so the jump has the long form that patching needs.
void BlockCompiler::jump_to_stub(std::optional<Condition> condition, std::size_t exit) {
  condition ? a_.long_().j(*condition, exits_[exit].label) : a_.long_().jmp(exits_[exit].label);
  cache_.stubs[exits_[exit].stub].sites.push_back(here());
}

void BlockCompiler::jump_to_code(std::optional<Condition> condition, const void* code) {
  if (condition) a_.db(0x0f);
  a_.db(condition ? 0x80 | static_cast<std::uint8_t>(*condition) : 0xe9);
  a_.dd(cache_.memory.offset_of(code) - (here() + 4));
}

void BlockCompiler::retry(Condition condition) {
  if (!now_.retry) {
    now_.retry =
        add_exit({Stub::Kind::Retry, static_cast<std::uint8_t>(depth_ + 1), &function_, pc_, now_.facts_before});
  }
  jump_to_stub(condition, *now_.retry);
}

void BlockCompiler::general(Condition condition) {
  if (!now_.general) now_.general = add_exit({Stub::Kind::General, 0, &function_, pc_, now_.facts_before});
  jump_to_stub(condition, *now_.general);
}

void BlockCompiler::go_to(Instruction* target, std::optional<Condition> condition) {
  target = past_jumps(target);
  if (const LocalFacts homes = homes_at(target); !is_at_home(homes)) {
    if (condition) return void(a_.j(*condition, rarely([this, target] { go_to(target); })));
    go_home(homes);
  }
  Facts facts = facts_;
  for (std::size_t i = 0; i < Facts::tracked; ++i) {
    if (((local_.dead >> i) & 1) != 0) facts.tags[i] = fact::unknown;
  }
  go_to(function_, target, facts, condition);
}

void BlockCompiler::go_to(Function& function, Instruction* target, Facts facts, std::optional<Condition> condition) {
  for (Fact& known : facts.tags) known = fact::loosened(known);
  if (const void* code = jit_.find_version(function, target, facts)) return jump_to_code(condition, code);
  jump_to_stub(condition, add_exit({Stub::Kind::Jump, 0, &function, target, facts}));
}

BlockCompiler::Outcome BlockCompiler::branch(Truth truth, std::initializer_list<Input> operands) {
  const auto is_owner = [](const Input& each) { return each.is_temporary && each.may_be_counted(); };
  std::optional<Gp> kept;
  if (truth.condition && std::ranges::any_of(operands, is_owner)) {
    unpin_caches();
    a_.set(*truth.condition, (kept = allocate())->r8());
  }
  for (const Input& operand : operands) consume(operand);
  if (kept || !truth.condition) finish();
  const bool is_negated = (pc_->mode & jump_mode::negated) != 0;
  Instruction* const target = jump_from(pc_, pc_->a);
  if (!truth.condition) {
    go_to(truth.answer != is_negated ? target : next());
    return Outcome::Ended;
  }
  if (kept) a_.test(kept->r8(), kept->r8());
  const Condition condition = kept ? Condition::kNE : *truth.condition;
  go_home(homes_at(past_jumps(target)));
  const std::size_t earlier = exits_.size();
  go_to(target, is_negated ? negateCond(condition) : condition);
  go_to(next());
  if (exits_.size() == earlier + 2)
    cache_.stubs[exits_[earlier].stub].otherwise = &cache_.stubs[exits_[earlier + 1].stub];
  return Outcome::Ended;
}

void BlockCompiler::defer() {
  jump_to_stub(std::nullopt, add_exit({Stub::Kind::Continue, 0, &function_, pc_, facts_, local_}));
}

BlockCompiler::Label BlockCompiler::rarely(std::function<void()> emit) {
  const Label label = a_.newLabel();
  rare_code_.emplace_back([this, label, emit = std::move(emit), pc = pc_, facts = facts_, local = local_, now = now_] {
    pc_ = pc;
    facts_ = facts;
    local_ = local;
    now_ = now;
    a_.bind(label);
    emit();
  });
  return label;
}

void BlockCompiler::tick() {
  // The first version of the instruction has counted already.
  if (has_samples_ && start_kind_ >= Stub::Kind::Retry) return;
  const Label back = a_.newLabel();
  a_.sub(MINPHP_VM(dword, limits.budget), 1);
  a_.jle(rarely([this, back] {
    synchronize();
    a_.mov(rdi, vm_register);
    a_.mov(rsi, asmjit::imm(pc_));
    a_.mov(rdx, asmjit::imm(&cache_));
    call_preserving(serve_for_block);
    a_.test(rax, rax);
    jump_to_code(Condition::kZ, cache_.trampolines.stop);
    a_.mov(rcx, asmjit::imm(pc_));
    a_.cmp(rax, rcx);
    a_.je(back);
    transfer_to(pc_);
  }));
  a_.bind(back);
}

// Whatever has failed has synchronized first.
void BlockCompiler::check_failure() {
  a_.cmp(MINPHP_VM(byte, failures.kind), 0);
  a_.jne(rarely([this] { transfer_to(pc_); }));
}

void BlockCompiler::transfer_to(const Instruction* pc) {
  a_.mov(rax, asmjit::imm(pc));
  jump_to_code(std::nullopt, cache_.trampolines.transfer);
}

// Compiled code keeps these up to date only for C++ to see. It may overwrite rax.
void BlockCompiler::synchronize() {
  if (now_.is_leaving) {
    a_.mov(rax, MINPHP_FRAME(qword, caller));
    a_.mov(MINPHP_VM(qword, frame), rax);
    return;
  }
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  a_.mov(MINPHP_VM(qword, frame), frame_register);
}

void BlockCompiler::emit_call(const void* function) {
  constexpr std::uint32_t call_bytes = 5;
  const std::int64_t distance = reinterpret_cast<std::intptr_t>(function) -
                                reinterpret_cast<std::intptr_t>(cache_.memory.address(here() + call_bytes));
  if (fits_immediate(distance)) {
    a_.db(0xe8);
    a_.dd(static_cast<std::uint32_t>(distance));
  } else {
    a_.mov(rax, asmjit::imm(function));
    a_.call(rax);
  }
}

void BlockCompiler::call_address(const void* function) {
  emit_call(function);
  std::fill_n(local_.integers.begin(), first_lasting, 0);
  local_.floats.fill(0);
}

void BlockCompiler::call_address_preserving(const void* function) {
  const auto for_each_live = [this](auto move) {
    for (std::size_t i = 0; i < LocalFacts::register_count; ++i) {
      const auto spill = [](std::size_t index) { return qword_ptr(rsp, layout::spills + static_cast<int>(8 * index)); };
      if (i < first_lasting && (local_.integers[i] != 0 || ((now_.pinned >> i) & 1) != 0))
        move(Inst::kIdMov, spill(i), value_registers[i]);
      if (local_.floats[i] != 0 || ((now_.pinned_floats >> i) & 1) != 0)
        move(Inst::kIdMovsd, spill(first_lasting + i), float_register(i));
    }
  };
  for_each_live([this](asmjit::InstId move, const Mem& spill, const Reg& live) { a_.emit(move, spill, live); });
  emit_call(function);
  for_each_live([this](asmjit::InstId move, const Mem& spill, const Reg& live) { a_.emit(move, live, spill); });
}

void BlockCompiler::store_pointer(const Mem& to, const void* pointer, const Gp& scratch) {
  if (fits_immediate(reinterpret_cast<std::intptr_t>(pointer))) {
    a_.mov(to, asmjit::imm(pointer));
  } else {
    a_.mov(scratch, asmjit::imm(pointer));
    a_.mov(to, scratch);
  }
}

// It may overwrite rdi.
void BlockCompiler::compare_pointer(const Mem& at, const void* pointer) {
  if (fits_immediate(reinterpret_cast<std::intptr_t>(pointer))) {
    a_.cmp(at, asmjit::imm(pointer));
  } else {
    a_.mov(rdi, asmjit::imm(pointer));
    a_.cmp(at, rdi);
  }
}

}  // namespace minphp
