// Which cases each opcode has, and the table that is made of them. See quick_cases.h.
#include <utility>

#include "vm/interpreter/quick_intrinsics.h"
#include "vm/interpreter/quick_iteration.h"
#include "vm/interpreter/quick_properties.h"

namespace minphp::quick {
namespace {

// The slot in which an instruction that can be lent an operand otherwise finds it.
std::int32_t lent_offset(const Instruction& pc) {
  return info_of(pc.op).family == OpFamily::IntrinsicCall ? operand_list(pc, 1)->offset() : pc.b;
}

// What an instruction that has no variant yet does with an operand that it is fed.
template <typename Operand>
Next put_back(Vm& vm, Frame* frame, Instruction* pc, Operand operand) {
  Value* const slot = &slot_at(frame, lent_offset(*pc));
  if constexpr (std::is_pointer_v<Operand>) {
    new (slot) Value(*operand);
  } else {
    new (slot) Value(operand);
  }
  return go_to(vm, frame, pc);
}

[[gnu::noinline]] unsigned run_chooser(Vm& vm, Frame* frame, Instruction* pc, unsigned (*choose)(const Site&)) {
  return choose(Site(vm, *frame, *pc));
}

template <typename Cases>
Next choose_variant(Vm& vm, Frame* frame, Instruction* pc) {
  const unsigned variant = run_chooser(vm, frame, pc, Cases::choose);
  if (variant == not_yet) return general(vm, frame, pc);
  assert(variant < Cases::variants && "a set of cases chooses one of its own");
  pc->variant = static_cast<std::uint8_t>(variant + 1);
  return go_to(vm, frame, pc);
}

// For an opcode without cases. Each has a jump of its own to the next instruction, which predicts better.
template <Op op>
Next by_handler(Vm& vm, Frame* frame, Instruction* pc) {
  return go_on(vm, frame, run_handler(vm, frame, pc, general_handlers[static_cast<std::size_t>(op)]));
}

Next enter_compiled_loop(Vm& /*vm*/, Frame* /*frame*/, Instruction* pc) { return leave_for(Reason::CompiledLoop, pc); }

struct TableParts {
  template <typename Cases, unsigned variant>
  constexpr void add_variant(Op op) {
    static_assert(variant + 1 < Instruction::compiled_variant);
    const std::size_t unchosen = CaseTable::index_of(op, 0);
    const std::size_t index = CaseTable::index_of(op, variant + 1);
    table.plain[index] = Cases::template run<variant>;
    if constexpr (requires { Cases::template with_lent<variant>; }) {
      table.lent[unchosen] = put_back<const Value*>;
      table.lent[index] = Cases::template with_lent<variant>;
    }
    if constexpr (requires { Cases::template with_int<variant>; }) {
      table.ints[unchosen] = put_back<std::int64_t>;
      table.ints[index] = Cases::template with_int<variant>;
      table.floats[unchosen] = put_back<double>;
      table.floats[index] = Cases::template with_float<variant>;
    }
  }

  // An opcode with one case needs no variant.
  template <Case only>
  constexpr void add(Op op) {
    table.plain[CaseTable::index_of(op, 0)] = only;
  }

  template <typename Cases>
  constexpr void add(Op op) {
    add<choose_variant<Cases>>(op);
    [&]<unsigned... variant>(std::integer_sequence<unsigned, variant...>) {
      (add_variant<Cases, variant>(op), ...);
    }(std::make_integer_sequence<unsigned, Cases::variants>());
  }

  template <Op op>
  constexpr void add_by_family() {
    table.plain[CaseTable::index_of(op, Instruction::compiled_variant)] = enter_compiled_loop;
    if constexpr (info_of(op).family == OpFamily::Arithmetic) {
      add<Arithmetic<op>>(op);
    } else if constexpr (info_of(op).family == OpFamily::Comparison) {
      add<JumpIfCompared<op>>(op);
    } else {
      add<by_handler<op>>(op);
    }
  }

