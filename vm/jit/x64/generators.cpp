// Making a generator, and what its own instructions do. iteration.cpp has the consumer's side.
#include "vm/interpreter/generator_calls.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;
using Status = Generator::Status;

Object* make_generator_of(Vm* vm, Frame* call, const void* resume_code) {
  Object* object = Generator::make(*vm, *call);
  object->state<Generator>().resume_code = resume_code;
  return object;
}

Instruction* leave_suspended(Vm* vm, Frame* frame) {
  return leave_to_consumer(*vm, *frame, *Generator::of(*frame).driver);
}

}  // namespace

// The call of a generator function, whose frame is filled where it will stay.
BlockCompiler::Outcome BlockCompiler::start_generator(const Callee& callee, Inputs arguments) {
  Function& function = *callee.function;
  share_arguments(arguments);
  constexpr auto state_bytes = static_cast<std::uint32_t>(-layout::generator);
  allocate_object(*vm_.registry.generator_class, state_bytes, function.frame_bytes / sizeof(Value),
                  function.code->regions.empty() ? Object::SkipsDestructor : 0);
  a_.lea(rcx, ptr(rax, sizeof(Object)));
  a_.add(rax, layout::generator);
  // But for the fields below, a new state is all zeros. Its first word is that of any other.
  static_assert(tag::undefined == 0 && Status::Unstarted == Status{});
  a_.xorps(xmm0, xmm0);
  for (std::uint32_t at = 0; at < state_bytes; at += 16) a_.movups(xmmword_ptr(rax, static_cast<int>(at)), xmm0);
  alignas(Generator) std::array<const void*, state_bytes / 8> blank{};
  store_pointer(qword_ptr(rax), *reinterpret_cast<const void* const*>(new (blank.data()) Generator), rdx);
  a_.mov(MINPHP_GENERATOR(qword, rax, last_integer_key), -1);
  a_.mov(MINPHP_GENERATOR(qword, rax, leaf), rax);
  a_.mov(MINPHP_GENERATOR(qword, rax, claimant), rax);

  const Facts facts = fill_frame(callee, arguments, (callee.flags & Frame::HasClosure) | Frame::IsGenerator);
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, caller), 0);
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, extras), 0);
  store_pointer(MINPHP_FIELD(qword, rcx, Frame, pc), function.entry);
  for (std::size_t at = sizeof(Frame) + (function.local_count * sizeof(Value)); at < function.frame_bytes; at += 16)
    a_.mov(tag_at(qword_ptr(rcx, static_cast<int>(at))), tag::undefined);
  a_.lea(rax, ptr(rarely([this, &function, facts] { go_to(function, function.entry + 1, facts); })));
  a_.mov(qword_ptr(rcx, static_cast<int>(offsetof(Generator, resume_code)) - layout::generator_frame), rax);
  a_.lea(rax, ptr(rcx, -static_cast<int>(sizeof(Object))));
  give_scratch(tag::object);
  return Outcome::Next;
}

