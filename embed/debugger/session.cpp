#include "embed/debugger/session.h"

#include "base/platform/threads.h"
#include "embed/debugger/inspection.h"
#include "vm/scheduling/between_turns.h"
#include "vm/semantics/conversions.h"

namespace minphp::api {
namespace detail {
namespace {

using Reason = Debugger::Stop::Reason;

std::uintptr_t address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

// A new file may lie where a freed one did, so its address alone would not tell them apart.
std::uintptr_t version_of(const CompiledFile& file) {
  std::uintptr_t version = address_of(&file);
  for (const auto& code : file.functions) version = (((version * 31) + code->end_line) * 31) + code->lines.size();
  return version;
}

// While it lives, the script's limits stand still.
class StoppedLimits {
 public:
  explicit StoppedLimits(Limits& limits) : limits_(limits), time_(limits.time), steps_left_(limits.steps.left) {
    limits.time.restart();  // for what the host runs meanwhile
  }
  StoppedLimits(const StoppedLimits&) = delete;
  StoppedLimits& operator=(const StoppedLimits&) = delete;
  ~StoppedLimits() {
    time_.postpone(monotonic_nanoseconds() - elapsed_, platform::processor_nanoseconds() - processor_);
    limits_.time = time_;
    limits_.steps.left = steps_left_;
  }

