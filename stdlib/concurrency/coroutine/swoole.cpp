#include "stdlib/concurrency/coroutine/swoole.h"

namespace minphp::swoole {

bool fail_with(Vm& vm, std::int64_t error) {
  vm.state<Options>().last_error = error;
  return false;
}

bool succeeded(Vm& vm, Wake wake) {
  return wake == Wake::Ready || fail_with(vm, wake == Wake::TimedOut ? TimedOut : Canceled);
}

Value make_iterator(Vm& vm, std::string_view builtin_class, Array items) {
  Array arguments(vm.heap, 1);
  arguments->append(std::move(items));
  return construct(vm, vm.registry.builtin_class(builtin_class), arguments);
}

bool may_start_coroutine(Call& call) {
  const Options* options = call.vm().states.find<Options>();
  if (options == nullptr) return true;
  const auto count = static_cast<std::int64_t>(Loop::of(call.vm()).strands.size());
  if (count < options->max_coroutines) return true;
  call.warning("exceed max number of coroutine ", count);
  return false;
}

Value return_true(Vm& /*vm*/, Frame& /*frame*/) { return true; }
Value return_null(Vm& /*vm*/, Frame& /*frame*/) { return nullptr; }

TimeLimit::TimeLimit(Strand& strand, double seconds) : vm_(strand.loop().vm()), strand_(strand) {
  strand.loop().timers.arm(*this, deadline_after(seconds));
}

TimeLimit::~TimeLimit() {
  Loop* loop = Loop::existing(vm_);
  if (loop == nullptr) return;
  loop->timers.disarm(*this);
  const bool is_undelivered = thrown_ && &loop->current() == &strand_ && strand_.is_interrupted() &&
                              strand_.extras().interruption.exception.get() == thrown_.get();
  if (is_undelivered) strand_.extras().interruption = {};
}

void TimeLimit::expired() {
  if (strand_.is_interrupted()) {
    // The strand may catch that one and go on, so this one must not be lost.
    strand_.loop().timers.arm(*this, deadline_after(0.001));
    return;
  }
  thrown_ = strand_.make_exception(timeout_exception, "The time limit has passed");
  if (thrown_) strand_.loop().interrupt(strand_, thrown_);
}

}  // namespace minphp::swoole
