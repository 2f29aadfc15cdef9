// Calls. No native call is made for a PHP function: its frame says where compiled code goes on. So a suspended
// coroutine has nothing on the native stack.
#include <algorithm>
#include <bit>
#include <numeric>

#include "vm/interpreter/calling.h"
#include "vm/interpreter/listed_calls.h"
#include "vm/jit/x64/block_compiler.h"
#include "vm/semantics/deprecations.h"
#include "vm/semantics/frameless.h"
#include "vm/semantics/type_checks.h"

namespace minphp {
namespace {

using namespace x86;

constexpr std::uint32_t most_locals = 200;

void share_variable(Vm* vm, Value* slot) { slot->make_reference(vm->heap); }

// What is known of whatever the function returns.
Fact returned_fact(const Function& function) {
  const TypeDeclaration& type = function.code->return_type;
  if (function.code->is_generator || !type.is_declared()) return fact::direct;
  if (!type.classes.empty()) return type.mask == 0 ? tag::object : fact::direct;
  return type.mask == type_mask::integer   ? tag::integer
         : type.mask == type_mask::real    ? tag::real
         : type.mask == type_mask::void_   ? tag::null
         : type.mask == type_mask::string  ? fact::string
         : type.mask == type_mask::array   ? fact::array
         : type.mask == type_mask::boolean ? fact::uncounted
                                           : fact::direct;
}

// Where compiled code keeps a value on its way to the parameter at this position.
Mem staged_at(std::size_t position) {
  return qword_ptr(rsp, layout::values + static_cast<int>(position * sizeof(Value)));
}

const Value& empty_list() {
  static const Value empty = Array();
  return empty;
}

std::int32_t offset_of_slot(std::size_t index) {
  return first_slot_offset + static_cast<std::int32_t>(index * sizeof(Value));
}

}  // namespace

// A variable that is no reference yet has no sample. share_arguments() makes it one.
std::optional<BlockCompiler::Input> BlockCompiler::shared_argument(const Callee& callee, std::uint32_t index,
                                                                   std::uint32_t position) {
  const std::span<const ListedOperand> list(operand_list(*pc_, 1), pc_->mode);
  const std::int32_t offset = list[index].offset();
  const bool is_local = list[index].kind() == OperandKind::Local;
  const Value& sample = operand_at(&frame_, pc_, list[index].kind(), offset);
  const bool is_named_once = std::ranges::count(list, list[index].bits, &ListedOperand::bits) == 1 &&
                             offset != this_offset && !(pc_->kind_b() == OperandKind::Local && pc_->b == offset);
  if (!sample.is_reference() && !(is_local && is_named_once && sample.type() < Type::Reference)) return std::nullopt;
  const Function& function = *callee.function;
  const TypeCheck& type = function.parameter_types[std::min(position, function.fixed_count)];
  if (type.declaration->is_declared() && !type.declaration->is_mixed()) {
    if (!guard_type(typed(OperandKind::Local, offset), type, function.scope)) return std::nullopt;
  } else if (!fact::has_type(facts_.of(offset))) {
    a_.cmp(tag_at(slot_at(offset)), sample.is_reference() ? tag::reference : tag::alias);
    retry(sample.is_reference() ? Condition::kNE : Condition::kE);
  }
  return Input{slot_at(offset), tag::reference, sample.is_reference() ? &sample : nullptr, offset, false, !is_local};
}

void BlockCompiler::share_arguments(Inputs arguments) {
  for (const Input& each : arguments) {
    if (each.known != tag::reference) continue;
    if (each.sample == nullptr) {
      a_.mov(rdi, vm_register);
      a_.lea(rsi, each.at);
      call(share_variable);
    }
    learn(each.slot, tag::reference);
  }
}

std::optional<BlockCompiler::Input> BlockCompiler::argument(const Callee& callee, std::uint32_t index,
                                                            std::uint32_t position) {
  const Function& function = *callee.function;
  const ListedOperand operand = operand_list(*pc_, 1)[index];
  // Each reference that is looked through keeps a register.
  if (!is_plain(operand_at(&frame_, pc_, operand.kind(), operand.offset())) &&
      std::popcount(now_.pinned >> first_lasting) > 2) {
    return std::nullopt;
  }
  if (position >= function.fixed_count && function.stacks_surplus) {
    const Input value = listed(index, false);
    return value.is_plain() ? std::optional(value) : std::nullopt;
  }
  const TypeCheck& type = function.parameter_types[std::min(position, function.fixed_count)];
  const TypeDeclaration& declared = *type.declaration;
  if (type.tags == never_quick) return shared_argument(callee, index, position);
  const Input value = listed(index, declared.is_declared() && !declared.is_mixed());
  if (guard_type(value, type, function.scope)) return value;
  if (!value.is(Type::Int) || !declared.allows(type_mask::real)) return std::nullopt;
  const Mem converted = staged_at(position);
  a_.movsd(converted, as_float(value));
  now_.pinned_floats = 0;
  return Input{converted, tag::real};
}

// By position, with the defaults of those that names have skipped. Nothing if the call needs its handler.
std::optional<std::vector<BlockCompiler::Input>> BlockCompiler::bound_arguments(const Callee& callee) {
  const Function& function = *callee.function;
  const FunctionCode& code = *function.code;
  ArgumentPositions positions;
  std::iota(positions.begin(), positions.end(), 0);
  const bool has_names = pc_->op == Op::CallNamed;
  const std::uint32_t count = has_names ? match_arguments(*pc_, function, positions) : pc_->mode;
  if (!function.is_prepared() || (has_names && count == 0) || count > layout::most_values ||
      (count > function.fixed_count && !code.is_variadic() && !function.stacks_surplus)) {
    return std::nullopt;
  }
  const bool gathers_rest = code.rest_slot().has_value();
  if (gathers_rest ? has_call_notices(code) || function.takes_references || code.is_generator
                   : count < function.fewest_quick) {
    return std::nullopt;
  }
  std::vector<Input> arguments(count, Input{.known = tag::undefined});
  for (std::uint32_t i = 0; i < pc_->mode; ++i) {
    unpin_caches();
    const std::optional<Input> value = argument(callee, i, positions[i]);
    if (!value) return std::nullopt;
    arguments[positions[i]] = *value;
  }
  for (std::uint32_t i = 0; i < (gathers_rest ? function.fixed_count : std::min(count, function.fixed_count)); ++i) {
    if (i < count && arguments[i].known != tag::undefined) continue;
    if (function.defaults[i].is_undefined()) return std::nullopt;
    if (i < count) arguments[i] = constant(function.defaults[i]);
  }
  unpin_caches();
  return arguments;
}

// The frame is in rcx, and a constructed object in rax. It gives what is known of the frame.
Facts BlockCompiler::fill_frame(const Callee& callee, Inputs arguments, std::uint32_t flags) {
  const Function& function = *callee.function;
  Facts facts;
  facts.set(this_offset, put_self(qword_ptr(rcx, this_offset), callee));
  store_pointer(MINPHP_FIELD(qword, rcx, Frame, function), &function);
  const Inputs surplus = function.stacks_surplus && arguments.size() > function.fixed_count
                             ? arguments.subspan(function.fixed_count)
                             : Inputs();
  if (std::ranges::any_of(surplus, &Input::may_be_counted)) flags |= Frame::OwnsSurplus;
  a_.mov(MINPHP_FIELD(dword, rcx, Frame, flags), flags);
  a_.mov(MINPHP_FIELD(dword, rcx, Frame, argument_count), arguments.size());

  std::int32_t offset = first_slot_offset;
  const auto fill = [&](const Input& value) {
    put(qword_ptr(rcx, offset), value);
    facts.set(std::exchange(offset, offset + 16), value.known);
  };
  const bool gathers_rest = function.code->rest_slot().has_value();
  const bool has_rest = gathers_rest && arguments.size() > function.fixed_count;
  const Input rest = has_rest ? Input{staged_at(function.fixed_count), tag::array} : constant(empty_list());
  for (const Input& value : arguments.first(has_rest ? function.fixed_count : arguments.size() - surplus.size()))
    fill(value);
  for (std::size_t i = 0; i < surplus.size(); ++i)
    put(qword_ptr(rcx, static_cast<std::int32_t>(function.frame_bytes + (i * sizeof(Value)))), surplus[i]);
  for (std::size_t i = arguments.size(); i < function.fixed_count; ++i) fill(constant(function.defaults[i]));
  if (gathers_rest) fill(rest);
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
  if (gathers_rest) fill(rest);
  while (offset < offset_of_slot(function.local_count)) fill({.known = tag::undefined});
  if (calls_kept_callee()) learn(pc_->b, fact::unknown);
  return facts;
}

// Leaves the start of the bytes in rcx. `bytes` is a number, or rax.
void BlockCompiler::take_stack(const asmjit::Operand& bytes) {
  a_.mov(rcx, MINPHP_VM(qword, stack.top));
  a_.cmp(rcx, MINPHP_VM(qword, stack.segment));
  general(Condition::kBE);
  bytes.isImm() ? a_.lea(rax, ptr(rcx, bytes.as<asmjit::Imm>().valueAs<std::int32_t>())) : a_.add(rax, rcx);
  a_.cmp(rax, MINPHP_VM(qword, stack.limit));
  general(Condition::kA);
  a_.mov(MINPHP_VM(qword, stack.top), rax);
}

// Makes the complete frame in rcx the running one, and counts a step. The caller jumps to its code next, and then gives
// the label to come_back(). `load_entry` puts its first instruction in rax.
BlockCompiler::Label BlockCompiler::enter_frame(std::function<void()> load_entry) {
  const Label back = a_.newLabel();
  a_.lea(rax, ptr(back));
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, compiled_return), rax);
  a_.mov(frame_register, rcx);
  a_.sub(MINPHP_VM(dword, limits.budget), 1);
  a_.jle(rarely([this, load_entry = std::move(load_entry)] {
    a_.mov(MINPHP_VM(qword, frame), frame_register);
    load_entry();
    jump_to_code(std::nullopt, cache_.trampolines.transfer);
  }));
  return back;
}

