// One engine: all of its mutable state.
//
// A PHP exception, exit or fatal error is a pending value, never a C++ throw. After anything that can run PHP code (a
// call, a conversion, a warning, releasing a value) ask failed(), and return if it says yes.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"
#include "lang/values/recursion_guard.h"
#include "vm/engine/activations.h"
#include "vm/engine/coroutine.h"
#include "vm/engine/diagnostics.h"
#include "vm/engine/forks.h"
#include "vm/engine/pending_output.h"
#include "vm/engine/registry.h"
#include "vm/engine/settings.h"
#include "vm/engine/symbol_table.h"
#include "vm/engine/system.h"
#include "vm/engine/time_limits.h"
#include "vm/gc/collector.h"
#include "vm/model/object.h"
#include "vm/tools/leak_check.h"

namespace minphp {

class Host;
class Jit;
class Profiler;
class Switchboard;
struct MethodCache;

enum class Failure : std::uint8_t {
  None,
  Exception,
  Unwind,  // a suspended generator or coroutine is being destroyed: finally blocks run, catch blocks do not
  Exit,    // neither runs, but destructors do
  Fatal,   // nor do destructors; Vm::fatal_error says what it was
};

struct PendingFailure {
  Failure kind = Failure::None;
  ObjectRef exception;
};

// What a function that has just raised an error returns. It converts to any Result.
struct Failed {};

// Asked at each safe point at which the budget has run out and no native frame lies beneath the script's.
class Preemptor {
 public:
  [[nodiscard]] virtual bool is_due() const = 0;
  // If that says yes: the coroutine to run instead of the current one.
  virtual Coroutine& preempt() = 0;

 protected:
  ~Preemptor() = default;
};

class Vm final : private HeapObserver {
 public:
  // The host and the catalog must outlive the engine.
  Vm(Host& host, const Catalog& catalog);
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;
  // Runs no PHP code: call shut_down() first for that.
  ~Vm();

  // What the interpreter touches on every call comes first.
  VmStack stack;           // the running coroutine's
  Frame* frame = nullptr;  // the innermost
  std::int32_t budget = budget_period;
  std::int32_t overdraft = 0;  // how far below 0 built-ins may take the budget; see check_limits()
  Failure failure = Failure::None;
  // Set by whatever has something to do when the host's call ends; see ModuleState::entry_ended.
  bool has_leftovers = false;
  Heap heap{this};
  SlotTable<Object> objects{heap};
  LeakCheck leak_check;

  Host& host;
  Registry registry;
  Settings settings{*this};
  System system;
  SymbolTable globals{*this};
  CollectorStatus collector;
  HandlerStack exception_handlers;
  HandlerStack main_error_handlers;  // each other strand has its own
  int error_reporting = level::all;  // the running coroutine's, lowered under @
  int exit_status = 0;
  std::optional<Diagnostic> fatal_error;
  Preemptor* preemptor = nullptr;
  // Grows after each wait, and with each call from the host: the world outside may have changed since.
  std::uint64_t turn = 0;

  template <typename State>
  State& state() {
    return states.get<State>(*this);
  }
  // State of the running coroutine's own.
  template <typename State>
  State& local_state() {
    return context().states.get<State>(*this);
  }
  EngineStates states;