 private:
  Limits& limits_;
  TimeLimits time_;
  std::int64_t steps_left_;
  std::int64_t elapsed_ = monotonic_nanoseconds();
  std::int64_t processor_ = platform::processor_nanoseconds();
};

// Where the brace at the start of the text is closed, if it is.
std::size_t closing_brace(std::string_view text) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// A call of a generator's method that has first had to start the generator is made again.
const Instruction* call_repeated_after(Frame& frame, const Instruction& pc) {
  if (!frame.has(Frame::IsGenerator) || frame.has(Frame::IsEntry) ||
      !info_of(pc.op).has(effect::yields | effect::returns))
    return nullptr;
  const Instruction* const call = frame.caller->pc;
  const bool is_first = !php::Generator::of(frame).driver->is_past_first_yield;
  return is_first && info_of(call->op).family == OpFamily::GeneratorMethod ? call : nullptr;
}

}  // namespace

DebugSession::DebugSession(Link& link, Debugger::Handlers handlers)
    : vm(link.core->vm), link_(link), handlers_(std::move(handlers)) {
  ++link.count;
  jit_ = debugging::start_watching(vm, *this);
}

DebugSession::~DebugSession() { release(link_); }

void DebugSession::detach() {
  if (std::exchange(is_attached_, false) && link_.core != nullptr) debugging::stop_watching(vm, jit_);
}

template <typename Call>
void DebugSession::call_host(Call call) {
  link_.core->run_host_code(link_.core->unwatched_calls, call);
}

void DebugSession::prepared(php::Function& function) {
  debugging::mark(function);
  if (function.is_hidden || fork_count() != forks_) return;
  const CompiledFile& file = *function.code->file;
  const std::uintptr_t version = version_of(file);
  if (function.code != file.script && breakpoints.knows(file.path, version)) return;
  for (const Breakpoints::Status& status : breakpoints.learn(file.path, version, debugging::lines_with_code(file)))
    moved_.push_back(status);
}

Instruction* DebugSession::run(Instruction* pc) {
  if (aside_ != nullptr) return aside_->run(pc);
  if (is_quiet()) return debugging::run_instruction(vm, pc);
  if (unwound_ != 0 && vm.context().destructor_depth <= unwound_at_depth_) unwound_ = 0;
  Vm& engine = vm;  // A handler may destroy the debugger.
  Frame& frame = *vm.frame;
  if (frame.function->is_hidden) return debugging::run_instruction(vm, pc);
  if (debugging::is_bookkeeping(pc->op)) {
    if (previous_.frame != address_of(&frame)) previous_ = {};
    return debugging::run_instruction(vm, pc);
  }

  const bool starts_line = pc->variant == line_variant && address_of(pc) != previous_.repeats_line_at;
  const bool may_stop = stepper.is_active() || wants_pause.load(std::memory_order_relaxed) || !moved_.empty() ||
                        (starts_line && breakpoints.has_any());
  if (!may_stop || debugging::awaits_place(frame, *pc)) {
    note(*pc);
    return debugging::run_instruction(engine, pc);
  }
  {
    const std::shared_ptr<DebugSession> held = shared_from_this();
    frame.pc = pc;
    consider_stopping(*pc, starts_line);
    if (vm.failed()) return pc;
    note(*pc);
  }
  return debugging::run_instruction(engine, pc);
}

void DebugSession::note(Instruction& pc) {
  Frame& frame = *vm.frame;
  if (stepper.is_active()) stepper.pass(pc);
  const Instruction* const test = debugging::test_opened_by(*frame.function, &pc);
  previous_ = {.frame = address_of(&frame),
               .repeats_line_at = address_of(test != nullptr ? test : call_repeated_after(frame, pc)),
               .jumps = info_of(pc.op).has(effect::may_jump)};
}

void DebugSession::consider_stopping(Instruction& pc, bool starts_line) {
  const bool ends_step = stepper.is_active() && stepper.ends_before(pc, starts_line);
  is_busy_ = true;
  for (const Breakpoints::Status& status : std::exchange(moved_, {})) {
    if (handlers_.on_breakpoint && is_attached_ && !vm.failed()) call_host([&] { handlers_.on_breakpoint(status); });
  }
  Cause cause;
  if (starts_line && breakpoints.has_any()) try_breakpoints(*vm.frame->pc, cause);
  const bool is_hit = !cause.breakpoints.empty();
  if (!vm.failed() && (is_hit || ends_step || wants_pause)) {
    cause.reason = is_hit ? Reason::Breakpoint : ends_step ? Reason::Step : Reason::Pause;
    stop(std::move(cause));
  }
  is_busy_ = false;
}

void DebugSession::try_breakpoints(const Instruction& pc, Cause& cause) {
  const Frame& frame = *vm.frame;
  // A loop may lead back to the start of the function.
  const bool starts_function = &pc == debugging::body_of(*frame.function) && !frame.has(Frame::IsScript) &&
                               !(previous_.jumps && previous_.frame == address_of(&frame));
  const std::string function = starts_function ? debugging::name_of(*frame.function) : "";
  for (const auto& [id, breakpoint] : breakpoints.find(frame.function->code->file->path, frame.line(), function)) {
    if (vm.failed() || !is_attached_) return;
    const Result<bool> is_met = breakpoint.condition.empty() ? Result<bool>(true) : holds(breakpoint.condition);
    if (!is_met) {
      cause.error = is_met.error();
    } else if (!*is_met || !breakpoints.hit(id)) {
      continue;
    } else if (!breakpoint.log.empty()) {
      const std::string message = filled_in(breakpoint.log);
      vm.output.flush();
      if (handlers_.on_log && !vm.failed()) call_host([&] { handlers_.on_log(message); });
      continue;
    }
    cause.breakpoints.push_back(id);
  }
}

Result<bool> DebugSession::holds(const std::string& condition) {
  bool is_true = false;
  Result<void> ran = run_aside([&] {
    const debugging::FrameHandle frame(vm, *vm.frame);
    const php::Value value = debugging::evaluate_in(vm, &frame, concat("return (", condition, "\n);"));
    is_true = !vm.failed() && to_bool(vm, value);
  });
  return ran ? Result<bool>(is_true) : std::move(ran).failure();
}

std::string DebugSession::filled_in(std::string_view message) {
  std::string text;
  for (;;) {
    const std::size_t open = message.find('{');
    const std::size_t length = open != std::string_view::npos ? closing_brace(message.substr(open)) : open;
    if (length == std::string_view::npos) return text += message;
    text += message.substr(0, open);
    const Result<void> ran = run_aside([&] {
      const debugging::FrameHandle frame(vm, *vm.frame);
      const php::Value value = debugging::evaluate_in(vm, &frame, message.substr(open + 1, length - 1));
      if (!vm.failed()) text += value.is_string() ? std::string(value.as_string().view()) : summary_of(value);
    });
    if (!ran) text += concat("<", ran.error().message, ">");
    message.remove_prefix(open + length + 1);
  }
}

void DebugSession::unwinding() {
  if (is_quiet()) return;
  previous_ = {};
  const std::uintptr_t thrown = address_of(vm.failures.exception.get());
  const bool is_known = std::exchange(unwound_, thrown) == thrown && thrown != 0;
  unwound_at_depth_ = vm.context().destructor_depth;
  if (is_known) return;
  if (stepper.is_active()) stepper.unwinding();
  const Debugger::Exceptions wanted = stops_on;
  if (thrown == 0 || wanted == Debugger::Exceptions::None || debugging::is_passing_on(*vm.frame)) return;
  if (wanted == Debugger::Exceptions::Uncaught && debugging::will_be_caught(vm, *vm.failures.exception)) return;

  const std::shared_ptr<DebugSession> held = shared_from_this();
  Cause cause{.reason = Reason::Exception, .error = link_.core->pending_error()};
  PendingFailure pending = vm.take_failure();
  is_busy_ = true;
  stop(std::move(cause));
  is_busy_ = false;
  vm.restore_failure(std::move(pending));
  if (stepper.is_active()) stepper.unwinding();
}

void DebugSession::stop(Cause cause) {
  wants_pause = false;
  stepper.cancel();
  if (!handlers_.on_stop || !is_attached_) return;
  vm.output.flush();
  if (vm.failed()) return;
  {
    const debugging::UnbrokenTurn turn(vm);
    std::optional<BetweenTurns> job;
    if (Loop* loop = Loop::existing(vm); loop != nullptr && loop->running_family() != nullptr) job.emplace(*loop);
    const StoppedLimits limits(vm.limits);
    Inspection inspection(*this);
    Debugger::Stop stop(inspection);
    stop.reason = cause.reason;
    stop.thread = debugging::running_stack(vm);
    stop.frame = inspection.innermost_frame();
    stop.breakpoints = std::move(cause.breakpoints);
    stop.error = std::move(cause.error);
    call_host([&] { handlers_.on_stop(stop); });
  }
  // A handler that has interrupted the engine wants no more of the script to run.
  if (vm.limits.interrupted) vm.limits.check();
}

Result<void> DebugSession::run_aside(absl::FunctionRef<void()> work) {
  PendingFailure scripts = vm.take_failure();
  Result<void> outcome;
  {
    debugging::Aside aside(vm);
    debugging::Aside* const outer = std::exchange(aside_, &aside);
    work();
    if (vm.failed()) outcome = link_.core->pending_error();
    while (vm.failed()) vm.take_failure();
    aside_ = outer;
  }
  if (!outcome && outcome.error().kind == Error::Kind::Interrupted) vm.limits.interrupted = true;
  vm.restore_failure(std::move(scripts));
  return outcome;
}

}  // namespace detail

namespace {

detail::Failure moved_from() { return detail::usage_error("The debugger has been moved from"); }

}  // namespace

Result<Debugger> Debugger::attach(Engine& engine, Handlers handlers) {
  detail::Link* const link = detail::Core::link_of(engine);
  if (!detail::is_alive(link)) return detail::engine_is_gone();
  if (link->core->vm.host.watcher != nullptr) return detail::usage_error("The engine has a debugger already");
  return Debugger(std::make_shared<detail::DebugSession>(*link, std::move(handlers)));
}

Debugger& Debugger::operator=(Debugger&& other) noexcept {
  const Debugger replaced(std::exchange(session_, std::move(other.session_)));
  return *this;
}

Debugger::~Debugger() {
  if (session_) session_->detach();
}

Result<Debugger::BreakpointStatus> Debugger::add(const Breakpoint& breakpoint) {
  return session_ ? session_->breakpoints.add(breakpoint) : moved_from();
}

Result<void> Debugger::remove(int id) { return session_ ? session_->breakpoints.remove(id) : moved_from(); }

Result<Debugger::BreakpointStatus> Debugger::status(int id) const {
  return session_ ? session_->breakpoints.status(id) : moved_from();
}

void Debugger::stop_on(Exceptions exceptions) {
  if (session_) session_->stops_on = exceptions;
}

void Debugger::pause() {
  if (session_) session_->wants_pause = true;
}

}  // namespace minphp::api
