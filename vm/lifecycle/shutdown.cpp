#include "vm/lifecycle/shutdown.h"

#include "vm/engine/vm.h"
#include "vm/loading/script_frames.h"
#include "vm/scheduling/loop.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/lifetime.h"

namespace minphp {
namespace {

void report_uncaught(Vm& vm, ObjectRef exception) {
  const ClassRole role = exception->klass().role;
  const bool is_from_compiler = role == ClassRole::ParseError || role == ClassRole::CompileError;
  const String text = to_string(vm, is_from_compiler ? slot_of(*exception, ThrowableSlot::Message) : Value(exception));
  if (vm.failed()) return;
  const String file = to_string(vm, slot_of(*exception, ThrowableSlot::File));
  const Value& line = slot_of(*exception, ThrowableSlot::Line);
  const SourcePosition position{file.empty() ? "Unknown" : file.view(), static_cast<std::uint32_t>(to_int(vm, line)),
                                is_from_compiler ? line.extra() >> column_shift : 0};
  if (is_from_compiler) {
    vm.raise_at(role == ClassRole::ParseError ? level::parse : level::compile_error, std::string(text.view()),
                position);
  } else {
    vm.raise_at(level::error, concat("Uncaught ", text, "\n  thrown"), position);
  }
}

void run_phase(Vm& vm, ShutdownPhase phase) {
  const auto run = [&](const ModuleStates& states) {
    for (std::size_t i = 0; i < states.size(); ++i) {
      states[i].shut_down(vm, phase);
      settle_failure(vm);
    }
  };
  run(vm.states);
  if (const CallContext* context = vm.main_coroutine().context_if_any()) run(context->states);
}

// A destructor that exits, or throws what no handler takes, is the last.
void settle_destructor(Vm& vm) {
  const bool is_handled = vm.failures.kind == Failure::Exception && vm.diagnostics.exception_handlers.has_handler();
  if (vm.failed() && !is_handled) vm.destructors.are_enabled = false;
  settle_failure(vm);
}

}  // namespace

// Globals that nothing else holds go first, newest first; then all other objects, oldest first.
void run_destructors(Vm& vm) {
  for (bool has_freed = true; has_freed && vm.destructors.are_enabled;) {
    has_freed = false;
    for (std::uint32_t position = vm.globals.cells()->end_position(); position-- > 0 && vm.destructors.are_enabled;) {
      // A destructor may have removed names.
      if (position >= vm.globals.cells()->end_position() || vm.globals.cells()->value_at(position).is_undefined())
        continue;
      Value& cell = *vm.globals.cells()->value_at(position).pointer<Value>();
      if (!cell.is_object() || !cell.counted()->is_unique()) continue;
      cell = {};
      has_freed = true;
      settle_destructor(vm);
    }
  }
  // A destructor may make an object whose id has been passed already.
  for (bool has_run = true; std::exchange(has_run, false);) {
    for (std::uint32_t id = 1; id <= vm.objects.last() && vm.destructors.are_enabled; ++id) {
      Object* object = vm.objects.at(id);
      if (object == nullptr || object->count == 0 || !awaits_destructor(*object)) continue;
      run_destructor(vm, *ObjectRef(object));
      has_run = true;
      settle_destructor(vm);
    }
  }
}

void settle_failure(Vm& vm) {
  // A handler or a __toString may throw in its turn, and could do so for ever.
  constexpr int most_attempts = 64;
  if (Loop* loop = vm.failed() ? Loop::existing(vm) : nullptr) loop->note_abrupt_end();
  for (int attempt = 0; vm.failed(); ++attempt) {
    PendingFailure pending = vm.take_failure();
    if (pending.kind != Failure::Exception) continue;
    HandlerStack& handlers = vm.diagnostics.exception_handlers;
    if (attempt >= most_attempts) {
      vm.fatal("Uncaught ", pending.exception->klass().display_name());
    } else if (handlers.has_handler()) {
      const HandlerStack::Handler handler = handlers.current();
      handlers.push(vm.heap, {});
      handler.callable.call(vm, {std::move(pending.exception)});
      if (!vm.failed() && !handlers.has_handler()) handlers.pop();
    } else {
      // Unlike other fatal errors, an uncaught exception leaves the objects sound.
      const bool ran_destructors = vm.destructors.are_enabled;
      report_uncaught(vm, std::move(pending.exception));
      if (vm.diagnostics.fatal_error && vm.diagnostics.fatal_error->message.starts_with("Uncaught "))
        vm.destructors.are_enabled = ran_destructors;
    }
  }
}

void shut_down(Vm& vm) {
  settle_failure(vm);
  run_phase(vm, ShutdownPhase::Coroutines);
  // If the reader has gone, that must end the script here, and not cut its shutdown functions short.
  vm.output.flush();
  settle_failure(vm);
  run_phase(vm, ShutdownPhase::Functions);
  run_destructors(vm);
  run_phase(vm, ShutdownPhase::Output);
  vm.destructors.are_enabled = false;
  run_phase(vm, ShutdownPhase::Resources);
  vm.output.flush();
  vm.take_failure();
}

}  // namespace minphp