  // Failures
  [[nodiscard]] bool failed() const { return failure != Failure::None; }
  // Null unless the failure is an exception.
  [[nodiscard]] Object* exception() const { return exception_.get(); }
  // An exception that is already pending becomes its previous.
  Failed throw_object(ObjectRef throwable);
  template <typename... Pieces>
  Failed throw_new(std::string_view builtin_class, const Pieces&... message) {
    return throw_message(builtin_class, {message...});
  }
  template <typename... Pieces>
  Failed throw_error(const Pieces&... message) {
    return throw_message("Error", {message...});
  }
  template <typename... Pieces>
  Failed type_error(const Pieces&... message) {
    return throw_message("TypeError", {message...});
  }
  Failed throw_message(std::string_view builtin_class, TextPieces message);
  Failed exit(int status);
  // Takes what is pending, to handle it or to run other code first.
  PendingFailure take_failure();
  // Puts it back. Of two exceptions the newer wins, with the older as its previous; otherwise the graver wins.
  void restore_failure(PendingFailure older);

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
  // The running strand's own, and those that serve it: the main script's if it has none.
  HandlerStack& own_error_handlers();
  HandlerStack& error_handlers();
  // While this names a class, warnings are thrown as that, as some constructors need.
  std::string_view warnings_throw;

  // The innermost frame of a script's own code, or null; and where that is.
  [[nodiscard]] Frame* user_frame() const;
  [[nodiscard]] SourcePosition position() const;

  // Output
  void write(std::string_view bytes);
  // Past the output buffers that the script has opened.
  void write_unfiltered(std::string_view bytes);
  // Call it before waiting, and before writing to the process's standard streams by other means.
  void flush_output() {
    if (!output_.empty()) send_output();
  }
  PendingOutput& pending_output() { return output_; }

  // Limits
  // Counts `steps` of work in a long built-in. False when a limit has ended the script.
  bool tick(std::int32_t steps = 1) { return (budget -= steps) + overdraft > 0 || check_limits(); }
  // It leaves the budget spent, so that the script gets its safe point as soon as the built-in has returned.
  bool check_limits();
  void end_budget() { budget = overdraft = 0; }
  // Recursion in C++ asks this. If it says yes, an Error is pending.
  bool native_stack_overflows() { return native_stack_is_low() && report_stack_overflow(); }
  bool native_stack_is_low(std::size_t wanted = 0) {
    char* const lowest = static_cast<char*>(__builtin_frame_address(0)) - wanted;
    return lowest < native_stack_limit_ && confirm_native_stack_is_low(lowest);
  }
  // For work that cannot be given up where it is: whether check_limits() would find the time over, or an interrupt.
  [[nodiscard]] bool must_stop();
  // Counts work against the budget, and leaves the limits to the next tick or safe point.
  void spend(std::size_t steps);
  // Steps on large values may follow, so under a time limit the next looks at the clock come after only a few.
  void expect_slow_steps();
  // The host's limit, from now; 0 lifts it. It counts waiting too.
  void set_time_limit(double seconds);
  // A wait must end by then and call check_limits(). See TimeLimits::deadline.
  [[nodiscard]] std::int64_t deadline_nanoseconds() { return time_limits.deadline(); }
  TimeLimits time_limits;
  // Any thread may set it. The script ends with a fatal error at its next safe point.
  std::atomic<bool> interrupted{false};

  // Memory
  // Has the next safe point, or the end of the host's call, see to what could not be done on the spot.
  void ask_for_housekeeping() { wants_housekeeping_ = has_leftovers = true; }
  void keep_house();
  void keep_house_after_entry(bool was_stopped);
  // Frees what can be made again, and gives the system back what is free. It runs no PHP code.
  void drop_caches();

  // Coroutines
  [[nodiscard]] Coroutine& coroutine() const { return *coroutine_; }
  [[nodiscard]] Coroutine& main_coroutine() const;
  CallContext& context() { return coroutine_->context(); }
  // Runs `next`, and returns when something switches back. It fails with an Error, without switching, if too many
  // native stacks are kept already.
  void switch_to(Coroutine& next);
  // See Call::suspend. False, with the Error, in the same case.
  bool request_switch(Coroutine& next, NativeFunction on_resume);

  // True once in a child of fork(), where it tells each state; see forks.h.
  bool notice_fork() {
    if (forks_seen_ == fork_count()) [[likely]] {
      return false;
    }
    adapt_to_fork();
    return true;
  }

