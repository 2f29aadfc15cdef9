// Coroutines
//
// Fiber, go() and Scheduler all stand on one mechanism: a VM stack, which starts at a few hundred bytes, and a little
// state. PHP frames are not on the native stack, so the usual switch only changes a few pointers. The Switchboard in
// vm/scheduling carries switches out.
//
// A built-in gives way in one of two styles. Switchboard::request_switch keeps only its VM frame, and a second function
// finishes it later. Switchboard::switch_to returns when the coroutine runs again, and so keeps the native stack
// meanwhile. An exception, exit or fatal error that is pending at a switch goes with it, and unwinds the coroutine that
// is switched to.
#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "vm/engine/callable.h"
#include "vm/engine/diagnostics.h"
#include "vm/engine/module_state.h"
#include "vm/model/frame.h"
#include "vm/model/vm_stack.h"

namespace minphp {

class NativeStack;
class ShownValues;
class Switchboard;

// Where `echo` goes while an output buffer is open.
class OutputFilter {
 public:
  virtual void write(Vm& vm, std::string_view bytes) = 0;
  // False, with nothing done, unless the bytes need only be kept.
  virtual bool keep(std::string_view bytes) = 0;

 protected:
  ~OutputFilter() = default;
};

// The state of calls in progress. The main script and each scheduled coroutine have their own; a Fiber shares its
// starter's, as in PHP.
struct CallContext {
  struct MagicGuard {
    Object* object;
    String name;
    const Function* method;
    const Frame* frame;  // the method's if it has the flag GuardsProperty, or else null
  };

  struct LastError : Diagnostic {
    LastError(Heap& heap, const Diagnostic& diagnostic)
        : Diagnostic(diagnostic), charge(heap, message.size() + file.size()) {}
    TextCharge charge;
  };

  OutputFilter* output = nullptr;
  std::optional<LastError> last_error;
  std::vector<MagicGuard> magic_guards;
  std::uint32_t destructor_depth = 0;
  CoroutineStates states;
};

class Coroutine {
 public:
  explicit Coroutine(Vm& vm);
  Coroutine(const Coroutine&) = delete;
  Coroutine& operator=(const Coroutine&) = delete;
  // One that has frames left must be unwound first, unless the engine is being destroyed: switch to it with
  // Failure::Unwind or Failure::Exit pending.
  virtual ~Coroutine();

  // The next switch to this coroutine makes the call. One that has finished may be started again.
  void start(Callable body, Array arguments = {});
  [[nodiscard]] bool is_finished() const { return !started_ && !body_; }
  [[nodiscard]] bool holds_native_stack() const { return blocked_stack_ != nullptr || !detached_stacks_.empty(); }

  // The innermost frame, whether it is running or suspended. Following `caller` ends at its first frame, or goes on
  // into `resumer_frame` if that is set, as a Fiber's traces do.
  [[nodiscard]] Frame* top_frame() const;
  void set_resumer_frame(Frame* resumer_frame);

  CallContext& context() { return context_ != nullptr ? *context_ : make_context(); }
  [[nodiscard]] CallContext* context_if_any() const { return context_; }
  void share_context(CallContext* context) { context_ = context; }

  // Shows the collector the frames of a suspended coroutine.
  void trace(Tracer& tracer) const;

 protected:
  // The call has returned or, if vm.failed(), unwound. This still runs as the coroutine, so it may call PHP code and
  // switch; it may start() again, and name itself. It gives the coroutine to run next.
  virtual Coroutine& finished(Value result) = 0;
  // Follows finished() once another coroutine has taken over: now this one may be destroyed. It runs no PHP code.
  virtual void retired() {}

  Vm& vm_;

 private:
  friend class Coroutines;
  friend class ShownValues;
  friend class Switchboard;

  CallContext& make_context();

  VmStack stack_;
  Frame* frame_ = nullptr;
  BuiltinBody on_resume_ = nullptr;            // finishes the built-in at frame_
  NativeStack* blocked_stack_ = nullptr;       // waits in Switchboard::switch_to
  std::vector<NativeStack*> detached_stacks_;  // each waits for an entry frame to return
  CallContext* context_ = nullptr;
  std::unique_ptr<CallContext> own_context_;
  Frame* resumer_frame_ = nullptr;
  Frame* first_frame_ = nullptr;
  const ShownValues* shown_ = nullptr;  // the innermost
  Callable body_;
  Array arguments_;
  int error_reporting_;
  bool started_ = false;
  Coroutine* next_;   // in the engine's list of all
  Coroutine** link_;  // what points at this one there
};

// What a coroutine knows of a ShownToCollector.
class ShownValues {
 public:
  ShownValues(const ShownValues&) = delete;
  ShownValues& operator=(const ShownValues&) = delete;

 protected:
  explicit ShownValues(Coroutine& coroutine) : coroutine_(coroutine), outer_(std::exchange(coroutine.shown_, this)) {}
  ~ShownValues() { coroutine_.shown_ = outer_; }

 private:
  friend class Coroutine;

  virtual void trace(Tracer& tracer) const = 0;

  Coroutine& coroutine_;
  const ShownValues* outer_;
};

// While it lives, the collector takes the counts that some C++ variables own to be the coroutine's. That is for code
// that calls PHP code: if the coroutine is abandoned there, a cycle through a count that nothing shows would never be
// collected. Each variable is a Value, a handle or a range of Values, and no other may show it meanwhile.
template <typename... Held>
class ShownToCollector final : ShownValues {
 public:
  explicit ShownToCollector(Coroutine& coroutine, const Held&... held) : ShownValues(coroutine), held_(held...) {}
  ShownToCollector(const ShownToCollector&) = delete;
  ShownToCollector& operator=(const ShownToCollector&) = delete;
  ~ShownToCollector() = default;

 private:
  template <typename Variable>
  static void trace_one(Tracer& tracer, const Variable& variable) {
    if constexpr (std::is_pointer_v<Variable>) {
      if (variable != nullptr) tracer.visit(*variable);
    } else if constexpr (requires { tracer(variable); }) {
      tracer(variable);
    } else {
      for (const Value& value : variable) tracer(value);
    }
  }
  void trace(Tracer& tracer) const override {
    std::apply([&tracer](const Held&... held) { (trace_one(tracer, held), ...); }, held_);
  }

  std::tuple<const Held&...> held_;
};

// What the layers below vm/scheduling need of its Loop.
class LoopInterface {
 public:
  // Null while the main script runs, whose handlers are in Diagnostics.
  virtual HandlerStack* strand_error_handlers() = 0;
  // Where the running strand was started.
  [[nodiscard]] virtual SourcePosition strand_origin() const = 0;

 protected:
  ~LoopInterface() = default;
};

// The part of an engine that knows its coroutines.
class Coroutines final : public LiveFrames {
 public:
  void for_each_frame(absl::FunctionRef<void(Frame&)> visit) const override;

  Coroutine* current = nullptr;
  Coroutine* switch_target = nullptr;  // set by Switchboard::request_switch, until the dispatch loop acts on it
  Switchboard* switchboard = nullptr;
  LoopInterface* loop = nullptr;  // null until a script needs the event loop
  Coroutine* main = nullptr;
  Coroutine* newest = nullptr;  // the head of a list of all
  // Grows after each wait, and with each call from the host: the world outside may have changed since.
  std::uint64_t turn = 0;
  int switch_blockers = 0;  // a Fiber may not switch while this is above 0
};

}  // namespace minphp