// Leaves the new frame in rcx.
Facts BlockCompiler::push_frame(const Callee& callee, Inputs arguments) {
  const Function& function = *callee.function;
  const auto bytes = static_cast<std::int32_t>(frame_bytes_for(function, arguments.size()));
  take_stack(asmjit::imm(bytes));
  const std::size_t offset_before = a_.offset();
  share_arguments(arguments);
  if (function.code->rest_slot() && arguments.size() > function.fixed_count) {
    fill_list(arguments.subspan(function.fixed_count));
    a_.mov(dword_ptr(rax), 0);  // Each slot that takes it adds a count.
    a_.mov(staged_at(function.fixed_count), rax);
  }
  if (callee.constructed != nullptr) instantiate(*callee.constructed, false);
  if (a_.offset() != offset_before) {
    a_.mov(rcx, MINPHP_VM(qword, stack.top));
    a_.sub(rcx, bytes);
  }
  const Facts facts =
      fill_frame(callee, arguments, callee.flags | (function.is_builtin() ? 0U : Frame::HasCompiledCaller));
  a_.mov(MINPHP_FIELD(qword, rcx, Frame, caller), frame_register);
  store_pointer(MINPHP_FRAME(qword, pc), pc_);
  return facts;
}

// The address goes where a slot would have its tag, so its lowest bits must be clear.
void BlockCompiler::come_back(Label label) {
  while (here() % 4 != 0) a_.int3();
  a_.bind(label);
  forget_registers();
}

