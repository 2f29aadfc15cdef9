// Finding out, and making sure of, what a call is going to call.
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/variable_names.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {

using namespace x86;

// The value must outlive the call, unless it is an object.
std::optional<BlockCompiler::Callee> BlockCompiler::value_callee(const Input& value) {
  if (value.is(Type::String) || value.is(Type::Array)) {
    Function* function = remembered_callable(&vm_, pc_, value.sample);
    if (function == nullptr) return std::nullopt;
    a_.mov(rdi, vm_register);
    a_.mov(rsi, asmjit::imm(pc_));
    value.is_constant ? a_.mov(rdx, asmjit::imm(value.sample)) : a_.lea(rdx, value.at);
    call(remembered_callable);
    a_.test(rax, rax);
    general(Condition::kZ);
    cache_.hold(function->unit);
    a_.mov(rcx, asmjit::imm(function));
    a_.cmp(rax, rcx);
    retry(Condition::kNE);
    if (value.is(Type::String)) return Callee{.function = function, .flags = Frame::IsDynamic};
    const Gp pair = allocate(true);
    load_payload(pair, value);
    a_.mov(pair, qword_ptr(pair, MemoryLayout::array_values));
    const Input object{qword_ptr(pair), tag::object, &value.sample->as_array()->value_at(0)};
    return Callee{.function = function, .self = object, .flags = Frame::IsDynamic};
  }
  // What a hidden function is given in place of a callable. It is always the partner of that copy.
  if (value.is(Type::Function)) {
    cache_.hold(value.sample->pointer<Function>()->unit);
    return Callee{.function = value.sample->pointer<Function>(),
                  .self = typed(OperandKind::Local, value.slot + 16),
                  .flags = Frame::IsDynamic};
  }
  if (!value.is(Type::Object)) return std::nullopt;
  if (const Class& klass = value.sample->as_object().klass(); &klass != vm_.registry.closure_class) {
    if (klass.magic.invoke == nullptr || klass.magic.invoke->is(modifier::is_static)) return std::nullopt;
    guard_class(value);
    return Callee{.function = klass.magic.invoke, .self = value, .flags = Frame::IsDynamic};
  }
  const Input& closure = value;
  guard_class(closure);
  Function* function = closure.sample->as_object().state<Closure>().function;
  cache_.hold(function->unit);
  compare_pointer(qword_ptr(payload(closure), layout::closure + static_cast<int>(offsetof(Closure, function))),
                  function);
  retry(Condition::kNE);
  return Callee{.function = function, .closure = closure, .flags = Frame::IsDynamic | Frame::HasClosure};
}

std::optional<BlockCompiler::Callee> BlockCompiler::kept_callee() {
  const Input target = typed(OperandKind::Temporary, pc_->b);
  if (!target.is(Type::Function)) return target.is(Type::Object) ? value_callee(target) : std::nullopt;
  cache_.hold(target.sample->pointer<Function>()->unit);
  compare_pointer(target.at, target.sample->counted());
  retry(Condition::kNE);
  const Input self = typed(OperandKind::Temporary, pc_->b + 16);
  a_.cmp(field_at(target.at, layout::extra, 4), target.sample->extra());
  retry(Condition::kNE);
  return Callee{.function = target.sample->pointer<Function>(), .self = self, .flags = target.sample->extra()};
}

std::optional<BlockCompiler::Callee> BlockCompiler::find_callee() {
  const Op op = pc_->op;
  if (calls_kept_callee()) return kept_callee();
  if (op == Op::CallValue) {
    const Input value = b();
    return value.is_temporary && !value.is(Type::Object) ? std::nullopt : value_callee(value);
  }
  const auto& cache = cache_of<CallCache>(pc_);
  if (op == Op::CallMethod || op == Op::FindMethod) {
    const Input object = b();
    Function* method = object.is(Type::Object) ? cached_method(pc_, *object.sample) : nullptr;
    if (method == nullptr) return std::nullopt;
    guard_method(object, *method);
    return Callee{.function = method, .self = object};
  }
  const bool is_new = op == Op::New || op == Op::FindConstructor;
  if (!is_new && op != Op::CallStatic && op != Op::FindStatic) {
    return cache.function != nullptr ? std::optional(Callee{cache.function}) : std::nullopt;
  }
  if (!guard_class_operand(pc_->kind_b(), pc_->b, cache.klass)) return std::nullopt;
  if (is_new) return Callee{.function = cache.function, .constructed = cache.klass, .flags = Frame::IsConstructing};
  const bool is_static = cache.function->is(modifier::is_static);
  if (pc_->kind_b() != OperandKind::Other) return Callee{.function = cache.function, .called = cache.klass};
  // self::, parent:: and static:: pass on $this, or the class that `static` means.
  const Input self = typed(OperandKind::Local, this_offset);
  if (self.is(Type::Object) != is_static) return Callee{.function = cache.function, .self = self};
  if (!is_static) return std::nullopt;
  return Callee{.function = cache.function, .self = self, .passes_class_of_self = true};
}

// A constructed object is in rax. It gives what is then known of the tag.
Fact BlockCompiler::put_self(const Mem& to, const Callee& callee) {
  if (callee.passes_class_of_self) {
    load_payload(rax, *callee.self);
    a_.mov(rax, MINPHP_FIELD(qword, rax, ObjectHeader, class_header));
    a_.mov(to, rax);
    a_.mov(tag_at(to), tag::of(Type::Class));
    return tag::of(Type::Class);
  }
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

// The function is in the first of the two temporaries already.
void BlockCompiler::finish_keeping(std::uint32_t flags) {
  a_.mov(tag_at(slot_at(pc_->a)), tag::of(Type::Function));
  a_.mov(field_at(slot_at(pc_->a), layout::extra, 4), flags);
  learn(pc_->a, tag::of(Type::Function));
}

// `$object->$name`. The results may take the operands' slots.
BlockCompiler::Outcome BlockCompiler::keep_named_method() {
  const Input object = b();
  const Input name = c();
  if (!object.is(Type::Object) || !name.is(Type::String)) return Outcome::Unsupported;
  load_payload(rdx, object);
  load_payload(rcx, name);
  a_.mov(rdx, MINPHP_FIELD(qword, rdx, ObjectHeader, class_header));
  a_.mov(rsi, asmjit::imm(pc_));
  a_.mov(rdi, vm_register);
  call(remembered_callee);
  a_.test(rax, rax);
  general(Condition::kZ);
  consume(name);
  const Fact self = put_self(slot_at(pc_->a + 16), {.self = object});
  learn(pc_->a + 16, self);
  a_.mov(slot_at(pc_->a), rax);
  finish_keeping(0);
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::keep_callee() {
  const Mem pair = slot_at(pc_->a);
  if (pc_->op == Op::FindMethod && pc_->kind_c() != OperandKind::Constant) return keep_named_method();
  const Input value = pc_->op == Op::FindValue ? b() : Input{.known = tag::undefined};
  if (value.is(Type::Object) && &value.sample->as_object().klass() == vm_.registry.closure_class) {
    guard_class(value);
    give_copy(value);
    a_.mov(field_at(pair, layout::extra, 4), Frame::IsDynamic);
    a_.mov(tag_at(slot_at(pc_->a + 16)), tag::undefined);
    learn(pc_->a + 16, tag::undefined);
    return Outcome::Next;
  }
  const std::optional<Callee> callee = pc_->op == Op::FindValue ? value_callee(value) : find_callee();
  if (!callee || callee->function == nullptr) return Outcome::Unsupported;
  if (callee->constructed != nullptr) instantiate(*callee->constructed, false);
  if (!value.is(Type::Object)) consume(value);
  learn(pc_->a + 16, put_self(slot_at(pc_->a + 16), *callee));
  store_pointer(pair, callee->function);
  finish_keeping(callee->flags);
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
  const Value& target = minphp::slot_at(&frame_, pc_->b);
  if (depth_ == 0 || pc_->kind_c() == OperandKind::Constant) {
    a_.cmp(MINPHP_FIELD(byte, rax, Function, takes_references), 0);
    depth_ == 0 ? retry(Condition::kNE) : general(Condition::kNE);
    return branch({.answer = true});
  }
  if (!target.is_object() && target.type() != Type::Function) return Outcome::Unsupported;
  const Function& function = reinterpret_cast<const Callable&>(target).function();
  cache_.hold(function.unit);
  a_.mov(rcx, asmjit::imm(&function));
  a_.cmp(rax, rcx);
  retry(Condition::kNE);
  return branch({.answer = !function.takes_reference_at(pc_->c)});
}

}  // namespace minphp
