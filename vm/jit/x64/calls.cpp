// Calls and returns. No native call is made for a PHP function: its frame says where compiled code goes on, and the
// value comes back in rax and edx. So a suspended coroutine has nothing on the native stack.
#include "vm/calls/type_checks.h"
#include "vm/interpreter/quick_calls.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/objects/lifetime.h"

namespace minphp {
namespace {

using namespace x86;

constexpr std::uint32_t most_arguments = 12;
constexpr std::uint32_t most_locals = 200;

Object* allocate_unconstructed(Vm* vm, Class* klass) {
  Object* object = allocate_with_defaults(*vm, *klass, 0);
  if (klass->magic.constructor != nullptr) object->flags = Object::SkipsDestructor;
  return object;
}

bool is_subtype(const Class* klass, const Class* other) { return klass->is_subtype_of(*other); }

Instruction* finish_unusually(Vm* vm, Frame* frame, Value* result) {
  return finish_builtin(*vm, *frame, std::move(*result));
}

void drop_result(Tag tag, Counted* counted) {
  if ((tag & tag::counted) != 0) release(counted);
}

// The tag of whatever the function returns, if its type allows only one.
Fact returned_tag(const Function& function) {
  const TypeDeclaration& type = function.code->return_type;
  if (!type.classes.empty() || function.code->is_generator) return fact::direct;
  return type.mask == type_mask::integer ? tag::integer
         : type.mask == type_mask::real  ? tag::real
         : type.mask == type_mask::void_ ? tag::null
                                         : fact::direct;
}

}  // namespace

bool BlockCompiler::guard_type(const Source& value, const TypeCheck& type) {
  const TypeDeclaration& declared = *type.declaration;
  if (!value.is_plain()) return false;
  if (!fact::is_exact(value.known)) return !declared.is_declared() || declared.is_mixed();
  if (((type.tags >> value.known) & 1) != 0) return true;
  if (!value.is(Type::Object))
    return !declared.is_declared() || declared.allows(type_mask::of(fact::type_of(value.known)));
  const Class& klass = value.sample->as_object().klass();
  const Class* wanted = type.first_class != nullptr && declared.classes[0].size() == 1 ? type.first_class : nullptr;
  const bool is_wanted = wanted != nullptr && klass.is_subtype_of(*wanted);
  if (!is_wanted && &klass != type.last_accepted) return false;
  if (!is_wanted || depth_ < 2 || wanted->is(modifier::is_final)) {
    guard_class(value);
    return true;
  }
  const Label accepted = a_.newLabel();
  a_.mov(rdi, value.at);
  a_.mov(rdi, MINPHP_FIELD(qword, rdi, ObjectHeader, class_header));
  a_.mov(rsi, asmjit::imm(wanted));
  a_.cmp(rdi, rsi);
  a_.je(accepted);
  call_preserving(reinterpret_cast<const void*>(is_subtype));
  a_.test(al, al);
  retry(Condition::kZ);
  a_.bind(accepted);
  return true;
}

std::optional<BlockCompiler::Callee> BlockCompiler::closure_callee(const Source& closure) {
  if (!closure.is(Type::Object) || &closure.sample->as_object().klass() != vm_.closure_class) return std::nullopt;
  guard_class(closure);
  Function* function = closure.sample->as_object().state<Closure>().function;
  compare_pointer(qword_ptr(payload(closure), layout::closure + static_cast<int>(offsetof(Closure, function))),
                  function);
  retry(Condition::kNE);
  return Callee{.function = function, .closure = closure, .flags = Frame::IsDynamic | Frame::HasClosure};
}

std::optional<BlockCompiler::Callee> BlockCompiler::kept_callee() {
  const Source target = typed(OperandKind::Temporary, pc_->b);
  if (!target.is(Type::Function)) return closure_callee(target);
  compare_pointer(target.at, target.sample->counted());
  retry(Condition::kNE);
  const Source self = typed(OperandKind::Temporary, pc_->b + 16);
  a_.cmp(field_at(target.at, layout::extra, 4), target.sample->extra());
  retry(Condition::kNE);
  return Callee{.function = target.sample->pointer<Function>(), .self = self, .flags = target.sample->extra()};
}

std::optional<BlockCompiler::Callee> BlockCompiler::find_callee() {
  const Op op = pc_->op;
  if (op == Op::Call || op == Op::Construct) return kept_callee();
  if (op == Op::CallValue) return closure_callee(b());
  const auto& cache = cache_of<CallCache>(pc_);
  if (op == Op::CallMethod || op == Op::FindMethod) {
    const Source object = b();
    Function* method = object.is(Type::Object) ? cached_method(vm_, pc_, *object.sample) : nullptr;
    if (method == nullptr) return std::nullopt;
    const bool is_certain = object.slot == this_offset && method->is(modifier::is_private) && !function_.is_closure();
    if (!is_certain) guard_class(object);
    return Callee{.function = method,
                  .self = object,
                  .self_class = is_certain ? facts_.this_class : &object.sample->as_object().klass()};
  }
  const bool is_new = op == Op::New || op == Op::FindConstructor;
  if (!is_new && op != Op::CallStatic && op != Op::FindStatic) {
    return cache.function != nullptr ? std::optional(Callee{cache.function}) : std::nullopt;
  }
  if (!names_cached_class(&frame_, pc_) || pc_->kind_b() == OperandKind::Temporary) return std::nullopt;
  // Where `static` matters, it must be what it is now.
  const bool forwards = !is_new && pc_->kind_b() == OperandKind::Other;
  const std::optional<Source> self = forwards || !names_fixed_class(pc_->kind_b(), pc_->b)
                                         ? std::optional(typed(OperandKind::Local, this_offset))
                                         : std::nullopt;
  const bool passes_self = forwards && names_fixed_class(pc_->kind_b(), pc_->b) &&
                           self->is(Type::Object) != cache.function->is(modifier::is_static);
  if (self && !passes_self && self->is(Type::Object)) guard_class(*self);
  if (self && !passes_self && !self->is(Type::Object)) {
    compare_pointer(self->at, self->sample->counted());
    retry(Condition::kNE);
  }
  if (is_new) {
    if (!cache.klass->has(Class::HasPlainInstances)) return std::nullopt;
    return Callee{.function = cache.function,
                  .self_class = cache.klass,
                  .constructed = cache.klass,
                  .flags = Frame::IsConstructing};
  }
  if (passes_self || !cache.function->is(modifier::is_static)) {
    return Callee{
        .function = cache.function, .self = self, .self_class = self->is(Type::Object) ? facts_.this_class : nullptr};
  }
  return Callee{.function = cache.function, .called = forwards ? frame_.called_class() : cache.klass};
}

// A constructed object is in rax. It gives what is then known of the tag.
Fact BlockCompiler::put_self(const Mem& to, const Callee& callee) {
  if (callee.self) {
    put(to, *callee.self);
    return callee.self->known;
  }
  if (callee.closure) {
    a_.mov(rax, callee.closure->at);
    put(to, {qword_ptr(rax, layout::closure + static_cast<int>(offsetof(Closure, receiver))), fact::direct});
    return fact::direct;
  }
  if (callee.constructed != nullptr) a_.mov(to, rax);
  if (callee.called != nullptr) store_pointer(to, callee.called);
  const Fact known = callee.constructed != nullptr ? tag::object
                     : callee.called != nullptr    ? tag::of(Type::Class)
                                                   : tag::undefined;
  a_.mov(tag_at(to), known);
  return known;
}

void BlockCompiler::allocate_object(Class& klass) {
  a_.mov(rdi, vm_register);
  a_.mov(rsi, asmjit::imm(&klass));
  call(allocate_unconstructed);
}

BlockCompiler::Outcome BlockCompiler::keep_callee() {
  const Mem pair = slot_at(pc_->a);
  if (pc_->op == Op::FindValue) {
    const Source closure = b();
    if (!closure.is(Type::Object) || &closure.sample->as_object().klass() != vm_.closure_class)
      return Outcome::Unsupported;
    guard_class(closure);
    give_copy(closure);
    a_.mov(field_at(pair, layout::extra, 4), Frame::IsDynamic);
    a_.mov(tag_at(slot_at(pc_->a + 16)), tag::undefined);
    learn(pc_->a + 16, tag::undefined);
    return Outcome::Next;
  }
  const std::optional<Callee> callee = find_callee();
  if (!callee || callee->function == nullptr) return Outcome::Unsupported;
  if (callee->constructed != nullptr) allocate_object(*callee->constructed);
  learn(pc_->a + 16, put_self(slot_at(pc_->a + 16), *callee));
  store_pointer(pair, callee->function);
  a_.mov(tag_at(pair), tag::of(Type::Function));
  a_.mov(field_at(pair, layout::extra, 4), callee->flags);
  learn(pc_->a, tag::of(Type::Function));
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::jump_if_by_value() {
  const Fact known = facts_.of(pc_->b);
  if (known != tag::object && known != tag::of(Type::Function)) {
    a_.cmp(tag_at(slot_at(pc_->b)), tag::of(Type::Function));
    general(Condition::kNE);
  }
  a_.mov(rax, slot_at(pc_->b));
  if (known == tag::object)
    a_.mov(rax, qword_ptr(rax, layout::closure + static_cast<int>(offsetof(Closure, function))));
  a_.cmp(MINPHP_FIELD(byte, rax, Function, takes_references), 0);
  general(Condition::kNE);
  return branch(true);
}

std::optional<BlockCompiler::Source> BlockCompiler::argument(const Function& function, std::uint32_t position) {
  const ListedOperand listed = operand_list(*pc_, 1)[position];
  const TypeCheck& type = function.parameter_types[position];
  const bool is_typed = type.declaration->is_declared() && !type.declaration->is_mixed();
  const Value& sample = operand_at(&frame_, pc_, listed.kind(), listed.offset());
  // Each reference that is looked through keeps a register.
  if (!is_plain(sample) && std::popcount(now_.pinned >> first_lasting) > 2) return std::nullopt;
  if (type.tags != never_quick) {
    const Source value = is_typed ? typed(listed.kind(), listed.offset()) : any(listed.kind(), listed.offset());
    return guard_type(value, type) ? std::optional(value) : std::nullopt;
  }
  if (!sample.is_reference()) return std::nullopt;
  const Source held = typed(OperandKind::Local, listed.offset());
  if (is_typed && !guard_type(held, type)) return std::nullopt;
  return Source{slot_at(listed.offset()), tag::reference, &sample,
                listed.offset(),          false,          listed.kind() != OperandKind::Local};
}

// Leaves the new frame in rcx, and gives what is known of it.
Facts BlockCompiler::push_frame(const Callee& callee, const std::vector<Source>& arguments) {
  const Function& function = *callee.function;
  a_.mov(rcx, MINPHP_VM(qword, stack.top));
  a_.cmp(rcx, MINPHP_VM(qword, stack.segment));
  general(Condition::kBE);
  a_.lea(rax, ptr(rcx, static_cast<std::int32_t>(function.frame_bytes)));
  a_.cmp(rax, MINPHP_VM(qword, stack.limit));
  general(Condition::kA);
  a_.mov(MINPHP_VM(qword, stack.top), rax);
  if (callee.constructed != nullptr) {
    allocate_object(*callee.constructed);
    a_.mov(rcx, MINPHP_VM(qword, stack.top));
    a_.sub(rcx, function.frame_bytes);
  }
  Facts facts;
  facts.this_class = callee.self_class;
  facts.set(this_offset, put_self(qword_ptr(rcx, this_offset), callee));
  store_pointer(MINPHP_FIELD(qword, rcx, Frame, function), &function);
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, caller), frame_register);
  a_.mov(MINPHP_FIELD(dword, rcx, Frame, flags), callee.flags | (function.is_builtin() ? 0U : Frame::HasNativeCaller));
  a_.mov(MINPHP_FIELD(dword, rcx, Frame, argument_count), arguments.size());

