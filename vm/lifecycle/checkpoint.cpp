#include "vm/lifecycle/checkpoint.h"

#include <algorithm>

#include "vm/engine/journal.h"
#include "vm/gc/collector.h"
#include "vm/lifecycle/saved_values.h"
#include "vm/lifecycle/shutdown.h"
#include "vm/scheduling/loop.h"

namespace minphp {
namespace {

// The states of the engine, or of its main coroutine, that were there at the checkpoint.
class SavedStates {
 public:
  static std::string_view obstacle_in(const ModuleStates& states) {
    for (std::size_t index = 0; index < states.size(); ++index) {
      if (!states[index].obstacle().empty()) return states[index].obstacle();
    }
    return {};
  }

  void save(Vm& vm, ModuleStates& states) {
    saved_.clear();
    for (std::size_t index = 0; index < states.size(); ++index) {
      if (states[index].rewinding() == Rewinding::Saved) saved_.push_back(&states[index]);
    }
    drop_passing(states);
    for (std::size_t index = 0; index < states.size(); ++index) states[index].save(vm);
  }

  void end_call(Vm& vm, const ModuleStates& states, ShutdownPhase phase) const {
    for (std::size_t index = 0; index < states.size(); ++index) {
      ModuleState& state = states[index];
      stays(state) ? state.end_call(vm, phase) : state.shut_down(vm, phase);
      settle_failure(vm);
    }
  }

  void go_back(Vm& vm, ModuleStates& states) const {
    drop_passing(states);
    for (std::size_t index = 0; index < states.size(); ++index) {
      if (stays(states[index])) states[index].go_back(vm);
    }
  }

 private:
  [[nodiscard]] bool stays(const ModuleState& state) const {
    return state.rewinding() == Rewinding::Lasting || std::ranges::find(saved_, &state) != saved_.end();
  }
  void drop_passing(ModuleStates& states) const {
    for (std::size_t index = states.size(); index-- > 0;) {
      if (!stays(states[index])) states.remove(index);
    }
  }

  std::vector<const ModuleState*> saved_;
};

class Checkpoint final : public LastingState {
 public:
  [[nodiscard]] bool is_taken() const { return values_ != nullptr; }

  void take(Vm& vm) {
    CallContext& context = vm.context();
    states_.save(vm, vm.states);
    local_states_.save(vm, context.states);
    vm.registry.begin_journal().commit();
    vm.settings.save();
    system_ = vm.system;
    autoloaders_ = vm.registry.autoloaders;
    error_handlers_ = vm.diagnostics.main_error_handlers;
    exception_handlers_ = vm.diagnostics.exception_handlers;
    error_reporting_ = vm.diagnostics.error_reporting;
    last_error_ = context.last_error;
    loop_ = Loop::existing(vm) != nullptr ? Loop::existing(vm)->snapshot() : Loop::Snapshot();
    collector_ = vm.collector;
    output_start_ = vm.output.start;
    values_ = std::make_unique<SavedValues>(vm);
  }

  // What only the checkpoint has kept alive goes now.
  void drop() {
    values_ = nullptr;
    autoloaders_.clear();
    error_handlers_ = exception_handlers_ = {};
  }

  void finish_call(Vm& vm) const {
    drop_coroutines(vm);
    run_phase(vm, ShutdownPhase::Functions);
    run_destructors(vm);
    run_phase(vm, ShutdownPhase::Output);
    vm.destructors.are_enabled = false;
    drop_coroutines(vm);
    run_phase(vm, ShutdownPhase::Resources);
  }

