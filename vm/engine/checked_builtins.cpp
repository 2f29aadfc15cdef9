#include "vm/engine/checked_builtins.h"

#include <cassert>
#include <cstdio>

#include "vm/engine/vm.h"

namespace minphp {
namespace {

[[maybe_unused]] Value call_checked(Vm& vm, Frame& frame) {
  const Builtin& row = *frame.function->row;
  const Probes before = vm.probes;
  Value result = row.function(vm, frame);
  if (vm.failures.kind == Failure::Fatal) return result;
  const auto require = [&](bool has_happened, Effects any, const char* deed) {
    if (!has_happened || row.facts.has(any)) return;
    std::fputs(concat(row.name(), "() has ", deed, ", which its row does not allow\n").c_str(), stderr);
    assert(false && "a built-in has only the effects that it declares");
  };
  const bool has_warned = vm.probes.diagnostics != before.diagnostics;
  require(has_warned, effect::may_warn, "warned");
  assert((!has_warned || vm.frame == &frame) && "a pure built-in asks Call::can_raise()");
  // An error handler may do anything.
  if (has_warned) return result;
  require(vm.probes.php_entries != before.php_entries, effect::may_run_php | effect::may_suspend, "run PHP code");
  require(vm.coroutines.switch_target != nullptr, effect::may_suspend, "suspended");
  require(vm.failed(), effect::may_throw, "thrown");
  return result;
}

}  // namespace

BuiltinBody checked_body(const Builtin& row) {
#ifndef NDEBUG
  if ((row.facts.effects & effect::of_any_builtin) != effect::of_any_builtin) return call_checked;
#endif
  return row.function;
}

}  // namespace minphp