  std::int32_t offset = first_slot_offset;
  const auto fill = [&](const Source& value) {
    put(qword_ptr(rcx, offset), value);
    facts.set(std::exchange(offset, offset + 16), value.known);
  };
  for (const Source& value : arguments) fill(value);
  for (std::size_t i = arguments.size(); i < function.fixed_count; ++i) fill(constant(function.defaults[i]));
  if (callee.closure) {
    a_.mov(rax, callee.closure->at);
    a_.mov(MINPHP_FIELD(qword, rcx, Frame, closure), rax);
    callee.closure->is_temporary ? a_.mov(callee.closure->tag(), tag::undefined) : a_.add(dword_ptr(rax), 1);
    if (callee.closure->is_temporary)
      consume({.known = tag::undefined, .slot = callee.closure->slot, .is_temporary = true});
    for (std::uint32_t i = 0; i < function.capture_count; ++i) {
      const bool is_shared = function.code->captures[i].by_reference;
      fill({qword_ptr(rax, static_cast<std::int32_t>(sizeof(Object) + (16 * i))),
            is_shared ? Fact{tag::reference} : fact::direct});
    }
  }
  for (; offset < first_slot_offset + static_cast<std::int32_t>(16 * function.local_count); offset += 16) {
    a_.mov(tag_at(qword_ptr(rcx, offset)), tag::undefined);
    facts.set(offset, tag::undefined);
  }
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  return facts;
}