BlockCompiler::Outcome BlockCompiler::call_builtin(const Callee& callee, Inputs arguments) {
  const Function& function = *callee.function;
  const Facts passed = push_frame(callee, arguments);
  forget_registers();
  const Gp frame = allocate(true);
  const Mem result = qword_ptr(rsp, layout::values);
  a_.mov(frame, rcx);
  a_.mov(MINPHP_VM(qword, frame), rcx);
  a_.lea(rdi, result);
  a_.mov(rsi, vm_register);
  a_.mov(rdx, rcx);
  call(function.body);
  const Label returned = a_.newLabel();
  a_.bind(returned);
  const Label unusual = rarely([this, frame, result, returned] {
    const Label back = a_.newLabel();
    const Label back_from_hidden = a_.newLabel();
    a_.mov(rdx, frame);
    a_.lea(rsi, ptr(back));
    a_.lea(r9, ptr(back_from_hidden));
    jump_to_code(std::nullopt, cache_.trampolines.builtin);
    come_back(back_from_hidden);
    a_.mov(result, rax);
    a_.mov(tag_at(result), edx);
    a_.mov(MINPHP_VM(qword, frame), frame_register);
    while (here() % 4 != 0) a_.nop();
    come_back(back);
    a_.mov(frame, MINPHP_VM(qword, frame));
    a_.mov(frame_register, MINPHP_FIELD(qword, frame, Frame, caller));
    a_.jmp(returned);
  });
  if ((callee.flags & Frame::HasClosure) != 0) {
    a_.jmp(unusual);
    return Outcome::Ended;
  }
  const Gp tag = allocate(true);
  const Gp bits = allocate(true);
  a_.movzx(eax, MINPHP_VM(byte, failures.kind));
  a_.or_(rax, MINPHP_VM(qword, coroutines.switch_target));
  a_.jnz(unusual);
  a_.mov(tag.r32(), tag_at(result));
  a_.mov(bits, result);
  const bool constructs = (callee.flags & Frame::IsConstructing) != 0;
  a_.lea(eax, ptr(tag, -static_cast<int>(tag::null)));
  a_.cmp(eax, constructs ? 1 : tag::of(Type::Reference) - tag::null);
  a_.jae(unusual);
  // A built-in may put anything in its slots, but seldom does.
  const std::size_t slot_count = std::max<std::size_t>(arguments.size(), function.fixed_count);
  const auto may_be_counted = [&](std::size_t i) { return fact::may_be_counted(passed.of(offset_of_slot(i))); };
  for (std::size_t i = 0; i < slot_count; ++i) {
    if (may_be_counted(i)) continue;
    a_.test(byte_ptr(frame, offset_of_slot(i) + layout::tag), tag::counted);
    a_.jnz(unusual);
  }
  if (constructs) {
    a_.mov(bits, qword_ptr(frame, this_offset));
    a_.mov(tag.r32(), tag::object);
    a_.mov(tag_at(qword_ptr(frame, this_offset)), tag::undefined);
    a_.and_(MINPHP_FIELD(byte, bits, Counted, flags), ~Object::SkipsDestructor);
  }
  for (std::size_t i = 0; i < slot_count; ++i) {
    if (may_be_counted(i)) release_slot(qword_ptr(frame, offset_of_slot(i)), fact::direct);
  }
  if (!constructs && fact::may_be_counted(passed.of(this_offset)))
    release_slot(qword_ptr(frame, this_offset), fact::direct);
  a_.mov(rax, bits);
  a_.mov(edx, tag.r32());
  check_failure_with_result(frame, false);
  give_scratch(fact::direct);
  return Outcome::Next;
}