  void return_to(Vm& vm) {
    finish_call(vm);
    values_->go_back([&] { put_back_the_rest(vm); });
    vm.registry.journal()->finish_undoing();
    // A lower limit of memory is refused until the values have gone.
    vm.settings.go_back();
    vm.system.go_back(system_);
    vm.diagnostics.error_reporting = error_reporting_;
    vm.collector.enabled = collector_.enabled;
    vm.collector.runs = collector_.runs;
    vm.collector.collected = collector_.collected;
    vm.collector.allowance = collector_.allowance;
    plan_collection(vm);
    vm.heap.reset_peak();
    vm.failures.exit_status = 0;
    vm.output.start = output_start_;
    vm.output.pending.has_lost_reader = false;
    vm.destructors.are_enabled = true;
  }

  // The script is ending, so the objects that were there at the checkpoint are due their destructors too.
  void shut_down(Vm& /*vm*/, ShutdownPhase phase) override {
    if (phase == ShutdownPhase::Coroutines) drop();
  }

 private:
  void drop_coroutines(Vm& vm) const {
    if (Loop* loop = Loop::existing(vm)) loop->return_to(loop_);
  }

  void run_phase(Vm& vm, ShutdownPhase phase) const {
    states_.end_call(vm, vm.states, phase);
    local_states_.end_call(vm, vm.context().states, phase);
  }

  void put_back_the_rest(Vm& vm) const {
    CallContext& context = vm.context();
    context.output = nullptr;
    context.last_error.reset();
    if (last_error_) context.last_error.emplace(vm.heap, *last_error_);
    local_states_.go_back(vm, context.states);
    states_.go_back(vm, vm.states);
    vm.registry.autoloaders = autoloaders_;
    vm.diagnostics.main_error_handlers = error_handlers_;
    vm.diagnostics.exception_handlers = exception_handlers_;
    vm.diagnostics.fatal_error.reset();
    vm.returned = {};
    vm.registry.journal()->undo();
  }

  std::unique_ptr<SavedValues> values_;
  SavedStates states_;
  SavedStates local_states_;
  System system_;
  std::vector<Callable> autoloaders_;
  HandlerStack error_handlers_;
  HandlerStack exception_handlers_;
  int error_reporting_ = 0;
  std::optional<Diagnostic> last_error_;
  Loop::Snapshot loop_;
  CollectorStatus collector_;
  OutputStart output_start_;
};

// gc_status() counts only the script's collections.
void collect_unseen(Vm& vm) {
  const std::pair figures(vm.collector.runs, vm.collector.collected);
  collect_cycles(vm);
  std::tie(vm.collector.runs, vm.collector.collected) = figures;
}

std::string find_obstacle(Vm& vm) {
  if (const Loop* loop = Loop::existing(vm); loop != nullptr && loop->has_work())
    return "a coroutine, task or timer has not ended";
  if (vm.context().output != nullptr) return "an output buffer is open";
  for (const ModuleStates* states : std::initializer_list<const ModuleStates*>{&vm.states, &vm.context().states}) {
    if (const std::string_view obstacle = SavedStates::obstacle_in(*states); !obstacle.empty())
      return std::string(obstacle);
  }
  return SavedValues::obstacle(vm);
}

}  // namespace

std::string take_checkpoint(Vm& vm) {
  auto& checkpoint = vm.state<Checkpoint>();
  collect_unseen(vm);
  if (std::string obstacle = find_obstacle(vm); !obstacle.empty() || vm.failed()) return obstacle;
  if (checkpoint.is_taken()) {
    // What only the earlier one has held goes now, and its destructors may do anything.
    checkpoint.drop();
    collect_unseen(vm);
    if (std::string obstacle = find_obstacle(vm); !obstacle.empty() || vm.failed()) return obstacle;
  }
  checkpoint.take(vm);
  return {};
}

bool has_checkpoint(const Vm& vm) {
  const Checkpoint* const checkpoint = vm.states.find<Checkpoint>();
  return checkpoint != nullptr && checkpoint->is_taken();
}

void end_call(Vm& vm) { vm.state<Checkpoint>().finish_call(vm); }

void go_back_to_checkpoint(Vm& vm) { vm.state<Checkpoint>().return_to(vm); }

}  // namespace minphp