// The address goes where a slot would have its tag, so its lowest bits must be clear.
void BlockCompiler::come_back(Label label) {
  while (here() % 4 != 0) a_.int3();
  a_.bind(label);
  local_ = {.dead = local_.dead};
  now_.pinned = now_.pinned_floats = 0;
  forget_variables();
}

// The frame is in rcx.
BlockCompiler::Outcome BlockCompiler::call_builtin(const Callee& callee) {
  const Function& function = *callee.function;
  now_.pinned = now_.pinned_floats = 0;
  local_ = {.dead = local_.dead};
  forget_variables();
  const Gp frame = allocate(true);
  const Mem result = qword_ptr(rsp, layout::spills);
  a_.mov(frame, rcx);
  a_.mov(MINPHP_VM(qword, frame), rcx);
  a_.lea(rdi, result);
  a_.mov(rsi, vm_register);
  a_.mov(rdx, rcx);
  call(function.native);
  const Label unusual = rarely([this, frame, result] {
    a_.mov(rdi, vm_register);
    a_.mov(rsi, frame);
    a_.lea(rdx, result);
    call(finish_unusually);
    a_.test(rax, rax);
    jump_to_code(Condition::kZ, jit_.trampolines.stop);
    forget_operands();
    after_handler(false);
    go_to(next());
  });
  if (callee.flags != 0) {
    a_.jmp(unusual);
    return Outcome::Ended;
  }
  const Gp tag = allocate(true);
  const Gp bits = allocate(true);
  a_.mov(tag.r32(), tag_at(result));
  a_.mov(bits, result);
  a_.movzx(eax, MINPHP_VM(byte, failure));
  a_.or_(rax, MINPHP_VM(qword, switch_target));
  a_.jnz(unusual);
  a_.lea(eax, ptr(tag, -static_cast<int>(tag::null)));
  a_.cmp(eax, tag::of(Type::Reference) - tag::null);
  a_.jae(unusual);
  // Only the handler's way releases a last count, which may run a destructor.
  const auto release_shared = [&](std::int32_t offset) {
    const Label done = a_.newLabel();
    a_.test(byte_ptr(frame, offset + layout::tag), tag::counted);
    a_.short_().jz(done);
    a_.mov(rax, qword_ptr(frame, offset));
    a_.cmp(dword_ptr(rax), 1);
    a_.je(unusual);
    a_.sub(dword_ptr(rax), 1);
    a_.mov(dword_ptr(frame, offset + layout::tag), tag::undefined);
    a_.bind(done);
  };
  for (std::uint32_t i = 0; i < function.fixed_count; ++i)
    release_shared(first_slot_offset + static_cast<std::int32_t>(16 * i));
  if (callee.self) release_shared(this_offset);
  a_.mov(MINPHP_VM(qword, stack.top), frame);
  a_.mov(rax, bits);
  a_.mov(edx, tag.r32());
  give_scratch(fact::direct);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::call_function() {
  const std::optional<Callee> callee = find_callee();
  if (!callee) return Outcome::Unsupported;
  const std::uint32_t count = pc_->mode;
  if (callee->function == nullptr) {
    if (count > 0) return Outcome::Unsupported;
    allocate_object(*callee->constructed);
    give_scratch(tag::object);
    return Outcome::Next;
  }
  Function& function = *callee->function;
  if (count < function.fewest_quick || count > function.fixed_count || count > most_arguments ||
      function.local_count > most_locals || (function.is(modifier::by_reference) && !function.code->is_generator)) {
    return Outcome::Unsupported;
  }
  std::vector<Source> arguments;
  for (std::uint32_t i = 0; i < count; ++i) {
    unpin_caches();
    const std::optional<Source> value = argument(function, i);
    if (!value) return Outcome::Unsupported;
    arguments.push_back(*value);
  }
  const Facts facts = push_frame(*callee, arguments);
  if (pc_->op == Op::Call || pc_->op == Op::Construct) learn(pc_->b, fact::unknown);
  if (function.is_builtin()) return call_builtin(*callee);
  const Label back = a_.newLabel();
  a_.lea(rax, ptr(back));
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, native_return), rax);
  a_.mov(frame_register, rcx);
  a_.sub(MINPHP_VM(dword, budget), 1);
  a_.jle(rarely([this, entry = function.entry] {
    a_.mov(MINPHP_VM(qword, frame), frame_register);
    transfer_to(entry);
  }));
  go_to(function, function.entry, facts);
  come_back(back);
  give_scratch((callee->flags & Frame::IsConstructing) != 0 ? tag::object : returned_tag(function));
  return Outcome::Next;
}

