// foreach, and the methods of generators.
//
// A generator that compiled code has suspended knows the code that resumes it, and its driver the code that consumes
// what it yields. A value goes either way in rax and edx, borrowed, and the driver comes back in rcx.
#include "vm/interpreter/generator_calls.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/walks.h"

namespace minphp {

using namespace x86;
using Status = Generator::Status;

BlockCompiler::Outcome BlockCompiler::iterate_start() {
  const Input source = b();
  const bool is_generator =
      source.is(Type::Object) && &source.sample->as_object().klass() == vm_.registry.generator_class;
  if (pc_->mode != 0 || !(source.is(Type::Array) || is_generator)) return Outcome::Unsupported;
  if (is_generator) {
    guard_class(source);
    a_.lea(rax, ptr(payload(source), layout::generator));
    a_.cmp(MINPHP_GENERATOR(byte, rax, status), Status::Unstarted);
    general(Condition::kNE);
    a_.cmp(MINPHP_GENERATOR(dword, rax, walk_id), 0);
    general(Condition::kNE);
    a_.mov(ecx, dword_ptr(vm_register, MemoryLayout::next_object_id));
    a_.test(ecx, ecx);
    general(Condition::kZ);
    take_object_id(asmjit::imm(0));
    a_.mov(MINPHP_GENERATOR(dword, rax, walk_id), ecx);
  }
  give_copy(source);
  a_.mov(field_at(slot_at(pc_->a), layout::extra, 4), 0);
  go_to(jump_from(pc_, pc_->c));
  return Outcome::Ended;
}

// The generator that runs is in rcx. The code after this is the consumer's.
void BlockCompiler::resume_generator(const Gp& driver, const Input& sent, std::function<void()> on_finish) {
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
  forget_registers();
  a_.long_().jmp(rarely(std::move(on_finish)));
  a_.long_().jmp(rarely([this] {
    forget_operands();
    after_handler(true);
    go_to(next());
  }));
  a_.bind(consumer);
}

// Leaves the generator that would run in rcx, and its code in rsi if it `resumes`.
void BlockCompiler::guard_suspended(const Gp& driver, Status status, bool resumes) {
  a_.mov(rcx, MINPHP_GENERATOR(qword, driver, leaf));
  a_.test(rcx, rcx);
  general(Condition::kZ);
  a_.cmp(MINPHP_GENERATOR(byte, rcx, status), status);
  retry(Condition::kNE);
  a_.mov(rsi, resumes ? MINPHP_GENERATOR(qword, rcx, resume_code) : MINPHP_GENERATOR(qword, rcx, delegate));
  a_.test(rsi, rsi);
  general(resumes ? Condition::kZ : Condition::kNZ);
}

BlockCompiler::Outcome BlockCompiler::iterate_next() {
  const Input walk = b();
  const Mem position = field_at(walk.at, layout::extra, 4);
  if (walk.is(Type::Object)) {
    const bool is_first = walk.sample->extra() == 0;
    const Generator* last = walk.sample->as_object().state<Generator>().leaf;
    if (last != nullptr && last->status != (is_first ? Status::Unstarted : Status::Suspended))
      return Outcome::Unsupported;
    const Gp driver = allocate();
    a_.cmp(position, 0);
    retry(is_first ? Condition::kNE : Condition::kE);
    a_.lea(driver, ptr(payload(walk), layout::generator));
    guard_suspended(driver, is_first ? Status::Unstarted : Status::Suspended, true);
    is_first ? a_.mov(position, 1) : a_.mov(MINPHP_GENERATOR(byte, driver, is_past_first_yield), 1);
    resume_generator(driver, {.known = tag::null}, [this] { go_to(next()); });
    retain_scratch();
    give_scratch(fact::direct);
  } else if (walk.is(Type::Array)) {
    const ArrayData& seen = *walk.sample->as_array();
    const Gp array = payload(walk);
    a_.mov(ecx, position);
    a_.cmp(ecx, dword_ptr(array, MemoryLayout::array_used));
    go_to(next(), Condition::kAE);
    a_.test(MINPHP_FIELD(byte, array, Counted, flags), MemoryLayout::array_is_hashed);
    retry(seen.is_hash_table() ? Condition::kZ : Condition::kNZ);
    const Gp item = allocate();
    a_.mov(item, rcx);
    a_.shl(item, seen.is_hash_table() ? 5 : 4);
    a_.add(item, qword_ptr(array, MemoryLayout::array_values));
    const std::uint32_t sampled =
        seen.skip_holes(walk.sample->extra() < seen.end_position() ? walk.sample->extra() : 0);
    const bool has_sample = sampled < seen.end_position() && !seen.value_at(sampled).is_bool();
    const Input value = inside(qword_ptr(item), has_sample ? &seen.value_at(sampled) : nullptr, false);
    a_.add(ecx, 1);
    a_.mov(position, ecx);
    give_copy(value);
  } else if (pc_->has(Instruction::keeps_result) && pc_->kind_a() == OperandKind::Local) {
    load_payload(rdi, walk);
    a_.lea(rsi, slot_at(pc_->a));
    call(move_reference_on);
    a_.test(al, al);
    general(Condition::kZ);
  } else {
    return Outcome::Unsupported;
  }
  finish();
  go_to(jump_from(pc_, pc_->c));
  return Outcome::Ended;
}

BlockCompiler::Outcome BlockCompiler::iterate_key() {
  const Input walk = b();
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
  a_.test(MINPHP_FIELD(byte, array, Counted, flags), seen.is_packed()   ? MemoryLayout::array_is_not_packed
                                                     : seen.is_record() ? MemoryLayout::array_is_record
                                                                        : MemoryLayout::array_is_hashed);
  retry(seen.is_packed() ? Condition::kNZ : Condition::kZ);
  a_.mov(key.r32(), field_at(walk.at, layout::extra, 4));
  a_.sub(key, 1);
  const StringData* name = seen.key_at(walk.sample->extra() - 1).as_string();
  if (seen.is_record()) {
    a_.mov(rax, qword_ptr(array, MemoryLayout::array_shape));
    a_.mov(key, qword_ptr(rax, key, 3, MemoryLayout::shape_keys));
  } else if (seen.is_hash_table()) {
    a_.shl(key, 5);
    a_.add(key, qword_ptr(array, MemoryLayout::array_values));
    a_.cmp(MINPHP_FIELD(qword, key, ArrayData::Bucket, string), 0);
    retry(name != nullptr ? Condition::kE : Condition::kNE);
    a_.mov(key, name != nullptr ? MINPHP_FIELD(qword, key, ArrayData::Bucket, string)
                                : MINPHP_FIELD(qword, key, ArrayData::Bucket, integer));
  }
  if (name == nullptr) {
    give(tag::integer, key);
    return Outcome::Next;
  }
  a_.mov(rax, key);
  tag_string_in_scratch();
  retain_scratch();
  give_scratch(fact::string);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::call_generator() {
  const Op op = pc_->op;
  const Input holder = b();
  if (!holder.is(Type::Object) || &holder.sample->as_object().klass() != vm_.registry.generator_class)
    return Outcome::Unsupported;
  const Input sent = op == Op::GeneratorSend ? listed(0, false) : Input{.known = tag::null};
  if (!sent.is_plain()) return Outcome::Unsupported;
  guard_class(holder);
  const Generator& generator = holder.sample->as_object().state<Generator>();
  const Gp driver = allocate();
  a_.lea(driver, ptr(payload(holder), layout::generator));
  const bool resumes = op == Op::GeneratorNext || op == Op::GeneratorSend;
  const auto let_go_of_driver = [this] {
    const Gp held = allocate();
    a_.lea(held, ptr(rcx, -layout::generator));
    releases_.push_back({held, false, false});
  };
  if (generator.is_finished() && !resumes) {
    a_.cmp(MINPHP_GENERATOR(byte, driver, status), Status::Finished);
    retry(Condition::kNE);
    consume(holder);
    give(op == Op::GeneratorValid ? tag::false_ : tag::null);
    return Outcome::Next;
  }
  if (generator.status == Status::Unstarted && !resumes) {
    // It runs to its first yield, and the call is then made again.
    const auto again = [this, let_go_of_driver] {
      let_go_of_driver();
      finish();
      go_to(pc_);
    };
    guard_suspended(driver, Status::Unstarted, true);
    a_.cmp(rcx, driver);
    general(Condition::kNE);
    a_.add(dword_ptr(driver, -layout::generator), 1);
    resume_generator(driver, sent, again);
    again();
    return Outcome::Ended;
  }
  if (generator.leaf != nullptr && generator.leaf->status != Status::Suspended) return Outcome::Unsupported;
  guard_suspended(driver, Status::Suspended, resumes);
  if (op == Op::GeneratorValid) {
    consume(holder);
    give(tag::true_);
  } else if (!resumes) {
    const Generator* seen = generator.leaf;
    const Value* sample = seen == nullptr ? nullptr : op == Op::GeneratorKey ? &seen->current_key : &seen->value;
    const Mem field =
        op == Op::GeneratorKey ? MINPHP_GENERATOR(qword, rcx, current_key) : MINPHP_GENERATOR(qword, rcx, value);
    give_copy(inside(field, sample != nullptr && is_plain(*sample) ? sample : nullptr, false), {holder});
  } else {
    a_.mov(MINPHP_GENERATOR(byte, driver, is_past_first_yield), 1);
    a_.add(dword_ptr(driver, -layout::generator), 1);
    resume_generator(driver, sent, [this, let_go_of_driver, holder, sent] {
      let_go_of_driver();
      consume(holder);
      consume(sent);
      give(tag::null);
      finish();
      go_to(next());
    });
    let_go_of_driver();
    const bool gives_value = op == Op::GeneratorSend && !pc_->has(Instruction::discards_result);
    if (gives_value) retain_scratch();
    consume(holder);
    consume(sent);
    gives_value ? give_scratch(fact::direct) : give(tag::null);
  }
  return Outcome::Next;
}

}  // namespace minphp
