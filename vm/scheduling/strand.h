// Strands
//
// A strand is what the loop schedules: the main script, a go() coroutine or a Scheduler's task. It is not the same as a
// Coroutine. A Fiber is a coroutine that runs as part of whichever strand resumed it, and a task is a strand that has a
// coroutine only while it needs one.
//
// A strand is running, ready in the loop's queue, or waiting in some WaitLists and perhaps for a deadline. loop.h
// explains waiting.
#pragma once

#include <cstdint>
#include <memory>

#include "vm/engine/vm.h"
#include "vm/scheduling/timers.h"

namespace minphp {

class Loop;
class Strand;

// How a wait ended.
enum class Wake : std::uint8_t {
  Ready,
  TimedOut,
  Cancelled,  // by Co::cancel() without an exception: give up as for an interrupted system call
  Closed,     // what it waited for is gone
  Failed,     // an exception, exit or fatal error is pending
};

// A strand's place in one list.
struct Waiter {
  void unlink() {
    previous->next = next;
    next->previous = previous;
  }

  Waiter* previous = this;
  Waiter* next = this;
  Strand* strand = nullptr;
};

// Strands in order of arrival. Whatever ends a strand's wait takes it off all of its lists.
class WaitList {
 public:
  WaitList() = default;
  WaitList(const WaitList&) = delete;
  WaitList& operator=(const WaitList&) = delete;
  ~WaitList() { wake_all(Wake::Closed); }

  [[nodiscard]] bool empty() const { return head_.next == &head_; }
  // Null if it is empty.
  [[nodiscard]] Strand* first() const { return head_.next->strand; }
  [[nodiscard]] Strand* last() const { return head_.previous->strand; }
  // Takes linear time.
  [[nodiscard]] std::int64_t count() const;
  // They run later, in this order.
  void wake_all(Wake reason = Wake::Ready);

 private:
  friend class Loop;

  static void insert_after(Waiter& place, Waiter& added) {
    added.previous = &place;
    added.next = place.next;
    place.next->previous = &added;
    place.next = &added;
  }
  void push_front(Waiter& waiter) { insert_after(head_, waiter); }
  void push_back(Waiter& waiter) { insert_after(*head_.previous, waiter); }

  Waiter head_;
};

// What a strand or a timer has from the strand that made it.
struct Inherited {
  HandlerStack error_handlers;
  std::uint32_t entry = 0;  // numbers the host's call whose own code set all this going
};

class Strand : protected Timer {
 public:
  enum class State : std::uint8_t {
    Idle,  // not scheduled
    Ready,
    Running,
    Waiting,
  };
  static constexpr std::int64_t main_id = -1;

  explicit Strand(Loop& loop) : loop_(loop) { waiter_.strand = this; }

  [[nodiscard]] Loop& loop() const { return loop_; }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_main() const { return id == main_id; }
  // Of its latest wait.
  [[nodiscard]] Wake wake_reason() const { return wake_reason_; }
  [[nodiscard]] Deadline deadline() const { return deadline_; }
  // The innermost frame, or null.
  [[nodiscard]] virtual const Frame* top_frame() const;
  [[nodiscard]] virtual bool is_task() const { return false; }

  // What few strands need.
  struct Extras {
    explicit Extras(Heap& heap) : deferred(heap) {}

    HeapVector<Callable> deferred;
    ObjectRef context;  // Co::getContext()
    WaitList joiners;
    PendingFailure interruption;  // to be raised at its next wait or safe point
  };
  Extras& extras();
  [[nodiscard]] Extras* extras_if_any() const { return extras_.get(); }
  [[nodiscard]] bool is_interrupted() const { return extras_ && extras_->interruption.kind != Failure::None; }
  // Whether it is in a wait that may be cut short, or has yet to see how that ended.
  [[nodiscard]] bool is_cancellable() const { return (state_ == State::Waiting || is_woken_) && !is_shielded; }
  [[nodiscard]] bool is_in_coroutine() const { return coroutine_ != nullptr; }
  // Made as if the strand had made it, where it now is.
  [[nodiscard]] ObjectRef make_exception(std::string_view builtin_class, std::string_view message) const;
  // The last steps of a strand, which it takes itself: they run PHP code. A pending exception waits meanwhile.
  void run_deferred(const Value& result);
  void clean_up();
  void inherit(Inherited inherited) {
    error_handlers = std::move(inherited.error_handlers);
    entry = inherited.entry;
  }

  std::int64_t id = 0;  // 0 until Loop::enrol
  std::int64_t parent_id = main_id;
  std::int64_t last_child_id = 0;
  std::int64_t started_at = 0;
  SourcePosition origin;
  HandlerStack error_handlers;  // see Diagnostics::own_error_handlers
  // Lets whoever wakes it tell which wait this is. The end of the wait clears it.
  const void* awaited = nullptr;
  std::uint32_t joins = 0;   // how often it has waited for others to end
  std::uint32_t entry = 0;   // see Inherited
  bool is_shielded = false;  // its waits ignore cancellation
  bool is_preemptible = true;
  bool has_all_hooks = false;  // see hooks.h
  std::uint32_t within = 0;    // the included file that it is in, or was started from; see running_files.h

 protected:
  ~Strand();

  // Asked when its turn comes and it is not suspended in a coroutine.
  virtual Coroutine& obtain_coroutine() = 0;
  // It has been taken out of the loop, and will not run again.
  virtual void discarded() {}
  // As discarded(), but the engine is being destroyed, and it may still be suspended in a coroutine.
  virtual void torn_down() {}

  Coroutine* coroutine_ = nullptr;  // where it is suspended

 private:
  friend class Loop;
  friend class StrandTable;
  struct FurtherWaiter {
    Waiter waiter;
    FurtherWaiter* next;
  };

  void expired() final;

  Loop& loop_;
  Waiter waiter_;  // in the run queue, or in the first list that it waits in
  FurtherWaiter* further_waiters_ = nullptr;
  Strand* next_in_bucket_ = nullptr;
  std::unique_ptr<Extras> extras_;
  Deadline deadline_ = never;
  State state_ = State::Idle;
  Wake wake_reason_ = Wake::Ready;
  bool is_enlisted_ = false;
  bool awaits_outside_ = false;
  bool is_woken_ = false;
  bool is_enrolled_ = false;
  bool is_reported_ = false;  // in a deadlock
};

// The live strands by id. Ids are consecutive, so their low bits are a perfect hash.
class StrandTable {
 public:
  explicit StrandTable(Heap& heap) : buckets_(1, nullptr, heap) {}

  void add(Strand& strand);
  void remove(Strand& strand);
  [[nodiscard]] Strand* find(std::int64_t id) const {
    Strand* strand = buckets_[bucket_of(id)];
    while (strand != nullptr && strand->id != id) strand = strand->next_in_bucket_;
    return strand;
  }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t peak_size() const { return peak_size_; }
  void set_peak_size(std::size_t peak) { peak_size_ = peak; }
  // Newest first.
  [[nodiscard]] std::vector<std::int64_t> ids() const;

 private:
  [[nodiscard]] std::size_t bucket_of(std::int64_t id) const {
    return static_cast<std::size_t>(id) & (buckets_.size() - 1);
  }

  HeapVector<Strand*> buckets_;
  std::size_t size_ = 0;
  std::size_t peak_size_ = 0;
};

}  // namespace minphp
