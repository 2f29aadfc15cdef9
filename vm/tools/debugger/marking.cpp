#include "vm/tools/debugger/marking.h"

#include <set>

#include "vm/engine/code_store.h"
#include "vm/engine/host.h"
#include "vm/model/operands.h"

namespace minphp::debugging {
namespace {

constexpr std::int32_t word_bytes = sizeof(Instruction);

// In words, or 0 if it has no target.
std::int32_t jump_length(const Instruction& pc) {
  const OpInfo& info = info_of(pc.op);
  return (info.a == OperandRole::Target ? pc.a : info.c == OperandRole::Target ? pc.c : 0) / word_bytes;
}

bool may_open_loop(const Instruction& pc) { return pc.op == Op::Jump || pc.op == Op::IterateStart; }

// The positions in FunctionCode::words.
std::vector<std::size_t> line_starts(const FunctionCode& code) {
  std::vector<std::size_t> starts;
  if (code.kind == FunctionCode::Kind::Initializer) return starts;
  std::set<std::uint32_t> started;
  // For the word after each jump forward: where that jump leads.
  std::vector<std::size_t> skipped_to(code.lines.size() + 1);
  bool holds_place = false;
  for (std::size_t at = code.parameters.size(); at < code.lines.size(); at += length_of(code.words[at])) {
    const Instruction& pc = code.words[at];
    if (!holds_place && !is_bookkeeping(pc.op) && started.insert(code.lines[at]).second) starts.push_back(at);
    holds_place = info_of(pc.op).types[0] == OperandType::NewPlace;
    const std::size_t target = at + jump_length(pc);
    if (target > at && may_open_loop(pc)) skipped_to[at + length_of(pc)] = target;
    // A loop starts with a jump over its body to its test, and that jumps back.
    const bool jumps_back = target <= at && info_of(pc.op).has(effect::may_jump) && pc.op != Op::EndFinally;
    if (jumps_back && skipped_to[target] != 0 && skipped_to[target] <= at) starts.push_back(skipped_to[target]);
  }
  return starts;
}

void set_variants(Function& function, std::uint8_t variant) {
  const Instruction* const end = function.words.get() + function.code->lines.size();
  for (Instruction* pc = function.entry; pc < end; pc += length_of(*pc)) pc->variant = variant;
}

// A reload leaves top-level code and some closures as they were, and keeps the old code of the rest as dormant copies.
bool is_surely_newest(const Function& function) {
  return function.code->kind != FunctionCode::Kind::Script && !function.is_closure() &&
         function.tenure != Tenure::Dormant;
}

}  // namespace

JitMode start_watching(Vm& vm, Watcher& watcher) {
  vm.settle();
  discard_machine_code(vm);
  vm.host.watcher = &watcher;
  for (const bool is_newest : {false, true}) {
    for_each_function(vm, [&](Function& function) {
      if (function.words && is_surely_newest(function) == is_newest) watcher.prepared(function);
    });
  }
  return std::exchange(vm.settings.jit, JitMode::Off);
}

void stop_watching(Vm& vm, JitMode jit) {
  for_each_function(vm, [](Function& function) {
    if (function.words) set_variants(function, 0);
  });
  vm.host.watcher = nullptr;
  vm.settings.jit = jit;
}

void mark(Function& function) {
  set_variants(function, Watcher::variant);
  for (const std::size_t at : line_starts(*function.code)) function.words[at].variant = Watcher::line_variant;
}

std::vector<std::uint32_t> lines_with_code(const CompiledFile& file) {
  std::set<std::uint32_t> lines;
  for (const auto& code : file.functions) {
    for (const std::size_t at : line_starts(*code)) lines.insert(code->lines[at]);
  }
  return {lines.begin(), lines.end()};
}

const Instruction* body_of(const Function& function) {
  const Instruction* pc = function.entry;
  while (is_bookkeeping(pc->op)) pc += length_of(*pc);
  return pc;
}

const Instruction* test_opened_by(const Function& function, Instruction* pc) {
  if (!may_open_loop(*pc) || jump_length(*pc) <= 0) return nullptr;
  const std::uint32_t* const line = &function.code->lines[pc - function.words.get()];
  return line[jump_length(*pc)] == *line ? pc + jump_length(*pc) : nullptr;
}

bool awaits_place(const Frame& frame, const Instruction& pc) {
  const auto is_place = [&](OperandRole role, OperandKind kind, std::int32_t offset) {
    return role == OperandRole::Edit && kind == OperandKind::Temporary && slot_at(&frame, offset).tag() == tag::place;
  };
  const OpInfo& info = info_of(pc.op);
  return is_place(info.a, pc.kind_a(), pc.a) || is_place(info.b, pc.kind_b(), pc.b) ||
         is_place(info.c, pc.kind_c(), pc.c);
}

}  // namespace minphp::debugging
