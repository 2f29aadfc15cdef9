// Which instructions a block takes, what compiles each, and how the handler serves for the rest.
#include "vm/jit/x64/block_compiler.h"

#include <algorithm>
#include <cstring>

#include "vm/engine/host.h"
#include "vm/interpreter/handlers.h"
#include "vm/interpreter/quick_paths.h"
#include "vm/interpreter/variable_names.h"

namespace minphp {
namespace {

using namespace x86;

constexpr std::uint8_t most_retries = 8;
constexpr std::uint8_t most_waits = 12;
constexpr std::size_t longest_block = 200;

const Value& sample_of(const Frame& frame, const Instruction* pc, OperandKind kind, std::int32_t offset) {
  return cell_of(operand_at(&frame, pc, kind, offset)).dereferenced();
}

bool lacks_cache(Vm& vm, const Frame& frame, Instruction* pc) {
  const auto lacks_property = [&](OperandKind kind, std::int32_t offset, OperandKind name_kind) {
    const Value& holder = sample_of(frame, pc, kind, offset);
    const auto& cache = cache_of<PropertyCache>(pc);
    return holder.is_object() && name_kind == OperandKind::Constant && cache.slot_in(holder) == nullptr &&
           cache.dynamic_class != &holder.as_object().klass();
  };
  switch (pc->op) {
    case Op::GetConstant:
      return true;
    case Op::GetVariable:
    case Op::VariablePlace:
      return pc->c != 0 && pc->kind_b() == OperandKind::Constant && cache_of<const Value*>(pc) == nullptr;
    case Op::GetClassConstant:
      return names_fixed_class(pc->kind_b(), pc->b);
    case Op::CallMethod:
    case Op::FindMethod:
      return pc->kind_c() == OperandKind::Constant &&
             cached_method(pc, sample_of(frame, pc, pc->kind_b(), pc->b)) == nullptr;
    case Op::CallValue:
    case Op::FindValue: {
      const Value& callable = sample_of(frame, pc, pc->kind_b(), pc->b);
      return (callable.is_string() || callable.is_array()) && remembered_callable(&vm, pc, &callable) == nullptr;
    }
    case Op::CallFunction:
    case Op::FindFunction:
      return cache_of<CallCache>(pc).function == nullptr || cache_of<CallCache>(pc).function->defaults == nullptr;
    case Op::CallStatic:
    case Op::FindStatic:
    case Op::New:
    case Op::FindConstructor:
      return !names_cached_class(&frame, pc);
    case Op::GetStatic:
    case Op::StaticPlace:
    case Op::AssignStatic:
    case Op::ModifyStatic:
    case Op::StepStatic:
      return cache_of<StaticCache>(pc).property == nullptr;
    case Op::JumpIfInstance:
      return pc->kind_c() != OperandKind::Temporary && cache_of<InstanceCache>(pc).wanted == nullptr &&
             cache_of<InstanceCache>(pc).classes_when_missing == 0 &&
             sample_of(frame, pc, pc->kind_b(), pc->b).is_object();
    case Op::JumpIfProperty:
    case Op::GetProperty:
    case Op::PropertyPlace:
    case Op::StepProperty:
      return lacks_property(pc->kind_b(), pc->b, pc->kind_c());
    case Op::AssignProperty:
    case Op::ModifyProperty:
      return lacks_property(pc->kind_a(), pc->a, pc->kind_b());
    default:
      return false;
  }
}

bool may_change_frame(Op op) { return info_of(op).has(effect::may_enter_frame | effect::yields | effect::returns); }

// These never go on with the next instruction of their own frame, nor with one that an operand names.
bool always_leaves(const OpInfo& info) {
  const bool has_target = info.a == OperandRole::Target || info.c == OperandRole::Target;
  return info.has(effect::returns) || (info.has(effect::ends) && !has_target);
}

// Whether the code for it depends on what its operands hold, however much is known of their types.
bool always_needs_samples(Op op) {
  switch (info_of(op).family) {
    case OpFamily::DirectCall:
    case OpFamily::IntrinsicCall:
    case OpFamily::GeneratorMethod:
    case OpFamily::Iteration:
    case OpFamily::Generator:
      return true;
    case OpFamily::Element:
      return op != Op::ShareElement;
    case OpFamily::Property:
      return op != Op::BindProperty && op != Op::UnsetProperty;
    case OpFamily::StaticProperty:
      return op != Op::BindStaticProperty && op != Op::UnsetStatic;
    case OpFamily::FindCallee:
      return op != Op::FindParentHook;
    case OpFamily::CalleeCall:
      return op != Op::CallWithArray;
    case OpFamily::Return:
      return op != Op::ReturnReference;
    case OpFamily::Name:
      return op != Op::CopyCached && op != Op::WorkingFolder;
    case OpFamily::Jump:
      return op == Op::JumpIfInstance || op == Op::JumpIfElement || op == Op::JumpIfProperty || op == Op::JumpTable;
    default:
      return op == Op::Modify || op == Op::Append || op == Op::GetVariable || op == Op::VariablePlace ||
             op == Op::EndFinally;
  }
}

}  // namespace

BlockCompiler::BlockCompiler(Jit& jit, const Stub& start)
    : jit_(jit),
      cache_(*jit.cache),
      vm_(jit.vm),
      function_(*start.function),
      records_(*function_.jit_records),
      frame_(*vm_.frame),
      start_kind_(start.kind),
      pc_(start.pc),
      facts_(start.facts),
      local_(start.local),
      depth_(start.depth) {
  if (start.kind == Stub::Kind::Jump) local_ = homes_at(pc_);
  holder_.init(asmjit::Environment::host());
  holder_.newSection(&rare_section_, "rare", SIZE_MAX, asmjit::SectionFlags::kExecutable);
  if (jit.shows_code) holder_.setLogger(&logger_);
  holder_.setErrorHandler(this);
  holder_.attach(&a_);
}

void BlockCompiler::handleError(asmjit::Error /*error*/, const char* /*message*/, asmjit::BaseEmitter* /*origin*/) {
  assert(false);
  is_stuck_ = true;
}

bool BlockCompiler::waits_for_cache(Vm& vm, const Stub& stub) {
  std::uint8_t& waits = stub.function->jit_records->words[stub.pc - stub.function->words.get()].waits;
  if (waits == most_waits || stub.kind == Stub::Kind::General || stub.depth > most_retries) return false;
  waits = lacks_cache(vm, *vm.frame, stub.pc) ? waits + 1 : 0;
  return waits > 0;
}

bool BlockCompiler::needs_samples() const {
  const auto is_unseen = [this](OperandKind kind, std::int32_t offset) {
    if (kind != OperandKind::Local && kind != OperandKind::Temporary) return false;
    const Fact known = facts_.of(offset);
    return !fact::has_type(known) || fact::type_of(known) >= Type::Reference;
  };
  const Op op = pc_->op;
  if (op == Op::Copy || op == Op::CopyQuietly || op == Op::Move || op == Op::Cast || op == Op::BitNot ||
      op == Op::JumpIf || op == Op::JumpIfType || info_of(op).family == OpFamily::Step) {
    return is_unseen(pc_->kind_b(), pc_->b);
  }
  if (op == Op::Divide || op == Op::DivideK) {
    if (facts_.of(pc_->b) != tag::real) return true;
  }
  if (op == Op::Binary || info_of(op).family == OpFamily::Arithmetic || info_of(op).family == OpFamily::Comparison) {
    const bool compares_objects = facts_.of(pc_->b) == tag::object && (op == Op::JumpIfEqual || op == Op::JumpIfEqualK);
    return is_unseen(pc_->kind_b(), pc_->b) || is_unseen(pc_->kind_c(), pc_->c) || compares_objects;
  }
  if (op == Op::Assign) return is_unseen(pc_->kind_c(), pc_->c);
  if (op == Op::FindFunction) return cache_of<CallCache>(pc_).function == nullptr;
  if (op == Op::NewList || op == Op::NewRecord || op == Op::Concat) {
    return op == Op::Concat ||
           std::ranges::any_of(std::span(operand_list(*pc_, 0), pc_->mode), [&](ListedOperand each) {
             return is_unseen(each.kind() == OperandKind::Other ? OperandKind::Temporary : each.kind(), each.offset());
           });
  }
  return always_needs_samples(op);
}

BlockCompiler::Outcome BlockCompiler::specialised() {
  const Op op = pc_->op;
  const OpInfo& info = info_of(op);
  if (info.family == OpFamily::Step) return step_in(b());
  if (info.family == OpFamily::Arithmetic) return arithmetic();
  if (info.family == OpFamily::Comparison) {
    const bool is_equality = info.operation == BinaryOperator::Equal || info.operation == BinaryOperator::Identical;
    return is_equality ? jump_if_equal() : jump_if_ordered();
  }
  if (has_samples_ && has_unknown_callee()) return op == Op::FindMethod ? keep_unknown_method() : call_unknown_callee();
  if (info.family == OpFamily::DirectCall || info.family == OpFamily::IntrinsicCall || calls_kept_callee())
    return call_function();
  if (info.family == OpFamily::GeneratorMethod) return call_generator();
  if (info.family == OpFamily::FindCallee && op != Op::FindParentHook) return keep_callee();
  switch (op) {
    case Op::PropertyPlace:
    case Op::AssignProperty:
    case Op::ModifyProperty:
    case Op::StepProperty:
      return change_property();
    case Op::GetStatic:
    case Op::StaticPlace:
    case Op::AssignStatic:
    case Op::ModifyStatic:
    case Op::StepStatic:
      return use_static();
    case Op::Move:
    case Op::Copy:
    case Op::CopyQuietly:
    case Op::CopyCached:
      return copy();
    case Op::Free:
      return free_temporary();
    case Op::Bind:
    case Op::Unset:
      return bind();
    case Op::BindGlobal:
    case Op::BindStatic:
      return bind_lasting();
    case Op::GetVariable:
    case Op::VariablePlace:
      return use_global();
    case Op::Catch:
      return catch_value();
    case Op::Binary:
    case Op::BitNot:
      return other_operator();
    case Op::Concat:
      return join();
    case Op::NewList:
    case Op::NewRecord:
      return new_array();
    case Op::UnsetElement:
      return unset_element();
    case Op::JumpIfProperty:
      return jump_if_property();
    case Op::JumpUnlessAsserting:
      a_.cmp(MINPHP_VM(dword, settings.assertions), 0);
      return branch({Condition::kLE});
    case Op::CallFinally:
      return call_finally();
    case Op::EndFinally:
      return end_finally();
    case Op::GeneratorReturn:
      return generator_return();
    case Op::AnonymousClass: {
      if (cache_of<Class*>(pc_) == nullptr) return Outcome::Unsupported;
      const Gp klass = allocate();
      a_.mov(klass, asmjit::imm(cache_of<Class*>(pc_)));
      give(tag::of(Type::Class), klass);
      return Outcome::Next;
    }
    case Op::CheckThis:
      if (facts_.of(this_offset) == tag::object) return Outcome::Next;
      a_.cmp(tag_at(slot_at(this_offset)), tag::object);
      general(Condition::kNE);
      facts_.set(this_offset, tag::object);
      return Outcome::Next;
    case Op::MakeReference:
      return make_reference();
    case Op::Assign:
      return assign_and_keep();
    case Op::Modify:
    case Op::Append: {
      const Input target = typed(pc_->kind_a(), pc_->a);
      return modify(target, c());
    }
    case Op::Cast:
      return cast();
    case Op::Jump:
      go_to(jump_from(pc_, pc_->a));
      return Outcome::Ended;
    case Op::JumpIf:
      return jump_if();
    case Op::JumpIfType:
      return jump_if_type();
    case Op::JumpIfInstance:
      return jump_if_instance();
    case Op::JumpIfElement:
      return jump_if_element();
    case Op::JumpIfByValue:
      return jump_if_by_value();
    case Op::JumpTable:
      return jump_table();
    case Op::GetElement:
      return get_element();
    case Op::ElementPlace:
    case Op::AssignElement:
    case Op::ModifyElement:
      return change_element();
    case Op::PushElement:
      return push_element();
    case Op::GetProperty:
      return get_property();
    case Op::GetClassConstant:
      return get_class_constant();
    case Op::FetchClass:
      return fetch_class();
    case Op::ClassName:
      return pc_->kind_b() != OperandKind::Other ? give_class_name(b()) : Outcome::Unsupported;
    case Op::CheckReturn:
      return pc_->kind_b() != OperandKind::Other && guard_type(b(), function_.return_type, function_.scope)
                 ? Outcome::Next
                 : Outcome::Unsupported;
    case Op::Return:
      return return_value();
    case Op::IterateStart:
      return iterate_start();
    case Op::IterateNext:
      return iterate_next();
    case Op::IterateKey:
      return iterate_key();
    case Op::MakeGenerator:
      return make_generator();
    case Op::YieldFrom:
      return yield_from();
    case Op::YieldNext:
      return yield_next();
    case Op::Yield:
      return yield();
    default:
      return Outcome::Unsupported;
  }
}

// A handler may replace any of its operands, or make a reference of it.
void BlockCompiler::forget_operands() {
  const OpInfo& info = info_of(pc_->op);
  const bool is_call = info.has(effect::calls) || info.family == OpFamily::FindCallee ||
                       info.family == OpFamily::CalleeUse || pc_->op == Op::Clone || pc_->op == Op::Include ||
                       pc_->op == Op::MakeClosure;
  const bool keeps_direct = info.a == OperandRole::Write && !is_call && pc_->op != Op::MakeReference &&
                            !pc_->has(Instruction::keeps_result) && pc_->kind_a() == OperandKind::Local &&
                            fact::widened(facts_.of(pc_->a)) != fact::unknown;
  const auto forget = [&](OperandRole role, OperandKind kind, std::int32_t offset) {
    const bool is_only_read = role == OperandRole::Read && kind == OperandKind::Local;
    if (kind <= OperandKind::Temporary && offset != this_offset && !is_only_read) learn(offset, fact::unknown);
  };
  forget(info.a, pc_->kind_a(), pc_->a);
  forget(info.b, pc_->kind_b(), pc_->b);
  forget(info.c, pc_->kind_c(), pc_->c);
  // A callee takes two temporaries.
  if (is_call && pc_->kind_a() == OperandKind::Temporary) learn(pc_->a + 16, fact::unknown);
  if (is_call && pc_->kind_b() == OperandKind::Temporary) learn(pc_->b + 16, fact::unknown);
  if (pc_->op == Op::GeneratorSend && pc_->kind_c() == OperandKind::Other) learn(pc_->b - 16, fact::unknown);
  for (const ListedOperand listed : listed_operands(*pc_)) {
    const OperandKind kind = listed.kind() == OperandKind::Other ? OperandKind::Temporary : listed.kind();
    forget(is_call ? OperandRole::Edit : OperandRole::Read, kind, listed.offset());
  }
  if (keeps_direct) learn(pc_->a, fact::direct);
  forget_registers();
}

void BlockCompiler::forget_registers() {
  local_ = {.this_lacks_hooks = local_.this_lacks_hooks, .dead = local_.dead};
  now_.pinned = now_.pinned_floats = 0;
  forget_variables();
}

void BlockCompiler::commit() {
  now_.facts_before = facts_;
  now_.retry = now_.general = std::nullopt;
}

// A frame that the handler has pushed returns here, as if compiled code had called it.
void BlockCompiler::after_calling_handler() {
  const Label done = a_.newLabel();
  a_.cmp(MINPHP_VM(byte, failures.kind), 0);
  jump_to_code(Condition::kNE, cache_.trampolines.transfer);
  a_.cmp(MINPHP_VM(qword, frame), frame_register);
  a_.jne(rarely([this, done] {
    const Label back = a_.newLabel();
    a_.lea(rdx, ptr(back));
    jump_to_code(std::nullopt, cache_.trampolines.callee);
    come_back(back);
    take_result(fact::direct);
    finish();
    a_.jmp(done);
  }));
  a_.mov(rcx, asmjit::imm(next()));
  a_.cmp(rax, rcx);
  jump_to_code(Condition::kNE, cache_.trampolines.transfer);
  a_.bind(done);
}

// What the handler has given is in rax.
void BlockCompiler::after_handler(bool is_other_frame_possible) {
  const OpInfo& info = info_of(pc_->op);
  a_.cmp(MINPHP_VM(byte, failures.kind), 0);
  jump_to_code(Condition::kNE, cache_.trampolines.transfer);
  if (is_other_frame_possible) {
    a_.cmp(MINPHP_VM(qword, frame), frame_register);
    jump_to_code(Condition::kNE, cache_.trampolines.transfer);
  }
  if (info.a == OperandRole::Target || info.c == OperandRole::Target) {
    Instruction* target = jump_from(pc_, info.a == OperandRole::Target ? pc_->a : pc_->c);
    a_.mov(rcx, asmjit::imm(target));
    a_.cmp(rax, rcx);
    go_to(target, Condition::kE);
  }
  if (is_other_frame_possible || pc_->op == Op::JumpTable) {
    a_.mov(rcx, asmjit::imm(next()));
    a_.cmp(rax, rcx);
    jump_to_code(Condition::kNE, cache_.trampolines.transfer);
  }
}

BlockCompiler::Outcome BlockCompiler::by_handler() {
  const Op op = pc_->op;
  const OpInfo& info = info_of(op);
  if (info.has(effect::yields) || op == Op::GeneratorReturn) return leave_generator_by_handler();
  call_handler();
  if (always_leaves(info)) {
    jump_to_code(std::nullopt, cache_.trampolines.transfer);
    return Outcome::Ended;
  }
  forget_operands();
  const bool may_be_served = info.family == OpFamily::Element || info.family == OpFamily::Property || op == Op::Cast;
  if (info.has(effect::calls) || (may_be_served && info.has(effect::may_enter_frame))) {
    after_calling_handler();
  } else {
    after_handler(info.has(effect::may_enter_frame));
  }
  return info.has(effect::ends) || op == Op::CallFinally ? Outcome::Ended : Outcome::Next;
}

// The instruction may yet rewrite itself, but its handler serves whatever it becomes.
void BlockCompiler::call_handler() {
  if (jit_.shows_counters) {
    const std::string place = concat(info_of(pc_->op).name, " ", function_.code->file->path, ":",
                                     function_.code->lines[pc_ - function_.words.get()]);
    a_.mov(rax, asmjit::imm(&jit_.counters.handler_calls[place]));
    a_.inc(qword_ptr(rax));
  }
  synchronize();
  a_.mov(qword_ptr(rsp, layout::site_frame), frame_register);
  store_pointer(qword_ptr(rsp, layout::site_pc), pc_);
  a_.mov(rdi, rsp);
  call(general_handlers[static_cast<std::size_t>(pc_->op)]);
}

void BlockCompiler::compile(Jit& jit, const Stub& start) {
  for (std::vector<const Instruction*> left_to_handlers;;) {
    BlockCompiler compiler(jit, start);
    compiler.compile_instructions(left_to_handlers);
    if (!compiler.is_stuck_) return compiler.place_code();
    left_to_handlers.push_back(compiler.pc_);
  }
}

void BlockCompiler::compile_instructions(const std::vector<const Instruction*>& left_to_handlers) {
  for (std::size_t count = 0;; ++count) {
    if (count > 0 && (start_kind_ >= Stub::Kind::Retry || count == longest_block ||
                      records_.words[pc_ - function_.words.get()].is_jumped_to)) {
      go_to(pc_);
      break;
    }
    if (count > 0 && needs_samples()) {
      defer();
      break;
    }
    now_ = {.facts_before = facts_};
    Instruction* const begun = pc_;
    if (jit_.shows_code) {
      a_.comment(
          concat("; ", info_of(pc_->op).name, ", line ", function_.code->lines[pc_ - function_.words.get()]).c_str());
    }
    const OpInfo& info = info_of(pc_->op);
    const bool jumps_back =
        (info.a == OperandRole::Target && pc_->a <= 0) || (info.c == OperandRole::Target && pc_->c <= 0);
    if (jumps_back || (vm_.probes.profiler != nullptr && may_change_frame(pc_->op))) tick();
    const bool is_general = (count == 0 && (start_kind_ == Stub::Kind::General || depth_ > most_retries)) ||
                            std::ranges::find(left_to_handlers, pc_) != left_to_handlers.end();
    Outcome outcome = is_general ? Outcome::Unsupported : specialised();
    if (outcome == Outcome::Unsupported) outcome = by_handler();
    if (outcome == Outcome::Next) finish();
    if (is_stuck_) pc_ = begun;
    if (outcome == Outcome::Ended || is_stuck_) break;
    pc_ = next();
    has_samples_ = false;
    depth_ = 0;
  }
}

void BlockCompiler::place_code() {
  CodeMemory& memory = cache_.memory;
  a_.section(rare_section_);
  is_in_rare_code_ = true;
  for (std::size_t i = 0; i < rare_code_.size(); ++i) std::exchange(rare_code_[i], {})();
  for (const Exit& exit : exits_) {
    a_.bind(exit.label);
    a_.push(exit.stub);
    jump_to_code(std::nullopt, cache_.trampolines.stub);
  }
  holder_.textSection()->setOffset(memory.common_end);
  rare_section_->setOffset(memory.rare_end);
  holder_.resolveUnresolvedLinks();
  assert(!holder_.hasUnresolvedLinks() && holder_.relocEntries().empty());
  for (auto [section, end] :
       {std::pair(holder_.textSection(), &memory.common_end), std::pair(rare_section_, &memory.rare_end)}) {
    if (section->bufferSize() > 0) std::memcpy(memory.writable(*end), section->data(), section->bufferSize());
    *end += static_cast<std::uint32_t>(section->bufferSize());
  }
  if (jit_.shows_code) {
    vm_.host.write_log(
        concat("; ", function_.name ? function_.qualified_name() : "{main}", "\n", logger_.data(), "\n"));
  }
}

}  // namespace minphp
