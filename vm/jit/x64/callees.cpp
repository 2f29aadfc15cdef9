// Finding out, and making sure of, what a call is going to call.
#include "vm/interpreter/quick_paths.h"
#include "vm/jit/x64/block_compiler.h"

namespace minphp {

using namespace x86;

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
  const Source self = typed(OperandKind::Local, this_offset);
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
  if (callee->constructed != nullptr) instantiate(*callee->constructed, false);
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
  const Value& target = minphp::slot_at(&frame_, pc_->b);
  if (depth_ == 0 || pc_->kind_c() == OperandKind::Constant) {
    a_.cmp(MINPHP_FIELD(byte, rax, Function, takes_references), 0);
    depth_ == 0 ? retry(Condition::kNE) : general(Condition::kNE);
    return branch({.answer = true});
  }
  if (!target.is_object() && target.type() != Type::Function) return Outcome::Unsupported;
  const Function& function = reinterpret_cast<const Callable&>(target).function();
  a_.mov(rcx, asmjit::imm(&function));
  a_.cmp(rax, rcx);
  retry(Condition::kNE);
  return branch({.answer = !function.takes_reference_at(pc_->c)});
}

}  // namespace minphp
