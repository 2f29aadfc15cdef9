// Copies, arithmetic, and the built-ins that need no frame.
#include <bit>

#include "vm/interpreter/caches.h"
#include "vm/interpreter/joining.h"
#include "vm/interpreter/steps.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;
using Operator = BinaryOperator;

Reference* share_cell(Vm* vm, Value* slot) { return Ref<Reference>(&cell_of(*slot).make_reference(vm->heap)).leak(); }

bool append_bytes(const Value* text, const Value* tail) { return append_in_place(*text, *tail); }

}  // namespace

BlockCompiler::Outcome BlockCompiler::copy() {
  const Source value = pc_->op == Op::CopyCached ? constant(cache_of<Value>(pc_)) : any(pc_->kind_b(), pc_->b);
  if (!value.is_plain()) return Outcome::Unsupported;
  give_copy(value);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::make_reference() {
  const bool is_place = facts_.of(pc_->b) == tag::place;
  if (!is_place && pc_->kind_b() != OperandKind::Local) return Outcome::Unsupported;
  a_.mov(rdi, vm_register);
  a_.lea(rsi, slot_at(pc_->b));
  call(share_cell);
  if (!is_place && facts_.of(pc_->b) != tag::alias) learn(pc_->b, fact::unknown);
  forget_variables();
  give_scratch(tag::reference);
  return Outcome::Next;
}

// The value stays in C too.
BlockCompiler::Outcome BlockCompiler::assign_and_keep() {
  Source value = any(pc_->kind_c(), pc_->c);
  const Fact old = facts_.of(pc_->a);
  if (pc_->kind_a() != OperandKind::Local || !value.is_plain() || !pc_->has(Instruction::keeps_result))
    return Outcome::Unsupported;
  // A typed reference could change the value.
  if (fact::widened(old) == fact::unknown) {
    a_.cmp(tag_at(slot_at(pc_->a)), tag::of(Type::Reference));
    general(Condition::kAE);
    facts_.set(pc_->a, fact::direct);
  }
  value.is_temporary = false;
  give_copy(value);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::step() { return step_in(b()); }

BlockCompiler::Outcome BlockCompiler::step_in(const Source& target) {
  if (!target.is(Type::Int)) return Outcome::Unsupported;
  const auto kind = pc_->mode_as<StepKind>();
  const Gp old = payload(target);
  const Gp stepped = allocate();
  a_.mov(stepped, old);
  a_.add(stepped, steps_up(kind) ? 1 : -1);
  general(Condition::kO);
  a_.mov(target.at, stepped);
  if (target.slot != 0) {
    forget_slot(target.slot);
    local_.integers[std::ranges::find(value_registers, stepped) - value_registers.begin()] = target.slot;
  } else {
    forget_payloads();
  }
  give(tag::integer, gives_old_value(kind) ? old : stepped);
  return Outcome::Next;
}

Gp BlockCompiler::divide(const Source& left, const Source& right, bool gives_remainder) {
  const Gp x = payload(left);
  const std::int64_t divisor = right.is_constant ? right.sample->as_int() : 0;
  const Gp y = divisor > 1 ? Gp(rcx) : payload(right);
  const Gp result = allocate();
  const auto divide_signed = [this, x, y, result, gives_remainder] {
    a_.mov(rax, x);
    a_.cqo(rdx, rax);
    a_.idiv(rdx, rax, y);
    a_.mov(result, gives_remainder ? rdx : rax);
  };
  if (divisor <= 1) {
    a_.test(y, y);
    general(Condition::kLE);
    divide_signed();
    return result;
  }
  const Label done = a_.newLabel();
  a_.mov(rcx, divisor);
  a_.test(x, x);
  a_.js(rarely([this, divide_signed, done] {
    divide_signed();
    a_.jmp(done);
  }));
  const int bits = std::bit_width(static_cast<std::uint64_t>(divisor - 1));
  if (std::has_single_bit(static_cast<std::uint64_t>(divisor))) {
    gives_remainder ? a_.lea(result, ptr(rcx, -1)) : a_.mov(result, x);
    gives_remainder ? a_.and_(result, x) : a_.shr(result, bits);
  } else {
    // Multiplying by the reciprocal, rounded up, is exact for dividends below 2^63.
    a_.mov(rax, static_cast<std::uint64_t>((__uint128_t{1} << (63 + bits)) / divisor) + 1);
    a_.mul(rdx, rax, x);
    a_.shr(rdx, bits - 1);
    if (gives_remainder) a_.imul(rdx, rcx);
    a_.mov(result, gives_remainder ? x : Gp(rdx));
    if (gives_remainder) a_.sub(result, rdx);
  }
  a_.bind(done);
  return result;
}

std::optional<Gp> BlockCompiler::integer_operation(Operator operation, const Source& left, const Source& right) {
  if (operation == Operator::Modulo) return divide(left, right, true);
  if (operation == Operator::Divide || operation == Operator::Power || operation > Operator::BitXor)
    return std::nullopt;
  const bool is_shift = operation == Operator::ShiftLeft || operation == Operator::ShiftRight;
  const std::int64_t number = right.is_constant ? right.sample->as_int() : 0;
  const bool is_immediate = right.is_constant && (is_shift ? number >= 0 && number < 64 : fits_immediate(number));
  const Gp x = payload(left);
  const bool keeps_low_half = operation == Operator::BitAnd && right.is_constant && number == UINT32_MAX;
  asmjit::Operand y = is_immediate || keeps_low_half ? asmjit::Operand(asmjit::imm(number)) : payload(right);
  const Gp result = allocate();
  if (keeps_low_half) {
    a_.mov(result.r32(), x.r32());
    return result;
  }
  if (is_shift && !is_immediate) {
    a_.mov(rcx, y.as<Gp>());
    a_.cmp(rcx, 64);
    general(Condition::kAE);
    y = cl;
  }
  constexpr asmjit::InstId instructions[] = {Inst::kIdAdd, Inst::kIdSub, Inst::kIdImul, 0,           0,           0,
                                             Inst::kIdShl, Inst::kIdSar, Inst::kIdAnd,  Inst::kIdOr, Inst::kIdXor};
  a_.mov(result, x);
  a_.emit(instructions[static_cast<std::size_t>(operation)], result, y);
  if (operation <= Operator::Multiply) general(Condition::kO);
  return result;
}

Xmm BlockCompiler::float_operation(Operator operation, const Source& left, const Source& right) {
  const Xmm x = as_float(left);
  const Xmm y = as_float(right);
  if (operation == Operator::Divide) {
    a_.xorps(xmm0, xmm0);
    a_.ucomisd(y, xmm0);
    general(Condition::kE);
  }
  constexpr asmjit::InstId instructions[] = {Inst::kIdAddsd, Inst::kIdSubsd, Inst::kIdMulsd, Inst::kIdDivsd};
  const Xmm result = allocate_float();
  a_.movaps(result, x);
  a_.emit(instructions[static_cast<std::size_t>(operation)], result, y);
  return result;
}

BlockCompiler::Outcome BlockCompiler::arithmetic() {
  const auto operation = static_cast<Operator>(pc_->mode & ~operands_swapped);
  const Source left = b();
  const Source right = c();
  const bool are_ints = left.is(Type::Int) && right.is(Type::Int);
  if (!left.is_number() || !right.is_number() ||
      (are_ints ? operation == Operator::Divide : operation > Operator::Divide)) {
    return Outcome::Unsupported;
  }
  const std::optional<Gp> integer = are_ints ? integer_operation(operation, left, right) : std::nullopt;
  const Xmm real = are_ints ? xmm0 : float_operation(operation, left, right);
  consume(left);
  consume(right);
  are_ints ? give(tag::integer, integer) : give_float(real);
  return Outcome::Next;
}

// Only where the target keeps its type, which any declaration of it then allows.
BlockCompiler::Outcome BlockCompiler::modify(const Source& target, const Source& operand) {
  const auto operation = pc_->mode_as<Operator>();
  const bool keeps = pc_->has(Instruction::keeps_result);
  if (operation == Operator::Concat && !keeps) return append(target, operand);
  if (target.is(Type::Float) && operand.is_number() && operation <= Operator::Divide) {
    a_.movsd(target.at, float_operation(operation, target, operand));
  } else if (const auto result = target.is(Type::Int) && operand.is(Type::Int)
                                     ? integer_operation(operation, target, operand)
                                     : std::nullopt) {
    a_.mov(target.at, *result);
  } else {
    return Outcome::Unsupported;
  }
  target.slot != 0 ? forget_slot(target.slot) : forget_payloads();
  consume(operand);
  if (keeps) {
    put(slot_at(pc_->c), target, true);
    learn(pc_->c, target.known);
  }
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::append(const Source& target, const Source& tail) {
  if (target.known != tag::string || !tail.is(Type::String)) return Outcome::Unsupported;
  if (tail.sample->as_string().size() == 1 && depth_ == 0) {
    const Gp text = payload(target);
    const Gp byte = payload(tail);
    a_.cmp(dword_ptr(byte, MemoryLayout::string_size), 1);
    retry(Condition::kNE);
    a_.cmp(dword_ptr(text), 1);
    general(Condition::kNE);
    a_.mov(ecx, dword_ptr(text, MemoryLayout::string_size));
    a_.cmp(ecx, dword_ptr(text, MemoryLayout::string_capacity));
    general(Condition::kAE);
    a_.movzx(edx, byte_ptr(byte, StringData::header_bytes));
    a_.mov(word_ptr(text, rcx, 0, StringData::header_bytes), dx);
    a_.add(ecx, 1);
    a_.mov(dword_ptr(text, MemoryLayout::string_size), ecx);
    a_.mov(dword_ptr(text, MemoryLayout::string_hash), 0);
  } else {
    a_.lea(rdi, target.at);
    tail.is_constant ? a_.mov(rsi, asmjit::imm(tail.sample)) : a_.lea(rsi, tail.at);
    call(append_bytes);
    a_.test(al, al);
    general(Condition::kZ);
  }
  consume(tail);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::cast() {
  const Source value = b();
  const auto kind = pc_->mode_as<CastKind>();
  if ((kind == CastKind::Int && value.is(Type::Int)) || (kind == CastKind::String && value.is(Type::String))) {
    give_copy(value);
  } else if (kind == CastKind::Int && (value.is(Type::True) || value.is(Type::False))) {
    const Gp result = allocate();
    a_.mov(result, value.is(Type::True) ? 1 : 0);
    consume(value);
    give(tag::integer, result);
  } else if (kind == CastKind::Float && value.is_number()) {
    const Xmm number = as_float(value);
    consume(value);
    give_float(number);
  } else if (kind == CastKind::Int && value.is(Type::Float)) {
    const Gp result = allocate();
    a_.cvttsd2si(result, as_float(value));
    // What does not fit becomes the lowest integer, the one number from which 1 cannot be taken.
    a_.cmp(result, 1);
    general(Condition::kO);
    consume(value);
    give(tag::integer, result);
  } else {
    return Outcome::Unsupported;
  }
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::intrinsic() {
  const Op op = pc_->op;
  const ListedOperand* list = operand_list(*pc_, 1);
  const Source x = typed(list[0].kind(), list[0].offset());
  const Source y = pc_->mode == 2 ? typed(list[1].kind(), list[1].offset()) : Source{.known = tag::integer};
  const bool are_ints = x.is(Type::Int) && y.is(Type::Int);
  Fact known = tag::integer;
  std::optional<Gp> result;
  if (op == Op::CallIsType && x.is_plain()) {
    known = (cache_of<CallCache>(pc_).types & type_mask::of(fact::type_of(x.known))) != 0 ? tag::true_ : tag::false_;
  } else if ((op == Op::CallStrlen && x.is(Type::String)) || (op == Op::CallCount && x.is(Type::Array))) {
    const Gp sized = payload(x);
    a_.mov((result = allocate())->r32(),
           dword_ptr(sized, op == Op::CallCount ? MemoryLayout::array_size : MemoryLayout::string_size));
  } else if (op == Op::CallOrd && x.is(Type::String)) {
    const Gp text = payload(x);
    a_.cmp(dword_ptr(text, MemoryLayout::string_size), 1);
    general(Condition::kNE);
    a_.movzx((result = allocate())->r32(), byte_ptr(text, StringData::header_bytes));
  } else if (op == Op::CallChr && are_ints) {
    a_.mov(rax, payload(x));
    a_.cmp(rax, 256);
    general(Condition::kAE);
    result = byte_string();
    known = tag::of(Type::String);
  } else if (op == Op::CallIntdiv && are_ints) {
    result = divide(x, y, false);
  } else if ((op == Op::CallMin || op == Op::CallMax) && are_ints) {
    const Gp second = payload(y);
    a_.mov(*(result = allocate()), payload(x));
    a_.cmp(*result, second);
    a_.cmov(op == Op::CallMin ? Condition::kG : Condition::kL, *result, second);
  } else if (op == Op::CallAbs && are_ints) {
    const Gp number = payload(x);
    a_.mov(*(result = allocate()), number);
    a_.neg(*result);
    general(Condition::kO);
    a_.cmovs(*result, number);
  } else if ((op == Op::CallSqrt && x.is_number()) || (op == Op::CallAbs && x.is(Type::Float))) {
    const Xmm number = as_float(x);
    const Xmm answer = allocate_float();
    a_.movaps(answer, number);
    op == Op::CallSqrt ? a_.sqrtsd(answer, answer) : (a_.psllq(answer, 1), a_.psrlq(answer, 1));
    consume(x);
    give_float(answer);
    return Outcome::Next;
  } else {
    return call_function();
  }
  consume(x);
  consume(y);
  give(known, result);
  return Outcome::Next;
}

// The string of the one byte in rax.
Gp BlockCompiler::byte_string() {
  static_assert(sizeof(StaticStrings::Entry) == 32);
  const Gp string = allocate();
  a_.shl(eax, 5);
  a_.mov(string, asmjit::imm(static_strings.bytes.data()));
  a_.add(string, rax);
  return string;
}

}  // namespace minphp
