// The built-ins that need no frame. They give Unsupported, after nothing but guards, for arguments that do need one.
#include <cmath>

#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/conversions.h"

namespace minphp {
namespace {

using namespace x86;

// Each is the C library's, whatever its argument.
constexpr std::pair<Intrinsic, double (*)(double)> float_functions[] = {
    {Intrinsic::Floor, ::floor}, {Intrinsic::Ceil, ::ceil}, {Intrinsic::Sin, ::sin}, {Intrinsic::Cos, ::cos},
    {Intrinsic::Tan, ::tan},     {Intrinsic::Atan, ::atan}, {Intrinsic::Exp, ::exp}, {Intrinsic::Log, ::log}};

const Value* find_key(const ArrayData* array, const Value* key) { return array->find(as_key(*key)); }

}  // namespace

BlockCompiler::Outcome BlockCompiler::intrinsic(Op op, TypeMask types) {
  const Input x = listed(0, true);
  const Input y = pc_->mode == 2 ? listed(1, true) : Input{.known = tag::integer};
  const bool are_ints = x.is(Type::Int) && y.is(Type::Int);
  Fact known = tag::integer;
  std::optional<Gp> result;
  if (op == Op::CallIsType && x.is_plain()) {
    known = (types & type_mask::of(fact::type_of(x.known))) != 0 ? tag::true_ : tag::false_;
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
    return Outcome::Unsupported;
  }
  consume(x);
  consume(y);
  give(known, result);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::give_class_name(const Input& object) {
  if (!object.is(Type::Object)) return Outcome::Unsupported;
  a_.mov(rax, MINPHP_FIELD(qword, payload(object), ObjectHeader, class_header));
  a_.mov(rax, MINPHP_FIELD(qword, rax, Class, name));
  tag_string_in_scratch();
  retain_scratch();
  consume(object);
  give_scratch(fact::string);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::without_frame(const Function& function) {
  const Intrinsic called = function.facts.intrinsic;
  if (const std::optional<Op> op = find_op(called, pc_->mode); op && info_of(*op).family == OpFamily::IntrinsicCall)
    return intrinsic(*op, function.facts.tested_types);
  if (called == Intrinsic::GetClass && pc_->mode == 1) return give_class_name(listed(0, true));
  if (called == Intrinsic::ArrayKeyExists && pc_->mode == 2) {
    const Input key = listed(0, true);
    const Input array = listed(1, true);
    if (!(key.is(Type::Int) || key.is(Type::String)) || !array.is(Type::Array)) return Outcome::Unsupported;
    load_payload(rdi, array);
    key.is_constant ? a_.mov(rsi, asmjit::imm(key.sample)) : a_.lea(rsi, key.at);
    call(find_key);
    a_.test(rax, rax);
    give_truth({Condition::kNZ}, {key, array});
    return Outcome::Next;
  }
  for (const auto& [known, compute] : float_functions) {
    if (called != known || pc_->mode != 1) continue;
    const Input number = listed(0, true);
    if (!number.is_number()) break;
    a_.movaps(xmm0, as_float(number));
    call(compute);
    consume(number);
    give_float_scratch();
    return Outcome::Next;
  }
  return Outcome::Unsupported;
}

}  // namespace minphp