// Only a frame that compiled code or C++ has called returns without its handler.
bool BlockCompiler::guard_frame_flags() {
  const std::uint32_t flags = frame_.flags;
  a_.cmp(MINPHP_FRAME(dword, flags), flags);
  retry(Condition::kNE);
  return (flags & (Frame::HasExtras | Frame::IsScript)) == 0 &&
         (flags & (Frame::HasNativeCaller | Frame::IsEntry)) != 0;
}

// The value is in rax and edx.
void BlockCompiler::return_to_caller() {
  a_.mov(MINPHP_VM(qword, stack.top), frame_register);
  if (!frame_.has(Frame::IsEntry)) {
    a_.mov(rcx, MINPHP_FRAME(qword, native_return));
    a_.mov(frame_register, MINPHP_FRAME(qword, caller));
    a_.jmp(rcx);
    return;
  }
  a_.mov(MINPHP_VM(qword, returned), rax);
  a_.mov(tag_at(MINPHP_VM(qword, returned)), edx);
  a_.mov(rax, MINPHP_FRAME(qword, caller));
  a_.mov(MINPHP_VM(qword, frame), rax);
  jump_to_code(std::nullopt, jit_.trampolines.stop);
}

BlockCompiler::Outcome BlockCompiler::return_value() {
  if (function_.local_count > most_locals || records_.is_exposed || !guard_frame_flags()) return Outcome::Unsupported;
  const TypeDeclaration& declared = function_.code->return_type;
  Source value = declared.is_declared() && !declared.is_mixed() ? b() : any(pc_->kind_b(), pc_->b);
  if (!guard_type(value, function_.return_type)) return Outcome::Unsupported;
  if (frame_.has(Frame::IsConstructing)) {
    if (value.may_be_counted()) return Outcome::Unsupported;
    value = {slot_at(this_offset), tag::object, nullptr, this_offset};
    a_.and_(MINPHP_FIELD(byte, payload(value), Counted, flags), ~Object::SkipsDestructor);
  }
  // A variable gives up its own count.
  const bool is_exact = fact::is_exact(value.known);
  const Gp bits = payload(value);
  const Gp tag = is_exact ? Gp(rdx) : allocate();
  if (!is_exact) a_.mov(tag.r32(), value.tag());
  if (value.may_be_counted() && value.slot != 0) {
    a_.mov(value.tag(), tag::undefined);
    facts_.set(value.slot, tag::undefined);
  } else if (value.may_be_counted()) {
    a_.add(dword_ptr(bits), 1);
  }

  now_.is_leaving = true;
  const auto release_slot = [this](std::int32_t offset) {
    const Fact known = facts_.of(offset);
    if (fact::is_exact(known) ? !fact::is_counted(known) : known == fact::uncounted) return;
    const Label done = a_.newLabel();
    if (!fact::is_exact(known)) {
      a_.test(field_at(slot_at(offset), layout::tag, 1), tag::counted);
      a_.short_().jz(done);
    }
    a_.mov(rsi, slot_at(offset));
    a_.mov(tag_at(slot_at(offset)), tag::undefined);
    release({rsi, false, known == tag::string});
    a_.bind(done);
    now_.may_fail = now_.may_fail || known != tag::string;
  };
  for (std::uint32_t i = 0; i < function_.local_count; ++i)
    release_slot(first_slot_offset + static_cast<std::int32_t>(16 * i));
  release_slot(this_offset);
  if (frame_.has(Frame::HasClosure)) {
    a_.mov(rsi, MINPHP_FRAME(qword, closure));
    release({rsi, false, false});
    now_.may_fail = true;
  }
  a_.mov(rax, bits);
  is_exact ? a_.mov(edx, value.known) : a_.mov(edx, tag.r32());
  if (now_.may_fail) {
    a_.cmp(MINPHP_VM(byte, failure), 0);
    a_.jne(rarely([this, is_entry = frame_.has(Frame::IsEntry)] {
      a_.mov(MINPHP_VM(qword, stack.top), frame_register);
      a_.mov(edi, edx);
      a_.mov(rsi, rax);
      call(drop_result);
      is_entry ? jump_to_code(std::nullopt, jit_.trampolines.stop) : transfer_to(pc_);
    }));
  }
  return_to_caller();
  return Outcome::Ended;
}

}  // namespace minphp
