// Calls whose callee differs too often to have a version for each. They find it in the class's method slots, and read
// from its Function what other calls know when they are compiled.
#include "vm/interpreter/quick_paths.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

using namespace x86;

constexpr std::uint32_t most_known_callees = 4;

Function* find_in_slots(const Class* klass, const Function* first) { return klass->method_slots.find(first->selector); }

bool is_accepted(const TypeCheck* type, const Value* value) { return passes_unchanged(*type, *value); }

}  // namespace

bool BlockCompiler::has_unknown_callee() const {
  if (pc_->op == Op::Call)
    return depth_ >= most_known_callees && minphp::slot_at(&frame_, pc_->b).type() == Type::Function;
  if (pc_->op != Op::CallMethod && pc_->op != Op::FindMethod) return false;
  const Function* first = cache_of<CallCache>(pc_).function;
  return first != nullptr && first->selector.identity != nullptr &&
         (depth_ >= most_known_callees || first->rivals >= most_known_callees);
}

Gp BlockCompiler::find_unknown_method(const Input& object) {
  const auto& cache = cache_of<CallCache>(pc_);
  const Function* first = cache.function;
  cache_.hold(first->unit);
  const Gp method = allocate(true);
  const Label found = a_.newLabel();
  load_payload(rdi, object);
  a_.mov(rdi, MINPHP_FIELD(qword, rdi, ObjectHeader, class_header));
  a_.mov(eax, first->selector.hash);
  a_.and_(eax, dword_ptr(rdi, MemoryLayout::method_slot_mask));
  a_.shl(eax, 4);
  a_.add(rax, qword_ptr(rdi, MemoryLayout::method_slots));
  a_.mov(method, MINPHP_FIELD(qword, rax, MethodSlots::Slot, method));
  a_.mov(rcx, asmjit::imm(first->selector.identity));
  a_.cmp(MINPHP_FIELD(qword, rax, MethodSlots::Slot, selector), rcx);
  a_.jne(rarely([this, first, method, found] {
    a_.mov(rsi, asmjit::imm(first));
    call_preserving(find_in_slots);
    a_.test(rax, rax);
    general(Condition::kZ);
    a_.mov(method, rax);
    a_.jmp(found);
  }));
  a_.bind(found);
  return method;
}

BlockCompiler::Outcome BlockCompiler::keep_unknown_method() {
  const Input object = b();
  if (!object.is(Type::Object)) return Outcome::Unsupported;
  const Gp method = find_unknown_method(object);
  learn(pc_->a + 16, put_self(slot_at(pc_->a + 16), {.self = object}));
  a_.mov(slot_at(pc_->a), method);
  finish_keeping(0);
  return Outcome::Next;
}

void BlockCompiler::guard_unknown_type(const Input& value, const Gp& function, std::size_t position) {
  const Label passes = a_.newLabel();
  const auto offset = static_cast<std::int32_t>(position * sizeof(TypeCheck));
  a_.mov(rdi, MINPHP_FIELD(qword, function, Function, parameter_types));
  a_.mov(rax, qword_ptr(rdi, offset + static_cast<int>(offsetof(TypeCheck, tags))));
  if (fact::is_exact(value.known)) {
    a_.bt(rax, value.known);
  } else {
    a_.mov(ecx, value.tag());
    a_.bt(rax, rcx);
  }
  a_.jnc(rarely([this, value, offset, passes] {
    a_.add(rdi, offset);
    value.is_constant ? a_.mov(rsi, asmjit::imm(value.sample)) : a_.lea(rsi, value.at);
    call_preserving(is_accepted);
    a_.test(al, al);
    general(Condition::kZ);
    a_.jmp(passes);
  }));
  a_.bind(passes);
}

BlockCompiler::Outcome BlockCompiler::call_unknown_callee() {
  constexpr std::size_t most_arguments = 8;
  const bool is_kept = pc_->op == Op::Call;
  if (pc_->mode > most_arguments) return Outcome::Unsupported;
  if (is_kept && !typed(OperandKind::Temporary, pc_->b).is(Type::Function)) return Outcome::Unsupported;
  const Input self = is_kept ? typed(OperandKind::Temporary, pc_->b + 16) : b();
  if (!is_kept && !self.is(Type::Object)) return Outcome::Unsupported;
  std::vector<Input> arguments;
  for (std::size_t i = 0; i < pc_->mode; ++i) {
    arguments.push_back(listed(i, false));
    if (!arguments.back().is_plain()) return Outcome::Unsupported;
  }
  const Gp function = is_kept ? allocate(true) : find_unknown_method(self);
  if (is_kept) a_.mov(function, slot_at(pc_->b));
  a_.cmp(MINPHP_FIELD(dword, function, Function, fixed_count), pc_->mode);
  general(Condition::kNE);
  a_.cmp(MINPHP_FIELD(dword, function, Function, fewest_quick), pc_->mode);
  general(Condition::kA);
  a_.cmp(MINPHP_FIELD(qword, function, Function, compiled_entry), 0);
  general(Condition::kE);
  for (std::size_t i = 0; i < arguments.size(); ++i) guard_unknown_type(arguments[i], function, i);

  a_.mov(eax, MINPHP_FIELD(dword, function, Function, frame_bytes));
  take_stack(rax);
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, function), function);
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, caller), frame_register);
  is_kept ? a_.mov(eax, field_at(slot_at(pc_->b), layout::extra, 4)) : a_.xor_(eax, eax);
  a_.or_(eax, Frame::HasCompiledCaller);
  a_.mov(MINPHP_FIELD(dword, rcx, Frame, flags), eax);
  a_.mov(MINPHP_FIELD(dword, rcx, Frame, argument_count), pc_->mode);
  put(qword_ptr(rcx, this_offset), self);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    put(qword_ptr(rcx, first_slot_offset + static_cast<int>(i * sizeof(Value))), arguments[i]);
  if (is_kept) learn(pc_->b, fact::unknown);

  const Label next_local = a_.newLabel();
  const Label filled = a_.newLabel();
  a_.mov(eax, MINPHP_FIELD(dword, function, Function, local_count));
  a_.shl(eax, 4);
  a_.bind(next_local);
  a_.cmp(eax, pc_->mode * sizeof(Value));
  a_.short_().je(filled);
  a_.sub(eax, sizeof(Value));
  a_.mov(dword_ptr(rcx, rax, 0, first_slot_offset + layout::tag), tag::undefined);
  a_.short_().jmp(next_local);
  a_.bind(filled);

  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  const Label back = enter_frame([this, function] { a_.mov(rax, MINPHP_FIELD(qword, function, Function, entry)); });
  a_.jmp(MINPHP_FIELD(qword, function, Function, compiled_entry));
  come_back(back);
  give_scratch(fact::direct);
  return Outcome::Next;
}

}  // namespace minphp
