// What lies behind an Engine, and the way into it that every call from the host takes.
//
// In embed/, Value, Result and their like are the public types, and the engine's own are php::Value and so on.
#pragma once

#include <pthread.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "minphp/engine.h"
#include "vm/engine/host.h"
#include "vm/lifecycle/instance.h"
#include "vm/lifecycle/shutdown.h"

namespace minphp::api {
namespace php = ::minphp;
}

namespace minphp::api::detail {

class Bindings;

class Core final : private Host {
 public:
  Core(Link& link, Options&& options);
  ~Core();

  // Ends the script and destroys the core: now or, if the host is inside an entry, when it has left the last.
  static void retire(Link& link);
  static Link* link_of(Engine& engine) { return engine.link_; }
  static Script make_script(std::shared_ptr<const CompiledFile> file, const Source& source) {
    return {std::move(file), source};
  }
  static const Source& source_of(const Script& script) { return *script.source_; }
  static std::shared_ptr<const CompiledFile> file_of(const Script& script) {
    return std::static_pointer_cast<const CompiledFile>(script.file_);
  }

  Value wrap(php::Value value) {
    if (value.type() <= Type::Float) [[likely]] {
      return Access::adopt({value.as_int(), value.is_undefined() ? tag::null : value.tag()}, nullptr);
    }
    return wrap_pointer(std::move(value));
  }
  [[nodiscard]] bool owns(const Value& value) const {
    return Access::link(value) == nullptr || Access::link(value) == &link;
  }

  // Turns what is pending into an Error. Within a script's call only an exception is cleared: an exit, a fatal error
  // or a limit goes on to end the script, whatever the host function does.
  [[gnu::cold]] Failure take_error(bool is_outermost);
  // The error that is pending, which stays so.
  Error pending_error();
  // For an error that there is no call to return from.
  void report(const Error& error);
  void throw_in_script(const Error& error);
  // In a catch block.
  [[gnu::cold]] void throw_caught_in_script();
  // Shutdown functions and destructors, once.
  void end_script();
  // To the checkpoint.
  void go_back();

  // Runs the host's own code for the script, in which what it throws becomes an exception. See host_calls.cpp.
  template <typename Callback>
  void run_host_code(int& unwatched, Callback callback);
  // In a catch block. If it has caught the unwinding of pthread_exit() or a cancellation, this ends the script instead,
  // and says so. The unwinding goes on once the engine's own frames are gone.
  [[gnu::cold]] bool postpone_unwinding();

  // The end of the outermost entry, for one that has not failed. See entries.cpp.
  void finish_entry() {
    vm.output.flush();
    if (vm.housekeeping.has_leftovers && !vm.failed()) [[unlikely]] {
      tidy_up(EntryEnd::Returned);
    }
  }
  // Whether finish_entry() might have anything to do.
  [[nodiscard]] bool has_entry_to_finish() const { return !vm.output.pending.empty() || vm.housekeeping.has_leftovers; }
  // The engine's limits as they now are become what a later entry starts with.
  void note_time_limits();
  void note_memory_limit();

  std::shared_ptr<Bindings> bindings;  // null until the host defines something. It outlives the VM.
  Link& link;
  Options options;
  std::vector<const OptionalModule*> modules;
  VmInstance vm;
  // The exception that a host function was last given as an Error, and that Error's origin.
  ObjectRef lent_exception;
  std::uint64_t lent_origin = 0;
  int unwatched_calls = 0;            // for the host's code that has no count of its own; see run_host_code()
  std::uint32_t next_field = 0;       // where the host's next read of a record most likely finds its key
  std::uint64_t conversion_turn = 0;  // in which Link::converted_bytes was last looked at
  bool prints_fatal_errors = false;
  bool has_ended = false;

 private:
  bool write_output(std::string_view bytes) override;
  void write_log(std::string_view bytes) override;
  bool take_diagnostic(const php::Diagnostic& diagnostic) override;
  void diagnostic_displayed(const php::Diagnostic& diagnostic) override;
  std::optional<std::string> find_source(std::string_view path) override;
  std::optional<LoadedFile> find_script(std::string_view path) override;
  [[nodiscard]] std::span<const OptionalModule* const> optional_modules() const override { return modules; }

  void sleep_in(void (*system_call)(void* data), void* data) override;

  Value wrap_pointer(php::Value value);
  template <typename Callback>
  void call_back(Callback callback);
  template <typename Callback>
  void catch_for_script(Callback& callback);
  void begin_watched_call();
  int end_watched_call();
  void resume_unwinding();
  [[gnu::cold]] void tidy_up(EntryEnd end);
  void restore_limits();

  // What an entry starts with.
  struct Baseline {
    TimeLimits time_limits;
    std::string time_setting;
    std::size_t memory_limit = 0;
    std::string memory_setting;
    HandlerStack error_handlers;
    HandlerStack exception_handlers;
    int error_reporting = level::all;
  };

