// Arithmetic and casts.
#include <bit>
#include <cmath>

#include "lang/values/numbers.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/steps.h"

namespace minphp {
namespace {

using namespace x86;
using Operator = BinaryOperator;

std::int64_t integer_of(const StringData* text) { return string_to_int(text->view()); }
StringData* text_of(Vm* vm, std::int64_t number) { return String::of_int(vm->heap, number).leak(); }

}  // namespace

BlockCompiler::Outcome BlockCompiler::step_in(const Input& target) {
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

Gp BlockCompiler::divide(const Input& left, const Input& right, bool gives_remainder) {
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

std::optional<Gp> BlockCompiler::integer_operation(Operator operation, const Input& left, const Input& right) {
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
  static constexpr asmjit::InstId instructions[] = {
      Inst::kIdAdd, Inst::kIdSub, Inst::kIdImul, 0,           0,           0,
      Inst::kIdShl, Inst::kIdSar, Inst::kIdAnd,  Inst::kIdOr, Inst::kIdXor};
  a_.mov(result, x);
  a_.emit(instructions[static_cast<std::size_t>(operation)], result, y);
  if (operation <= Operator::Multiply) general(Condition::kO);
  return result;
}

Xmm BlockCompiler::float_operation(Operator operation, const Input& left, const Input& right) {
  const Xmm x = as_float(left);
  const Xmm y = as_float(right);
  if (operation == Operator::Divide) {
    a_.xorps(xmm0, xmm0);
    a_.ucomisd(y, xmm0);
    general(Condition::kE);
  }
  static constexpr asmjit::InstId instructions[] = {Inst::kIdAddsd, Inst::kIdSubsd, Inst::kIdMulsd, Inst::kIdDivsd};
  const Xmm result = allocate_float();
  a_.movaps(result, x);
  a_.emit(instructions[static_cast<std::size_t>(operation)], result, y);
  return result;
}

// A bool or null counts as 0 or 1. It holds nothing, so a temporary need not be consumed.
BlockCompiler::Input BlockCompiler::as_number(const Input& value) {
  static constexpr std::array<std::uint64_t, 4> bits{0, tag::integer, 1, tag::integer};
  if (!value.is(Type::Null) && !value.is(Type::False) && !value.is(Type::True)) return value;
  return constant(reinterpret_cast<const Value*>(bits.data())[value.is(Type::True) ? 1 : 0]);
}

BlockCompiler::Outcome BlockCompiler::raise_to_power() {
  const Input base = b();
  const Input exponent = c();
  if (!base.is_number() || !exponent.is_number()) return Outcome::Unsupported;
  if (base.is(Type::Int) && exponent.is(Type::Int)) {
    if (!exponent.is_constant || exponent.sample->as_int() != 2) return Outcome::Unsupported;
    const std::optional<Gp> square = integer_operation(Operator::Multiply, base, base);
    consume(base);
    give(tag::integer, square);
    return Outcome::Next;
  }
  // 0 to a negative power is deprecated.
  a_.movaps(xmm0, as_float(base));
  a_.xorps(xmm1, xmm1);
  a_.ucomisd(xmm0, xmm1);
  general(Condition::kE);
  a_.movaps(xmm1, as_float(exponent));
  call(static_cast<double (*)(double, double)>(::pow));
  consume(base);
  consume(exponent);
  give_float_scratch();
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::arithmetic() {
  const auto operation = operator_of(*pc_);
  const Input left = as_number(b());
  const Input right = as_number(c());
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
BlockCompiler::Outcome BlockCompiler::divide_integers(const Input& left, const Input& right) {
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

// ** on numbers, and ~ and <=> on ints.
BlockCompiler::Outcome BlockCompiler::other_operator() {
  const bool is_unary = pc_->op == Op::BitNot;
  if (!is_unary && operator_of(*pc_) == Operator::Power) return raise_to_power();
  if (!is_unary && operator_of(*pc_) != Operator::Spaceship) return Outcome::Unsupported;
  const Input left = b();
  const Input right = is_unary ? Input{.known = tag::integer} : c();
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
BlockCompiler::Outcome BlockCompiler::modify(const Input& target, const Input& given) {
  const auto operation = pc_->mode_as<Operator>();
  const Input operand = operation == Operator::Concat ? given : as_number(given);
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
  const Input value = b();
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
  } else if (kind == CastKind::Int && value.is(Type::String)) {
    load_payload(rdi, value);
    call(integer_of);
    consume(value);
    give_scratch(tag::integer);
  } else if (kind == CastKind::String && value.is(Type::Int)) {
    load_payload(rsi, value);
    a_.mov(rdi, vm_register);
    call(text_of);
    tag_string_in_scratch();
    consume(value);
    give_scratch(fact::string);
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

}  // namespace minphp