  CaseTable table;
};

struct TableMaker : TableParts {
  consteval TableMaker() {
#define MINPHP_OP(name, ...) add_by_family<Op::name>();
#include "lang/bytecode/opcodes.def"

    add<Copy>(Op::Copy);
    add<Copy>(Op::CopyQuietly);
    add<copy_cached>(Op::CopyCached);
    add<free_temporary>(Op::Free);
    add<unset>(Op::Unset);
    add<check_this>(Op::CheckThis);
    add<assign>(Op::Assign);
    add<modify>(Op::Modify);
    add<append>(Op::Append);
    add<Concat>(Op::Concat);
    add<make_reference>(Op::MakeReference);
    add<bind>(Op::Bind);
    add<bind_global>(Op::BindGlobal);
    add<bind_static>(Op::BindStatic);
    add<cast>(Op::Cast);

    add<step>(Op::Step);
    add<StepVariable<1>>(Op::Increment);
    add<StepVariable<-1>>(Op::Decrement);
    add<bit_not>(Op::BitNot);
    add<other_operator>(Op::Binary);

    add<jump>(Op::Jump);
    add<count_step>(Op::CountStep);
    add<TestOfB<IsTruthy>>(Op::JumpIf);
    add<TestOfB<HasType>>(Op::JumpIfType);
    add<TestOfB<IsInstance>>(Op::JumpIfInstance);
    add<jump_table>(Op::JumpTable);
    add<call_finally>(Op::CallFinally);
    add<end_finally>(Op::EndFinally);

    add<GetElement>(Op::GetElement);
    add<JumpIfElement>(Op::JumpIfElement);
    add<ElementPlace>(Op::ElementPlace);
    add<AssignElement>(Op::AssignElement);
    add<ModifyElement>(Op::ModifyElement);
    add<PushElement>(Op::PushElement);
    add<unset_element>(Op::UnsetElement);
    add<add_element>(Op::AddElement);
    add<new_array<false>>(Op::NewList);
    add<new_array<true>>(Op::NewRecord);

    add<GetProperty>(Op::GetProperty);
    add<TestOfB<HasProperty>>(Op::JumpIfProperty);
    add<PropertyPlace::run>(Op::PropertyPlace);
    add<AssignProperty>(Op::AssignProperty);
    add<ModifyProperty::run>(Op::ModifyProperty);
    add<StepProperty::run>(Op::StepProperty);
    add<use_static<read_static, true>>(Op::GetStatic);
    add<use_static<give_place_of<static_words>, true>>(Op::StaticPlace);
    add<use_static<assign_static, false>>(Op::AssignStatic);
    add<use_static<modify_at<static_words>, false>>(Op::ModifyStatic);
    add<use_static<step_at<static_words>, true>>(Op::StepStatic);
    add<get_class_constant>(Op::GetClassConstant);
    add<class_name>(Op::ClassName);
    add<clone>(Op::Clone);

    add<CallFunction>(Op::CallFunction);
    add<ByCount<call_method>>(Op::CallMethod);
    add<ByCount<call_static>>(Op::CallStatic);
    add<ByCount<call_value>>(Op::CallValue);
    add<ByCount<construct>>(Op::New);
    add<ByCount<call_kept>>(Op::Call);
    add<ByCount<construct_kept>>(Op::Construct);
    add<find_function>(Op::FindFunction);
    add<find_method>(Op::FindMethod);
    add<find_static>(Op::FindStatic);
    add<find_constructor>(Op::FindConstructor);
    add<find_value>(Op::FindValue);
    add<jump_if_by_value>(Op::JumpIfByValue);
    add<add_argument>(Op::AddArgument);
    add<spread_arguments>(Op::SpreadArguments);
    add<check_return>(Op::CheckReturn);
    add<Return>(Op::Return);

    add<UnaryIntrinsic<Strlen>>(Op::CallStrlen);
    add<UnaryIntrinsic<Count, count_stored>>(Op::CallCount);
    add<UnaryIntrinsic<Ord>>(Op::CallOrd);
    add<UnaryIntrinsic<Chr>>(Op::CallChr);
    add<UnaryIntrinsic<Abs>>(Op::CallAbs);
    add<UnaryIntrinsic<Sqrt>>(Op::CallSqrt);
    add<UnaryIntrinsic<IsType>>(Op::CallIsType);
    add<binary_intrinsic<Intrinsic::Intdiv>>(Op::CallIntdiv);
    add<binary_intrinsic<Intrinsic::Min>>(Op::CallMin);
    add<binary_intrinsic<Intrinsic::Max>>(Op::CallMax);

    add<iterate_start>(Op::IterateStart);
    add<IterateNext>(Op::IterateNext);
    add<iterate_key>(Op::IterateKey);
    add<make_generator>(Op::MakeGenerator);
    add<Yield>(Op::Yield);
    add<yield_from>(Op::YieldFrom);
    add<yield_next>(Op::YieldNext);
    add<generator_return>(Op::GeneratorReturn);
    add<call_generator<AskGenerator<&Generator::value>>>(Op::GeneratorCurrent);
    add<call_generator<AskGenerator<&Generator::current_key>>>(Op::GeneratorKey);
    add<call_generator<AskGenerator<nullptr>>>(Op::GeneratorValid);
    add<call_generator<AdvanceGenerator<false>>>(Op::GeneratorNext);
    add<call_generator<AdvanceGenerator<true>>>(Op::GeneratorSend);
  }
};

}  // namespace

constinit const CaseTable cases = TableMaker().table;

unsigned lending_variant(const Instruction& pc) {
  const Instruction& next = *(&pc + length_of(pc));
  if (pc.kind_a() != OperandKind::Temporary) return 0;
  // The call may yet become an intrinsic.
  if (next.op == Op::CallFunction && cache_of<CallCache>(const_cast<Instruction*>(&next)).function == nullptr)
    return not_yet;
  if (cases.lent[CaseTable::index_of(next.op, 0)] == nullptr || lent_offset(next) != pc.a) return 0;
  const bool is_listed = info_of(next.op).family == OpFamily::IntrinsicCall;
  return (is_listed ? operand_list(next, 1)->kind() : next.kind_b()) == OperandKind::Temporary ? 1 : 0;
}

}  // namespace minphp::quick