  // A host holds one whenever it calls in, so that the engine knows the native stack that it is on.
  class Entry {
   public:
    // Measuring a thread's stack is slow, so that waits until the engine has used what any thread can spare.
    [[gnu::always_inline]] explicit Entry(Vm& vm) : vm_(vm) {
      if (vm.entry_depth_++ > 0) [[unlikely]] {
        return;
      }
      ++vm.turn;
      constexpr std::size_t assumed_room = std::size_t{32} << 10;
      vm.native_stack_limit_ = static_cast<char*>(__builtin_frame_address(0)) - assumed_room;
      vm.host_stack_is_measured_ = false;
      vm.time_limits.restart();
      if (vm.interrupted.load(std::memory_order_relaxed)) [[unlikely]] {
        vm.end_budget();
      }
      vm.notice_fork();
    }
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry() { --vm_.entry_depth_; }

    [[nodiscard]] bool is_outermost() const { return vm_.entry_depth_ == 1; }

   private:
    Vm& vm_;
  };

  // For vm/ alone.
  static constexpr std::int32_t budget_period = 10'000;
  // Steps can be slow, so under a time limit the clock is read more often.
  static constexpr std::int32_t timed_budget_period = 256;
  // If so, this safe point stands for too few steps to show that the code is hot.
  [[nodiscard]] bool period_is_short() const { return period_ < timed_budget_period; }
  void reach_safe_point();
  MethodCache& method_cache() { return method_cache_ ? *method_cache_ : make_method_cache(); }
  [[nodiscard]] bool has_method_cache() const { return method_cache_ != nullptr; }
  Coroutine* coroutines = nullptr;  // the newest; see for_each_frame()
  Jit* jit = nullptr;               // null until something is hot
  Activations activations;
  // Above 0 while something may hold an address in machine code where the JIT cannot find it.
  std::uint32_t code_pins = 0;
  Profiler* profiler = nullptr;
  // Runs compiled code in the frame, and gives what a handler does. See dispatch() for `is_carried`.
  Instruction* (*enter_compiled)(Vm* vm, Frame* frame, const void* code, bool is_carried) = nullptr;
  Switchboard& switchboard() { return *switchboard_; }
  Coroutine* switch_target = nullptr;  // set by request_switch until the dispatch loop acts on it
  Value returned;                      // by the last entry frame
  Class* closure_class = nullptr;      // null until first used
  Class* generator_class = nullptr;
  std::uint64_t destructors_run = 0;
  bool runs_destructors = true;
  bool postpones_destructors = false;  // see PostponedDestructors
  bool has_postponed_destructors = false;
  int switch_blockers = 0;  // a Fiber may not switch while this is above 0

 private:
  friend class Switchboard;
  friend class Coroutine;

  void heap_grew() override;
  void allocation_refused(std::size_t bytes) override;
  void make_room() override;
  void check_memory();
  void large_block_taken(std::size_t bytes) override;
  void adapt_period(std::int64_t now);
  [[gnu::cold]] void adapt_to_fork();
  void send_output();
  void deliver_output(std::string_view bytes);
  MethodCache& make_method_cache();
  bool confirm_native_stack_is_low(char* lowest);
  bool report_stack_overflow();
  void display(const Diagnostic& diagnostic);

  ObjectRef exception_;
  Coroutine* coroutine_ = nullptr;
  std::unique_ptr<Switchboard> switchboard_;
  std::unique_ptr<MethodCache> method_cache_;
  char* native_stack_limit_ = nullptr;
  int entry_depth_ = 0;
  std::uint8_t safe_points_ = 0;
  bool wants_housekeeping_ = false;
  bool wants_collection_ = false;
  bool host_stack_is_measured_ = false;
  std::int32_t period_ = budget_period;  // the steps between two looks at the limits
  std::uint32_t forks_seen_ = fork_count();
  std::int64_t limits_checked_at_ = 0;
  PendingOutput output_;
};

}  // namespace minphp
