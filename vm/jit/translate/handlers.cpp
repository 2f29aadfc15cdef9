// Calling an instruction's general handler from compiled code.
#include "vm/interpreter/handlers.h"

#include "vm/jit/translate/instructions.h"

namespace minphp::jit {
namespace {

// It gives what the handler does, with the lowest bit set if that has failed or gone on in another frame.
template <Op op>
std::uintptr_t run_handler(Vm* vm, Frame* frame, Instruction* pc) {
  vm->frame = frame;
  frame->pc = pc;
  const Instruction* const next = general_handlers[static_cast<std::size_t>(op)](Site(*vm, *frame, *pc));
  return reinterpret_cast<std::uintptr_t>(next) | (vm->failed() || vm->frame != frame ? 1 : 0);
}

constexpr std::array handler_runners{
#define MINPHP_OP(name, ...) run_handler<Op::name>,
#include "lang/bytecode/opcodes.def"
};

// A handler may replace any of its operands, or make a reference of it. It may have left its result to a callee.
void forget_operands(Translator& t, bool has_given) {
  const Instruction& pc = t.pc();
  const OpInfo& info = info_of(pc.op);
  const bool may_share = info.has(effect::may_alias_locals);
  const auto forget = [&](OperandType type, OperandKind kind, std::int32_t offset) {
    const OperandRole role = role_of(type);
    if (kind > OperandKind::Temporary || role == OperandRole::None || role >= OperandRole::Target ||
        offset == this_offset)
      return;
    const std::uint32_t slot = t.slot_index(offset);
    const Types known = t.state.slots[slot].types;
    if (offset >= first_slot_offset + static_cast<std::int32_t>(t.function().local_count * sizeof(Value))) {
      if (kind == OperandKind::Local && role == OperandRole::Read && !may_share) return;
      const Types made = type == OperandType::Result && !pc.has(Instruction::keeps_result) && pc.op != Op::VariablePlace
                             ? types::plain
                             : types::any & ~types::alias;
      const bool is_consumed = role == OperandRole::Read && kind == OperandKind::Temporary &&
                               !pc.has(Instruction::keeps_result) && type != OperandType::Walk &&
                               pc.op != Op::JumpIfByValue && pc.op != Op::SpreadArguments && pc.op != Op::JumpTable;
      t.forget_slot(slot, role == OperandRole::Write && !info.has(effect::may_jump) ? made
                          : is_consumed                                             ? types::junk
                                                                                    : types::any & ~types::alias);
      if (type == OperandType::Callee || type == OperandType::NewCallee)
        t.forget_slot(slot + 1, is_consumed ? types::junk : types::any & ~types::alias);
      if (type == OperandType::Receiver && pc.kind_c() == OperandKind::Other) t.forget_slot(slot - 1, types::junk);
    } else if (known != types::alias && (role != OperandRole::Read || may_share)) {
      const bool stays_direct =
          role == OperandRole::Write && !pc.has(Instruction::keeps_result) && (known & types::reference) == 0;
      const Types made = stays_direct ? types::plain | (info.has(effect::may_jump) ? known : 0)
                                      : types::undefined | types::plain | types::reference;
      const Slot before = t.state.slots[slot];
      t.forget_slot(slot, role == OperandRole::Read ? known | types::reference : made | (known & types::alias));
      if (role != OperandRole::Read) return;
      t.state.slots[slot].klass = before.klass;
      t.state.slots[slot].has_exact_class = before.has_exact_class;
    }
  };
  for (const ListedOperand listed : listed_operands(pc))
    forget(OperandType::Value, listed.kind() == OperandKind::Other ? OperandKind::Temporary : listed.kind(),
           listed.offset());
  forget(info.types[2], pc.kind_c(), pc.c);
  if (role_of(info.types[1]) != OperandRole::Write) forget(info.types[1], pc.kind_b(), pc.b);
  if (role_of(info.types[2]) == OperandRole::Write) forget(info.types[2], pc.kind_c(), pc.c);
  if (role_of(info.types[1]) == OperandRole::Write) forget(info.types[1], pc.kind_b(), pc.b);
  if (info.a != OperandRole::Write || (has_given && !pc.has(Instruction::discards_result)))
    forget(info.types[0], pc.kind_a(), pc.a);
}

// The handler has pushed a frame, which comes back to a door as if compiled code had called it.
void follow_pushed_frame(Translator& t, Id outcome) {
  const ir::BlockId door = t.new_door(t.block().is_cold);
  const Id code = t.call(t.cache.services.enter_pushed_frame, ir::all_areas,
                         {t.engine(), t.frame_address(t.top()), outcome, t.address_of_door(door)});
  t.fork(
      t.test_with(Condition::NotEqual, code, 0),
      [&] {
        t.transfer(Code::CallCode, code, {t.load(t.in_engine(MINPHP_OFFSET(Vm, frame), areas::stack))}, door);
        const auto passed = t.come_back_at(door);
        forget_operands(t, false);
        deliver(t, {.tag = passed[1], .payload = passed[2], .types = types::plain});
      },
      [&] {
        t.block().is_cold = true;
        t.divert(t.cache.services.go_on, outcome);
      });
}

}  // namespace

Outcome Translator::call_handler() {
  Instruction& instruction = pc();
  const OpInfo& info = info_of(instruction.op);
  if (std::map<std::string, std::uint64_t>* counts = options_.handler_counts) {
    const FunctionCode& code = *function().code;
    const std::string place =
        concat(info.name, " ", code.file->path, ":", code.lines[&instruction - function().words.get()]);
    const Address count{pointer(&(*counts)[place]), 0, areas::scratch};
    store(count, compute_with(Code::Add, load(count), 1));
  }
  top().stored_pc = &instruction;
  flush();
  const Id frame = frame_address(top());
  const bool leaves =
      info.has(effect::returns | effect::yields) || (info.has(effect::ends) && jump_target(instruction) == nullptr);
  if (leaves || instruction.op == Op::JumpTable) return divert(cache.services.step, frame, pointer(&instruction));

  const Id outcome = call(handler_runners[static_cast<std::size_t>(instruction.op)], ir::all_areas,
                          {engine(), frame, pointer(&instruction)});
  const auto go_on_if = [&](Instruction* target, bool is_usual, absl::FunctionRef<void()> otherwise) {
    fork(
        test(Condition::Equal, outcome, pointer(target)),
        [&] {
          forget_nodes(frame);
          forget_operands(*this, true);
          if (instruction.op == Op::IterateStart) state.slots[slot_index(instruction.a)].extra = constant(0);
          go_to(target);
        },
        otherwise, !is_usual);
  };
  const auto go_elsewhere = [&] {
    const bool takes_result = info.has(effect::calls) || info.family == OpFamily::Element ||
                              info.family == OpFamily::Property || instruction.op == Op::Cast;
    if (seen->has(Seen::EnteredFrame) && takes_result && info.family != OpFamily::GeneratorMethod &&
        !instruction.has(Instruction::keeps_result))
      return follow_pushed_frame(*this, outcome);
    block().is_cold = true;
    divert(cache.services.go_on, outcome);
  };
  const auto fall_through = [&] {
    info.has(effect::ends) ? go_elsewhere() : go_on_if(next(), !seen->has(Seen::EnteredFrame), go_elsewhere);
  };
  Instruction* const target = jump_target(instruction);
  target != nullptr&& target != next() ? go_on_if(target, 2 * seen->jumps >= seen->runs, fall_through)
  : target != nullptr                  ? go_on_if(target, true, go_elsewhere)
                                       : fall_through();
  return Outcome::Ended;
}

}  // namespace minphp::jit