// It goes on in the generator that delegated to this one, or else in the consumer. A release that could run a
// destructor is left to the handler, which does not mind that others have been done.
BlockCompiler::Outcome BlockCompiler::generator_return() {
  const Input result = any(pc_->kind_b(), pc_->b);
  const Generator& seen = Generator::of(frame_);
  const bool is_delegate = seen.driver != &seen;
  if (!result.is_plain() || records_.is_exposed || (result.slot == 0 && !result.is_constant))
    return Outcome::Unsupported;
  const Gp self = allocate();
  const Gp driver = allocate();
  const Gp code = allocate();
  a_.lea(self, ptr(frame_register, -layout::generator_frame));
  a_.mov(driver, MINPHP_RUNNING(qword, driver));
  a_.cmp(driver, self);
  retry(is_delegate ? Condition::kE : Condition::kNE);
  a_.test(MINPHP_FRAME(dword, flags), Frame::IsEntry | Frame::HasExtras);
  general(Condition::kNZ);
  a_.cmp(MINPHP_GENERATOR(qword, driver, leaf), self);
  general(Condition::kNE);
  if (is_delegate) {
    a_.mov(rax, MINPHP_RUNNING(qword, outer));
    a_.mov(code, MINPHP_GENERATOR(qword, rax, resume_code));
  } else {
    a_.mov(code, MINPHP_RUNNING(qword, consumer_code));
  }
  a_.test(code, code);
  general(Condition::kZ);
  const auto release_shared = [&](std::int32_t offset) {
    if (offset == result.slot || !fact::may_be_counted(facts_.of(offset))) return;
    const Label done = a_.newLabel();
    a_.test(field_at(slot_at(offset), layout::tag, 1), tag::counted);
    a_.short_().jz(done);
    a_.mov(rax, slot_at(offset));
    a_.cmp(dword_ptr(rax), 1);
    general(Condition::kE);
    test_watched(rax);
    general(Condition::kNZ);
    a_.sub(dword_ptr(rax), 1);
    a_.mov(tag_at(slot_at(offset)), tag::undefined);
    a_.bind(done);
  };
  for (std::int32_t offset = first_slot_offset; offset < static_cast<std::int32_t>(function_.frame_bytes); offset += 16)
    release_shared(offset);
  release_shared(this_offset);
  Input given = result;
  given.is_temporary = !result.is_constant;
  put(MINPHP_RUNNING(qword, result), given);
  a_.mov(MINPHP_RUNNING(byte, status), Status::Finished);
  a_.or_(byte_ptr(self, static_cast<int>(offsetof(Counted, flags)) - layout::generator), Object::SkipsDestructor);
  a_.mov(rax, MINPHP_FRAME(qword, caller));
  if (is_delegate) {
    a_.mov(rcx, MINPHP_RUNNING(qword, outer));
    a_.mov(MINPHP_RUNNING(qword, outer), 0);
    a_.mov(MINPHP_RUNNING(qword, claimant), 0);
    a_.mov(MINPHP_GENERATOR(qword, driver, leaf), rcx);
    a_.mov(MINPHP_GENERATOR(qword, rcx, driver), driver);
    a_.mov(MINPHP_GENERATOR(qword, rcx, resume_code), 0);
    a_.mov(MINPHP_GENERATOR(byte, rcx, status), Status::Running);
    a_.lea(frame_register, ptr(rcx, layout::generator_frame));
    a_.mov(MINPHP_FRAME(qword, caller), rax);
    a_.mov(edx, tag::null);
  } else {
    a_.mov(rcx, driver);
    a_.mov(frame_register, rax);
    a_.add(code, layout::consumer_on_finish);
  }
  a_.jmp(code);
  return Outcome::Ended;
}

// The code after this is where the generator resumes.
void BlockCompiler::await_resumption(Label label) {
  a_.bind(label);
  forget_registers();
  if (pc_->has(Instruction::discards_result)) return;
  retain_scratch();
  give_scratch(fact::direct);
}

