// foreach and generators.
//
// A generator that compiled code has suspended knows the code that resumes it, and its driver the code that consumes
// what it yields. A value goes either way in rax and edx, borrowed. Just before the consumer's code stands a jump to
// where it goes on after a handler has left the generator instead.
#include "vm/interpreter/generator_calls.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;
using Status = Generator::Status;

constexpr int jump_bytes = 5;

#define MINPHP_GENERATOR(width, base, field) MINPHP_FIELD(width, base, Generator, field)
// A field of the generator whose frame is running.
#define MINPHP_RUNNING(width, field) \
  width##_ptr(frame_register, static_cast<int>(offsetof(Generator, field)) - layout::generator_frame)

Object* make_generator_of(Vm* vm, Frame* call, const void* resume_code) {
  Object* object = Generator::make(*vm, *call).leak();
  object->state<Generator>().resume_code = resume_code;
  return object;
}

Instruction* leave_suspended(Vm* vm, Frame* frame) {
  return leave_to_consumer(*vm, *frame, *Generator::of(*frame).driver);
}

}  // namespace

BlockCompiler::Outcome BlockCompiler::iterate_start() {
  const Source source = b();
  const bool is_generator = source.is(Type::Object) && &source.sample->as_object().klass() == vm_.generator_class;
  if (pc_->mode != 0 || !(source.is(Type::Array) || is_generator)) return Outcome::Unsupported;
  if (is_generator) {
    guard_class(source);
    a_.cmp(byte_ptr(payload(source), layout::generator + static_cast<int>(offsetof(Generator, status))),
           Status::Unstarted);
    general(Condition::kNE);
  }
  give_copy(source);
  a_.mov(field_at(slot_at(pc_->a), layout::extra, 4), 0);
  go_to(jump_from(pc_, pc_->c));
  return Outcome::Ended;
}

// The generator that runs is in rcx. The code after this is the consumer's.
void BlockCompiler::resume_generator(const Gp& driver, const Source& sent) {
  const Label consumer = a_.newLabel();
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  a_.lea(rax, ptr(consumer));
  a_.mov(MINPHP_GENERATOR(qword, driver, consumer_code), rax);
  a_.mov(MINPHP_GENERATOR(qword, rcx, driver), driver);
  a_.mov(MINPHP_GENERATOR(byte, rcx, status), Status::Running);
  a_.mov(MINPHP_GENERATOR(qword, rcx, resume_code), 0);
  a_.mov(qword_ptr(rcx, layout::generator_frame + static_cast<int>(offsetof(Frame, caller))), frame_register);
  if (!sent.is(Type::Null)) sent.is_constant ? a_.mov(rax, sent.sample->as_int()) : a_.mov(rax, sent.at);
  fact::is_exact(sent.known) ? a_.mov(edx, sent.known) : a_.mov(edx, sent.tag());
  a_.lea(frame_register, ptr(rcx, layout::generator_frame));
  a_.jmp(rsi);
  a_.long_().jmp(rarely([this] {
    forget_operands();
    after_handler(true);
    go_to(next());
  }));
  a_.bind(consumer);
  local_ = {.dead = local_.dead};
  now_.pinned = now_.pinned_floats = 0;
  forget_variables();
}

// Leaves the generator that would run in rcx, and its code in rsi if it `resumes`.
void BlockCompiler::guard_suspended(const Gp& driver, Status status, bool resumes) {
  a_.mov(rcx, MINPHP_GENERATOR(qword, driver, leaf));
  a_.test(rcx, rcx);
  general(Condition::kZ);
  a_.cmp(MINPHP_GENERATOR(byte, rcx, status), status);
  general(Condition::kNE);
  a_.mov(rsi, resumes ? MINPHP_GENERATOR(qword, rcx, resume_code) : MINPHP_GENERATOR(qword, rcx, delegate));
  a_.test(rsi, rsi);
  general(resumes ? Condition::kZ : Condition::kNZ);
}