// See vm/semantics/frameless.h. The header lies among the native frame's values, and the result in the last of them.
BlockCompiler::Outcome BlockCompiler::call_without_frame(const Function& function, Inputs arguments) {
  constexpr std::size_t header_values = sizeof(Frame) / sizeof(Value);
  static_assert(header_values + most_frameless_arguments < layout::most_values);
  const Mem result = staged_at(layout::most_values - 1);
  // From the last, since one may have been staged where an earlier one goes.
  for (std::size_t i = std::max<std::size_t>(arguments.size(), function.fixed_count); i-- > 0;) {
    const Input value = i < arguments.size() ? arguments[i] : constant(function.defaults[i]);
    load_payload(rdi, value);
    fact::is_exact(value.known) ? a_.mov(edx, value.known) : a_.mov(edx, value.tag());
    a_.mov(staged_at(header_values + i), rdi);
    a_.mov(tag_at(staged_at(header_values + i)), edx);
  }
  synchronize();
  a_.lea(rdx, staged_at(0));
  store_pointer(MINPHP_FIELD(qword, rdx, Frame, function), &function);
  a_.mov(MINPHP_FIELD(qword, rdx, Frame, caller), frame_register);
  a_.mov(MINPHP_FIELD(dword, rdx, Frame, flags), 0);
  a_.mov(MINPHP_FIELD(dword, rdx, Frame, argument_count), arguments.size());
  a_.lea(rdi, result);
  a_.mov(rsi, vm_register);
  call(function.body);
  a_.cmp(MINPHP_VM(byte, failures.kind), 0);
  a_.jne(rarely([this, result] {
    a_.mov(edi, tag_at(result));
    a_.mov(rsi, result);
    call(drop_result);
    a_.mov(rdi, vm_register);
    call(drop_exception_of_frameless_call);
    a_.cmp(MINPHP_VM(byte, failures.kind), 0);
    general(Condition::kE);
    transfer_to(pc_);
  }));
  now_.pinned = 0;
  for (const Input& each : arguments) consume(each);
  a_.mov(rax, result);
  a_.mov(edx, tag_at(result));
  give_scratch(returned_fact(function));
  return Outcome::Next;
}

