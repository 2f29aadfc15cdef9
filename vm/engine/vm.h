// An engine
//
// A Vm holds all the mutable state of one engine, so engines run side by side on threads. It is a few registers, the
// heap, and a list of parts, each with a header of its own that explains it. Nearly every function in vm/ and stdlib/
// takes the Vm, and the methods here are only short names for what they all do. vm/lifecycle/instance.h makes one.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"
#include "lang/values/recursion_guard.h"
#include "vm/engine/coroutine.h"
#include "vm/engine/diagnostics.h"
#include "vm/engine/failures.h"
#include "vm/engine/forks.h"
#include "vm/engine/housekeeping.h"
#include "vm/engine/leak_check.h"
#include "vm/engine/limits.h"
#include "vm/engine/machine_code.h"
#include "vm/engine/output.h"
#include "vm/engine/probes.h"
#include "vm/engine/reclaiming.h"
#include "vm/engine/registry.h"
#include "vm/engine/settings.h"
#include "vm/engine/stack_guard.h"
#include "vm/engine/system.h"
#include "vm/engine/upcalls.h"
#include "vm/model/object.h"
#include "vm/model/symbol_table.h"

namespace minphp {

class Host;

// The host's calls into the engine that are in progress; see host_entry.h.
struct HostEntries {
  int depth = 0;
  std::uint32_t forks_seen = fork_count();
};

class Vm {
 public:
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;

  // What every call touches comes first. The parts that hold values follow the heap, and so are destroyed before it.
  VmStack stack;           // the running coroutine's
  Frame* frame = nullptr;  // the innermost
  Failures failures;
  Limits limits{*this};
  Housekeeping housekeeping{*this};
  StackGuard stack_guard{*this};
  HostEntries entries;
  Coroutines coroutines;
  MachineCode machine_code;
  Destructors destructors;
  Probes probes;

  Heap heap{&housekeeping};
  SlotTable<Object> objects{heap};
  LeakCheck leak_check;
  CollectorStatus collector;

  Host& host;
  Registry registry;
  Settings settings{*this};
  System system;
  SymbolTable globals{heap, coroutines};
  Diagnostics diagnostics{coroutines};
  EngineStates states;
  Output output{*this};
  Value returned;  // by the last entry frame

  // A module's state in this engine, and in the running coroutine.
  template <typename State>
  State& state() {
    return states.get<State>(*this);
  }
  template <typename State>
  State& local_state() {
    return context().states.get<State>(*this);
  }

  // Failures; see failures.h.
  [[nodiscard]] bool failed() const { return failures.kind != Failure::None; }
  Failed throw_object(ObjectRef throwable) { return failures.throw_object(std::move(throwable)); }
  template <typename... Pieces>
  Failed throw_new(std::string_view builtin_class, const Pieces&... message) {
    return throw_builtin(*this, builtin_class, {message...});
  }
  template <typename... Pieces>
  Failed throw_error(const Pieces&... message) {
    return throw_builtin(*this, "Error", {message...});
  }
  template <typename... Pieces>
  Failed type_error(const Pieces&... message) {
    return throw_builtin(*this, "TypeError", {message...});
  }
  Failed exit(int status) { return failures.exit(status); }
  PendingFailure take_failure() { return failures.take(); }
  void restore_failure(PendingFailure older) { failures.restore(std::move(older)); }

  // Diagnostics. A script's handler may run, and throw.
  template <typename... Pieces>
  void warning(const Pieces&... message) {
    raise(level::warning, {message...});
  }
  template <typename... Pieces>
  void notice(const Pieces&... message) {
    raise(level::notice, {message...});
  }
  template <typename... Pieces>
  void deprecated(const Pieces&... message) {
    raise(level::deprecated, {message...});
  }
  template <typename... Pieces>
  Failed fatal(const Pieces&... message) {
    raise(level::error, {message...});
    return {};
  }
  void raise(int level, TextPieces message);
  void raise_at(int level, std::string message, SourcePosition position);

  // Must come before looking at the frames or running PHP code, in whatever freeing a value, a pure built-in or a safe
  // point can lead to.
  void settle() const {
    if (machine_code.unsettled != nullptr) [[unlikely]] {
      machine_code.unsettled->settle();
    }
  }
  // The innermost frame of a script's own code, or null; and where that is.
  [[nodiscard]] Frame* user_frame() const;
  [[nodiscard]] SourcePosition position() const;

  // Counts `steps` of work in a long built-in. False when a limit has ended the script.
  bool tick(std::int32_t steps = 1) { return limits.tick(steps); }
  // As tick(), for a round of a loop over an iterator, which may have no end. It counts against the limit in steps too.
  bool tick_round() { return limits.steps.take(*this) && tick(); }

  [[nodiscard]] Coroutine& coroutine() const { return *coroutines.current; }
  [[nodiscard]] Coroutine& main_coroutine() const { return *coroutines.main; }
  CallContext& context() { return coroutine().context(); }

  // True once in a child of fork(), where it tells each module's state; see forks.h.
  bool notice_fork() {
    if (entries.forks_seen == fork_count()) [[likely]] {
      return false;
    }
    adapt_to_fork();
    return true;
  }

 protected:
  Vm(Host& owner, const Catalog& catalog);
  ~Vm();

 private:
  [[gnu::cold]] void adapt_to_fork();
};

}  // namespace minphp
