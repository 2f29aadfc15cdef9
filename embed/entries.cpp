// The end of a call from the host. An idle engine gives back what the process has few of, and a call that was cut
// short, and so ran no finally block, leaves nothing open for the next.
#include "embed/core.h"
#include "vm/engine/output_limit.h"
#include "vm/gc/chores.h"
#include "vm/scheduling/switchboard.h"

namespace minphp::api::detail {
namespace {

constexpr std::string_view time_setting = "max_execution_time";
constexpr std::string_view memory_setting = "memory_limit";

EntryEnd end_for(php::Failure failure) {
  if (failure == php::Failure::Fatal) return EntryEnd::Stopped;
  return failure == php::Failure::Exit ? EntryEnd::Exited : EntryEnd::Returned;
}

void tell_states(Vm& vm, const ModuleStates& states, EntryEnd end) {
  for (std::size_t index = 0; index < states.size(); ++index) states[index].entry_ended(vm, end);
}

}  // namespace

void Core::note_time_limits() {
  baseline_.time_limits = vm.limits.time;
  baseline_.time_setting = *vm.settings.get(time_setting);
}

void Core::note_memory_limit() {
  baseline_.memory_limit = vm.heap.limit();
  baseline_.memory_setting = *vm.settings.get(memory_setting);
}

// A limit that a script has raised, which takes a grant, stays raised.
void Core::restore_limits() {
  if (vm.limits.time.shortest_seconds() < baseline_.time_limits.shortest_seconds()) {
    vm.settings.set(time_setting, baseline_.time_setting, Settings::Origin::Host);
    vm.limits.time = baseline_.time_limits;
  }
  if (vm.heap.limit() < baseline_.memory_limit && vm.heap.used() <= baseline_.memory_limit) {
    vm.settings.set(memory_setting, baseline_.memory_setting, Settings::Origin::Host);
  }
}

void Core::tidy_up(EntryEnd end) {
  do_chores_after_entry(vm, end == EntryEnd::Stopped);
  tell_states(vm, vm.states, end);
  if (const CallContext* context = vm.main_coroutine().context_if_any()) tell_states(vm, context->states, end);
  if (end == EntryEnd::Returned) {
    // Those that they replace go last, because freeing a handler can run a destructor.
    const HandlerStack errors = std::exchange(baseline_.error_handlers, vm.diagnostics.main_error_handlers);
    const HandlerStack exceptions = std::exchange(baseline_.exception_handlers, vm.diagnostics.exception_handlers);
    baseline_.error_reporting = vm.diagnostics.error_reporting;
  } else {
    const HandlerStack errors = std::exchange(vm.diagnostics.main_error_handlers, baseline_.error_handlers);
    const HandlerStack exceptions = std::exchange(vm.diagnostics.exception_handlers, baseline_.exception_handlers);
    if (vm.diagnostics.error_reporting != baseline_.error_reporting) {
      vm.settings.set("error_reporting", concat(baseline_.error_reporting), Settings::Origin::Script);
    }
  }
  vm.output.flush();
  renew_output_limit(vm);
  restore_limits();
  vm.coroutines.switchboard->give_back_idle_stacks();
  vm.housekeeping.has_leftovers = false;
  if (end == EntryEnd::Returned && !vm.failed()) resume_unwinding();
}

Failure Core::take_error(bool is_outermost) {
  Error error = pending_error();
  if (!is_outermost) {
    resume_unwinding();
    if (vm.failures.kind != php::Failure::Exception) return error;
    lent_exception = vm.take_failure().exception;
    // The address tells engines apart, and the count their exceptions.
    error.origin = lent_origin = (lent_origin != 0 ? lent_origin : reinterpret_cast<std::uintptr_t>(this) << 16) + 1;
    return error;
  }
  lent_exception = nullptr;
  // Dropping an exception runs destructors, which can throw in turn. The time limit bounds that.
  php::Failure gravest = php::Failure::None;
  while (vm.failed()) gravest = std::max(gravest, vm.take_failure().kind);
  tidy_up(end_for(gravest));
  // The buffers that an exit has flushed may have passed a limit.
  if (gravest != php::Failure::Fatal && vm.failures.kind == php::Failure::Fatal) error = pending_error();
  while (vm.failed()) vm.take_failure();
  // An interrupt that came while a limit was ending the call has had its effect.
  if (gravest == php::Failure::Fatal) vm.limits.interrupted = false;
  // Unlike a PHP process, the engine goes on after a fatal error.
  vm.destructors.are_enabled = true;
  vm.failures.exit_status = 0;
  fatal_trace_.clear();
  resume_unwinding();
  return error;
}

}  // namespace minphp::api::detail
