// Holds each general handler to the effects in its row of opcodes.def. In builds with assertions, every entry of
// general_handlers leads here. The quick paths and compiled code do only some of what the handler can.
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <cstdio>

#include "vm/interpreter/handlers.h"

namespace minphp {
namespace {

constexpr Handler unchecked_handlers[] = {
#define MINPHP_OP(name, family, a, b, c, cache, handler, ...) handlers::handler,
#include "lang/bytecode/opcodes.def"
};

// What the operands are before the handler runs.
class OperandsBefore {
 public:
  explicit OperandsBefore(const Site& site) : frame_(site.frame) {
    const OpInfo& info = info_of(site.pc.op);
    note(info.types[0], site.pc.kind_a(), site.pc.a);
    note(info.types[1], site.pc.kind_b(), site.pc.b);
    note(info.types[2], site.pc.kind_c(), site.pc.c);
    for (const ListedOperand listed : listed_operands(site.pc)) {
      note(OperandType::Value, listed.kind() == OperandKind::Other ? OperandKind::Temporary : listed.kind(),
           listed.offset());
    }
  }

  // In the sense of OpInfo::own_effects.
  [[nodiscard]] bool are_harmless() const { return are_harmless_; }
  // The frame must still be there.
  [[nodiscard]] bool has_variable_become_reference() const {
    return std::ranges::any_of(unshared_, [](const Value* variable) { return variable->is_reference(); });
  }

 private:
  void note(OperandType type, OperandKind kind, std::int32_t offset) {
    if (!may_run_php_for(type) || (kind != OperandKind::Local && kind != OperandKind::Temporary)) return;
    const OperandRole role = role_of(type);
    if (role == OperandRole::Write && kind == OperandKind::Temporary) return;
    const Value& value = slot_at(&frame_, offset);
    const bool is_variable = &value >= frame_.slots() && &value < frame_.slots() + frame_.function->local_count;
    if (is_variable && !value.is_reference()) unshared_.push_back(&value);
    const bool is_only_read = role == OperandRole::Read && kind == OperandKind::Local;
    const bool is_harmless = value.is_undefined()
                                 ? role == OperandRole::Write
                                 : is_plain(value) && (is_only_read || !value.is_counted() || value.is_string());
    are_harmless_ = are_harmless_ && is_harmless;
  }

  const Frame& frame_;
  absl::InlinedVector<const Value*, 4> unshared_;
  bool are_harmless_ = true;
};

}  // namespace

Instruction* checked_handler(const Site& site) {
  // The handler may rewrite the instruction, and may free both it and its frame.
  Vm& vm = site.vm;
  const auto number = static_cast<std::size_t>(site.pc.op);
  const Frame* const frame = &site.frame;
  const Instruction* const following = site.next();
  const OperandsBefore operands(site);
  const Probes before = vm.probes;

  Instruction* const next = unchecked_handlers[number](site);

  if (vm.failures.kind == Failure::Fatal) return next;
  const OpInfo& info = op_table[number];
  const Effects allowed = operands.are_harmless() ? info.own_effects : info.effects;
  const auto require = [&](bool has_happened, Effects any, const char* deed) {
    if (!has_happened || (allowed & any) != 0) return;
    std::fputs(concat(info.name, " has ", deed, ", which its row in opcodes.def does not allow\n").c_str(), stderr);
    assert(false && "an instruction has only the effects that it declares");
  };
  const bool has_run_php = vm.probes.php_entries != before.php_entries;
  const bool has_left = next == nullptr || vm.frame != frame;
  require(vm.probes.diagnostics != before.diagnostics, effect::may_run_php | effect::may_suspend, "warned");
  require(has_run_php, effect::may_run_php | effect::may_suspend, "run PHP code");
  require(vm.failed(), effect::may_throw, "thrown");
  require(has_left, effect::may_enter_frame | effect::yields | effect::returns, "left its frame");
  if (has_left || vm.failed() || info.has(effect::may_enter_frame | effect::yields | effect::returns)) return next;
  require(next != following, effect::may_jump, "jumped");
  require(info.has(effect::ends), effect::may_jump, "fallen through");
  // In top-level code the variables are globals, of which other code can take references.
  require(!has_run_php && operands.has_variable_become_reference(), effect::may_alias_locals, "made a reference");
  return next;
}

}  // namespace minphp
