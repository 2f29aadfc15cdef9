#include "vm/jit/records.h"

#include <algorithm>

#include "vm/engine/modules.h"
#include "vm/interpreter/site.h"

namespace minphp {
namespace {

// A built-in that writes its caller's variables refuses to be called but by its name.
bool exposes_variables(Vm& vm, const Instruction& pc) {
  const auto names_writer = [&](OperandKind kind, std::int32_t offset) {
    return kind == OperandKind::Constant &&
           facts_of_builtin(vm, constant_at(&pc, offset).as_string()).has(effect::may_write_locals);
  };
  if (pc.op == Op::CallFunction || pc.op == Op::FindFunction) {
    return names_writer(pc.kind_b(), pc.b) || names_writer(pc.kind_c(), pc.c);
  }
  const bool is_global = pc.op == Op::VariablePlace && pc.c != 0;
  return info_of(pc.op).has(effect::may_write_locals) && !is_global;
}

// Whether its compiled code usually calls other code, which takes the registers.
bool may_call(Op op) {
  const OpInfo& info = info_of(op);
  if (info.family == OpFamily::IntrinsicCall) return false;
  if (info.family == OpFamily::GeneratorMethod) return op == Op::GeneratorNext || op == Op::GeneratorSend;
  return info.has(effect::calls | effect::yields) || info.family == OpFamily::FindCallee ||
         info.family == OpFamily::CalleeUse || op == Op::Clone || op == Op::Include || op == Op::Concat ||
         op == Op::Echo;
}

}  // namespace

void JitRecords::add_loop(const Function& function, std::size_t first, std::size_t end) {
  std::vector<std::int32_t> read_first;
  std::vector<std::int32_t> written;
  const auto has = [](const std::vector<std::int32_t>& list, std::int32_t offset) {
    return std::ranges::find(list, offset) != list.end();
  };
  const auto note = [&](OperandRole role, OperandKind kind, std::int32_t offset) {
    if (kind != OperandKind::Local || role == OperandRole::None || role >= OperandRole::Target) return;
    if (role != OperandRole::Write && !has(written, offset) && !has(read_first, offset)) read_first.push_back(offset);
    if (role != OperandRole::Read && !has(written, offset)) written.push_back(offset);
  };
  for (std::size_t at = first; at < end; at += length_of(function.words[at])) {
    const Instruction& pc = function.words[at];
    if (may_call(pc.op) || words[at].loop != 0) return;
    const OpInfo& info = info_of(pc.op);
    note(info.b, pc.kind_b(), pc.b);
    note(info.c, pc.kind_c(), pc.c);
    note(info.a, pc.kind_a(), pc.a);
  }
  std::erase_if(read_first, [&](std::int32_t offset) { return !has(written, offset); });
  loops.push_back({std::move(read_first)});
  // A caller jumps to the start, and to where a generator starts, with no registers set.
  const auto start = static_cast<std::size_t>(function.entry - function.words.get());
  for (std::size_t at = std::max(first, start + 2); at < end; ++at)
    words[at].loop = static_cast<std::uint16_t>(loops.size());
}

JitRecords::JitRecords(Vm& vm, const Function& function)
    : words(function.code->lines.size() + 1), is_exposed(function.code->kind == FunctionCode::Kind::Script) {
  for (std::size_t at = function.code->parameters.size(); at < function.code->lines.size();
       at += length_of(function.words[at])) {
    const Instruction& pc = function.words[at];
    const OpInfo& info = info_of(pc.op);
    is_exposed = is_exposed || exposes_variables(vm, pc);
    if (info.a != OperandRole::Target && info.c != OperandRole::Target) continue;
    const std::size_t target = at + ((info.a == OperandRole::Target ? pc.a : pc.c) / 16);
    words[target].is_jumped_to = true;
    constexpr std::size_t longest_loop = 300;
    if (target <= at && at - target < longest_loop && loops.size() < UINT16_MAX)
      add_loop(function, target, at + length_of(pc));
  }
}

}  // namespace minphp
