// Copying, binding and freeing variables and temporaries.
#include "vm/jit/x64/block_compiler.h"

namespace minphp {
namespace {

using namespace x86;

Reference* share_cell(Vm* vm, Value* slot) { return Ref<Reference>(&cell_of(*slot).make_reference(vm->heap)).leak(); }

}  // namespace

BlockCompiler::Outcome BlockCompiler::copy() {
  const Input value = pc_->op == Op::CopyCached ? constant(cache_of<Value>(pc_)) : any(pc_->kind_b(), pc_->b);
  if (!value.is_plain()) return Outcome::Unsupported;
  if (pc_->op == Op::Move) {
    // Its target may hold an earlier value to return.
    a_.test(field_at(slot_at(pc_->a), layout::tag, 1), tag::counted);
    general(Condition::kNZ);
  }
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
  Input value = any(pc_->kind_c(), pc_->c);
  if (pc_->kind_a() != OperandKind::Local || !value.is_plain() || !pc_->has(Instruction::keeps_result))
    return Outcome::Unsupported;
  guard_direct_target();
  value.is_temporary = false;
  give_copy(value);
  return Outcome::Next;
}

// The end of a foreach over a generator that lives on is the handler's.
BlockCompiler::Outcome BlockCompiler::free_temporary() {
  const Input value{.at = slot_at(pc_->b), .known = facts_.of(pc_->b), .slot = pc_->b, .is_temporary = true};
  if (value.is(Type::Object) || (!fact::has_type(value.known) && value.may_be_counted())) {
    const Label done = a_.newLabel();
    if (!value.is(Type::Object)) {
      a_.cmp(value.tag(), tag::object);
      a_.jne(done);
    }
    load_payload(rax, value);
    a_.cmp(dword_ptr(rax), 1);
    a_.jne(rarely([this, done] {
      a_.mov(rax, MINPHP_FIELD(qword, rax, ObjectHeader, class_header));
      a_.cmp(rax, MINPHP_VM(qword, registry.generator_class));
      general(Condition::kE);
      a_.jmp(done);
    }));
    a_.bind(done);
  }
  consume(value);
  return Outcome::Next;
}

// A typed reference in A could change or refuse the value.
void BlockCompiler::guard_direct_target() {
  if (fact::widened(facts_.of(pc_->a)) != fact::unknown) return;
  a_.cmp(tag_at(slot_at(pc_->a)), tag::of(Type::Reference));
  general(Condition::kAE);
  facts_.set(pc_->a, fact::direct);
}

BlockCompiler::Outcome BlockCompiler::catch_value() {
  if (pc_->kind_a() != OperandKind::Local) return Outcome::Unsupported;
  guard_direct_target();
  give_copy({slot_at(pc_->c), tag::object, nullptr, pc_->c, false, pc_->kind_c() != OperandKind::Local});
  return Outcome::Next;
}

// Replaces the variable A, and not what it refers to.
void BlockCompiler::rebind(const Input& reference) {
  const Fact old = facts_.of(pc_->a);
  if (old == fact::unknown || old == tag::alias) {
    a_.cmp(tag_at(slot_at(pc_->a)), tag::alias);
    general(Condition::kE);
  }
  release_later(slot_at(pc_->a), old == tag::alias ? fact::unknown : old);
  put(slot_at(pc_->a), reference);
  learn(pc_->a, reference.known);
}

BlockCompiler::Outcome BlockCompiler::bind() {
  const bool unsets = pc_->op == Op::Unset;
  if (pc_->kind_a() != OperandKind::Local || pc_->has(Instruction::keeps_result) ||
      (!unsets && (pc_->kind_c() != OperandKind::Temporary || facts_.of(pc_->c) != tag::reference))) {
    return Outcome::Unsupported;
  }
  rebind(unsets ? Input{.known = tag::undefined}
                : Input{slot_at(pc_->c), tag::reference, nullptr, pc_->c, false, true});
  return Outcome::Next;
}

// To a global or a static variable.
BlockCompiler::Outcome BlockCompiler::bind_lasting() {
  const bool is_static = pc_->op == Op::BindStatic;
  if (records_.is_exposed || (!is_static && cache_of<Value*>(pc_) == nullptr)) return Outcome::Unsupported;
  const Gp cell = allocate();
  if (is_static && function_.is_closure()) {
    a_.mov(cell, MINPHP_FRAME(qword, closure));
    a_.add(cell, sizeof(Object) + (sizeof(Value) * (function_.capture_count + pc_->b)));
  } else {
    a_.mov(cell, asmjit::imm(is_static ? &function_.statics[pc_->b] : cache_of<Value*>(pc_)));
  }
  a_.cmp(tag_at(qword_ptr(cell)), tag::reference);
  general(Condition::kNE);
  rebind({qword_ptr(cell), tag::reference});
  if (!is_static) return Outcome::Next;
  finish();
  go_to(jump_from(pc_, pc_->c));
  return Outcome::Ended;
}

// `$GLOBALS['name']` and the superglobals.
BlockCompiler::Outcome BlockCompiler::use_global() {
  const Value* sample = cache_of<const Value*>(pc_);
  const bool writes = pc_->op == Op::VariablePlace;
  if (sample == nullptr || sample->is_undefined() || (writes && records_.is_exposed)) return Outcome::Unsupported;
  const Gp cell = allocate(true);
  a_.mov(cell, asmjit::imm(sample));
  if (writes) {
    a_.cmp(tag_at(qword_ptr(cell)), tag::undefined);
    general(Condition::kE);
    give_place(qword_ptr(cell));
  } else {
    give_copy(inside(qword_ptr(cell), sample->is_bool() ? nullptr : sample, false));
  }
  return Outcome::Next;
}

}  // namespace minphp
