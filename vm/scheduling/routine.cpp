#include "vm/scheduling/routine.h"

#include "vm/scheduling/stack_reports.h"
#include "vm/semantics/conversions.h"
#include "vm/semantics/exceptions.h"

namespace minphp {
namespace {

class Routine final : public Coroutine, public Strand {
 public:
  Routine(Loop& loop, std::unique_ptr<RoutineObserver> observer)
      : Coroutine(loop.vm()), Strand(loop), observer_(std::move(observer)) {}

 private:
  Coroutine& obtain_coroutine() override {
    if (observer_) observer_->starting();
    return *this;
  }
  void discarded() override {
    if (observer_) observer_->discarded();
    free();
  }
  void torn_down() override { free(); }
  void retired() override { free(); }

  Coroutine& finished(Value result) override {
    if (observer_) {
      if (vm_.failed()) observer_->unwound(vm_);
      run_deferred(result);
      clean_up();
      observer_->finished(vm_, std::move(result));
      observer_.reset();
    } else if (vm_.failed() || extras_if_any() != nullptr) [[unlikely]] {
      finish_unobserved(result);
    }
    result = nullptr;
    clean_up();
    if (vm_.failed()) [[unlikely]] {
      handle_uncaught();
    }
    loop().remove(*this);
    return loop().pass_on();
  }

  // As in Swoole, what was deferred runs even after the report of an uncaught exception.
  void finish_unobserved(const Value& result) {
    const bool has_thrown = vm_.failures.kind == Failure::Exception;
    handle_uncaught();
    PendingFailure ending = has_thrown ? vm_.take_failure() : PendingFailure();
    run_deferred(result);
    handle_uncaught();
    vm_.restore_failure(std::move(ending));
  }

  // Leaves nothing pending but what ends the script.
  void handle_uncaught() {
    if (vm_.failures.kind == Failure::Unwind) vm_.take_failure();
    if (vm_.failures.kind != Failure::Exception) return;
    if (const Callable handler = vm_.diagnostics.exception_handlers.current().callable) {
      handler.call(vm_, {vm_.take_failure().exception});
      if (vm_.failures.kind != Failure::Exception) return;
    }
    const ObjectRef exception = vm_.take_failure().exception;
    String text = to_string(vm_, exception);
    if (vm_.failures.kind == Failure::Exception) {
      vm_.take_failure();
      text = exception->klass().name;
    }
    if (vm_.failed()) return;
    const String file = to_string(vm_, slot_of(*exception, ThrowableSlot::File));
    const auto line = static_cast<std::uint32_t>(to_int(vm_, slot_of(*exception, ThrowableSlot::Line)));
    vm_.raise_at(level::error, concat("Uncaught ", text, "\n  thrown in ", name_of(*this)), {file, line});
  }

  void free() {
    Heap& heap = vm_.heap;
    this->~Routine();
    heap.free(this, sizeof(Routine));
  }

  std::unique_ptr<RoutineObserver> observer_;
};

}  // namespace

Strand& make_routine(Vm& vm, Callable body, Array arguments, std::unique_ptr<RoutineObserver> observer) {
  Loop& loop = Loop::of(vm);
  auto* routine = new (vm.heap.allocate(sizeof(Routine))) Routine(loop, std::move(observer));
  routine->start(std::move(body), std::move(arguments));
  routine->parent_id = loop.current().id;
  routine->inherit(loop.inherited());
  routine->started_at = monotonic_nanoseconds();
  routine->origin = vm.position();
  loop.enrol(*routine);
  return *routine;
}

}  // namespace minphp