BlockCompiler::Outcome BlockCompiler::call_function() {
  const std::optional<Callee> callee = find_callee();
  if (!callee) return Outcome::Unsupported;
  if (callee->function == nullptr) {
    if (pc_->mode > 0) return Outcome::Unsupported;
    instantiate(*callee->constructed, true);
    give_scratch(tag::object);
    return Outcome::Next;
  }
  Function& function = *callee->function;
  if (function.is_builtin() && !callee->closure && pc_->op != Op::CallNamed) {
    if (calls_kept_callee()) learn(pc_->b, fact::unknown);
    if (without_frame(function) == Outcome::Next) return Outcome::Next;
  }
  if (function.local_count > most_locals || (function.is(modifier::by_reference) && !function.code->is_generator))
    return Outcome::Unsupported;
  const std::optional<std::vector<Input>> bound = bound_arguments(*callee);
  if (!bound) return Outcome::Unsupported;
  const Inputs arguments = *bound;
  if (function.needs_no_frame && !callee->closure && takes_frameless_call(function, arguments.size()))
    return call_without_frame(function, arguments);
  if (function.is_builtin()) return call_builtin(*callee, arguments);
  const bool constructs = (callee->flags & Frame::IsConstructing) != 0;
  if (function.entry->op == Op::MakeGenerator && !constructs && vm_.registry.generator_class != nullptr)
    return start_generator(*callee, arguments);
  if (!function.code->is_variadic() && arguments.size() <= function.fixed_count &&
      (constructs ? inline_constructor(*callee, arguments) : inline_getter(*callee)))
    return Outcome::Next;
  call_and_come_back(*callee, arguments);
  give_scratch(constructs ? tag::object : returned_fact(function));
  return Outcome::Next;
}

// The result is then in rax and edx.
void BlockCompiler::call_and_come_back(const Callee& callee, Inputs arguments) {
  Function& function = *callee.function;
  const Facts facts = push_frame(callee, arguments);
  const Label back = enter_frame([this, entry = function.entry] { a_.mov(rax, asmjit::imm(entry)); });
  go_to(function, function.entry, facts);
  come_back(back);
}

// For the result in rax and edx of a frame that has served an instruction, which may have no use for it.
void BlockCompiler::take_result(Fact known) {
  if (info_of(pc_->op).a == OperandRole::Write) return give_scratch(known);
  if (!fact::may_be_counted(known)) return;
  const Gp counted = allocate();
  a_.xor_(counted.r32(), counted.r32());
  a_.test(dl, tag::counted);
  a_.cmovnz(counted, rax);
  releases_.push_back({counted, true, false});
}

// What serve_element() does.
BlockCompiler::Outcome BlockCompiler::call_for_element(const Input& object, Function* Class::MagicMethods::* which,
                                                       Inputs arguments) {
  const Class& klass = object.sample->as_object().klass();
  Function* const method = klass.magic.*which;
  const bool jumps = pc_->op == Op::JumpIfElement;
  if (method == nullptr || klass.state_type != nullptr || !method->is_prepared() || method->is_builtin() ||
      method->fixed_count != arguments.size() || method->fewest_quick > arguments.size() || method->takes_references ||
      method->is(modifier::by_reference) || method->code->is_generator || method->local_count > most_locals ||
      pc_->has(Instruction::keeps_result) || function_.code->kind == FunctionCode::Kind::Initializer ||
      (jumps && method->code->return_type.mask != type_mask::boolean) ||
      (jumps && !method->code->return_type.classes.empty())) {
    return Outcome::Unsupported;
  }
  // The general handler knows when the order of destructors could show.
  const auto may_end_here = [](const Input& each) { return each.is_temporary && each.is(Type::Object); };
  if (std::ranges::any_of(arguments, may_end_here)) return Outcome::Unsupported;
  guard_class(object);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!guard_type(arguments[i], method->parameter_types[i], method->scope)) return Outcome::Unsupported;
  }
  unpin_caches();
  a_.mov(rax, MINPHP_VM(qword, stack.segment));
  a_.test(rax, rax);
  general(Condition::kZ);
  a_.cmp(MINPHP_FIELD(qword, rax, VmStack::Segment, bytes), VmStack::largest_segment_bytes);
  general(Condition::kAE);
  call_and_come_back({.function = method, .self = object, .flags = Frame::ServesInstruction}, arguments);
  if (jumps) {
    a_.cmp(edx, tag::true_);
    return branch({Condition::kE});
  }
  take_result(returned_fact(*method));
  return Outcome::Next;
}

}  // namespace minphp