BlockCompiler::Outcome BlockCompiler::make_generator() {
  if (!guard_frame_flags() || frame_.has(Frame::IsConstructing | Frame::GuardsProperty)) return Outcome::Unsupported;
  const Label resumed = a_.newLabel();
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  a_.mov(rdi, vm_register);
  a_.mov(rsi, frame_register);
  a_.lea(rdx, ptr(resumed));
  call(make_generator_of);
  a_.mov(edx, tag::object);
  return_to_caller();
  await_resumption(resumed);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::yield() {
  const Input value = any(pc_->kind_b(), pc_->b);
  const bool has_key = pc_->kind_c() != OperandKind::Other;
  const Input key = has_key ? c() : Input{.known = tag::integer};
  if (pc_->mode != 0 || !value.is_plain() || !key.is_plain()) return Outcome::Unsupported;
  const Generator& seen = Generator::of(frame_);
  a_.cmp(MINPHP_RUNNING(byte, is_being_destroyed), 0);
  general(Condition::kNE);
  const auto holds_count = [&](const Mem& old, const Value& sample, const Input& next) {
    if (sample.is_counted() || next.may_be_counted() || depth_ >= 2) return true;
    a_.test(field_at(old, layout::tag, 1), tag::counted);
    retry(Condition::kNZ);
    return false;
  };
  const bool releases_value = holds_count(MINPHP_RUNNING(qword, value), seen.value, value);
  const bool releases_key = holds_count(MINPHP_RUNNING(qword, current_key), seen.current_key, key);
  if (releases_value) release_later(MINPHP_RUNNING(qword, value), fact::direct);
  if (releases_key) release_later(MINPHP_RUNNING(qword, current_key), fact::direct);
  if (key.is(Type::Int)) {
    a_.mov(rax, MINPHP_RUNNING(qword, last_integer_key));
    if (has_key) {
      const Gp number = payload(key);
      a_.cmp(rax, number);
      a_.cmovl(rax, number);
    } else {
      a_.add(rax, 1);
      a_.mov(MINPHP_RUNNING(qword, current_key), rax);
      a_.mov(tag_at(MINPHP_RUNNING(qword, current_key)), tag::integer);
    }
    a_.mov(MINPHP_RUNNING(qword, last_integer_key), rax);
  }
  if (has_key) put(MINPHP_RUNNING(qword, current_key), key);
  put(MINPHP_RUNNING(qword, value), value);
  finish();

  const Label resumed = a_.newLabel();
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  a_.lea(rax, ptr(resumed));
  a_.mov(MINPHP_RUNNING(qword, resume_code), rax);
  a_.mov(MINPHP_RUNNING(byte, status), Status::Suspended);
  a_.mov(rcx, MINPHP_RUNNING(qword, driver));
  a_.mov(rsi, MINPHP_GENERATOR(qword, rcx, consumer_code));
  a_.test(rsi, rsi);
  a_.jz(rarely([this] {
    a_.mov(rdi, vm_register);
    a_.mov(rsi, frame_register);
    call(leave_suspended);
    jump_to_code(std::nullopt, cache_.trampolines.transfer);
  }));
  a_.mov(rax, MINPHP_RUNNING(qword, value));
  fact::is_exact(value.known) ? a_.mov(edx, value.known) : a_.mov(edx, tag_at(MINPHP_RUNNING(qword, value)));
  a_.mov(frame_register, MINPHP_FRAME(qword, caller));
  a_.jmp(rsi);
  await_resumption(resumed);
  return Outcome::Next;
}

// Only to a generator that compiled code has just made.
BlockCompiler::Outcome BlockCompiler::yield_from() {
  const Input source = b();
  if (!source.is(Type::Object) || &source.sample->as_object().klass() != vm_.registry.generator_class)
    return Outcome::Unsupported;
  const Generator* last = source.sample->as_object().state<Generator>().leaf;
  if (last != nullptr && last->status != Status::Unstarted) return Outcome::Unsupported;
  guard_class(source);
  const Gp inner = allocate();
  const Gp driver = allocate();
  const Gp outer = allocate();
  a_.lea(inner, ptr(payload(source), layout::generator));
  guard_suspended(inner, Status::Unstarted, true);
  a_.lea(outer, ptr(frame_register, -layout::generator_frame));
  a_.mov(driver, MINPHP_RUNNING(qword, driver));
  a_.cmp(MINPHP_GENERATOR(qword, driver, leaf), outer);
  general(Condition::kNE);
  a_.cmp(MINPHP_RUNNING(byte, is_being_destroyed), 0);
  general(Condition::kNE);
  a_.test(MINPHP_FRAME(byte, flags), Frame::IsEntry);
  general(Condition::kNZ);
  if (source.slot != pc_->c) put(slot_at(pc_->c), source);
  learn(pc_->c, tag::object);

  const Label resumed = a_.newLabel();
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  a_.lea(rax, ptr(resumed));
  a_.mov(MINPHP_RUNNING(qword, resume_code), rax);
  a_.mov(MINPHP_RUNNING(byte, status), Status::Suspended);
  a_.mov(MINPHP_RUNNING(qword, delegate), inner);
  a_.mov(MINPHP_GENERATOR(qword, driver, leaf), inner);
  a_.mov(MINPHP_GENERATOR(qword, inner, leaf), 0);
  a_.mov(MINPHP_GENERATOR(qword, inner, claimant), driver);
  a_.mov(MINPHP_GENERATOR(qword, inner, outer), outer);
  a_.mov(MINPHP_GENERATOR(qword, inner, driver), driver);
  a_.mov(MINPHP_GENERATOR(qword, inner, resume_code), 0);
  a_.mov(MINPHP_GENERATOR(byte, inner, status), Status::Running);
  a_.mov(MINPHP_GENERATOR(byte, inner, is_past_first_yield), 1);
  a_.mov(rax, MINPHP_FRAME(qword, caller));
  a_.lea(frame_register, ptr(inner, layout::generator_frame));
  a_.mov(MINPHP_FRAME(qword, caller), rax);
  a_.jmp(rsi);
  await_resumption(resumed);
  return Outcome::Next;
}

// Only where the delegate has returned.
BlockCompiler::Outcome BlockCompiler::yield_next() {
  const Input walk = b();
  if (!walk.is(Type::Object) || !is_plain(walk.sample->as_object().state<Generator>().result))
    return Outcome::Unsupported;
  const Gp inner = allocate(true);
  a_.lea(inner, ptr(payload(walk), layout::generator));
  a_.cmp(MINPHP_GENERATOR(byte, inner, status), Status::Finished);
  general(Condition::kNE);
  const Input result =
      inside(MINPHP_GENERATOR(qword, inner, result), &walk.sample->as_object().state<Generator>().result, false);
  a_.mov(MINPHP_RUNNING(qword, delegate), 0);
  give_copy(result, {walk});
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::leave_generator_by_handler() {
  local_ = {.dead = local_.dead};
  a_.mov(rax, MINPHP_RUNNING(qword, driver));
  a_.mov(r13, MINPHP_GENERATOR(qword, rax, consumer_code));
  a_.mov(r14, MINPHP_FRAME(qword, caller));
  if (pc_->op == Op::GeneratorReturn) {
    // The generator that delegated to this one may be where it goes on.
    const Label is_outermost = a_.newLabel();
    a_.mov(r15, MINPHP_RUNNING(qword, outer));
    a_.xor_(ebp, ebp);
    a_.test(r15, r15);
    a_.short_().jz(is_outermost);
    a_.mov(rbp, MINPHP_GENERATOR(qword, r15, resume_code));
    a_.add(r15, layout::generator_frame);
    a_.bind(is_outermost);
  }
  a_.add(MINPHP_VM(dword, machine_code.pins), 1);
  call_handler();
  a_.sub(MINPHP_VM(dword, machine_code.pins), 1);
  const Label elsewhere = a_.newLabel();
  a_.cmp(MINPHP_VM(qword, frame), r14);
  a_.jne(elsewhere);
  a_.test(r13, r13);
  a_.jz(elsewhere);
  a_.mov(frame_register, r14);
  a_.add(r13, layout::consumer_after_handler);
  a_.jmp(r13);
  a_.bind(elsewhere);
  if (pc_->op == Op::GeneratorReturn) {
    a_.cmp(MINPHP_VM(qword, frame), r15);
    jump_to_code(Condition::kNE, cache_.trampolines.transfer);
    a_.cmp(MINPHP_VM(byte, failures.kind), 0);
    jump_to_code(Condition::kNE, cache_.trampolines.transfer);
    a_.test(rbp, rbp);
    jump_to_code(Condition::kZ, cache_.trampolines.transfer);
    a_.mov(frame_register, r15);
    a_.jmp(rbp);
    return Outcome::Ended;
  }
  if (pc_->op != Op::YieldNext && pc_->op != Op::YieldFrom) {
    jump_to_code(std::nullopt, cache_.trampolines.transfer);
    return Outcome::Ended;
  }
  forget_operands();
  after_handler(true);
  return Outcome::Next;
}

}  // namespace minphp
