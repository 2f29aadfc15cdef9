// Arithmetic, casts, and the built-ins that need no frame.
#include <bit>

#include "vm/interpreter/caches.h"
#include "vm/interpreter/steps.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;
using Operator = BinaryOperator;

}  // namespace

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
  if (are_ints && operation == Operator::Divide) return divide_integers(left, right);
  if (!left.is_number() || !right.is_number() || (!are_ints && operation > Operator::Divide))
    return Outcome::Unsupported;
  const std::optional<Gp> integer = are_ints ? integer_operation(operation, left, right) : std::nullopt;
  const Xmm real = are_ints ? xmm0 : float_operation(operation, left, right);
  consume(left);
  consume(right);
  are_ints ? give(tag::integer, integer) : give_float(real);
  return Outcome::Next;
}

// The quotient is an int if it is whole. That is expected to be as it is now.
BlockCompiler::Outcome BlockCompiler::divide_integers(const Source& left, const Source& right) {
  const std::int64_t divisor = right.sample->as_int();
  if (divisor <= 0) return Outcome::Unsupported;
  const bool is_whole = left.sample->as_int() % divisor == 0;
  const Gp remainder = divide(left, right, true);
  a_.test(remainder, remainder);
  retry(is_whole ? Condition::kNZ : Condition::kZ);
  const std::optional<Gp> whole = is_whole ? std::optional(divide(left, right, false)) : std::nullopt;
  const Xmm real = is_whole ? xmm0 : float_operation(Operator::Divide, left, right);
  consume(left);
  consume(right);
  is_whole ? give(tag::integer, whole) : give_float(real);
  return Outcome::Next;
}

// ~ and <=> on ints.
BlockCompiler::Outcome BlockCompiler::other_operator() {
  const bool is_unary = pc_->op == Op::BitNot;
  if (!is_unary && pc_->mode_as<Operator>() != Operator::Spaceship) return Outcome::Unsupported;
  const Source left = b();
  const Source right = is_unary ? Source{.known = tag::integer} : c();
  if (!left.is(Type::Int) || !right.is(Type::Int)) return Outcome::Unsupported;
  const Gp result = allocate();
  if (is_unary) {
    load_payload(result, left);
    a_.not_(result);
  } else {
    compare_integers(left, right);
    a_.setg(al);
    a_.setl(cl);
    a_.sub(al, cl);
    a_.movsx(result, al);
  }
  consume(left);
  consume(right);
  give(tag::integer, result);
  return Outcome::Next;
}

// Only where the target keeps its type, which any declaration of it then allows.
BlockCompiler::Outcome BlockCompiler::modify(const Source& target, const Source& operand) {
  const auto operation = pc_->mode_as<Operator>();
  const bool keeps = pc_->has(Instruction::keeps_result);
  if (operation == Operator::Concat && !keeps) {
    const Outcome outcome = append(target, {&operand, 1});
    if (outcome == Outcome::Next) drop_string(operand);
    return outcome;
  }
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

BlockCompiler::Outcome BlockCompiler::cast() {
  const Source value = b();
  const auto kind = pc_->mode_as<CastKind>();
  if ((kind == CastKind::Int && value.is(Type::Int)) || (kind == CastKind::String && value.is(Type::String)) ||
      (kind == CastKind::Array && value.is(Type::Array))) {
    give_copy(value);
  } else if (const std::optional<Truth> truth = kind == CastKind::Bool ? truth_of(value) : std::nullopt) {
    give_truth(*truth, {value});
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
  const Source x = listed(0, true);
  const Source y = pc_->mode == 2 ? listed(1, true) : Source{.known = tag::integer};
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
  } else if ((op == Op::CallMin || op == Op::CallMax) && x.is(Type::Float) && y.is(Type::Float)) {
    const Xmm first = as_float(x);
    const Xmm second = as_float(y);
    a_.ucomisd(first, second);
    general(Condition::kE);  // or NAN
    const Xmm answer = allocate_float();
    a_.movaps(answer, second);
    op == Op::CallMin ? a_.minsd(answer, first) : a_.maxsd(answer, first);
    consume(x);
    consume(y);
    give_float(answer);
    return Outcome::Next;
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

}  // namespace minphp
