#include "vm/scheduling/strand.h"

#include <algorithm>
#include <functional>

#include "vm/scheduling/family.h"
#include "vm/scheduling/loop.h"
#include "vm/semantics/exceptions.h"

namespace minphp {
namespace {

bool is_ending_script(const Vm& vm) { return vm.failures.kind == Failure::Exit || vm.failures.kind == Failure::Fatal; }

// Flushes output buffers, and frees here what may have destructors.
void close_context(Vm& vm, CallContext& context) {
  for (std::size_t index = 0; index < context.states.size(); ++index) {
    context.states[index].shut_down(vm, ShutdownPhase::Output);
  }
  context.output = nullptr;
  context.states.clear();
}

}  // namespace

std::int64_t WaitList::count() const {
  std::int64_t count = 0;
  for (const Waiter* waiter = head_.next; waiter != &head_; waiter = waiter->next) ++count;
  return count;
}

void WaitList::wake_all(Wake reason) {
  while (Strand* strand = first()) strand->loop().wake(*strand, reason);
}

void WaitList::take_all_to_front(WaitList& other) {
  if (other.empty()) return;
  Waiter& first = *std::exchange(other.head_.next, &other.head_);
  Waiter& last = *std::exchange(other.head_.previous, &other.head_);
  last.next = std::exchange(head_.next, &first);
  last.next->previous = &last;
  first.previous = &head_;
}

Strand::~Strand() {
  if (is_enrolled_) loop_.remove(*this);
}

const Frame* Strand::top_frame() const {
  if (state_ == State::Running) return loop_.vm().frame;
  return coroutine_ != nullptr ? coroutine_->top_frame() : nullptr;
}

Strand::Extras& Strand::extras() {
  if (!extras_) extras_ = std::make_unique<Extras>(loop().vm().heap);
  return *extras_;
}

void Strand::expired() { loop_.wake(*this, Wake::TimedOut); }

ObjectRef Strand::make_exception(std::string_view builtin_class, std::string_view message) const {
  Vm& vm = loop_.vm();
  ObjectRef exception = make_throwable(vm, vm.registry.builtin_class(builtin_class), message);
  const Frame* frame = top_frame();
  if (!exception || frame == nullptr) return exception;
  slot_of(*exception, ThrowableSlot::Trace) = backtrace(vm, frame, {.with_arguments = vm.settings.trace_has_arguments});
  while (frame != nullptr && !frame->is_user_code()) frame = frame->caller;
  if (frame != nullptr) {
    slot_of(*exception, ThrowableSlot::File) = String(vm.heap, frame->function->code->file->path);
    slot_of(*exception, ThrowableSlot::Line) = frame->line();
  }
  return exception;
}

void Strand::run_deferred(const Value& result) {
  Vm& vm = loop_.vm();
  if (!extras_ || extras_->deferred.empty() || is_ending_script(vm)) return;
  PendingFailure earlier = vm.take_failure();
  while (!extras_->deferred.empty() && !vm.failed()) {
    const Callable deferred = std::move(extras_->deferred.back());
    extras_->deferred.pop_back();
    deferred.call(vm, {result.is_undefined() ? Value(nullptr) : result});
  }
  vm.restore_failure(std::move(earlier));
}

void Strand::clean_up() {
  Vm& vm = loop_.vm();
  CallContext* context = vm.coroutine().context_if_any();
  if (!extras_ && context == nullptr && error_handlers.empty()) return;
  // A fatal error stays pending, so that no PHP code runs.
  PendingFailure earlier = vm.failures.kind != Failure::Fatal ? vm.take_failure() : PendingFailure();
  if (is_ending()) family_->drop_timers();
  // A destructor may ask for the context again.
  while (extras_ && (extras_->context || !extras_->deferred.empty())) {
    const ObjectRef values = std::move(extras_->context);
    const HeapVector<Callable> never_run = std::move(extras_->deferred);
  }
  if (extras_) extras_->interruption = {};
  context = vm.coroutine().context_if_any();
  if (context != nullptr) close_context(vm, *context);
  while (!error_handlers.empty()) {
    const HandlerStack dropped = std::exchange(error_handlers, {});
  }
  if (extras_) extras_->joiners.wake_all();
  vm.restore_failure(std::move(earlier));
}

void StrandTable::add(Strand& strand) {
  const auto link = [this](Strand& added) {
    added.next_in_bucket_ = std::exchange(buckets_[bucket_of(added.id)], &added);
  };
  if (size_ == buckets_.size()) [[unlikely]] {
    HeapVector<Strand*> old(buckets_.size() * 2, nullptr, buckets_.get_allocator());
    old.swap(buckets_);
    for (Strand* chain : old) {
      while (chain != nullptr) link(*std::exchange(chain, chain->next_in_bucket_));
    }
  }
  link(strand);
  peak_size_ = std::max(peak_size_, ++size_);
}

void StrandTable::remove(Strand& strand) {
  Strand** link = &buckets_[bucket_of(strand.id)];
  while (*link != &strand) link = &(*link)->next_in_bucket_;
  *link = strand.next_in_bucket_;
  --size_;
}

std::vector<std::int64_t> StrandTable::ids() const {
  std::vector<std::int64_t> ids;
  ids.reserve(size_);
  for (const Strand* strand : buckets_) {
    for (; strand != nullptr; strand = strand->next_in_bucket_) ids.push_back(strand->id);
  }
  std::sort(ids.begin(), ids.end(), std::greater<>());
  return ids;
}

}  // namespace minphp