BlockCompiler::Outcome BlockCompiler::iterate_next() {
  const Source walk = b();
  const Mem position = field_at(walk.at, layout::extra, 4);
  if (walk.is(Type::Object)) {
    const bool is_first = walk.sample->extra() == 0;
    const Gp driver = allocate();
    a_.cmp(position, 0);
    retry(is_first ? Condition::kNE : Condition::kE);
    a_.lea(driver, ptr(payload(walk), layout::generator));
    guard_suspended(driver, is_first ? Status::Unstarted : Status::Suspended, true);
    is_first ? a_.mov(position, 1) : a_.mov(MINPHP_GENERATOR(byte, driver, is_past_first_yield), 1);
    resume_generator(driver, {.known = tag::null});
    retain_scratch();
    give_scratch(fact::direct);
  } else if (walk.is(Type::Array)) {
    const ArrayData& seen = *walk.sample->as_array();
    const Gp array = payload(walk);
    a_.mov(ecx, position);
    a_.cmp(ecx, dword_ptr(array, MemoryLayout::array_used));
    go_to(next(), Condition::kAE);
    a_.test(MINPHP_FIELD(byte, array, Counted, flags), MemoryLayout::array_is_hashed);
    retry(seen.is_packed() ? Condition::kNZ : Condition::kZ);
    const Gp item = allocate();
    a_.mov(item, rcx);
    a_.shl(item, seen.is_packed() ? 4 : 5);
    a_.add(item, qword_ptr(array, MemoryLayout::array_values));
    const std::uint32_t sampled =
        seen.skip_holes(walk.sample->extra() < seen.end_position() ? walk.sample->extra() : 0);
    const bool has_sample = sampled < seen.end_position() && !seen.value_at(sampled).is_bool();
    const Source value = inside(qword_ptr(item), has_sample ? &seen.value_at(sampled) : nullptr, false);
    a_.add(ecx, 1);
    a_.mov(position, ecx);
    give_copy(value);
  } else {
    return Outcome::Unsupported;
  }
  finish();
  go_to(jump_from(pc_, pc_->c));
  return Outcome::Ended;
}

BlockCompiler::Outcome BlockCompiler::iterate_key() {
  const Source walk = b();
  if (walk.is(Type::Object)) {
    a_.lea(rax, ptr(payload(walk), layout::generator));
    guard_suspended(rax, Status::Suspended, false);
    give_copy(inside(MINPHP_GENERATOR(qword, rcx, current_key),
                     &walk.sample->as_object().state<Generator>().source().current_key, false));
    return Outcome::Next;
  }
  if (!walk.is(Type::Array)) return Outcome::Unsupported;
  const ArrayData& seen = *walk.sample->as_array();
  const Gp array = payload(walk);
  const Gp key = allocate();
  a_.test(MINPHP_FIELD(byte, array, Counted, flags), MemoryLayout::array_is_hashed);
  retry(seen.is_packed() ? Condition::kNZ : Condition::kZ);
  a_.mov(key.r32(), field_at(walk.at, layout::extra, 4));
  a_.sub(key, 1);
  const StringData* name = seen.key_at(walk.sample->extra() - 1).as_string();
  if (!seen.is_packed()) {
    a_.shl(key, 5);
    a_.add(key, qword_ptr(array, MemoryLayout::array_values));
    a_.cmp(MINPHP_FIELD(qword, key, ArrayData::Bucket, string), 0);
    retry(name != nullptr ? Condition::kE : Condition::kNE);
    a_.mov(key, name != nullptr ? MINPHP_FIELD(qword, key, ArrayData::Bucket, string)
                                : MINPHP_FIELD(qword, key, ArrayData::Bucket, integer));
  }
  if (name != nullptr) {
    a_.test(MINPHP_FIELD(byte, key, Counted, flags), Counted::immortal);
    retry(name->is_immortal() ? Condition::kZ : Condition::kNZ);
    if (!name->is_immortal()) a_.add(dword_ptr(key), 1);
  }
  give(name == nullptr ? tag::integer : name->is_immortal() ? tag::of(Type::String) : tag::string, key);
  return Outcome::Next;
}

// The code after this is where the generator resumes.
void BlockCompiler::await_resumption(Label label) {
  a_.bind(label);
  local_ = {.dead = local_.dead};
  now_.pinned = now_.pinned_floats = 0;
  forget_variables();
  if (pc_->has(Instruction::discards_result)) return;
  retain_scratch();
  give_scratch(fact::direct);
}

