#include "vm/tools/debugger/evaluation.h"

#include <algorithm>

#include "vm/interpreter/handlers.h"
#include "vm/loading/script_frames.h"
#include "vm/scheduling/loop.h"
#include "vm/semantics/calls.h"
#include "vm/semantics/exceptions.h"
#include "vm/semantics/frames.h"

namespace minphp::debugging {
namespace {

// Compiled code does not keep its namespace, but the name of its class or function has it.
std::string_view namespace_of(const Function& function) {
  if (function.code->kind == FunctionCode::Kind::Script) return {};
  constexpr std::string_view closure = "{closure:";
  std::string_view name = function.scope != nullptr ? function.scope->display_name()
                          : function.name           ? function.name.view()
                                                    : "";
  while (name.starts_with(closure)) name.remove_prefix(closure.size());
  const std::size_t end = name.substr(0, name.find_first_of("(:/. ")).rfind('\\');
  return name.substr(0, end != std::string_view::npos ? end : 0);
}

LoadedFile compiled(Vm& vm, std::string_view in_namespace, std::string_view code) {
  const std::string start = in_namespace.empty() ? "" : concat("namespace ", in_namespace, "; ");
  const auto compile_text = [&](const std::string& text) {
    return compile_once(vm, start + text, {.path = "debugger's code", .kind = SourceKind::Code}, Declarations::Renewed);
  };
  // The parentheses refuse several statements, and the line break ends a comment.
  const LoadedFile file =
      compile_text(concat("return (", code.substr(0, code.find_last_not_of("; \t\r\n") + 1), "\n);"));
  return static_cast<const CompiledFile&>(file).script != nullptr ? file : compile_text(concat(code, "\n;"));
}

// As run_file(), with the class and the $this of `frame`, and these variables.
Value run_as(Vm& vm, const CompiledFile& file, const Frame& frame, SymbolTable& symbols) {
  FrameExtras extras;
  extras.symbols = &symbols;
  Frame stand_in{.function = frame.function, .flags = Frame::HasExtras, .self = frame.self, .extras = &extras};
  return enter_script(vm, file, &stand_in, "eval") != nullptr ? run_entered(vm) : Value();
}

bool is_same(const Value& left, const Value& right) {
  return left.tag() == right.tag() && (left.type() < Type::Int || left.as_int() == right.as_int());
}

SymbolTable* symbols_if_any(const Frame& frame) {
  return frame.has(Frame::HasExtras) ? frame.extras->symbols : nullptr;
}

}  // namespace

UnbrokenTurn::UnbrokenTurn(Vm& vm) : loop_(Loop::existing(vm)) {
  if (loop_ == nullptr) return;
  time_slice_ = std::exchange(loop_->time_slice, 0);
  had_budget_ = std::exchange(TurnKeeper::of(vm)->has_budget, false);
}

UnbrokenTurn::~UnbrokenTurn() {
  if (loop_ == nullptr) return;
  loop_->time_slice = time_slice_;
  TurnKeeper::of(loop_->vm())->has_budget = had_budget_;
}

Aside::Aside(Vm& vm)
    : vm_(vm),
      strand_(Loop::existing(vm) != nullptr ? &Loop::existing(vm)->current() : nullptr),
      time_(std::exchange(vm.limits.time, {})),
      steps_left_(std::exchange(vm.limits.steps.left, StepLimit::unlimited)),
      error_reporting_(std::exchange(vm.diagnostics.error_reporting, 0)),
      exit_status_(vm.failures.exit_status),
      error_handlers_(vm.diagnostics.own_error_handlers()),
      last_error_(std::exchange(vm.context().last_error, std::nullopt)),
      fatal_error_(vm.diagnostics.fatal_error),
      runs_destructors_(vm.destructors.are_enabled) {
  assert(!vm.failed() && "the script's failure has been set aside");
  vm.limits.time.limit_elapsed_time(most_seconds);
  vm.diagnostics.own_error_handlers().push(vm.heap, {});
  ++vm.coroutines.switch_blockers;
  if (strand_ != nullptr) was_shielded_ = std::exchange(strand_->is_shielded, true);
}

Aside::~Aside() {
  // Dropping an exception runs destructors, which can throw in turn.
  while (vm_.failed()) vm_.take_failure();
  if (strand_ != nullptr) {
    strand_->is_shielded = was_shielded_;
    if (interruption_.kind != Failure::None && !strand_->is_interrupted())
      strand_->extras().interruption = std::move(interruption_);
  }
  --vm_.coroutines.switch_blockers;
  vm_.limits.time = time_;
  vm_.limits.steps.left = steps_left_;
  vm_.diagnostics.error_reporting = error_reporting_;
  vm_.failures.exit_status = exit_status_;
  vm_.diagnostics.own_error_handlers() = error_handlers_;
  vm_.context().last_error = std::move(last_error_);
  vm_.diagnostics.fatal_error = std::move(fatal_error_);
  vm_.destructors.are_enabled = runs_destructors_;
}

// A strand that has an interruption fails as soon as it tries to wait, so it gets one for each instruction that could.
// Between instructions it is shielded, so that a safe point raises neither that nor one that is meant for the script.
Instruction* Aside::run(Instruction* pc) {
  if (strand_ == nullptr) return run_instruction(vm_, pc);
  if (info_of(pc->op).has(effect::may_suspend) && strand_ == &strand_->loop().current()) {
    if (!refusal_)
      refusal_ = make_throwable(vm_, vm_.registry.builtin_class("Error"), "The debugger's code cannot wait");
    take_interruption();
    strand_->extras().interruption = {Failure::Exception, refusal_};
    strand_->is_shielded = false;
  }
  Instruction* const next = run_instruction(vm_, pc);
  take_interruption();
  strand_->is_shielded = true;
  return next;
}

// It keeps one of the script's for later.
void Aside::take_interruption() {
  if (!strand_->is_interrupted()) return;
  PendingFailure taken = std::exchange(strand_->extras().interruption, {});
  if (!refusal_ || taken.exception.get() != refusal_.get()) interruption_ = std::move(taken);
}

Instruction* run_instruction(Vm& vm, Instruction* pc) {
  // C++ frames may still return into discarded machine code, which gives way only at a safe point.
  const Activations& compiled = vm.machine_code.activations;
  if (compiled.innermost != nullptr || compiled.parked != nullptr) vm.limits.end_budget();
  vm.frame->pc = pc;
  return general_handlers[static_cast<std::size_t>(pc->op)](Site(vm, *vm.frame, *pc));
}

Value evaluate_in(Vm& vm, const FrameHandle* handle, std::string_view code) {
  if (handle == nullptr) return run_file(vm, compiled(vm, "", code));
  Frame* frame = require_frame(vm, *handle);
  if (frame == nullptr) return {};
  const LoadedFile file = compiled(vm, namespace_of(*frame->function), code);
  if (vm.failed()) return {};
  if (is_in_global_scope(vm, *frame)) return run_as(vm, file, *frame, vm.globals);

  // The code may end the frame, as by finishing its generator. So it gets copies, and what it changes is copied back.
  const Array before = variables_of(vm, *frame);
  SymbolTable copies(vm.heap, vm.coroutines);
  for (const auto [name, value] : before) copies.find_or_add_quietly(name.to_string(vm.heap)) = value;
  Value result = run_as(vm, file, *frame, copies);
  const PostponedDestructors postponed(vm.destructors);
  for (const auto [name, place] : copies.cells()) {
    const Value& value = *place.pointer<Value>();
    const Value* const old = before->find(name);
    if (old != nullptr ? is_same(*old, value) : value.is_undefined()) continue;
    if ((frame = handle->get()) != nullptr) variable_cell(vm, *frame, name.to_string(vm.heap)) = value;
  }
  return result;
}

Frame* require_frame(Vm& vm, const FrameHandle& handle) {
  Frame* const frame = handle.get();
  if (frame == nullptr) vm.throw_error("The frame has ended");
  return frame;
}

Array variables_of(Vm& vm, const SymbolTable& symbols) {
  Array variables = Array::hash(vm.heap);
  for (const auto [name, place] : symbols.cells()) {
    if (!place.pointer<Value>()->is_undefined()) variables->set(name, *place.pointer<Value>());
  }
  return variables;
}

Array variables_of(Vm& vm, Frame& frame) {
  if (const SymbolTable* symbols = symbols_if_any(frame)) return variables_of(vm, *symbols);
  Array variables = Array::hash(vm.heap);
  const FunctionCode& code = *frame.function->code;
  for (std::size_t i = 0; i < code.locals.size(); ++i) {
    const Value& slot = frame.slots()[i];
    if (i != code.rest_slot() && !slot.is_undefined()) variables->set(Key::verbatim(code.locals[i].get()), slot);
  }
  return variables;
}

Value& variable_cell(Vm& vm, Frame& frame, const String& name) {
  const std::vector<String>& locals = frame.function->code->locals;
  const auto local = std::ranges::find_if(locals, [&](const String& each) { return each && each == name; });
  if (local != locals.end()) return cell_of(frame.slots()[local - locals.begin()]);
  return symbols_of(vm, frame).find_or_add_quietly(name);
}

bool is_in_global_scope(const Vm& vm, const Frame& frame) { return symbols_if_any(frame) == &vm.globals; }

}  // namespace minphp::debugging