  Baseline baseline_;
  std::string fatal_trace_;
  std::int64_t last_tick_ = 0;  // of the coarse clock
  int calls_this_tick_ = 0;
  void* postponed_unwinding_ = nullptr;
};

template <typename Callback>
[[gnu::always_inline]] inline void Core::catch_for_script(Callback& callback) {
  try {
    callback();
  } catch (...) {
    throw_caught_in_script();
  }
}

template <typename Callback>
[[gnu::always_inline]] inline void Core::run_host_code(int& unwatched, Callback callback) {
  if (--unwatched >= 0) [[likely]] {
    catch_for_script(callback);
    return;
  }
  begin_watched_call();
  catch_for_script(callback);
  unwatched = end_watched_call();
}

// For code that must not unwind, such as a destructor, but may call the host: a cancellation waits until after it.
class Uncancellable {
 public:
  Uncancellable() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  Uncancellable(const Uncancellable&) = delete;
  Uncancellable& operator=(const Uncancellable&) = delete;
  ~Uncancellable() { pthread_setcancelstate(before_, nullptr); }

 private:
  int before_ = 0;
};

// The value that a handle holds, which must be from a live engine.
inline const php::Value& inner(const Value& value) {
  return *reinterpret_cast<const php::Value*>(&Access::slot(value));
}
// Core::wrap() for what is known to be a string, an array or an object.
[[gnu::always_inline]] inline Value handle_of(Link& link, php::Value value) {
  const RawValue raw = value.leak();
  ++link.count;
  return Access::adopt({raw.payload, raw.tag}, &link);
}
inline void release(Link& link) {
  if (--link.count == 0) delete &link;
}

[[gnu::cold]] Failure usage_error(std::string message);
[[gnu::cold]] Failure engine_is_unwinding();
[[gnu::cold]] Failure conversion_limit(std::string message);

[[gnu::noinline]] inline Result<Value> conclude(Core& core, const HostEntry& entry, php::Value&& result) {
  if (entry.is_outermost()) core.finish_entry();
  if (!core.vm.failed()) [[likely]] {
    return core.wrap(std::move(result));
  }
  result = {};
  return core.take_error(entry.is_outermost());
}

template <typename Work>
[[gnu::always_inline]] inline Result<Value> run_entry(Core& core, Work& work) {
  const HostEntry entry(core.vm);
  return conclude(core, entry, work(core));
}

// Gives the host what `work(core)` returns, or the error that it leaves pending.
template <typename Work>
[[gnu::always_inline]] inline Result<Value> enter(Link* link, Work work) {
  if (!is_alive(link)) [[unlikely]] {
    return engine_is_gone();
  }
  if (link->core->vm.failed()) [[unlikely]] {
    return engine_is_unwinding();
  }
  Result<Value> result = run_entry(*link->core, work);
  if (link->engine == nullptr) [[unlikely]] {
    Core::retire(*link);
  }
  return result;
}

// For reading or dropping what a call has given. Unless that takes steps, the count of the call's own steps stays.
template <typename Work>
[[gnu::always_inline]] inline Result<Value> enter_in_passing(Link* link, Work work) {
  const std::int64_t steps_left = is_alive(link) ? link->core->vm.limits.steps.left : 0;
  return enter(link, [steps_left, &work](Core& core) {
    php::Value result = work(core);
    if (StepLimit& steps = core.vm.limits.steps; steps.left == steps.for_each_entry) steps.left = steps_left;
    return result;
  });
}

// A call's arguments side by side, as the engine wants them. It counts none: the handles do.
class ArgumentList {
 public:
  ArgumentList(const Link* link, Values values) : count_(values.count) {
    if (count_ > few_.size()) [[unlikely]] {
      many_.reset(new Raw[count_]);
    }
    Raw* raw = many_ ? many_.get() : few_.data();
    for (std::size_t index = 0; index < count_; ++index) {
      const Value& value = values.first[index];
      raw[index].payload = Access::slot(value).payload;
      raw[index].tag = Access::slot(value).tag;
      if (!failure_) failure_ = check_usable(link, value);
    }
  }

  // Nothing, if the engine may be given them all.
  [[nodiscard]] const Failure& check() const { return failure_; }
  [[nodiscard]] std::span<const php::Value> values() const {
    return {reinterpret_cast<const php::Value*>(many_ ? many_.get() : few_.data()), count_};
  }

 private:
  struct Raw {
    std::int64_t payload;
    Tag tag;
  };

  std::array<Raw, 8> few_;
  std::unique_ptr<Raw[]> many_;
  std::size_t count_;
  Failure failure_;
};

// An entry whose work is `call(core, arguments)`.
template <typename Work>
[[gnu::always_inline]] inline Result<Value> enter_with(Link* link, Values values, Work call) {
  const ArgumentList arguments(link, values);
  if (arguments.check()) [[unlikely]] {
    return arguments.check();
  }
  return enter(link, [&](Core& core) { return call(core, arguments.values()); });
}

// Empty, with an Error pending, if the value is not callable.
Callable require_callable(Vm& vm, const php::Value& value);
// Gives a refusal of an option as an error.
Result<void> configure(Core& core);

}  // namespace minphp::api::detail
