// Which function translates each instruction. Those that have none are left to their handlers.
#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

Outcome translate_step(Translator& t) {
  const std::optional<Operand> target = t.b(types::number);
  return target ? step(t, *target) : Outcome::Unsupported;
}

Outcome translate_modify(Translator& t) {
  const std::optional<Operand> target = t.a();
  return target ? modify(t, *target, false, {*target}) : Outcome::Unsupported;
}

Outcome translate_check_this(Translator& t) {
  Operand self = t.in_slot(t.slot_index(this_offset), types::object, Seen::B, false);
  t.expect_type(self, types::object);
  return Outcome::Next;
}

Outcome translate_count_step(Translator& t) {
  const Address place = Tracker::in_engine(MINPHP_OFFSET(Vm, limits.steps.left), areas::steps);
  const Id left = t.load(place);
  t.expect(t.test_with(Condition::Greater, left, 0));
  t.store(place, t.compute_with(Code::Subtract, left, 1));
  return Outcome::Next;
}

Outcome translate_by_opcode(Translator& t) {
  switch (t.pc().op) {
    case Op::Copy:
    case Op::Move:
    case Op::CopyQuietly:
    case Op::CopyCached:
      return translate_copy(t);
    case Op::Free:
      return translate_free(t);
    case Op::Assign:
      return translate_assign(t);
    case Op::Modify:
    case Op::Append:
      return translate_modify(t);
    case Op::MakeReference:
      return translate_make_reference(t);
    case Op::Bind:
    case Op::Unset:
      return translate_bind(t);
    case Op::BindGlobal:
    case Op::BindStatic:
      return translate_bind_lasting(t);
    case Op::GetVariable:
    case Op::VariablePlace:
      return translate_global(t);
    case Op::CheckThis:
      return translate_check_this(t);
    case Op::CountStep:
      return translate_count_step(t);
    case Op::Catch:
      return translate_catch(t);
    case Op::GetElement:
      return translate_get_element(t);
    case Op::ElementPlace:
    case Op::AssignElement:
    case Op::ModifyElement:
      return translate_change_element(t);
    case Op::PushElement:
      return translate_push_element(t);
    case Op::UnsetElement:
      return translate_unset_element(t);
    case Op::NewList:
    case Op::NewRecord:
      return translate_new_array(t);
    case Op::Binary:
    case Op::BitNot:
      return translate_operator(t);
    case Op::Cast:
      return translate_cast(t);
    case Op::Concat:
      return translate_concat(t);
    case Op::Echo:
      return translate_echo(t);
    case Op::Jump:
      return t.go_to(jump_target(t.pc()));
    case Op::JumpIf:
      return translate_jump_if(t);
    case Op::JumpIfType:
      return translate_jump_if_type(t);
    case Op::JumpIfInstance:
      return translate_jump_if_instance(t);
    case Op::JumpIfElement:
      return translate_jump_if_element(t);
    case Op::JumpTable:
      return translate_jump_table(t);
    case Op::JumpUnlessAsserting: {
      const Id setting = t.load(Tracker::in_engine(MINPHP_OFFSET(Vm, settings.assertions), areas::tables), 4);
      return branch(t, t.test_with(Condition::AboveOrEqual, t.compute_with(Code::Subtract, setting, 1), INT32_MAX), {});
    }
    case Op::GetProperty:
    case Op::JumpIfProperty:
      return translate_get_property(t);
    case Op::PropertyPlace:
    case Op::AssignProperty:
    case Op::ModifyProperty:
    case Op::StepProperty:
      return translate_change_property(t);
    case Op::GetStatic:
    case Op::StaticPlace:
    case Op::AssignStatic:
    case Op::ModifyStatic:
    case Op::StepStatic:
      return translate_static_property(t);
    case Op::GetClassConstant:
      return translate_class_constant(t);
    case Op::FetchClass:
    case Op::AnonymousClass:
      return translate_fetch_class(t);
    case Op::ClassName:
      return t.pc().kind_b() != OperandKind::Other ? give_class_name(t, t.b(types::object)) : Outcome::Unsupported;
    case Op::MakeClosure:
      return translate_make_closure(t);
    case Op::MakeCallable:
      return translate_make_callable(t);
    case Op::Clone:
      return translate_clone(t);
    case Op::JumpIfByValue:
      return translate_jump_if_by_value(t);
    case Op::SpreadArguments:
      return translate_spread(t);
    case Op::CheckReturn:
      return translate_check_return(t);
    case Op::Return:
      return translate_return(t);
    case Op::IterateStart:
      return translate_iterate_start(t);
    case Op::IterateNext:
      return translate_iterate_next(t);
    case Op::IterateKey:
      return translate_iterate_key(t);
    case Op::MakeGenerator:
      return translate_make_generator(t);
    case Op::Yield:
      return translate_yield(t);
    case Op::YieldFrom:
      return translate_yield_from(t);
    case Op::YieldNext:
      return translate_yield_next(t);
    case Op::GeneratorReturn:
      return translate_generator_return(t);
    case Op::CallFinally:
      return translate_call_finally(t);
    case Op::EndFinally:
      return translate_end_finally(t);
    default:
      return Outcome::Unsupported;
  }
}

}  // namespace

Outcome translate_by_kind(Translator& t) {
  const Op op = t.pc().op;
  switch (info_of(op).family) {
    case OpFamily::Step:
      return translate_step(t);
    case OpFamily::Arithmetic:
      return translate_operator(t);
    case OpFamily::Comparison:
      return translate_comparison(t);
    case OpFamily::DirectCall:
    case OpFamily::IntrinsicCall:
    case OpFamily::CalleeCall:
      return op != Op::CallWithArray ? translate_call(t) : translate_call_with_array(t);
    case OpFamily::FindCallee:
      return op != Op::FindParentHook ? translate_keep_callee(t) : Outcome::Unsupported;
    case OpFamily::GeneratorMethod:
      return translate_generator_method(t);
    default:
      return translate_by_opcode(t);
  }
}

}  // namespace minphp::jit