BlockCompiler::Outcome BlockCompiler::make_generator() {
  if (!guard_frame_flags() || frame_.has(Frame::IsConstructing)) return Outcome::Unsupported;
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
  const Source value = any(pc_->kind_b(), pc_->b);
  const bool has_key = pc_->kind_c() != OperandKind::Other;
  const Source key = has_key ? c() : Source{.known = tag::integer};
  if (pc_->mode != 0 || !value.is_plain() || !key.is_plain()) return Outcome::Unsupported;
  const Generator& seen = Generator::of(frame_);
  a_.cmp(MINPHP_RUNNING(byte, is_being_destroyed), 0);
  general(Condition::kNE);
  const auto holds_count = [&](const Mem& old, const Value& sample, const Source& next) {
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
    jump_to_code(std::nullopt, jit_.trampolines.transfer);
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
  const Source source = b();
  if (!source.is(Type::Object) || &source.sample->as_object().klass() != vm_.generator_class)
    return Outcome::Unsupported;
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
  const Source walk = b();
  if (!walk.is(Type::Object) || !is_plain(walk.sample->as_object().state<Generator>().result))
    return Outcome::Unsupported;
  const Gp inner = allocate(true);
  a_.lea(inner, ptr(payload(walk), layout::generator));
  a_.cmp(MINPHP_GENERATOR(byte, inner, status), Status::Finished);
  general(Condition::kNE);
  const Source result =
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
  call_handler();
  const Label elsewhere = a_.newLabel();
  a_.cmp(MINPHP_VM(qword, frame), r14);
  a_.jne(elsewhere);
  a_.test(r13, r13);
  a_.jz(elsewhere);
  a_.mov(frame_register, r14);
  a_.sub(r13, jump_bytes);
  a_.jmp(r13);
  a_.bind(elsewhere);
  if (pc_->op == Op::GeneratorReturn) {
    a_.cmp(MINPHP_VM(qword, frame), r15);
    jump_to_code(Condition::kNE, jit_.trampolines.transfer);
    a_.cmp(MINPHP_VM(byte, failure), 0);
    jump_to_code(Condition::kNE, jit_.trampolines.transfer);
    a_.test(rbp, rbp);
    jump_to_code(Condition::kZ, jit_.trampolines.transfer);
    a_.mov(frame_register, r15);
    a_.jmp(rbp);
    return Outcome::Ended;
  }
  if (pc_->op != Op::YieldNext && pc_->op != Op::YieldFrom) {
    jump_to_code(std::nullopt, jit_.trampolines.transfer);
    return Outcome::Ended;
  }
  forget_operands();
  after_handler(true);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::call_generator() {
  const Op op = pc_->op;
  const Source holder = b();
  if (!holder.is(Type::Object) || &holder.sample->as_object().klass() != vm_.generator_class)
    return Outcome::Unsupported;
  const ListedOperand listed = *operand_list(*pc_, 1);
  const Source sent = op == Op::GeneratorSend ? any(listed.kind(), listed.offset()) : Source{.known = tag::null};
  if (!sent.is_plain()) return Outcome::Unsupported;
  guard_class(holder);
  const Gp driver = allocate();
  a_.lea(driver, ptr(payload(holder), layout::generator));
  const bool resumes = op == Op::GeneratorNext || op == Op::GeneratorSend;
  guard_suspended(driver, Status::Suspended, resumes);
  if (op == Op::GeneratorValid) {
    consume(holder);
    give(tag::true_);
  } else if (!resumes) {
    const Generator* seen = holder.sample->as_object().state<Generator>().leaf;
    const Value* sample = seen == nullptr ? nullptr : op == Op::GeneratorKey ? &seen->current_key : &seen->value;
    const Mem field =
        op == Op::GeneratorKey ? MINPHP_GENERATOR(qword, rcx, current_key) : MINPHP_GENERATOR(qword, rcx, value);
    give_copy(inside(field, sample != nullptr && is_plain(*sample) ? sample : nullptr, false), {holder});
  } else {
    a_.mov(MINPHP_GENERATOR(byte, driver, is_past_first_yield), 1);
    a_.add(dword_ptr(driver, -layout::generator), 1);
    resume_generator(driver, sent);
    // The driver comes back in rcx.
    const Gp held = allocate();
    a_.lea(held, ptr(rcx, -layout::generator));
    releases_.push_back({held, false, false});
    const bool gives_value = op == Op::GeneratorSend && !pc_->has(Instruction::discards_result);
    if (gives_value) retain_scratch();
    consume(holder);
    consume(sent);
    gives_value ? give_scratch(fact::direct) : give(tag::null);
  }
  return Outcome::Next;
}

}  // namespace minphp
